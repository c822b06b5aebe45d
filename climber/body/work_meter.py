"""Measures the work of every force in one physics step.

Work is impulse times the mean of the velocities before and after, which is exact for the engine's
integrator. Force times displacement is not.
"""

from climber.base.algebra import (
    add,
    add_scaled,
    axpy,
    copy_scaled,
    cross,
    dot,
    inner,
    put_row,
    row,
    slice3,
    times,
)
from climber.base.compiled import (
    Struct,
    bools,
    entry_point,
    floats,
    inline,
    ints,
    jitable,
    pointer,
    scratch,
)
from climber.base.terms import TICK, Array, Flags, Indices, Vector
from climber.body.dynamics import BodyState, add_force, forward_kinematics, inverse_dynamics
from climber.body.metabolism import metabolic_power
from climber.body.model import TRUNK, BodyModel
from climber.energy.ledger import DRIVE, EXTERNAL, LOST, POSTURE, SPINE, WORK_SIZE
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

    drive: Array = floats("hinges")  # N·m that pass the keyjoints' forces to the holds
    posture: Array = floats("hinges")  # N·m that reach, and keep the limbs' shape
    tissue: Array = floats("hinges")  # N·m of passive damping
    wrists: Array = floats(2, 3)  # N·m of each hand's wrist on its forearm, borne by the hold
    outside: Array = floats("dofs")  # the generalised force of wind, pushes and comparison laws
    torques: Array = floats("hinges")  # the sum of these at each hinge, but for the wrists


class TickTotals(Struct):
    """Sums over the physics steps of one tick."""

    work: Array = floats(WORK_SIZE)  # laid out as the ledger has it
    impulses: Array = floats(5, 3)  # N·s of each hold on its limb, then of all other contacts
    torques: Array = floats("hinges")  # N·m of each hinge's muscles, as the tick's mean
    joint_work: Array = floats("hinges")  # J of those muscles
    hand_work: Array = floats(2)  # J of each hand's twist on its hold
    metabolic: float = floats()  # J, over the resting rate
    grounded: Flags = bools("links")  # which links touched the ground
    carrier: int = ints()  # of a moving panel that pushed on the body, or 0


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
    tick_totals.torques[:] = 0.0
    tick_totals.joint_work[:] = 0.0
    tick_totals.hand_work[:] = 0.0
    tick_totals.metabolic = 0.0
    tick_totals.grounded[:] = False
    tick_totals.carrier = 0
    for i in range(5):
        put_row(tick_totals.impulses, i, (0.0, 0.0, 0.0))


@inline
def _work_with(twist: Array, point: Vector, force: Vector) -> float:
    return dot(force, add(slice3(twist, 0), cross(slice3(twist, 3), point)))


@entry_point
def measure(meter: WorkMeter, actuation: Actuation, seconds: float) -> None:
    """Book the work of the step that led to the engine's result, then make that the body's state.

    Of a pin's or a contact's work, the part that goes with its carrier's movement is external,
    and the rest is lost.
    """
    body = meter.body
    result = meter.result
    work = meter.tick_totals.work
    path = scratch(meter.sizes.dofs)
    acceleration = scratch(meter.sizes.dofs)
    for i in range(meter.sizes.dofs):
        path[i] = (body.velocity[i] + result.velocity[i]) * seconds / 2
        acceleration[i] = (result.velocity[i] - body.velocity[i]) / seconds

    active = scratch(meter.sizes.dofs)  # the generalised force of the muscles and of the outside
    passive = scratch(meter.sizes.dofs)  # and of pins, contacts and tissue
    copy_scaled(passive[6:], actuation.tissue, 1.0)
    _book_muscles(meter, actuation, path, active)
    _book_hinges(meter, actuation, path, seconds)
    by_panels = _add_contacts(meter, seconds, passive, _add_pins(meter, seconds, passive))
    work[EXTERNAL] += inner(actuation.outside, path) + by_panels
    work[LOST] -= inner(passive, path) - by_panels
    _book_stops(meter, path, acceleration, active, passive)

    copy_scaled(body.velocity, result.velocity, 1.0)
    copy_scaled(body.pose, result.pose, 1.0)
    forward_kinematics(meter.model, body)


