"""Static equilibrium of the reach model: the least effort with which its limbs hold it."""

import math

from climber.base.algebra import (
    add_scaled,
    cross,
    dot,
    norm,
    put_row,
    row,
    slice3,
    sub,
    unit,
    unit_axis,
)
from climber.base.compiled import jitable, scratch
from climber.base.terms import Array, Vector
from climber.body.grip import GRIP_FACES
from climber.control.whole_body.force_qp import GRIP_USED
from climber.control.whole_body.qp import UNBOUNDED, add_constraint, reset_qp, solve_qp
from climber.solver.model.reach_model import ReachModel, keyjoint, place
from climber.solver.model.sites import OFF

# What each of these costs, squared, where a hand at its capacity costs 1.
FOOT_COST = 0.04  # a foot at its capacity
STRAIN_COST = 0.3  # a joint at its strength
FALL_COST = 40.0  # the whole weight not borne
SWING_COST = 10.0  # a moment of the weight times a metre. A short move outruns a barn door.
SAFE_LOAD, OVERLOAD_COST = 0.7, 1.0  # a hand's load past the first adds this much, unsquared
CENTRE_BELOW = 0.17  # m from the trunk's origin down the face to the centre of mass
STEPS = (0.16, 0.08, 0.04)  # m, of the search for the easiest place
MISFIT = 0.02  # m by which a limb may miss its range


@jitable
def solve_statics(body: ReachModel) -> None:
    """Find the forces on the holds, and the effort. A limb's unknowns are its load and force."""
    qp = body.qp
    sites = body.sites
    trunk = row(body.trunk, 0)
    centre = add_scaled(trunk, row(body.face, 1), -CENTRE_BELOW * body.scale)
    effects = scratch(6, 16)
    size = 0
    for limb in range(4):
        size += 4 * _bears(body, limb)
    reset_qp(qp, size)
    start = 0
    for limb in range(4):
        if not _bears(body, limb):
            continue
        site = body.on[limb]
        qp.hessian[start, start] = 1.0 if limb < 2 else FOOT_COST
        qp.most[start] = UNBOUNDED if limb < 2 else GRIP_USED
        line = _limb_line(body, limb)
        (across, lengthwise) = _straining(body, limb)
        lever = sub(row(sites.points, site), centre)
        for i in range(3):
            effects[i, start + 1 + i] = 1.0
            effects[3, start + 1 + i], effects[4, start + 1 + i], effects[5, start + 1 + i] = cross(
                lever, unit_axis(i)
            )
            for j in range(3):
                strain = across * (i == j) + (lengthwise - across) * line[i] * line[j]
                qp.hessian[start + 1 + i, start + 1 + j] = STRAIN_COST * strain + 1e-4 * (i == j)
        for face in range(GRIP_FACES):
            limit = scratch(4)
            limit[0] = -sites.limits[site, face] * body.strengths[limb]
            limit[1], limit[2], limit[3] = row(sites.directions[site], face)
            add_constraint(qp, limit, start, -UNBOUNDED, 0.0)
        start += 4
    for u in range(size):
        qp.gradient[u] = FALL_COST * effects[2, u]
        for v in range(size):
            for i in range(6):
                cost = FALL_COST if i < 3 else SWING_COST
                qp.hessian[u, v] += cost * effects[i, u] * effects[i, v]
    solve_qp(qp)
    _read(body, effects)


@jitable
def _bears(body: ReachModel, limb: int) -> bool:
    return bool(body.on[limb] != OFF and limb != body.reaching)


@jitable
def _limb(body: ReachModel, limb: int) -> Vector:
    return sub(row(body.sites.points, body.on[limb]), keyjoint(body, row(body.trunk, 0), limb))


@jitable
def _limb_line(body: ReachModel, limb: int) -> Vector:
    return unit(_limb(body, limb))


@jitable
def _straining(body: ReachModel, limb: int) -> tuple[float, float]:
    """The squared strain of a body weight across the limb, and of one along it."""
    length = norm(_limb(body, limb))
    bend = max(0.0, body.reach[limb] ** 2 - length**2) / 4  # the joint's distance from the line
    return (length / body.root_torques[limb]) ** 2, bend / body.bend_torques[limb] ** 2


@jitable
def _read(body: ReachModel, effects: Array) -> None:
    solution = body.qp.solution
    start = 0
    cost = 0.0
    strain = 0.0
    for limb in range(4):
        body.loads[limb] = 0.0
        body.forces[limb, :] = 0.0
        if _bears(body, limb):
            force = slice3(solution, start + 1)
            (across, lengthwise) = _straining(body, limb)
            pull = dot(force, _limb_line(body, limb)) ** 2
            strain += lengthwise * pull + across * (dot(force, force) - pull)
            cost += solution[start] ** 2 * (1.0 if limb < 2 else FOOT_COST)
            body.loads[limb] = solution[start]
            put_row(body.forces, limb, force)
            start += 4
    unborne = 0.0
    for i in range(6):
        left = 1.0 * (i == 2)
        for u in range(start):
            left += effects[i, u] * solution[u]
        unborne += left * left * (FALL_COST if i < 3 else SWING_COST)
    body.strain = math.sqrt(max(strain, 0.0))
    body.unborne = math.sqrt(unborne)
    over = max(0.0, body.loads[0] - SAFE_LOAD) + max(0.0, body.loads[1] - SAFE_LOAD)
    body.effort = math.sqrt(cost + STRAIN_COST * strain + unborne) + OVERLOAD_COST * over


@jitable
def minimise_effort(body: ReachModel) -> None:
    """Move the trunk to the easiest place near it, without reaching any less far."""
    best = row(body.trunk, 0)
    least = body.effort
    shortfall = body.shortfall
    misfit = body.misfit
    for step in STEPS:
        for axis in range(3):
            for way in (step, -step):
                place(body, add_scaled(best, row(body.face, axis), way * body.scale))
                if body.shortfall > shortfall + 0.005 or body.misfit > misfit + 0.005:
                    continue
                solve_statics(body)
                if body.effort < least - 1e-3:
                    best = row(body.trunk, 0)
                    least = body.effort
                    break
    put_row(body.trunk, 0, best)
    body.shortfall = shortfall
    body.misfit = misfit
    solve_statics(body)
