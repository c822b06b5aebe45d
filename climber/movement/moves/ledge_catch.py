"""When a climber in the air goes for an edge, and when the hands are on it."""

import math
from typing import TypeAlias

from climber.base.terms import HANDS
from climber.movement.animation.poses import Pair
from climber.movement.context import Rig
from climber.movement.sensing.edges import Edge, find_edge, hand_places

# For the URDF's body, in metres.
HANDS_APART = 0.56
ABOVE_SHOULDERS = 0.62  # the highest edge that can be caught
BELOW_SHOULDERS = 0.55  # and the lowest
IN_FRONT = 0.85  # of the centre of mass
CLEARED = 0.75  # of the centre of mass over an edge, at which the feet get onto it
LOOKING = 0.2  # s ahead for which the hands get ready
SHYING = 0.3  # of the stick, away from an edge, that leaves it alone
FINGERS = 0.05  # m from which a hand closes on it

Edges: TypeAlias = tuple[Edge, Edge]


def edge_ahead(rig: Rig, seconds: float) -> Edges | None:
    """A place for each hand, on an edge that is within reach or will be so soon."""
    if rig.memory.empty_handed > 0 or any(rig.limbs.doings.aims[hand] for hand in HANDS):
        return None
    rise, scale = float(rig.velocity[2]), rig.scale
    shoulders = rig.ragdoll.body.keyjoints[:2, 2].mean()
    low = shoulders - BELOW_SHOULDERS * scale + min(rise, 0.0) * seconds
    high = shoulders + ABOVE_SHOULDERS * scale + (max(rise, 0.0) + 1) * seconds
    edge = find_edge(rig.senses, rig.position, rig.facing, (low, high), IN_FRONT * scale)
    if edge is None or rig.stick.wish @ edge.out > SHYING:
        return None
    apex = rig.position[2] + max(rise, 0.0) ** 2 / (2 * rig.rules.gravity)
    if rise > 0 and apex - edge.point[2] > CLEARED * scale:
        return None
    return hand_places(rig.senses, edge, HANDS_APART * scale)


def hands_to(rig: Rig, edges: Edges) -> Pair:
    left, right = (rig.reaching(hand, "edge", edges[hand].knuckle) for hand in HANDS)
    return left, right


def hands_on(rig: Rig, edges: Edges) -> bool:
    tips = rig.ragdoll.body.tips
    return all(math.dist(tips[hand], edges[hand].knuckle) < FINGERS for hand in HANDS)
