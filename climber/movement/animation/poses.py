"""The shapes that the body takes on foot. Lengths are for the reference body, and scale with it."""

import math
from typing import NamedTuple, TypeAlias

from climber.base.terms import Array, Vector
from climber.base.vectors import clamp, interpolate
from climber.movement.animation.gait import WalkingSurface


class LimbTarget(NamedTuple):
    """Where a limb's tip is wanted. It eases there when its ``name`` changes."""

    name: str
    point: Array | Vector  # an array is in the world; a tuple is outward, forward and up
    twist: float = 0.0  # radians, outward
    pitch: float = 0.0  # radians that a toe is lifted


Pair: TypeAlias = tuple[LimbTarget, LimbTarget]


class AnimationPose(NamedTuple):
    """The wanted places of the tips, and the trunk's lean.

    A hand's tuple is in arm's lengths from its shoulder, in the trunk's axes. A foot's is in metres
    from its hip, level.
    """

    hands: Pair
    feet: Pair | WalkingSurface
    pitch: float = 0.0  # radians forward
    roll: float = 0.0  # radians to the right
    twist: float = 0.0  # radians of the chest to the left of the hips
    pace: float = 1.0  # of the usual, at which the limbs and the trunk ease toward this pose


RUNNING = (0.0, 1.3, 3.0, 6.0)  # m/s, for the four rows below
ARM_LENGTHS = (0.97, 0.95, 0.76, 0.72)  # of its reach, from a shoulder to its hand's tip
ARM_ANGLES = (0.08, 0.1, 0.56, 0.74)  # radians forward of hanging, at the middle of the swing
ARM_SWINGS = (0.0, 0.3, 0.5, 0.72)  # radians each way
CHEST_TWISTS = (0.0, 0.09, 0.18, 0.24)  # likewise
CIRCLING = (0.3, 8.0)  # arm's lengths and rad/s, of the hands in a fall
ARM_LEAD = 0.08  # of a stride, by which the arms are ahead of the footfalls


def both(name: str, point: Vector, twist: float = 0.0, pitch: float = 0.0) -> Pair:
    return LimbTarget(name, point, twist, pitch), LimbTarget(name, point, twist, pitch)


def swinging_arms(speed: float, phase: float) -> Pair:
    """The hands' places in a walk or a run. Each goes forward with the other side's foot."""
    size, middle, swing = (
        interpolate(speed, RUNNING, row) for row in (ARM_LENGTHS, ARM_ANGLES, ARM_SWINGS)
    )
    hands = []
    for way in (-1, 1):
        ahead = way * math.cos(math.tau * (phase + ARM_LEAD))
        angle = middle + swing * ahead
        span = size * (1 - 0.12 * swing * ahead)
        point = 0.11 - 0.14 * swing * max(ahead, 0), span * math.sin(angle), -span * math.cos(angle)
        hands.append(LimbTarget("swing", point, twist=-0.15))
    return hands[0], hands[1]


def chest_twist(speed: float, phase: float) -> float:
    """The chest's turn against the hips. Each shoulder goes forward with its arm."""
    return interpolate(speed, RUNNING, CHEST_TWISTS) * math.cos(math.tau * (phase + ARM_LEAD))


def flying(rise: float, speed: float, leading: int, seconds: float = 0.0) -> AnimationPose:
    """A leap splits the legs, and a drop spreads the arms and reaches down with the feet.

    The arms circle for balance, out of step, as the ``seconds`` of a fall go by.
    """
    split = clamp(speed / 5, 0, 1)
    drop = clamp(0.3 - rise / 5, 0, 1)
    tuck = 1 - drop
    ready = drop * (1 - split)  # to land on both feet, wide and flat
    circle = CIRCLING[0] * drop * min(1.0, 4 * seconds)
    first, second = (CIRCLING[1] * seconds + lag for lag in (0.0, 2.2))
    wide = 0.02 + 0.05 * drop + 0.06 * ready
    feet = [
        LimbTarget(
            "fly",
            (wide, 0.14 + 0.34 * split + 0.12 * ready, -0.86 + (0.16 + 0.1 * split) * tuck),
            0.25 * ready,
            -0.2 + 0.15 * ready,
        ),
        LimbTarget(
            "fly",
            (wide, 0.08 + 0.06 * drop - 0.45 * split * tuck + 0.1 * ready, -0.88 + 0.2 * tuck),
            0.25 * ready,
            -0.4 - split * tuck + 0.3 * ready,
        ),
    ]
    places = (
        (0.24 + 0.44 * drop, 0.31 - 0.55 * split * tuck, -0.66 + 0.39 * drop),
        (0.16 + 0.47 * drop, 0.39 + 0.19 * split, -0.57 + 0.35 * max(split, drop)),
    )
    hands = [
        LimbTarget(
            "fly", (x, y + 0.6 * circle * math.sin(turn), z + circle * (0.4 + math.cos(turn)))
        )
        for (x, y, z), turn in zip(places, (first, second), strict=True)
    ]
    return AnimationPose(
        (hands[leading], hands[1 - leading]), (feet[leading], feet[1 - leading]), 0.1 + 0.1 * split
    )
