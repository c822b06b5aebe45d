"""Finds the muscle forces that come nearest to a wanted velocity, within every limit of strength.

The miss is measured as kinetic energy. That choice matters when support runs out: the best forces
then act like stiff friction, which can only take energy out of a swing. Any other measure makes
the climber pump it, like a child on a swing.
"""

from typing import NamedTuple

import numpy as np

from climber.algebra import backward, extend, factor, forward, inner, reject
from climber.body.dynamics import Posture, mass_matrix, needed_forces, tip_jacobian
from climber.body.grip import GRIP_FACES
from climber.body.ragdoll import Ragdoll
from climber.body.skeleton import FIRST_HINGE, FREEDOMS, HINGES, Bones
from climber.compiled import kernel
from climber.control.motion import ANCHORED, HANGING
from climber.control.quadratic import UNBOUNDED, Program, minimise
from climber.control.riding import Ride
from climber.terms import TICK, Array, Indices

GRIP_USED = 0.8  # of a hold's capacity. The rest is for jolts.
STRENGTH_USED = 0.97  # of a hinge's, as the levers change a little during the tick
SHAPE_TORQUE = 30.0  # N·m, the most that swivels an anchored elbow or knee
FASTEST_HINGE = 40.0  # rad/s at which a shortening muscle has no force left

# The price of effort settles how the limbs share a load. Ten times more, and the body rests
# visibly below its targets.
EFFORT_PRICE = 0.012  # against the miss that the same force would leave on the whole body
FOOT_PRICE = 0.06  # of a newton on a foot, where one on a hand with a grip of USUAL_GRIP costs 1
USUAL_GRIP = 1000.0  # N
# N on such a hand that cost as much as one of a limb's hinges at full strength. Legs tire less.
TORQUE_PRICES = (400.0, 400.0, 220.0, 220.0)
EDGE_PRICE = 250.0  # and as much as being right at the edge of a grip's friction
WEAK_FACE = 0.3  # a side of a grip that holds less than this share of its best is such an edge

FORCE_UNIT = 100.0  # N. The unknowns are scaled to be of like size.
TORQUE_UNIT = 10.0  # N·m
MOST_UNKNOWNS = HINGES + 6
SIZE = FREEDOMS + 4  # the body's freedoms, and those of the hanging panels that it may be on


class Allowance(NamedTuple):
    """What each anchored limb may do in this tick."""

    forces: Array  # (4,) N
    work: Array  # (4,) J, given or taken
    total_work: float  # J, given by all four together
    wrist: float  # N·m about each axis


class Plan(NamedTuple):
    """What the muscles do in this tick."""

    forces: Array  # (4, 3) N with which each anchored limb pushes the body off its hold
    wrists: Array  # (2, 3) N·m
    posture: Array  # (hinges,) N·m
    acceleration: Array  # (freedoms,) that this should give


class _Model(NamedTuple):
    """How the body answers the unknowns, in coordinates where its mass matrix is the identity."""

    lower: Array  # the mass matrix's Cholesky factor
    miss: Array  # of the wanted velocity, with no effort
    responses: Array  # (unknowns, SIZE)
    torques: Array  # (unknowns, freedoms) the generalised force of each unknown
    starts: Indices  # (4, 3) each limb's first unknown of force, of wrist, and of posture


def plan_effort(
    ragdoll: Ragdoll,
    modes: Indices,
    wanted: Array,
    frame: Ride,
    slack: Array,
    damping: Array,
    allowance: Allowance,
) -> Plan:
    """``slack`` is the torque on each hinge with no effort, and ``damping`` its tissue's."""
    bones, body, anchors = ragdoll.bones, ragdoll.body, ragdoll.anchors
    model = _model(bones, body, modes, wanted, frame.gives, frame.falls, slack, damping, allowance)
    grips = anchors.directions, anchors.limits, anchors.unasked
    unknowns = minimise(_program(bones, body, modes, wanted, model, *grips, allowance))
    return _plan(body, wanted, model, unknowns)