@jitable
def _book_muscles(meter: WorkMeter, actuation: Actuation, path: Array, active: Array) -> None:
    """Book the hinges' and the wrists' work over a path, and fill in the active force at hinges."""
    model = meter.model
    axes = meter.body.axes
    work = meter.tick_totals.work
    for hinge in range(meter.sizes.hinges):
        limb = model.limbs[hinge + 1]
        drive = actuation.drive[hinge]
        posture = actuation.posture[hinge]
        work[SPINE if limb == TRUNK else DRIVE + limb] += drive * path[6 + hinge]
        work[SPINE if limb == TRUNK else POSTURE + limb] += posture * path[6 + hinge]
        active[6 + hinge] = drive + posture + actuation.outside[6 + hinge]
    for hand in range(2):
        couple = row(actuation.wrists, hand)
        turn = slice3(path, 3)
        for hinge in model.chains[hand, : model.chain_lengths[hand]]:
            turn = add_scaled(turn, row(axes, hinge + 1), path[6 + hinge])
            active[6 + hinge] += dot(couple, row(axes, hinge + 1))
        with_hold = dot(
            couple, slice3(meter.moving_panels.carried[max(meter.carriers[hand], 0)], 3)
        )
        work[DRIVE + hand] += dot(couple, turn) - with_hold
        work[EXTERNAL] += with_hold
        meter.tick_totals.hand_work[hand] += dot(couple, turn) - with_hold


@jitable
def _book_hinges(meter: WorkMeter, actuation: Actuation, path: Array, seconds: float) -> None:
    """Add each hinge's torque, work and metabolic cost to the tick's."""
    totals = meter.tick_totals
    axpy(totals.torques, actuation.drive, seconds / TICK)
    axpy(totals.torques, actuation.posture, seconds / TICK)
    for hinge in range(meter.sizes.hinges):
        torque = actuation.drive[hinge] + actuation.posture[hinge]
        turn = path[6 + hinge]
        totals.joint_work[hinge] += torque * turn
        totals.metabolic += metabolic_power(meter.model, hinge, torque, turn / seconds) * seconds


@jitable
def _add_pins(meter: WorkMeter, seconds: float, passive: Array) -> float:
    """Add the pins' forces and impulses, and return the work that their carriers did."""
    body = meter.body
    impulses = meter.tick_totals.impulses
    pin = 0
    by_panels = 0.0
    for limb in range(4):
        if meter.carriers[limb] >= 0:
            tip = row(body.tips, limb)
            force = times(row(meter.result.pin_forces, pin), -1.0)
            add_force(meter.model, body, meter.model.tip_links[limb], tip, force, passive)
            put_row(impulses, limb, add_scaled(row(impulses, limb), force, seconds))
            by_panels += _work_with(meter.moving_panels.carried[meter.carriers[limb]], tip, force)
            pin += 1
    return by_panels


@jitable
def _add_contacts(meter: WorkMeter, seconds: float, passive: Array, by_panels: float) -> float:
    """The same for the contacts. Their carriers' work is added to ``by_panels``."""
    model = meter.model
    body = meter.body
    totals = meter.tick_totals
    for i in range(len(meter.result.contacts)):
        contact = meter.result.contacts[i]
        pushed = int(contact[LINK])
        other = int(contact[OTHER])
        force = slice3(contact, FORCE)
        add_force(model, body, pushed, slice3(contact, POINT), force, passive)
        if other >= 0:
            add_force(model, body, other, slice3(contact, OTHER_POINT), times(force, -1.0), passive)
        else:
            put_row(totals.impulses, 4, add(row(totals.impulses, 4), times(force, seconds)))
            totals.grounded[pushed] |= other == GROUND
            carrier = max(SOLID - other, 0)
            totals.carrier = max(totals.carrier, carrier)
            carried = meter.moving_panels.carried[carrier]
            by_panels += _work_with(carried, slice3(contact, POINT), force)
    return by_panels


@jitable
def _book_stops(
    meter: WorkMeter, path: Array, acceleration: Array, active: Array, passive: Array
) -> None:
    """The engine does not report a stop's torque, so it is found from the equations of motion.

    At a hinge that is on its stop, and only there, it is what the hinge's own equation lacks. It
    can only push away from the stop.
    """
    model = meter.model
    needed = scratch(meter.sizes.dofs)
    known = False
    for hinge in range(meter.sizes.hinges):
        angle = meter.body.pose[7 + hinge]
        i = 6 + hinge
        away = 1.0 * (angle <= model.stops[hinge, 0]) - 1.0 * (angle >= model.stops[hinge, 1])
        if away:
            if not known:
                inverse_dynamics(model, meter.body, acceleration, needed)
                known = True
            torque = away * max(0.0, away * (needed[i] - passive[i] - active[i]))
            meter.tick_totals.work[LOST] -= torque * path[i]
