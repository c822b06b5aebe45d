"""Finds the muscle forces that come nearest to a wanted velocity, within every limit of strength.

The miss is measured as kinetic energy. That choice matters when support runs out: the best forces
then act like stiff friction, which can only take energy out of a swing. Any other measure makes
the climber pump it, like a child on a swing.
"""

from climber.base.algebra import axpy, back_substitute, clip, copy_scaled, dot, inner, row
from climber.base.compiled import Struct, floats, jitable, pointer, scratch
from climber.base.terms import TICK, Array
from climber.body.anchors import Anchors
from climber.body.grip import GRIP_FACES
from climber.body.model import own_hinges, share_at_speed
from climber.control.whole_body.dynamics_response import (
    EDGE,
    END,
    FORCE,
    FORCE_UNIT,
    SHAPE,
    TORQUE_UNIT,
    WRIST,
    DynamicsResponse,
    compute_response,
)
from climber.control.whole_body.ik import ANCHORED
from climber.control.whole_body.qp import (
    UNBOUNDED,
    QuadraticProgram,
    add_constraint,
    reset_qp,
    solve_qp,
)

GRIP_USED = 0.8  # of a hold's capacity. The rest is for jolts, and for a launch.
STRENGTH_USED = 0.97  # of a hinge's, as the levers change a little during the tick
SHAPE_TORQUE = 30.0  # N·m, the most that swivels an anchored elbow or knee

# The price of effort settles how the limbs share a load. Ten times more, and the body rests
# visibly below its targets.
EFFORT_PRICE = 0.012  # against the miss that the same force would leave on the whole body
FOOT_PRICE = 0.06  # of a newton on a foot, where one on a hand with a grip of USUAL_GRIP costs 1
USUAL_GRIP = 1000.0  # N
# N on such a hand that cost as much as one of a limb's hinges at full strength. Legs tire less.
TORQUE_PRICES = (400.0, 400.0, 220.0, 220.0)
TRUNK_TORQUE_PRICE = 100.0  # the same for a hinge of the trunk
EDGE_PRICE = 250.0  # and as much as being right at the edge of a grip's friction
WEAK_FACE = 0.3  # a side of a grip that holds less than this share of its best is such an edge


class ForcePlan(Struct):
    """What the muscles do in this tick."""

    response: DynamicsResponse = pointer(DynamicsResponse)
    qp: QuadraticProgram = pointer(QuadraticProgram)
    forces: Array = floats(4, 3)  # N with which each anchored limb pushes the body off its hold
    wrists: Array = floats(2, 3)  # N·m
    posture: Array = floats("hinges")  # N·m
    acceleration: Array = floats("dofs")  # that this should give


@jitable
def solve_forces(plan: ForcePlan, anchors: Anchors) -> None:
    """Fill in the plan, and the forces that it asks of the anchors."""
    compute_response(plan.response)
    _build_qp(plan, anchors)
    solve_qp(plan.qp)
    _read_solution(plan, anchors)


@jitable
def plan_nothing(plan: ForcePlan, anchors: Anchors) -> None:
    """Fill in a plan of no force and no torque."""
    plan.posture[:] = plan.acceleration[:] = 0.0
    for limb in range(4):
        for j in range(3):
            plan.forces[limb, j] = plan.wrists[limb & 1, j] = anchors.asked[limb, j] = 0.0


@jitable
def _build_qp(plan: ForcePlan, anchors: Anchors) -> None:
    response = plan.response
    qp = plan.qp
    size = response.unknowns
    changes = response.changes
    limits = response.limits
    reset_qp(qp, size)
    for u in range(size):
        qp.gradient[u] = inner(changes[u], response.miss)
        for v in range(u, size):
            qp.hessian[u, v] = inner(changes[u], changes[v])
    price = EFFORT_PRICE * TICK**2 / response.model.mass
    trunk_work = scratch(plan.sizes.width)
    all_work = scratch(plan.sizes.width)
    _limit_trunk_torques(response, qp, price, trunk_work)
    copy_scaled(all_work, trunk_work, 1.0)
    for limb in range(4):
        starts = response.starts[limb]
        if starts[FORCE] < starts[END]:
            _limit_torques(response, qp, limb, price)
        if starts[FORCE] < starts[WRIST]:
            _limit_grip_force(response, qp, anchors, limb, price)
            work = scratch(plan.sizes.width)
            for u in range(starts[FORCE], starts[SHAPE]):
                torques = response.torques[u]
                power = inner(response.body.velocity, torques) + inner(response.wanted, torques)
                all_work[u] = power * TICK / 2
                work[u] = all_work[u] - trunk_work[u]
            add_constraint(qp, work, -1, -limits.work[limb], limits.work[limb])
    if limits.trunk_work < UNBOUNDED:
        add_constraint(qp, trunk_work, -1, -UNBOUNDED, limits.trunk_work)
        add_constraint(qp, all_work, -1, -UNBOUNDED, limits.total_work)


@jitable
def _limit_torques(
    response: DynamicsResponse, qp: QuadraticProgram, limb: int, price: float
) -> None:
    """Bound and price the torques at a limb's own hinges."""
    starts = response.starts[limb]
    for hinge in own_hinges(response.model, limb):
        line = scratch(response.sizes.width)
        _add_hinge_torques(response, limb, hinge, line)
        cost_weight = _limit_hinge(response, qp, hinge, line, price, TORQUE_PRICES[limb])
        for u in range(starts[FORCE], starts[END]):
            axpy(qp.hessian[u], line, cost_weight * line[u])
    for u in range(starts[WRIST], starts[END]):
        if u < starts[SHAPE]:
            qp.most[u] = response.limits.wrist / TORQUE_UNIT
            qp.hessian[u, u] += price * (TORQUE_PRICES[limb] * TORQUE_UNIT / SHAPE_TORQUE) ** 2
        elif response.modes[limb] == ANCHORED:
            qp.most[u] = SHAPE_TORQUE / TORQUE_UNIT
        qp.least[u] = -qp.most[u]


