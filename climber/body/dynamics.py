"""The ragdoll's geometry and equations of motion, worked out from the engine's state.

The engine alone moves the body. This is the climber's own knowledge of it, for choosing torques,
and the ledger's, for measuring work.
"""

import math
from typing import NamedTuple

from climber.base.algebra import (
    ZERO,
    add,
    add_scaled,
    column,
    cross,
    dot,
    mat_vec,
    norm,
    put_row,
    put_slice3,
    row,
    slice3,
    sub,
    times,
    unit,
    unit_axis,
)
from climber.base.compiled import Struct, bools, entry_point, floats, inline, jitable, scratch
from climber.base.terms import GRAVITY, Array, Flags, Vector
from climber.body.model import BodyModel


class BodyState(Struct):
    """A pose and a velocity, and all that ``forward_kinematics`` finds, in world axes."""

    pose: Array = floats("pose")  # the trunk's position and quaternion, then the hinges' angles
    velocity: Array = floats("dofs")  # the trunk's, linear and angular, then the hinges' rates
    on_heel: Flags = bools(4)  # whether a foot's tip is its heel, as in a heel hook
    origins: Array = floats("links", 3)
    rotations: Array = floats("links", 3, 3)
    axes: Array = floats("links", 3)
    centres: Array = floats("links", 3)
    inertias: Array = floats("links", 3, 3)
    keyjoints: Array = floats(4, 3)
    tips: Array = floats(4, 3)
    shape_ends: Array = floats("shape_ends", 3)
    sums: Array = floats(8)  # left by ``compute_totals``


