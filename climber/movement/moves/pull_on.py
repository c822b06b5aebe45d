"""Going for marked holds from the ground or the air."""

import math

import numpy as np

from climber.base.terms import HANDS, Array
from climber.movement.context import Rig
from climber.movement.headings import LEVEL, UP, at_most, flat, length
from climber.wall.contact_site import on_hold
from climber.wall.model import Hold

# For the URDF's body, in metres.
NEAR = 1.3  # from a shoulder, within which pulling on takes a hold
BEST = (0.06, 0.3)  # place for one: outward of the shoulder, and above it
ABOVE_SHOULDER = (-0.5, 0.55)  # the lowest and the highest that a standing climber takes
STANDOFF = 0.3  # from a hold, level, that the climber walks up to
WALKING_UP = 2.5  # from which it does so
WALK = 1.3  # m/s
CLOSING = 5.0  # 1/s
LOOKING = 0.12  # s ahead, in the air


def best_hold(rig: Rig, hand: int) -> Hold | None:
    """Of those that a hand could take now or in a step, and that face the climber."""
    placed, body, scale = rig.ragdoll.structures.placed, rig.ragdoll.body, rig.scale
    shoulder = body.keyjoints[hand] + LOOKING * rig.velocity * LEVEL
    outward = flat(body.keyjoints[hand] - body.keyjoints[1 - hand])
    best = shoulder + scale * (BEST[0] * outward + BEST[1] * UP)
    flying = max(0.0, float(rig.velocity[2])) ** 2 / (2 * rig.rules.gravity)
    for hold in placed.holds_near(best, NEAR * scale) if placed.wall.holds else ():
        now = placed.now(on_hold(hold))
        above = (now.point[2] - shoulder[2]) / scale
        fits = ABOVE_SHOULDER[0] < above < ABOVE_SHOULDER[1] + flying
        allowed = hold.is_handhold and not rig.limbs.refusal(hand, now)
        if fits and allowed and (rig.position - now.point) @ now.axes[2] > 0:
            return hold
    return None


def pull_on(rig: Rig) -> None:
    """Send each idle hand to its best hold."""
    for hand in HANDS:
        if rig.limbs.doings.aims[hand] is None and (hold := best_hold(rig, hand)):
            rig.limbs.reach(hand, on_hold(hold), "")


def way_to_hold(rig: Rig) -> tuple[Array, Array]:
    """The velocity that walks up to what the hands are reaching for, and the way to face."""
    aims = [aim for hand in HANDS if (aim := rig.limbs.doings.aims[hand]) and aim.closing]
    if not aims or aims[0].site is None:
        return np.zeros(3), np.zeros(3)
    point = np.mean([aim.point for aim in aims], axis=0)
    if math.dist(point, rig.position) > WALKING_UP * rig.scale:
        return np.zeros(3), np.zeros(3)
    out = flat(rig.ragdoll.structures.placed.now(aims[0].site).axes[2])
    way = (point + STANDOFF * rig.scale * out - rig.position) * LEVEL
    return at_most(CLOSING * way, WALK) * (length(way) > STANDOFF / 10), -out
