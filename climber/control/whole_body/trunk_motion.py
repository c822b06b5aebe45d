"""Converts between the motion of the four keyjoints and that of the trunk."""

import math

from climber.base.algebra import (
    UP,
    ZERO,
    add,
    add_scaled,
    axpy,
    cholesky_solve,
    clamp_length,
    clip,
    column,
    copy_scaled,
    cross,
    dot,
    norm,
    put_row,
    put_slice3,
    rotate,
    row,
    slice3,
    sub,
    times,
    unit,
    unit_axis,
)
from climber.base.compiled import jitable, scratch
from climber.base.terms import Array, Flags, Vector
from climber.body.dynamics import BodyState
from climber.body.model import BodyModel

# Anchors that lie this near to one line, in metres, cannot stop the body turning about it.
IN_LINE = 0.05
WELL_SPREAD = 0.13
UPRIGHT_LINE = 0.995  # the cosine of a line's tilt at which gravity no longer turns the body
TRAILING = 0.4  # radians for each m/s of swing
MOST_TRAIL = 0.25  # radians
# How far an undriven shoulder and hip sink, in metres, when nothing is lent to them.
SAGS = (0.04, 0.04, 0.01, 0.01)


@jitable
def keyjoint_velocity(model: BodyModel, body: BodyState, k: int) -> Vector:
    lever = sub(row(body.keyjoints, k), row(body.origins, 0))
    with_root = add(slice3(body.velocity, 0), cross(slice3(body.velocity, 3), lever))
    return add(with_root, moved_by_trunk_hinges(model, body, k, body.velocity[6:]))


@jitable
def moved_by_trunk_hinges(model: BodyModel, body: BodyState, k: int, turns: Array) -> Vector:
    """How a keyjoint moves for small turns, or rates, of the hinges between it and the root."""
    moved = ZERO
    for hinge in model.trunk_hinges:
        if model.serves[k, hinge]:
            lever = sub(row(body.keyjoints, k), row(body.origins, hinge + 1))
            moved = add_scaled(moved, cross(row(body.axes, hinge + 1), lever), turns[hinge])
    return moved


@jitable
def fit_trunk_velocity(
    body: BodyState, velocities: Array, fit_weights: Array, twist: Array, weights: Array
) -> None:
    """Fit the root's twist to four keyjoints' velocities, by weighted least squares.

    It fills in ``twist``, and the ``weights`` of missing that.
    """
    matrix = scratch(6, 6)
    line = scratch(6)
    twist[:] = 0.0
    for k in range(4):
        lever = sub(row(body.keyjoints, k), row(body.origins, 0))
        for axis in range(3):
            put_slice3(line, 0, unit_axis(axis))
            put_slice3(line, 3, cross(lever, unit_axis(axis)))
            axpy(twist, line, fit_weights[k] * velocities[k, axis])
            for i in range(6):
                axpy(matrix[i], line, fit_weights[k] * line[i])
    for i in range(6):
        copy_scaled(weights[i], matrix[i], 1.0)
    cholesky_solve(matrix, twist, scratch(6))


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
def attainable_goals(
    body: BodyState, target: BodyState, held: Flags, unfunded: float, goals: Array
) -> float:
    """Fill in where the keyjoints can be driven now, and say how freely the body swings, 0 to 1.

    A keyjoint with no drive sinks below its target, as far as its loan falls short. And a body on
    one hold, or on holds in a line, swings whatever its muscles do, so its targets swing with it.
    """
    for k in range(4):
        put_row(goals, k, row(target.keyjoints, k))
    if held[2] or held[3]:
        centre = row(target.origins, 0)
        right = column(target.rotations, 0, 0)
        for k in range(4):
            if held[k]:
                continue
            side = dot(sub(row(target.keyjoints, k), centre), right)
            sag = SAGS[k] * unfunded / 2
            turn = times(column(target.rotations, 0, 1), sag / side)
            for j in range(4):
                rolled = add(centre, rotate(sub(row(goals, j), centre), turn))
                put_row(goals, j, add_scaled(rolled, column(target.rotations, 0, 2), -sag))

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
