"""The shapes that a climber's limbs fall into, and the room that they keep."""

import numpy as np

from climber.base.terms import Array
from climber.body.model import FIRST_HINGE


def _hinges(arm: tuple[float, ...], leg: tuple[float, ...]) -> Array:
    """An arm is raise, spread, twist, elbow. A leg is flex, spread, twist, knee, ankle."""
    return np.array([*arm, *arm, *leg, *leg], dtype=float)


LIMB_OF_HINGE = np.repeat(np.arange(4), np.diff(FIRST_HINGE))
HINGES_OF = tuple(slice(*FIRST_HINGE[limb : limb + 2]) for limb in range(4))

# On the wall: elbows down and a little out, knees turned out, heels level.
CLIMBING = np.radians(_hinges((90, -10, 35, 70), (45, 35, 25, 60, -10)))
# How much each hinge minds leaving that. The first ones must go wherever the tip does.
REST_WEIGHTS = _hinges((0.02, 0.3, 1, 0.02), (0.02, 0.5, 1, 0.05, 1))
# Out to the side and folded, clear of wall and body: the way round for a limb that is caught.
DRAWN_IN = np.radians(_hinges((75, 45, 25, 100), (20, 30, 20, 100, -10)))
# Hanging free, and the muscle tone that draws a limb there, in strengths for each radian.
RESTING = np.radians(_hinges((12, 6, 10, 25), (12, 7, 12, 25, -25)))
TONE = _hinges((0.03, 0.03, 0.02, 0.04), (0.05, 0.08, 0.05, 0.04, 0.02))
# An arm goes back round the hip, then its hand into the chalk bag, at so many times the tone.
CHALKING = np.radians([(-55, 50, 30, 20), (-55, 45, -30, 80)])
CHALKING_TONE = 12.0
CHALK_TICKS = 56  # that a hand spends getting to the bag and in it

# Viscous damping of the joints' tissue, N·m·s/rad for a 70 kg body.
DAMPING = _hinges((0.5, 0.5, 0.3, 0.4), (1.0, 1.0, 0.6, 0.8, 0.3))
# More of it in a limb that hangs, which is relaxed but not dead.
HANGING_DAMPING = _hinges((1.5, 1.5, 0.3, 0.5), (6, 6, 1, 2.5, 0.3))
# And in a limb too weak to hold its share, which gives way slowly as a stretched muscle does.
YIELD_DAMPING = _hinges((12, 12, 4, 14), (20, 20, 6, 30, 8))