@kernel
def _model(
    bones: Bones,
    body: Posture,
    modes: Indices,
    wanted: Array,
    gives: Array,
    falls: Array,
    slack: Array,
    damping: Array,
    allowance: Allowance,
) -> _Model:
    lower = mass_matrix(bones, body)
    bias = needed_forces(bones, body, np.zeros(FREEDOMS))[0]
    for hinge in range(HINGES):
        bias[6 + hinge] -= slack[hinge]
        lower[6 + hinge, 6 + hinge] += damping[hinge] * TICK / 2
    factor(lower)
    forward(lower, bias)
    miss = np.empty(SIZE)
    for slot in range(4):
        miss[FREEDOMS + slot] = falls[slot]
    for i in range(FREEDOMS):
        miss[i] = -TICK * bias[i]
        for j in range(i, FREEDOMS):
            miss[i] += lower[j, i] * (body.velocity[j] - wanted[j])

    pinned, pins = np.zeros((12, SIZE)), 0
    torques, starts, count = np.zeros((MOST_UNKNOWNS, FREEDOMS)), np.empty((4, 3), np.int64), 0
    for limb in range(4):
        first, last = 6 + FIRST_HINGE[limb], 6 + FIRST_HINGE[limb + 1]
        basis, size = np.zeros((last - first, FREEDOMS)), 0
        starts[limb, 0] = count
        if modes[limb] == ANCHORED:
            jacobian = tip_jacobian(bones, body, limb)
            for j in range(3):
                for i in range(first, last):
                    torques[count, i] = -FORCE_UNIT * jacobian[j, i]
                size = extend(basis, size, torques[count], 1e-9)
                count += allowance.forces[limb] > 0
                if allowance.forces[limb] <= 0:
                    for i in range(first, last):
                        torques[count, i] = 0.0
                pin = np.empty(SIZE)
                for i in range(SIZE):
                    pin[i] = jacobian[j, i] if i < FREEDOMS else -gives[limb, j, i - FREEDOMS]
                forward(lower, pin)
                pins = extend(pinned, pins, pin, 1e-9)
        starts[limb, 1] = count
        if count > starts[limb, 0] and limb < 2 and allowance.wrist > 0:
            for j in range(3):  # the arm passes the wrist's couple on, so it all reaches the trunk
                torques[count, 3 + j] = TORQUE_UNIT
                count += 1
        starts[limb, 2] = count
        if modes[limb] != HANGING:
            # Posture gets the torques that no force at the tip could give.
            most = count + last - first - (3 if modes[limb] == ANCHORED else 0)
            for i in range(last - 1, first - 1, -1):
                edge = np.zeros(FREEDOMS)
                edge[i] = 1.0
                if count < most and extend(basis, size, edge, 0.3) > size:
                    for j in range(first, last):
                        torques[count, j] = TORQUE_UNIT * basis[size, j]
                    size, count = size + 1, count + 1
    responses = np.zeros((count, SIZE))
    for u in range(count):
        for i in range(FREEDOMS):
            responses[u, i] = TICK * torques[u, i]
        forward(lower, responses[u])
        reject(pinned, pins, responses[u])
    reject(pinned, pins, miss)
    return _Model(lower, miss, responses, torques[:count], starts)


