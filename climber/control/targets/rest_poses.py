"""The shapes that a climber's limbs fall into, and the room that they keep."""

import numpy as np

from climber.base.terms import Array
from climber.body.model import FIRST_HINGE, TIP_LINKS, Skeleton
from climber.control.whole_body.ik import Room


def _hinges(arm: tuple[float, ...], leg: tuple[float, ...]) -> Array:
    """An arm is raise, spread, twist, elbow. A leg is flex, spread, twist, knee, ankle."""
    return np.array([*arm, *arm, *leg, *leg], dtype=float)


LIMB_OF_HINGE = np.repeat(np.arange(4), np.diff(FIRST_HINGE))
HINGES_OF = tuple(slice(*FIRST_HINGE[limb : limb + 2]) for limb in range(4))

# On the wall: elbows down and a little out, knees turned out, heels level.
CLIMBING = np.radians(_hinges((90, -10, 35, 70), (45, 35, 25, 60, -10)))
# How much each hinge minds leaving that. The first ones must go wherever the tip does.
STUBBORNNESS = _hinges((0.02, 0.3, 1, 0.02), (0.02, 0.5, 1, 0.05, 1))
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


def _room(
    skeleton: Skeleton, insets: Array, bend: float, trunk: float, limb: float
) -> tuple[Array, Array]:
    bones = skeleton.bones
    ranges = bones.stops + np.radians(insets)[:, None] * np.array([1, -1])
    ranges[[first + 3 for first in FIRST_HINGE[:4]], 0] = np.radians(bend)
    margins = np.where(bones.shape_links == 0, trunk, limb)
    margins[np.isin(bones.shape_links, TIP_LINKS)] = 0.004
    return ranges, margins


def body_room(skeleton: Skeleton) -> Room:
    """For the real body, which may use nearly all there is. A limb never quite locks straight."""
    ranges, margins = _room(skeleton, np.full(len(CLIMBING), 1.0), 9, 0.005, 0.005)
    return Room(
        ranges=ranges, margins=margins, self_margin=0.002, approach=0.3, stride=0.4, escape=1e-3
    )


def launch_room(skeleton: Skeleton) -> Room:
    """For a dyno, which runs its joints right out and throws its hands clear of the wall."""
    room = body_room(skeleton)
    arms = np.isin(skeleton.bones.shape_links, TIP_LINKS[:2])
    room.approach, room.margins[arms], room.escape = 0.8, 0.035, 0.02
    return room


def stance_room(skeleton: Skeleton) -> Room:
    """For the targets, which keep further off, so that the body can always get to them."""
    ranges, margins = _room(skeleton, np.full(len(CLIMBING), 3.0), 20, 0.06, 0.02)
    return Room(
        ranges=ranges, margins=margins, self_margin=0.005, approach=0.7, stride=0.5, escape=3.0
    )
