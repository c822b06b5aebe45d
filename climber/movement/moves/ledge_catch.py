"""When a climber in the air goes for an edge, and when the hands are on it."""

import math
from typing import TypeAlias

from climber.base.terms import HANDS
from climber.movement.animation.poses import Pair
from climber.movement.context import Context
from climber.movement.sensing.edges import Edge, find_edge, hand_places

# In arm's lengths.
HANDS_APART = 0.75
ABOVE_SHOULDERS = 0.97  # the highest edge that can be caught
BELOW_SHOULDERS = 0.86  # and the lowest
IN_FRONT = 1.33  # of the centre of mass

# For the reference body, m of the centre of mass over an edge at which the feet get onto it.
CLEARED = 0.75
LOOKING = 0.2  # s ahead for which the hands get ready
SHYING = 0.3  # of the stick, away from an edge, that leaves it alone
FINGERS = 0.05  # m from which a hand closes on it

Edges: TypeAlias = tuple[Edge, Edge]


def edge_ahead(context: Context, seconds: float) -> Edges | None:
    """A place for each hand, on an edge that is within reach or will be so soon."""
    if context.memory.empty_handed > 0 or any(context.limbs.state.aims[hand] for hand in HANDS):
        return None
    rise = float(context.velocity[2])
    arm = context.arm
    shoulders = context.body.keyjoints[:2, 2].mean()
    low = shoulders - BELOW_SHOULDERS * arm + min(rise, 0.0) * seconds
    high = shoulders + ABOVE_SHOULDERS * arm + (max(rise, 0.0) + 1) * seconds
    edge = find_edge(context.probes, context.position, context.facing, (low, high), IN_FRONT * arm)
    if edge is None or context.stick.direction @ edge.out > SHYING:
        return None
    apex = context.position[2] + max(rise, 0.0) ** 2 / (2 * context.parameters.gravity)
    if rise > 0 and apex - edge.point[2] > CLEARED * context.scale:
        return None
    return hand_places(context.probes, edge, HANDS_APART * arm)


def hands_to(context: Context, edges: Edges) -> Pair:
    left, right = (context.reaching(hand, "edge", edges[hand].knuckle) for hand in HANDS)
    return left, right


def hands_on(context: Context, edges: Edges) -> bool:
    tips = context.body.tips
    return all(math.dist(tips[hand], edges[hand].knuckle) < FINGERS for hand in HANDS)
