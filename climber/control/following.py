"""What the stance does by itself in each tick."""

import numpy as np

from climber.body.dynamics import Posture
from climber.control.hanging import hang
from climber.control.leaning import lean, rethink, watch
from climber.control.motion import AIMED, ANCHORED
from climber.control.stance import Stance
from climber.terms import FEET


def follow(stance: Stance, real: Posture, trunk_speed: float = 0.0, flying: bool = False) -> None:
    """``trunk_speed`` is relative to the holds. In flight, the targets go where the body goes."""
    aimed = stance.modes == AIMED
    flying = flying or ANCHORED not in stance.modes
    if flying:
        stance.adopt(real.pose, limbs=stance.modes == ANCHORED)
    for limb in np.flatnonzero(aimed).tolist():
        rethink(stance, limb)
        watch(stance, limb, real, trunk_speed)
    before = stance.shortfalls()
    if stance.hanging and not flying and not aimed[list(FEET)].any():
        hang(stance, real)
    elif stance.settling or aimed.any():
        stance.move_limbs()
        stance.settling = max(0, stance.settling - 1)
    if aimed.any() and not flying:
        lean(stance, aimed, before, real)
