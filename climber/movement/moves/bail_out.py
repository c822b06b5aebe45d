"""Stepping off the footholds once both hands are gone. To stay on them is to fall head first."""

import math

from climber.base.terms import FEET, HANDS
from climber.base.vectors import LEVEL, clamp, length
from climber.movement.context import Context

OFF_BALANCE = 0.3  # m, level, from the feet to the centre of mass, for the reference body
SINKING = 0.4  # m/s of the centre of mass


def bail_out(context: Context) -> None:
    """Let go with the feet, if the body is toppling off them and no hand can save it."""
    held = context.anchors.held
    if held[0] or held[1] or context.limbs.state.dyno or context.target.hooked[held].any():
        return
    if held.any() and _is_toppling(context) and not _can_catch(context):
        for foot in FEET:
            context.limbs.release(foot)


def _is_toppling(context: Context) -> bool:
    feet = context.anchors.points[context.anchors.held] * LEVEL
    centre = context.position * LEVEL - feet[0]
    across = feet[-1] - feet[0]
    nearest = across * clamp(float(centre @ across) / max(float(across @ across), 1e-9), 0, 1)
    off_balance = length(centre - nearest) > OFF_BALANCE * context.scale
    return off_balance and bool(context.velocity[2] < -SINKING)


def _can_catch(context: Context) -> bool:
    """Whether a hand is going for something that is still within its arm's reach."""
    aims = context.limbs.state.aims
    return any(
        aim.site and math.dist(aim.point, context.body.keyjoints[hand]) < context.arm
        for hand in HANDS
        if (aim := aims[hand])
    )
