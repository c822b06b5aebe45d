"""What the stance does by itself in each tick."""

from climber.body.dynamics import Posture
from climber.control.moving_frame import Ride
from climber.control.targets.hanging import hang
from climber.control.targets.leaning import rethink, watch, wish_lean
from climber.control.targets.target_pose import Stance
from climber.control.whole_body.ik import AIMED, ANCHORED


def follow(stance: Stance, real: Posture, frame: Ride, flying: bool = False) -> None:
    """In flight, the targets go where the body goes."""
    modes = stance.modes.tolist()
    aiming, flying = AIMED in modes, flying or ANCHORED not in modes
    if flying:
        stance.adopt(real.pose, limbs=stance.modes == ANCHORED)
    if aiming:
        for limb, mode in enumerate(modes):
            if mode == AIMED:
                rethink(stance, limb)
        watch(stance, real, frame)
    if not flying and AIMED not in modes[2:] and ANCHORED not in modes[2:] and stance.hanging:
        hang(stance, real)
    elif (settling := stance.settling) or aiming:
        stance.move_limbs()
        if settling:
            stance.settling = settling - 1
    if aiming and not flying and wish_lean(stance, real):
        stance.move()