@kernel
def _program(
    bones: Bones,
    body: Posture,
    modes: Indices,
    wanted: Array,
    model: _Model,
    directions: Array,
    limits: Array,
    unasked: Array,
    allowance: Allowance,
) -> Program:
    count, torques = len(model.responses), model.torques
    size = count + 4  # and how near each limb is to the edge of its friction
    hessian, gradient = np.zeros((size, size)), np.zeros(size)
    for u in range(count):
        gradient[u] = inner(model.responses[u], model.miss)
        for v in range(u + 1):
            hessian[u, v] = hessian[v, u] = inner(model.responses[u], model.responses[v])
    price = EFFORT_PRICE * TICK**2 / bones.masses.sum()
    rows = np.zeros((HINGES + 4 * (2 * GRIP_FACES + 1) + 1, size))
    upper, lower = np.full(size + len(rows), UNBOUNDED), np.full(size + len(rows), -UNBOUNDED)
    upper[size], used = allowance.total_work, 1
    for limb in range(4):
        force, wrist, posture = model.starts[limb, 0], model.starts[limb, 1], model.starts[limb, 2]
        end = model.starts[limb + 1, 0] if limb < 3 else count
        hessian[count + limb, count + limb] = price * EDGE_PRICE**2
        if force == end:
            continue
        for hinge in range(FIRST_HINGE[limb], FIRST_HINGE[limb + 1]):
            line, rate = rows[used], body.velocity[6 + hinge] / FASTEST_HINGE
            for u in range(force, end):
                line[u] = torques[u, 6 + hinge]
            for u in range(wrist, posture):
                line[u] = -TORQUE_UNIT * body.axes[hinge + 1, u - wrist]
            back, ahead = bones.strengths[hinge, 0], bones.strengths[hinge, 1]
            lower[size + used] = -STRENGTH_USED * back * min(1.0, max(0.0, 1 + rate))
            upper[size + used] = STRENGTH_USED * ahead * min(1.0, max(0.0, 1 - rate))
            dearness = price * (2 * TORQUE_PRICES[limb] / (back + ahead)) ** 2
            for u in range(force, end):
                for v in range(force, end):
                    hessian[u, v] += dearness * line[u] * line[v]
            used += 1
        for u in range(wrist, end):
            if u < posture:
                upper[u] = allowance.wrist / TORQUE_UNIT
                hessian[u, u] += price * (TORQUE_PRICES[limb] * TORQUE_UNIT / SHAPE_TORQUE) ** 2
            elif modes[limb] == ANCHORED:
                upper[u] = SHAPE_TORQUE / TORQUE_UNIT
            lower[u] = -upper[u]
        if wrist == force:
            continue
        strongest = limits[limb].max()
        dearness = FOOT_PRICE if limb >= 2 else USUAL_GRIP / strongest
        for u in range(force, wrist):
            hessian[u, u] += price * dearness * FORCE_UNIT**2
        for face in range(GRIP_FACES):
            limit, taken = limits[limb, face], inner(directions[limb, face], unasked[limb])
            for j in range(3):
                rows[used, force + j] = -directions[limb, face, j]
            most = min(max(0.0, GRIP_USED * limit - taken), allowance.forces[limb])
            upper[size + used] = most / FORCE_UNIT
            used += 1
            if limit < WEAK_FACE * strongest:
                for j in range(3):
                    rows[used, force + j] = -directions[limb, face, j]
                rows[used, count + limb], upper[size + used] = (
                    -limit / FORCE_UNIT,
                    -taken / FORCE_UNIT,
                )
                used += 1
        for u in range(force, posture):
            work = (inner(torques[u], body.velocity) + inner(torques[u], wanted)) * TICK / 2
            rows[0, u] = rows[used, u] = work
        upper[size + used], lower[size + used] = allowance.work[limb], -allowance.work[limb]
        used += 1
    return Program(hessian, gradient, rows[:used], upper[: size + used], lower[: size + used])


@kernel
def _plan(body: Posture, wanted: Array, model: _Model, unknowns: Array) -> Plan:
    forces, wrists, posture = np.zeros((4, 3)), np.zeros((2, 3)), np.zeros(HINGES)
    change = model.miss.copy()
    for limb in range(4):
        force, wrist, shape = model.starts[limb, 0], model.starts[limb, 1], model.starts[limb, 2]
        for u in range(force, model.starts[limb + 1, 0] if limb < 3 else len(model.responses)):
            if u < wrist:
                forces[limb, u - force] = FORCE_UNIT * unknowns[u]
            elif u < shape:
                wrists[limb, u - wrist] = TORQUE_UNIT * unknowns[u]
            else:
                for hinge in range(HINGES):
                    posture[hinge] += model.torques[u, 6 + hinge] * unknowns[u]
            for i in range(FREEDOMS):
                change[i] += model.responses[u, i] * unknowns[u]
    backward(model.lower, change)
    for i in range(FREEDOMS):
        change[i] = (wanted[i] + change[i] - body.velocity[i]) / TICK
    return Plan(forces, wrists, posture, change[:FREEDOMS])
