"""Where a foot would be most use, and how far from that each foothold is."""

import math
from collections.abc import Iterable
from typing import NamedTuple, Self, TypeAlias

from climber.base.algebra import clip, dot
from climber.base.terms import FEET, HANDS, Array, Vector
from climber.base.vectors import vector
from climber.sim.frame import Frame
from climber.wall.contact_site import ContactSite

# Lengths are in metres for the reference body, and scale with it.
BELOW_HANDS = 1.3  # where a foot is most use
BELOW_HIP = (0.4, 0.8)  # but no nearer to its hip than this, and no further
TO_ITS_SIDE = 0.22
# With the hips side on, the foot nearer to the wall backsteps under them on its outside edge, and
# the other goes out in front. These are the metres that each moves the way the body faces.
TURNED = (0.16, 0.24)
HIGHER_HAND = 0.5  # the share of the way to under it, as it is the one that will hold on
NEAR_HIPS = 0.3  # and the share of the way from there back to the hips
PULLED_UP = 0.9  # from the hands down to the hips, once the climber has pulled up

# Each of these costs as much as so many metres from the best place.
BARE_COST = 0.5  # standing on a vertical face; a flat ledge costs nothing
CROSSING_COST = 2.0  # each metre past the other foot
SHARING_COST = 0.15
SHARED = 0.1  # m from the other foot

OnFace: TypeAlias = tuple[float, float]  # right and up, in the axes of a frame's face


class Foothold(NamedTuple):
    place: str | Vector  # as a command names it
    point: Vector
    level: float = 1.0  # how squarely it bears from below. A hold counts as 1.

    @classmethod
    def of(cls, site: ContactSite, frame: Frame) -> Self:
        point = vector(site.point)
        if site.marked:
            return cls(site.id, point)
        levels = (float(normal @ frame.face[1]) for normal, _ in site.bearings)
        return cls(point, point, max(levels, default=0.0))


def face_coordinates(frame: Frame, point: Array) -> OnFace:
    right, up, _ = frame.face.dot(point).tolist()
    return right, up


def best_place(frame: Frame, foot: int) -> OnFace:
    """The most useful place for a foot. A hand must be on."""
    held = [face_coordinates(frame, frame.tips[hand]) for hand in HANDS if frame.holds[hand]]
    across, height = _middle(held)
    across += HIGHER_HAND * (max(held, key=lambda hand: hand[1])[0] - across)
    hips_across, hips = _middle([face_coordinates(frame, frame.keyjoints[each]) for each in FEET])
    hips = max(hips, height - PULLED_UP * frame.scale)  # a high step lifts the hips
    drop = clip((hips - height) / frame.scale + BELOW_HANDS, *BELOW_HIP)
    side = TO_ITS_SIDE if foot == FEET[1] else -TO_ITS_SIDE
    turn = math.sin(math.radians(frame.twist or 0.0))
    side -= turn * TURNED[side * turn < 0]
    across += NEAR_HIPS * (hips_across - across) + side * frame.scale
    return across, hips - drop * frame.scale


def step_costs(frame: Frame, foot: int, footholds: Iterable[Foothold], best: OnFace) -> list[float]:
    """What each foothold costs a foot, in metres."""
    right, up, _ = map(vector, frame.face)
    other = sum(FEET) - foot
    other_tip = vector(frame.tips[other])
    costs = []
    for _, point, level in footholds:
        across = dot(point, right)
        cost = math.dist((across, dot(point, up)), best) + BARE_COST * (1 - level)
        if frame.holds[other] is not None:
            cost += CROSSING_COST * max(0.0, (dot(other_tip, right) - across) * (foot - other))
            cost += SHARING_COST * (math.dist(point, other_tip) < SHARED)
        costs.append(cost)
    return costs


def _middle(points: list[OnFace]) -> OnFace:
    """Of one point or two."""
    return (points[0][0] + points[-1][0]) / 2, (points[0][1] + points[-1][1]) / 2
