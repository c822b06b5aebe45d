"""Measures the work of every force in one physics step.

Work is impulse times the mean of the velocities before and after, which is exact for the engine's
integrator. Force times displacement is not.
"""

from climber.base.algebra import (
    add,
    add_scaled,
    copy_scaled,
    cross,
    dot,
    inner,
    put_row,
    row,
    slice3,
    times,
)
from climber.base.compiled import Struct, bools, entry_point, floats, inline, ints, pointer, scratch
from climber.base.terms import Array, Flags, Indices, Vector
from climber.body.dynamics import BodyState, add_force, forward_kinematics, inverse_dynamics
from climber.body.model import DOFS, FIRST_HINGE, HINGES, LINKS, TIP_LINKS, BodyModel
from climber.energy.ledger import DRIVE, EXTERNAL, LOST, POSTURE, WORK_SIZE
from climber.physics.articulation import (
    FORCE,
    GROUND,
    LINK,
    OTHER,
    OTHER_POINT,
    POINT,
    SOLID,
    StepResult,
)
from climber.physics.moving_panels import MovingPanels


class Actuation(Struct):
    """All that is applied to the ragdoll in one physics step."""

    drive: Array = floats(HINGES)  # N·m that pass the keyjoints' forces to the holds
    posture: Array = floats(HINGES)  # N·m that reach, and keep the limbs' shape
    tissue: Array = floats(HINGES)  # N·m of passive damping
    wrists: Array = floats(2, 3)  # N·m of each hand's wrist on its forearm, borne by the hold
    outside: Array = floats(DOFS)  # the generalised force of wind, pushes and comparison laws
    torques: Array = floats(HINGES)  # the sum of these at each hinge, but for the wrists


class TickTotals(Struct):
    """Sums over the physics steps of one tick."""

    work: Array = floats(WORK_SIZE)  # laid out as the ledger has it
    impulses: Array = floats(5, 3)  # N·s of each hold on its limb, then of all other contacts
    grounded: Flags = bools(LINKS)  # which links touched the ground


class WorkMeter(Struct):
    model: BodyModel = pointer(BodyModel)
    body: BodyState = pointer(BodyState)
    result: StepResult = pointer(StepResult)
    tick_totals: TickTotals = pointer(TickTotals)
    moving_panels: MovingPanels = pointer(MovingPanels)
    carriers: Indices = ints(4)  # of each anchor; -1 for a free limb


@entry_point
def clear(tick_totals: TickTotals) -> None:
    tick_totals.work[:] = 0.0
    tick_totals.grounded[:] = False
    for i in range(5):
        put_row(tick_totals.impulses, i, (0.0, 0.0, 0.0))


@inline
def _work_with(twist: Array, point: Vector, force: Vector) -> float:
    return dot(force, add(slice3(twist, 0), cross(slice3(twist, 3), point)))


@entry_point
def measure(meter: WorkMeter, actuation: Actuation, seconds: float) -> None:
    """Book the step that led from the body to the engine's outcome, then move the body on.

    Of a pin's or a contact's work, the part that goes with its carrier's movement is external,
    and the rest is lost.
    """
    model = meter.model
    body = meter.body
    result = meter.result
    tick_totals = meter.tick_totals
    work = tick_totals.work
    impulses = tick_totals.impulses
    carriers = meter.carriers
    carried = meter.moving_panels.carried
    path = scratch(DOFS)
    acceleration = scratch(DOFS)
    for i in range(DOFS):
        path[i] = (body.velocity[i] + result.velocity[i]) * seconds / 2
        acceleration[i] = (result.velocity[i] - body.velocity[i]) / seconds

    passive = scratch(DOFS)  # from pins, contacts and tissue
    active = scratch(DOFS)
    pin = 0
    riding = 0.0
    for limb in range(4):
        turn = slice3(path, 3)
        for hinge in range(FIRST_HINGE[limb], FIRST_HINGE[limb + 1]):
            work[DRIVE + limb] += actuation.drive[hinge] * path[6 + hinge]
            work[POSTURE + limb] += actuation.posture[hinge] * path[6 + hinge]
            passive[6 + hinge] = actuation.tissue[hinge]
            active[6 + hinge] = actuation.drive[hinge] + actuation.posture[hinge]
            active[6 + hinge] += actuation.outside[6 + hinge]
            turn = add_scaled(turn, row(body.axes, hinge + 1), path[6 + hinge])
            if limb < 2:
                active[6 + hinge] += dot(row(actuation.wrists, limb), row(body.axes, hinge + 1))
        if limb < 2:
            with_hold = dot(row(actuation.wrists, limb), slice3(carried[max(carriers[limb], 0)], 3))
            work[DRIVE + limb] += dot(row(actuation.wrists, limb), turn) - with_hold
            work[EXTERNAL] += with_hold
        if carriers[limb] >= 0:
            force = times(row(result.pin_forces, pin), -1.0)
            add_force(model, body, TIP_LINKS[limb], row(body.tips, limb), force, passive)
            put_row(impulses, limb, add_scaled(row(impulses, limb), force, seconds))
            riding += _work_with(carried[carriers[limb]], row(body.tips, limb), force)
            pin += 1
    for i in range(len(result.contacts)):
        contact = result.contacts[i]
        pushed = int(contact[LINK])
        other = int(contact[OTHER])
        force = slice3(contact, FORCE)
        add_force(model, body, pushed, slice3(contact, POINT), force, passive)
        if other >= 0:
            add_force(model, body, other, slice3(contact, OTHER_POINT), times(force, -1.0), passive)
        else:
            put_row(impulses, 4, add(row(impulses, 4), times(force, seconds)))
            tick_totals.grounded[pushed] |= other == GROUND
            riding += _work_with(carried[max(SOLID - other, 0)], slice3(contact, POINT), force)
    work[EXTERNAL] += inner(actuation.outside, path) + riding
    work[LOST] -= inner(passive, path) - riding

    # The engine does not report a stop's torque. At a hinge that is on its stop, and only there,
    # it is what the hinge's own equation of motion lacks, and it can only push away from the stop.
    needed = scratch(DOFS)
    known = False
    for hinge in range(HINGES):
        angle = body.pose[7 + hinge]
        i = 6 + hinge
        away = 1.0 * (angle <= model.stops[hinge, 0]) - 1.0 * (angle >= model.stops[hinge, 1])
        if away:
            if not known:
                inverse_dynamics(model, body, acceleration, needed)
                known = True
            work[LOST] -= away * max(0.0, away * (needed[i] - passive[i] - active[i])) * path[i]

    copy_scaled(body.velocity, result.velocity, 1.0)
    copy_scaled(body.pose, result.pose, 1.0)
    forward_kinematics(model, body)