@jitable
def _limit_trunk_torques(
    response: DynamicsResponse, qp: QuadraticProgram, price: float, work: Array
) -> None:
    """A hinge of the trunk bears the sum over every limb that it serves, and its own posture.

    It adds to ``work`` the joules that each unknown takes from these hinges in the tick.
    """
    model = response.model
    for i, hinge in enumerate(model.trunk_hinges):
        line = scratch(response.sizes.width)
        line[response.starts[3, END] + i] = TORQUE_UNIT
        for limb in range(4):
            if model.serves[limb, hinge]:
                _add_hinge_torques(response, limb, hinge, line)
        cost_weight = _limit_hinge(response, qp, hinge, line, price, TRUNK_TORQUE_PRICE)
        axpy(
            work, line, (response.body.velocity[6 + hinge] + response.wanted[6 + hinge]) * TICK / 2
        )
        for u in range(response.unknowns):
            axpy(qp.hessian[u], line, cost_weight * line[u])


@jitable
def _add_hinge_torques(response: DynamicsResponse, limb: int, hinge: int, line: Array) -> None:
    """Fill in the muscle torque that each of a limb's unknowns takes at a hinge of its chain."""
    starts = response.starts[limb]
    for u in range(starts[FORCE], starts[END]):
        line[u] = response.torques[u, 6 + hinge]
    for u in range(starts[WRIST], starts[SHAPE]):
        line[u] = -TORQUE_UNIT * response.body.axes[hinge + 1, u - starts[WRIST]]


@jitable
def _limit_hinge(
    response: DynamicsResponse,
    qp: QuadraticProgram,
    hinge: int,
    line: Array,
    price: float,
    newtons: float,
) -> float:
    """Keep the torque ``line @ x`` within a hinge's strength, and return the cost of its square."""
    model = response.model
    rate = response.body.velocity[6 + hinge]
    back, ahead = model.strengths[hinge, 0], model.strengths[hinge, 1]
    usable = STRENGTH_USED * response.limits.strengths[hinge]
    least = -usable * back * share_at_speed(model, hinge, 0, rate)
    add_constraint(qp, line, -1, least, usable * ahead * share_at_speed(model, hinge, 1, rate))
    return float(price * (2 * newtons / (back + ahead)) ** 2)


@jitable
def _limit_grip_force(
    response: DynamicsResponse, qp: QuadraticProgram, anchors: Anchors, limb: int, price: float
) -> None:
    """Keep a limb's force inside its grip, and price it and its nearness to slipping."""
    nearness = response.starts[limb, EDGE]
    fresh = anchors.fresh_limits[limb]
    strongest = 0.0
    for face in range(GRIP_FACES):
        strongest = max(strongest, fresh[face] * anchors.strengths[limb])
    cost_weight = FOOT_PRICE if limb >= 2 else USUAL_GRIP / strongest
    qp.hessian[nearness, nearness] = price * EDGE_PRICE**2
    for u in range(response.starts[limb, FORCE], response.starts[limb, WRIST]):
        qp.hessian[u, u] += price * cost_weight * FORCE_UNIT**2
    for face in range(GRIP_FACES):
        direction = row(anchors.directions[limb], face)
        line = scratch(4)
        line[1], line[2], line[3] = -direction[0], -direction[1], -direction[2]
        limit = fresh[face] * anchors.strengths[limb]
        taken = dot(direction, row(anchors.unplanned, limb))
        most = clip(response.limits.grip * limit - taken, 0.0, response.limits.forces[limb])
        add_constraint(qp, line, nearness, -UNBOUNDED, most / FORCE_UNIT)
        if limit < WEAK_FACE * strongest:
            line[0] = -limit / FORCE_UNIT
            add_constraint(qp, line, nearness, -UNBOUNDED, -taken / FORCE_UNIT)


@jitable
def _read_solution(plan: ForcePlan, anchors: Anchors) -> None:
    response = plan.response
    change = scratch(plan.sizes.width)
    plan_nothing(plan, anchors)
    copy_scaled(change, response.miss, 1.0)
    for limb in range(4):
        starts = response.starts[limb]
        for u in range(starts[FORCE], starts[END]):
            amount = plan.qp.solution[u]
            if u < starts[WRIST]:
                plan.forces[limb, u - starts[FORCE]] = FORCE_UNIT * amount
                anchors.asked[limb, u - starts[FORCE]] = -FORCE_UNIT * amount
            elif u < starts[SHAPE]:
                plan.wrists[limb, u - starts[WRIST]] = TORQUE_UNIT * amount
            else:
                for hinge in own_hinges(response.model, limb):
                    plan.posture[hinge] += response.torques[u, 6 + hinge] * amount
            axpy(change, response.changes[u], amount)
    for i, hinge in enumerate(response.model.trunk_hinges):
        u = response.starts[3, END] + i
        plan.posture[hinge] = TORQUE_UNIT * plan.qp.solution[u]
        axpy(change, response.changes[u], plan.qp.solution[u])
    back_substitute(response.root, plan.sizes.dofs, change)
    for i in range(plan.sizes.dofs):
        plan.acceleration[i] = (response.wanted[i] + change[i] - response.body.velocity[i]) / TICK
