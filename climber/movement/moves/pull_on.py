"""Going for holds from the ground or the air."""

import math
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from climber.base.terms import HANDS, Array, Vector
from climber.base.vectors import LEVEL, UP, at_most, length, level_direction, vector
from climber.movement.context import Context
from climber.wall.contact_site import on_hold
from climber.wall.parts.holds import Hold

if TYPE_CHECKING:
    from climber.wall.rock.solid import Rock

# In arm's lengths.
NEAR = 2.0  # from a shoulder, within which pulling on takes a hold
BEST = (0.1, 0.47)  # place for one: outward of the shoulder, and above it
ABOVE_SHOULDER = (-0.78, 0.86)  # the lowest and the highest that a standing climber takes
STANDOFF = 0.47  # from a hold, level, that the climber walks up to

WALKING_UP = 2.5  # m from which it does so, for the reference body
ARRIVED = 0.03  # m
WALK = 1.3  # m/s
CLOSING = 5.0  # 1/s
LOOKING = 0.12  # s ahead, in the air


def best_hold(context: Context, hand: int) -> Hold | Array | None:
    """The best hold, or else ledge of rock, that a hand could take now or in a step."""
    placed = context.placed
    if not (placed.wall.holds or placed.wall.rocks):
        return None
    arm = context.arm
    shoulder = context.body.keyjoints[hand] + LOOKING * context.velocity * LEVEL
    best = best_place(context, hand, shoulder)
    flying = max(0.0, float(context.velocity[2])) ** 2 / (2 * context.parameters.gravity)
    low, high = (shoulder.item(2) + arm * share for share in ABOVE_SHOULDER)
    high += flying
    for hold in placed.holds_near(best, NEAR * arm):
        now = placed.now(on_hold(hold))
        allowed = hold.is_handhold and not context.limbs.refusal(hand, now)
        is_facing = (context.position - now.point) @ now.axes[2] > 0
        if low < now.point[2] < high and allowed and is_facing:
            return hold
    for rock in placed.wall.rocks:
        ledges = _ledges_near(rock, vector(best.round(2)), NEAR * arm)
        if len(fitting := ledges[(low < ledges[:, 2]) & (ledges[:, 2] < high)]):
            return np.asarray(fitting[0])
    return None


@lru_cache(8)
def _ledges_near(rock: "Rock", point: Vector, radius: float) -> Array:
    """These are asked for at each tick on foot, so a climber who stands still has them kept."""
    return rock.ledges_near(np.array(point), radius)


def best_place(context: Context, hand: int, shoulder: Array) -> Array:
    """Where a hold would suit a hand best."""
    shoulders = context.body.keyjoints
    outward = level_direction(shoulders[hand] - shoulders[1 - hand])
    return np.asarray(shoulder + context.arm * (BEST[0] * outward + BEST[1] * UP))


def send_to(context: Context, hand: int, hold: Hold | Array) -> None:
    site = on_hold(hold) if isinstance(hold, Hold) else context.placed.site_near(hold, foot=False)
    if site:
        context.limbs.reach(hand, site, "")


def pull_on(context: Context) -> None:
    """Send each idle hand to its best hold."""
    for hand in HANDS:
        is_idle = context.limbs.state.aims[hand] is None
        if is_idle and (hold := best_hold(context, hand)) is not None:
            send_to(context, hand, hold)


def way_to_hold(context: Context) -> tuple[Array, Array]:
    """The velocity that walks up to what the hands are reaching for, and the way to face."""
    aims = [aim for hand in HANDS if (aim := context.limbs.state.aims[hand]) and aim.closing]
    if not aims or aims[0].site is None:
        return np.zeros(3), np.zeros(3)
    point = np.mean([aim.point for aim in aims], axis=0)
    if math.dist(point, context.position) > WALKING_UP * context.scale:
        return np.zeros(3), np.zeros(3)
    out = level_direction(context.placed.now(aims[0].site).axes[2])
    tips = context.body.tips
    gaps = (math.dist(aim.point, tip) for aim in aims for tip in tips[:2])
    if aims[0].site.kind == "rock" and sum(gap < ARRIVED for gap in gaps) >= len(aims):
        return np.zeros(3), -out  # rough rock may keep the body from coming any nearer
    way = (point + STANDOFF * context.arm * out - context.position) * LEVEL
    return at_most(CLOSING * way, WALK) * (length(way) > ARRIVED), -out
