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
from climber.base.compiled import Struct, bools, entry_point, floats, jitable, pointer, scratch
from climber.base.terms import Array
from climber.body.dynamics import BodyState, mass_matrix
from climber.body.model import DOFS, FIRST_HINGE, HINGES, BodyModel
from climber.body.work_meter import Actuation, TickTotals, clear
from climber.control.whole_body.force_qp import ForcePlan
from climber.energy.ledger import DRIVE

JOLT = 0.5  # the share of the trunk's speed that a knock may add to a limb's in one step
JOLT_LEVER = 0.8  # m from the trunk's centre to a hold
JOLT_OF_HINGE = 0.004  # m/s for each rad/s of a hinge, which may hit its stop
WRIST_LEVER = 0.2  # m, to count a wrist's couple as a force
MOST_HINGES = 5  # in a limb


class Muscles(Struct):
    plan: ForcePlan = pointer(ForcePlan)
    tick_totals: TickTotals = pointer(TickTotals)
    actuation: Actuation = pointer(Actuation)
    tone: Array = floats(HINGES)  # N·m of the limbs that hang, besides the plan
    damping: Array = floats(HINGES)  # N·m·s/rad of each hinge's tissue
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
    matrix = scratch(DOFS, DOFS)
    mass_matrix(model, body, matrix)
    for limb in range(4):
        first = FIRST_HINGE[limb]
        size = FIRST_HINGE[limb + 1] - FIRST_HINGE[limb]
        block = scratch(MOST_HINGES, MOST_HINGES)
        rates = scratch(MOST_HINGES)
        for i in range(size):
            for j in range(size):
                block[i, j] = matrix[6 + first + i, 6 + first + j]
                rates[i] += block[i, j] * body.velocity[6 + first + j]
            block[i, i] += damping[first + i] * seconds
        cholesky_solve(block, rates)
        for i in range(size):
            torques[first + i] = -damping[first + i] * rates[i]


@entry_point
def compute_torques(muscles: Muscles, seconds: float, steps_left: int) -> None:
    """The torques for one step. A limb eases off where its work would outrun its allowance."""
    plan = muscles.plan
    actuation = muscles.actuation
    done = muscles.tick_totals.work
    model = plan.response.model
    body = plan.response.body
    limits = plan.response.limits
    drive = actuation.drive
    posture = actuation.posture
    wrists = actuation.wrists
    shares = scratch(4)
    expected = scratch(4)
    left = limits.total_work
    shares[:] = 1.0
    # A knock can change a limb's speed within the step, by more the faster the body is moving.
    jolt = JOLT * (norm(slice3(body.velocity, 0)) + JOLT_LEVER * norm(slice3(body.velocity, 3)))
    jolt += norm(slice3(actuation.outside, 0)) * seconds / model.masses[0]
    for hinge in range(HINGES):
        jolt += JOLT_OF_HINGE * abs(body.velocity[6 + hinge])
    for limb in range(4):
        wrist = row(plan.wrists, limb) if limb < 2 else (0.0, 0.0, 0.0)
        for j in range(3):
            spin = body.velocity[3 + j] + plan.acceleration[3 + j] * seconds / 2
            expected[limb] += wrist[j] * spin * seconds
        for hinge in range(FIRST_HINGE[limb], FIRST_HINGE[limb + 1]):
            axis = row(body.axes, hinge + 1)
            lever = sub(row(body.tips, limb), row(body.origins, hinge + 1))
            torque = -dot(axis, cross(lever, row(plan.forces, limb)))
            rate = body.velocity[6 + hinge] + plan.acceleration[6 + hinge] * seconds / 2
            expected[limb] += torque * rate * seconds
            drive[hinge] = torque - dot(axis, wrist)
        doubt = (norm(row(plan.forces, limb)) + norm(wrist) / WRIST_LEVER) * jolt * seconds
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
        if limb < 2:
            put_row(wrists, limb, times(row(plan.wrists, limb), shares[limb]))
        for hinge in range(FIRST_HINGE[limb], FIRST_HINGE[limb + 1]):
            back, ahead = -model.strengths[hinge, 0], model.strengths[hinge, 1]
            drive[hinge] = clip(drive[hinge] * shares[limb], back, ahead)
            meant = drive[hinge] + plan.posture[hinge] + muscles.tone[hinge]
            posture[hinge] = clip(meant, back, ahead) - drive[hinge]
    tissue_torques(model, body, muscles.damping, seconds, actuation.tissue)
    for hinge in range(HINGES):
        passive = actuation.tissue[hinge] + actuation.outside[6 + hinge]
        actuation.torques[hinge] = drive[hinge] + posture[hinge] + passive
