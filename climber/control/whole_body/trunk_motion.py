"""The keyjoints' velocities, and the goals that they can be driven to on the present holds."""

import math

from climber.base.algebra import (
    UP,
    ZERO,
    add,
    add_scaled,
    clamp_length,
    clip,
    column,
    cross,
    dot,
    norm,
    put_row,
    rotate,
    row,
    slice3,
    sub,
    times,
    unit,
)
from climber.base.compiled import jitable
from climber.base.terms import Array, Flags, Vector
from climber.body.dynamics import BodyState
from climber.body.model import BodyModel

# Anchors that lie this near to one line, in metres, cannot stop the body turning about it.
IN_LINE = 0.05
WELL_SPREAD = 0.13
UPRIGHT_LINE = 0.995  # the cosine of a line's tilt at which gravity no longer turns the body
TRAILING = 0.4  # radians for each m/s of swing
MOST_TRAIL = 0.25  # radians
SAG = 0.04  # m that a freed shoulder with no joint of its own sinks, when nothing is lent to it


@jitable
def keyjoint_motion(model: BodyModel, body: BodyState, k: int, motion: Array) -> Vector:
    """How a keyjoint moves, for a velocity of the body or for a small displacement."""
    lever = sub(row(body.keyjoints, k), row(body.origins, 0))
    moved = add(slice3(motion, 0), cross(slice3(motion, 3), lever))
    for hinge in model.trunk_hinges:
        if model.serves[k, hinge]:
            lever = sub(row(body.keyjoints, k), row(body.origins, hinge + 1))
            sweep = cross(row(body.axes, hinge + 1), lever)
            moved = add_scaled(moved, sweep, motion[6 + hinge])
    return moved


@jitable
def _looseness(spread: float) -> float:
    return clip((WELL_SPREAD - spread) / (WELL_SPREAD - IN_LINE), 0.0, 1.0)


@jitable
def _swing(goals: Array, keyjoints: Array, pivot: Vector, axis: Vector, share: float) -> None:
    """Turn the goals about an axis, part of the way to their best fit with the keyjoints."""
    sine, cosine = 0.0, 0.0
    for k in range(4):
        goal = sub(row(goals, k), pivot)
        here = sub(row(keyjoints, k), pivot)
        sine += dot(axis, cross(goal, here))
        cosine += dot(goal, here) - dot(goal, axis) * dot(here, axis)
    turn = times(axis, share * math.atan2(sine, cosine))
    for k in range(4):
        put_row(goals, k, add(pivot, rotate(sub(row(goals, k), pivot), turn)))


@jitable
def sink_fixed_shoulders(
    model: BodyModel, target: BodyState, held: Flags, unfunded: float, goals: Array
) -> None:
    """Roll the goals down toward a freed shoulder, as far as its loan falls short.

    A shoulder on a girdle drops by its own weight. One that is fixed to the chest cannot, as the
    other three keyjoints would hold it up for nothing.
    """
    chest = model.parents[model.first_hinges[0] + 1]
    if chest != model.parents[model.first_hinges[1] + 1] or not (held[2] or held[3]):
        return
    centre = row(target.origins, 0)
    right = column(target.rotations, chest, 0)
    for hand in range(2):
        if held[hand]:
            continue
        side = dot(sub(row(target.keyjoints, hand), centre), right)
        sag = SAG * unfunded / 2
        turn = times(column(target.rotations, chest, 1), sag / side)
        for k in range(4):
            rolled = add(centre, rotate(sub(row(goals, k), centre), turn))
            put_row(goals, k, add_scaled(rolled, column(target.rotations, chest, 2), -sag))


@jitable
def swing_goals(body: BodyState, held: Flags, goals: Array) -> float:
    """Turn the goals with a body that swings, and say how freely it does, from 0 to 1.

    A body on one hold, or on holds in a line, swings whatever its muscles do.
    """
    start = ZERO
    end = ZERO
    length = -1.0
    pivot = ZERO
    count = 0
    for a in range(4):
        if held[a]:
            pivot = add(pivot, row(body.tips, a))
            count = count + 1
            for b in range(a + 1):
                if held[b] and norm(sub(row(body.tips, a), row(body.tips, b))) > length:
                    start, end = row(body.tips, a), row(body.tips, b)
                    length = norm(sub(end, start))
    if not count:
        return 0.0
    pivot = times(pivot, 1 / count)
    line = unit(sub(end, start))
    spread = 0.0
    for a in range(4):
        if held[a]:
            spread = max(spread, norm(cross(sub(row(body.tips, a), start), line)))
    if length < WELL_SPREAD:
        _swing(goals, body.keyjoints, pivot, (1.0, 0.0, 0.0), 1.0)
        _swing(goals, body.keyjoints, pivot, (0.0, 1.0, 0.0), 1.0)
    elif abs(line[2]) < UPRIGHT_LINE:
        _swing(goals, body.keyjoints, pivot, line, _looseness(spread))
    return _looseness(spread)


@jitable
def trail_hips(goals: Array, velocity: Vector) -> None:
    """Tip the goals of a body on two hands so that its hips trail, which drains its swing."""
    pivot = times(add(row(goals, 0), row(goals, 1)), 0.5)
    turn = clamp_length(times(cross(UP, velocity), TRAILING), MOST_TRAIL)
    for k in range(4):
        put_row(goals, k, add(pivot, rotate(sub(row(goals, k), pivot), turn)))
