"""Measures the work of every force in one physics step.

Work is impulse times the mean of the velocities before and after, which is exact for the engine's
integrator. Force times displacement is not.
"""

from typing import NamedTuple

import numpy as np

from climber.algebra import add, along, cross, dot, inner, part, put, row, times
from climber.body.dynamics import Posture, add_force, locate, needed_forces
from climber.body.skeleton import FIRST_HINGE, FREEDOMS, HINGES, TIP_LINKS, Bones
from climber.compiled import kernel
from climber.energy.ledger import DRIVE, EXTERNAL, LOST, POSTURE
from climber.physics.world import FORCE, GROUND, LINK, OTHER, OTHER_POINT, POINT, SOLID
from climber.terms import Array, Flags, Indices, Vector


class Exertion(NamedTuple):
    """All that is applied to the ragdoll in one physics step."""

    drive: Array  # (hinges,) N·m that pass the keyjoints' forces to the holds
    posture: Array  # (hinges,) N·m that reach, and keep the limbs' shape
    tissue: Array  # (hinges,) N·m of passive damping
    wrists: Array  # (2, 3) N·m of each hand's wrist on its forearm, borne by the hold
    outside: Array  # (freedoms,) the generalised force of wind, pushes and comparison laws


class Readings(NamedTuple):
    """Sums over the physics steps of one tick."""

    work: Array  # laid out as the ledger has it
    impulses: Array  # (5, 3) N·s of each hold on its limb, then of all other contacts
    grounded: Flags  # (links,) which touched the ground


@kernel
def _work_with(twist: Array, point: Vector, force: Vector) -> float:
    return dot(force, add(part(twist, 0), cross(part(twist, 3), point)))


@kernel
def measure(
    bones: Bones,
    body: Posture,
    pose: Array,
    velocity: Array,
    exertion: Exertion,
    carriers: Indices,
    carried: Array,
    pin_forces: Array,
    contacts: Array,
    seconds: float,
    readings: Readings,
) -> None:
    """Book the step that led from ``body`` to a new pose and velocity, then move ``body`` on.

    ``carried`` is how each carrier moved in it. Of a pin's or a contact's work, the part that goes
    with that movement is external, and the rest is lost.
    """
    work, impulses = readings.work, readings.impulses
    path, acceleration = np.empty(FREEDOMS), np.empty(FREEDOMS)
    for i in range(FREEDOMS):
        path[i] = (body.velocity[i] + velocity[i]) * seconds / 2
        acceleration[i] = (velocity[i] - body.velocity[i]) / seconds

    passive = np.zeros(FREEDOMS)  # from pins, contacts and tissue
    active = np.zeros(FREEDOMS)
    pin, riding = 0, 0.0
    for limb in range(4):
        turn = part(path, 3)
        for hinge in range(FIRST_HINGE[limb], FIRST_HINGE[limb + 1]):
            work[DRIVE + limb] += exertion.drive[hinge] * path[6 + hinge]
            work[POSTURE + limb] += exertion.posture[hinge] * path[6 + hinge]
            passive[6 + hinge] = exertion.tissue[hinge]
            active[6 + hinge] = exertion.drive[hinge] + exertion.posture[hinge]
            active[6 + hinge] += exertion.outside[6 + hinge]
            turn = along(turn, row(body.axes, hinge + 1), path[6 + hinge])
            if limb < 2:
                active[6 + hinge] += dot(row(exertion.wrists, limb), row(body.axes, hinge + 1))
        if limb < 2:
            with_hold = dot(row(exertion.wrists, limb), part(carried[max(carriers[limb], 0)], 3))
            work[DRIVE + limb] += dot(row(exertion.wrists, limb), turn) - with_hold
            work[EXTERNAL] += with_hold
        if carriers[limb] >= 0:
            force = times(row(pin_forces, pin), -1.0)
            add_force(bones, body, TIP_LINKS[limb], row(body.tips, limb), force, passive)
            put(impulses, limb, along(row(impulses, limb), force, seconds))
            riding += _work_with(carried[carriers[limb]], row(body.tips, limb), force)
            pin += 1
    for contact in contacts:
        link, other, force = int(contact[LINK]), int(contact[OTHER]), part(contact, FORCE)
        add_force(bones, body, link, part(contact, POINT), force, passive)
        if other >= 0:
            add_force(bones, body, other, part(contact, OTHER_POINT), times(force, -1.0), passive)
        else:
            put(impulses, 4, add(row(impulses, 4), times(force, seconds)))
            readings.grounded[link] |= other == GROUND
            riding += _work_with(carried[max(SOLID - other, 0)], part(contact, POINT), force)
    work[EXTERNAL] += inner(exertion.outside, path) + riding
    work[LOST] -= inner(passive, path) - riding

    # The engine does not report a stop's torque. At a hinge that is on its stop, and only there,
    # it is what the hinge's own equation of motion lacks, and it can only push away from the stop.
    needed = passive[:0]
    for hinge in range(HINGES):
        angle, i = body.pose[7 + hinge], 6 + hinge
        away = 1.0 * (angle <= bones.stops[hinge, 0]) - 1.0 * (angle >= bones.stops[hinge, 1])
        if away:
            if not len(needed):
                needed = needed_forces(bones, body, acceleration)[0]
            work[LOST] -= away * max(0.0, away * (needed[i] - passive[i] - active[i])) * path[i]

    for i in range(FREEDOMS):
        body.velocity[i] = velocity[i]
    for i in range(len(pose)):
        body.pose[i] = pose[i]
    locate(bones, body)