@entry_point
def forward_kinematics(model: BodyModel, body: BodyState) -> None:
    """Bring the rest of a body's state up to date with its pose."""
    origins = body.origins
    rotations = body.rotations
    put_row(origins, 0, slice3(body.pose, 0))
    imaginary = slice3(body.pose, 3)
    real = body.pose[6]
    for j in range(3):
        across = cross(imaginary, unit_axis(j))
        side = add_scaled(add_scaled(unit_axis(j), across, 2 * real), cross(imaginary, across), 2.0)
        rotations[0, 0, j], rotations[0, 1, j], rotations[0, 2, j] = side
    for link in range(1, model.sizes.links):
        parent = model.parents[link]
        angle = body.pose[6 + link]
        sine = math.sin(angle)
        versine = 1 - math.cos(angle)
        axis = mat_vec(rotations, parent, row(model.axes, link))
        put_row(body.axes, link, axis)
        offset = mat_vec(rotations, parent, row(model.offsets, link))
        put_row(origins, link, add(row(origins, parent), offset))
        for j in range(3):
            side = column(rotations, parent, j)
            across = cross(axis, side)
            side = add_scaled(add_scaled(side, across, sine), cross(axis, across), versine)
            rotations[link, 0, j], rotations[link, 1, j], rotations[link, 2, j] = side
    for link in range(model.sizes.links):
        put_row(body.centres, link, _world(origins, rotations, link, row(model.centres, link)))
        first, second, third = row(model.inertias, link)
        turn = rotations[link]
        sides = row(turn, 0), row(turn, 1), row(turn, 2)
        for i in range(3):
            scaled = sides[i][0] * first, sides[i][1] * second, sides[i][2] * third
            inertia = dot(scaled, sides[0]), dot(scaled, sides[1]), dot(scaled, sides[2])
            put_row(body.inertias[link], i, inertia)
    for limb in range(4):
        put_row(body.keyjoints, limb, row(origins, model.first_hinges[limb] + 1))
        tip = row(model.heels, limb) if body.on_heel[limb] else row(model.tips, limb)
        put_row(body.tips, limb, _world(origins, rotations, model.tip_links[limb], tip))
    for end in range(len(model.shape_ends)):
        link = model.shape_links[end // 2]
        put_row(body.shape_ends, end, _world(origins, rotations, link, row(model.shape_ends, end)))


@inline
def _world(origins: Array, rotations: Array, link: int, point: Vector) -> Vector:
    return add(row(origins, link), mat_vec(rotations, link, point))


@jitable
def advance(model: BodyModel, body: BodyState, motion: Array) -> None:
    """Move a body that is not simulated by a displacement, laid out like a velocity."""
    pose = body.pose
    turn = slice3(motion, 3)
    put_slice3(pose, 0, add(slice3(pose, 0), slice3(motion, 0)))
    half = norm(turn) / 2
    imaginary = slice3(pose, 3)
    real = pose[6]
    sine, cosine = times(unit(turn), math.sin(half)), math.cos(half)
    put_slice3(
        pose, 3, add_scaled(add_scaled(cross(sine, imaginary), imaginary, cosine), sine, real)
    )
    pose[6] = cosine * real - dot(sine, imaginary)
    for hinge in range(model.sizes.hinges):
        pose[7 + hinge] += motion[6 + hinge]
    forward_kinematics(model, body)


@jitable
def add_force(
    model: BodyModel, body: BodyState, link: int, point: Vector, force: Vector, total: Array
) -> None:
    """Add the generalised force of a force on a link. For a unit force, it is a Jacobian's row."""
    origins = body.origins
    axes = body.axes
    parents = model.parents
    put_slice3(total, 0, add(slice3(total, 0), force))
    put_slice3(total, 3, add(slice3(total, 3), cross(sub(point, row(origins, 0)), force)))
    while link > 0:
        total[5 + link] += dot(row(axes, link), cross(sub(point, row(origins, link)), force))
        link = parents[link]


@jitable
def tip_jacobian_row(model: BodyModel, body: BodyState, limb: int, axis: int, line: Array) -> None:
    """Add a row of a tip's Jacobian."""
    add_force(model, body, model.tip_links[limb], row(body.tips, limb), unit_axis(axis), line)


@jitable
def link_velocities(model: BodyModel, body: BodyState, linear: Array, spins: Array) -> None:
    """Fill in the velocity of each link's centre of mass, and its spin."""
    velocity = body.velocity
    put_row(linear, 0, slice3(velocity, 0))
    put_row(spins, 0, slice3(velocity, 3))
    for link in range(1, model.sizes.links):
        parent = model.parents[link]
        origin = row(body.origins, link)
        lever = sub(origin, row(body.centres, parent))
        at_joint = add(row(linear, parent), cross(row(spins, parent), lever))
        spin = add_scaled(row(spins, parent), row(body.axes, link), velocity[5 + link])
        put_row(spins, link, spin)
        put_row(linear, link, add(at_joint, cross(spin, sub(row(body.centres, link), origin))))


class Totals(NamedTuple):
    """Sums over the whole body."""

    com: Vector  # the centre of mass
    com_velocity: Vector
    kinetic: float  # J
    potential: float


def totals(model: BodyModel, body: BodyState) -> Totals:
    compute_totals(model, body)
    x, y, z, vx, vy, vz, kinetic, potential = body.sums.tolist()
    return Totals((x, y, z), (vx, vy, vz), kinetic, potential)


@entry_point
def compute_totals(model: BodyModel, body: BodyState) -> None:
    """Put what ``totals`` returns in the body's ``sums``."""
    linear = scratch(model.sizes.links, 3)
    spins = scratch(model.sizes.links, 3)
    link_velocities(model, body, linear, spins)
    moment = ZERO
    momentum = ZERO
    kinetic = 0.0
    for link in range(model.sizes.links):
        mass = model.masses[link]
        velocity = row(linear, link)
        spin = row(spins, link)
        moment = add_scaled(moment, row(body.centres, link), mass)
        momentum = add_scaled(momentum, velocity, mass)
        kinetic += mass * dot(velocity, velocity) + dot(spin, mat_vec(body.inertias, link, spin))
    put_slice3(body.sums, 0, times(moment, 1 / model.mass))
    put_slice3(body.sums, 3, times(momentum, 1 / model.mass))
    body.sums[6], body.sums[7] = kinetic / 2, GRAVITY * moment[2]


@jitable
def inverse_dynamics(model: BodyModel, body: BodyState, acceleration: Array, needed: Array) -> None:
    """Fill in the generalised force that gives an acceleration under gravity.

    This is the recursive Newton-Euler algorithm, with moments taken about the trunk's origin.
    """
    origins = body.origins
    axes = body.axes
    base = row(body.origins, 0)
    spins = scratch(model.sizes.links, 3)
    spin_ups = scratch(model.sizes.links, 3)
    linear = scratch(model.sizes.links, 3)
    forces = scratch(model.sizes.links, 3)
    moments = scratch(model.sizes.links, 3)
    for link in range(model.sizes.links):
        spin = slice3(body.velocity, 3)
        spin_up = slice3(acceleration, 3)
        at_joint = slice3(acceleration, 0)
        if link > 0:
            parent = model.parents[link]
            axis = row(axes, link)
            rate = body.velocity[5 + link]
            spin = row(spins, parent)
            spin_up = row(spin_ups, parent)
            lever = sub(row(origins, link), row(origins, parent))
            at_joint = _carried(row(linear, parent), spin, spin_up, lever)
            spin_up = add_scaled(
                add_scaled(spin_up, axis, acceleration[5 + link]), cross(spin, axis), rate
            )
            spin = add_scaled(spin, axis, rate)
        put_row(spins, link, spin)
        put_row(spin_ups, link, spin_up)
        put_row(linear, link, at_joint)
        centre = row(body.centres, link)
        at_centre = _carried(at_joint, spin, spin_up, sub(centre, row(origins, link)))
        force = times(add(at_centre, (0.0, 0.0, GRAVITY)), model.masses[link])
        couple = mat_vec(body.inertias, link, spin_up)
        couple = add(couple, cross(spin, mat_vec(body.inertias, link, spin)))
        put_row(forces, link, force)
        put_row(moments, link, add(couple, cross(sub(centre, base), force)))
    for link in range(model.sizes.links - 1, 0, -1):
        parent = model.parents[link]
        force = row(forces, link)
        moment = row(moments, link)
        about_joint = sub(moment, cross(sub(row(origins, link), base), force))
        needed[5 + link] = dot(row(axes, link), about_joint)
        put_row(forces, parent, add(row(forces, parent), force))
        put_row(moments, parent, add(row(moments, parent), moment))
    put_slice3(needed, 0, row(forces, 0))
    put_slice3(needed, 3, row(moments, 0))


@inline
def _carried(acceleration: Vector, spin: Vector, spin_up: Vector, lever: Vector) -> Vector:
    return add(add(acceleration, cross(spin_up, lever)), cross(spin, cross(spin, lever)))


@jitable
def mass_matrix(model: BodyModel, body: BodyState, matrix: Array) -> None:
    """Fill in a matrix of zeros, by the composite rigid body algorithm."""
    origins = body.origins
    axes = body.axes
    base = row(body.origins, 0)
    masses = scratch(model.sizes.links)
    firsts = scratch(model.sizes.links, 3)
    seconds = scratch(model.sizes.links, 9)
    for link in range(model.sizes.links):
        mass = model.masses[link]
        lever = sub(row(body.centres, link), base)
        masses[link] = mass
        put_row(firsts, link, times(lever, mass))
        for i in range(3):
            shifted = add_scaled(times(unit_axis(i), dot(lever, lever)), lever, -lever[i])
            put_slice3(seconds[link], 3 * i, add_scaled(row(body.inertias[link], i), shifted, mass))
    for link in range(model.sizes.links - 1, 0, -1):
        axis = row(axes, link)
        first = row(firsts, link)
        here = 5 + link
        sweep = cross(sub(row(origins, link), base), axis)
        momentum = add_scaled(cross(axis, first), sweep, masses[link])
        second = seconds[link]
        own = (
            dot(slice3(second, 0), axis),
            dot(slice3(second, 3), axis),
            dot(slice3(second, 6), axis),
        )
        angular = add(own, cross(first, sweep))
        for j in range(3):
            matrix[here, j] = matrix[j, here] = momentum[j]
            matrix[here, 3 + j] = matrix[3 + j, here] = angular[j]
        above = link
        while above > 0:
            about_joint = sub(angular, cross(sub(row(origins, above), base), momentum))
            matrix[here, 5 + above] = matrix[5 + above, here] = dot(row(axes, above), about_joint)
            above = model.parents[above]
        parent = model.parents[link]
        masses[parent] += masses[link]
        put_row(firsts, parent, add(row(firsts, parent), first))
        for i in range(9):
            seconds[parent, i] += second[i]
    for i in range(3):
        matrix[i, i] = masses[0]
        coupling = cross(row(firsts, 0), unit_axis(i))
        for j in range(3):
            matrix[3 + j, i] = matrix[i, 3 + j] = coupling[j]
            matrix[3 + i, 3 + j] = seconds[0, 3 * i + j]
