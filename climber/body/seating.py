"""The share of a grip that is left by the way in which the hand or the foot sits on it."""

from climber.base.algebra import add_scaled, column, dot, ramp, row, sub, times, unit
from climber.base.compiled import jitable
from climber.base.terms import Vector
from climber.body.dynamics import BodyState
from climber.body.model import BodyModel

# Fingers cannot curl up under a hold that is above the shoulder.
UNDERCLING = (0.3, 0.75)  # the upward part of a grip's best direction, over which it becomes one
OVERHEAD = (0.0, 0.3)  # m above the shoulder, over which its grip is lost
OVERHEAD_SHARE = 0.1

# A foot that stands presses with its sole and its toe. Only a hook pulls with its top or its heel.
TOE_PRESS = 0.5  # the part of that pressure which is along the foot, against 1 through the sole
SOLE_FACING = (-0.45, 0.0)  # the cosine from there to the grip's best direction: none, and all
UPTURNED_SHARE = 0.02


@jitable
def hand_seating(best: Vector, above: float) -> float:
    """For a grip with this best direction, so many metres above the shoulder."""
    return 1 - (1 - OVERHEAD_SHARE) * ramp(best[2], UNDERCLING) * ramp(above, OVERHEAD)


@jitable
def foot_seating(model: BodyModel, body: BodyState, foot: int, best: Vector, out: Vector) -> float:
    """For a foot that stands on a grip with this best direction, on a face with this normal."""
    best = unit(add_scaled(best, out, -max(0.0, dot(best, out))))  # it need not use an incut
    link = model.tip_links[foot]
    sole = times(column(body.rotations, link, 2), -1.0)
    pressure = unit(add_scaled(sole, column(body.rotations, link, 1), TOE_PRESS))
    # The ankle does not roll, so a leg that pushes from the side counts as it would if it did.
    leg = unit(sub(row(body.tips, foot), row(body.keyjoints, foot)))
    facing = max(dot(pressure, best), dot(leg, best))
    return UPTURNED_SHARE + (1 - UPTURNED_SHARE) * ramp(facing, SOLE_FACING)
