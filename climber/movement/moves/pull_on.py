"""Going for marked holds from the ground or the air."""

import math

import numpy as np

from climber.base.terms import HANDS, Array
from climber.base.vectors import LEVEL, UP, at_most, length, level_direction
from climber.movement.context import Context
from climber.wall.contact_site import on_hold
from climber.wall.parts.holds import Hold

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


def best_hold(context: Context, hand: int) -> Hold | None:
    """The best hold that faces the climber and that a hand could take now or in a step."""
    placed = context.placed
    body = context.body
    arm = context.arm
    shoulder = body.keyjoints[hand] + LOOKING * context.velocity * LEVEL
    outward = level_direction(body.keyjoints[hand] - body.keyjoints[1 - hand])
    best = shoulder + arm * (BEST[0] * outward + BEST[1] * UP)
    flying = max(0.0, float(context.velocity[2])) ** 2 / (2 * context.parameters.gravity)
    for hold in placed.holds_near(best, NEAR * arm) if placed.wall.holds else ():
        now = placed.now(on_hold(hold))
        above = (now.point[2] - shoulder[2]) / arm
        fits = ABOVE_SHOULDER[0] < above < ABOVE_SHOULDER[1] + flying / arm
        allowed = hold.is_handhold and not context.limbs.refusal(hand, now)
        if fits and allowed and (context.position - now.point) @ now.axes[2] > 0:
            return hold
    return None


def pull_on(context: Context) -> None:
    """Send each idle hand to its best hold."""
    for hand in HANDS:
        if context.limbs.state.aims[hand] is None and (hold := best_hold(context, hand)):
            context.limbs.reach(hand, on_hold(hold), "")


def way_to_hold(context: Context) -> tuple[Array, Array]:
    """The velocity that walks up to what the hands are reaching for, and the way to face."""
    aims = [aim for hand in HANDS if (aim := context.limbs.state.aims[hand]) and aim.closing]
    if not aims or aims[0].site is None:
        return np.zeros(3), np.zeros(3)
    point = np.mean([aim.point for aim in aims], axis=0)
    if math.dist(point, context.position) > WALKING_UP * context.scale:
        return np.zeros(3), np.zeros(3)
    out = level_direction(context.placed.now(aims[0].site).axes[2])
    way = (point + STANDOFF * context.arm * out - context.position) * LEVEL
    return at_most(CLOSING * way, WALK) * (length(way) > ARRIVED), -out
