"""Carries out a tick's plan as joint torques, one physics step at a time."""

from climber.base.algebra import (
    cholesky_solve,
    clip,
    cross,
    dot,
    inner,
    norm,
    put_row,
    row,
    slice3,
    sub,
    times,
)
from climber.base.compiled import (
    Struct,
    bools,
    entry_point,
    floats,
    inline,
    jitable,
    pointer,
    scratch,
)
from climber.base.terms import TICK, Array, Vector
from climber.body.dynamics import BodyState, mass_matrix
from climber.body.model import TRUNK, BodyModel, own_hinges
from climber.body.work_meter import Actuation, TickTotals, clear
from climber.control.whole_body.force_qp import ForcePlan
from climber.control.whole_body.qp import UNBOUNDED
from climber.energy.ledger import DRIVE, SPINE

JOLT = 0.5  # the share of the trunk's speed that a knock may add to a limb's in one step
JOLT_LEVER = 0.8  # m from the trunk's centre to a hold
JOLT_OF_HINGE = 0.004  # m/s for each rad/s of a hinge, which may hit its stop
WRIST_LEVER = 0.2  # m, to count a wrist's couple as a force


class Muscles(Struct):
    plan: ForcePlan = pointer(ForcePlan)
    tick_totals: TickTotals = pointer(TickTotals)
    actuation: Actuation = pointer(Actuation)
    tone: Array = floats("hinges")  # N·m of the limbs that hang, besides the plan
    damping: Array = floats("hinges")  # N·m·s/rad of each hinge's tissue
    pushed: bool = bools()  # whether there is an outside force


@jitable
def begin_tick(muscles: Muscles) -> None:
    clear(muscles.tick_totals)
    muscles.pushed = inner(muscles.actuation.outside, muscles.actuation.outside) > 0


@jitable
def tissue_torques(
    model: BodyModel, body: BodyState, damping: Array, seconds: float, torques: Array
) -> None:
    """Fill in viscous damping, taken at the rate that each limb will have after it.

    Taken at the present rate, it would overshoot on a light link and add energy.
    """
    matrix = scratch(model.sizes.dofs, model.sizes.dofs)
    mass_matrix(model, body, matrix)
    for limb in range(4):
        first = model.first_hinges[limb]
        size = len(own_hinges(model, limb))
        block = scratch(model.sizes.limb_hinges, model.sizes.limb_hinges)
        rates = scratch(model.sizes.limb_hinges)
        for i in range(size):
            for j in range(size):
                block[i, j] = matrix[6 + first + i, 6 + first + j]
                rates[i] += block[i, j] * body.velocity[6 + first + j]
            block[i, i] += damping[first + i] * seconds
        cholesky_solve(block, rates, scratch(model.sizes.limb_hinges))
        for i in range(size):
            torques[first + i] = -damping[first + i] * rates[i]
    for hinge in model.trunk_hinges:
        inertia = matrix[6 + hinge, 6 + hinge]
        rate = body.velocity[6 + hinge] * inertia / (inertia + damping[hinge] * seconds)
        torques[hinge] = -damping[hinge] * rate


@entry_point
def compute_torques(muscles: Muscles, seconds: float, steps_left: int) -> None:
    """Fill in the actuation for one step. A limb eases off where its work would pass its limit."""
    response = muscles.plan.response
    actuation = muscles.actuation
    expected = scratch(4)
    shares = scratch(4)
    torques = scratch(4, muscles.sizes.hinges)
    _set_limb_torques(muscles, seconds, torques, expected)
    _find_shares(muscles, seconds, steps_left, expected, shares)
    for hand in range(2):
        put_row(actuation.wrists, hand, times(row(muscles.plan.wrists, hand), shares[hand]))
    _limit_to_strength(muscles, torques, shares)
    _limit_trunk_work(muscles, seconds, steps_left, inner(expected, shares))
    tissue_torques(response.model, response.body, muscles.damping, seconds, actuation.tissue)
    for hinge in range(muscles.sizes.hinges):
        passive = actuation.tissue[hinge] + actuation.outside[6 + hinge]
        actuation.torques[hinge] = actuation.drive[hinge] + actuation.posture[hinge] + passive


@jitable
def most_limb_work(muscles: Muscles, seconds: float, work: Array) -> None:
    """Fill in the joules that each limb may give or take in this tick, in steps of a length."""
    _set_limb_torques(muscles, TICK, scratch(4, muscles.sizes.hinges), work)
    jolt = _jolt(muscles, seconds)
    for limb in range(4):
        work[limb] = abs(work[limb]) + _limb_force(muscles.plan, limb) * jolt * seconds


@inline
def _limb_force(plan: ForcePlan, limb: int) -> float:
    return norm(row(plan.forces, limb)) + norm(_wrist(plan, limb)) / WRIST_LEVER


@jitable
def _jolt(muscles: Muscles, seconds: float) -> float:
    """The m/s by which a knock can change a limb's speed within a step."""
    response = muscles.plan.response
    velocity = response.body.velocity
    jolt = JOLT * (norm(slice3(velocity, 0)) + JOLT_LEVER * norm(slice3(velocity, 3)))
    jolt += norm(slice3(muscles.actuation.outside, 0)) * seconds / response.model.masses[0]
    for hinge in range(muscles.sizes.hinges):
        jolt += JOLT_OF_HINGE * abs(velocity[6 + hinge])
    return float(jolt)


@inline
def _wrist(plan: ForcePlan, limb: int) -> Vector:
    return row(plan.wrists, limb) if limb < 2 else (0.0, 0.0, 0.0)


@jitable
def _set_limb_torques(muscles: Muscles, seconds: float, torques: Array, expected: Array) -> None:
    """Turn each limb's planned force into torques along its chain, and add up the limb's work."""
    plan = muscles.plan
    model = plan.response.model
    body = plan.response.body
    for limb in range(4):
        wrist = _wrist(plan, limb)
        for j in range(3):
            spin = body.velocity[3 + j] + plan.acceleration[3 + j] * seconds / 2
            expected[limb] += wrist[j] * spin * seconds
        for hinge in model.chains[limb, : model.chain_lengths[limb]]:
            axis = row(body.axes, hinge + 1)
            lever = sub(row(body.tips, limb), row(body.origins, hinge + 1))
            torque = -dot(axis, cross(lever, row(plan.forces, limb)))
            rate = body.velocity[6 + hinge] + plan.acceleration[6 + hinge] * seconds / 2
            torques[limb, hinge] = torque - dot(axis, wrist)
            # The wrist turns with the trunk's hinges, but their own work is not the limb's.
            is_own = model.limbs[hinge + 1] == limb
            expected[limb] += (torque if is_own else dot(axis, wrist)) * rate * seconds


@jitable
def _find_shares(
    muscles: Muscles, seconds: float, steps_left: int, expected: Array, shares: Array
) -> None:
    """Fill in the share of its torques that each limb can afford, given its ``expected`` work."""
    plan = muscles.plan
    limits = plan.response.limits
    done = muscles.tick_totals.work
    jolt = _jolt(muscles, seconds)
    shares[:] = 1.0
    left = limits.total_work
    for limb in range(4):
        doubt = _limb_force(plan, limb) * jolt * seconds
        for way in (1.0, -1.0):
            room = max(0.0, limits.work[limb] - way * done[DRIVE + limb])
            for need in (way * expected[limb] * steps_left, way * expected[limb] + doubt):
                if need > room:
                    shares[limb] = min(shares[limb], room / need)
        left -= done[DRIVE + limb]
    room = max(left, 0.0) / steps_left
    giving = 0.0
    for limb in range(4):
        room -= min(0.0, expected[limb])
        giving += max(0.0, expected[limb]) * shares[limb]
    for limb in range(4):
        if expected[limb] > 0 and giving > room:
            shares[limb] *= room / giving


@jitable
def _limit_to_strength(muscles: Muscles, torques: Array, shares: Array) -> None:
    """Sum the limbs' torques at each hinge, and cut them and its posture's down to its strength."""
    response = muscles.plan.response
    model = response.model
    actuation = muscles.actuation
    for hinge in range(muscles.sizes.hinges):
        wanted = 0.0
        for limb in range(4):
            wanted += torques[limb, hinge] * shares[limb]
        back = -model.strengths[hinge, 0] * response.limits.strengths[hinge]
        ahead = model.strengths[hinge, 1] * response.limits.strengths[hinge]
        actuation.drive[hinge] = drive = clip(wanted, back, ahead)
        if model.limbs[hinge + 1] == TRUNK:  # its posture was planned against the whole sum
            meant = wanted + muscles.plan.posture[hinge]
        else:
            meant = drive + muscles.plan.posture[hinge] + muscles.tone[hinge]
        actuation.posture[hinge] = clip(meant, back, ahead) - drive


@jitable
def _limit_trunk_work(muscles: Muscles, seconds: float, steps_left: int, by_limbs: float) -> None:
    """Ease off the trunk's hinges that give work, where they would pass what was lent to them."""
    plan = muscles.plan
    limits = plan.response.limits
    actuation = muscles.actuation
    done = muscles.tick_totals.work
    if limits.trunk_work >= UNBOUNDED:
        return
    unspent = limits.total_work - done[SPINE] - by_limbs * steps_left
    for limb in range(4):
        unspent -= done[DRIVE + limb]
    room = max(0.0, min(limits.trunk_work - done[SPINE], unspent)) / steps_left
    works = scratch(muscles.sizes.hinges)
    giving = 0.0
    for hinge in plan.response.model.trunk_hinges:
        rate = plan.response.body.velocity[6 + hinge] + plan.acceleration[6 + hinge] * seconds / 2
        works[hinge] = (actuation.drive[hinge] + actuation.posture[hinge]) * rate * seconds
        giving += max(0.0, works[hinge])
        room -= min(0.0, works[hinge])
    for hinge in plan.response.model.trunk_hinges:
        if works[hinge] > 0 and giving > room:
            actuation.drive[hinge] *= room / giving
            actuation.posture[hinge] *= room / giving
