"""Finds the muscle forces that come nearest to a wanted velocity, within every limit of strength.

The miss is measured as kinetic energy. That choice matters when support runs out: the best forces
then act like stiff friction, which can only take energy out of a swing. Any other measure makes
the climber pump it, like a child on a swing.
"""

from climber.base.algebra import WIDEST, axpy, back_substitute, clip, copy_scaled, dot, inner, row
from climber.base.compiled import Struct, floats, jitable, pointer, scratch
from climber.base.terms import TICK, Array
from climber.body.anchors import Anchors
from climber.body.grip import GRIP_FACES
from climber.body.model import FIRST_HINGE, FREEDOMS, HINGES
from climber.control.whole_body.dynamics_response import (
    EDGE,
    END,
    FORCE,
    FORCE_UNIT,
    SHAPE,
    TORQUE_UNIT,
    WRIST,
    Response,
    find_response,
)
from climber.control.whole_body.ik import ANCHORED
from climber.control.whole_body.qp import UNBOUNDED, Program, begin, bound, minimise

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


class Plan(Struct):
    """What the muscles do in this tick."""

    response: Response = pointer(Response)
    program: Program = pointer(Program)
    forces: Array = floats(4, 3)  # N with which each anchored limb pushes the body off its hold
    wrists: Array = floats(2, 3)  # N·m
    posture: Array = floats(HINGES)  # N·m
    acceleration: Array = floats(FREEDOMS)  # that this should give


@jitable
def plan_effort(plan: Plan, anchors: Anchors) -> None:
    find_response(plan.response)
    _state_program(plan, anchors)
    minimise(plan.program)
    _read_solution(plan, anchors)


@jitable
def plan_nothing(plan: Plan, anchors: Anchors) -> None:
    plan.posture[:] = plan.acceleration[:] = 0.0
    for limb in range(4):
        for j in range(3):
            plan.forces[limb, j] = plan.wrists[limb & 1, j] = anchors.asked[limb, j] = 0.0


@jitable
def _state_program(plan: Plan, anchors: Anchors) -> None:
    response, program = plan.response, plan.program
    size, changes, allowance = response.starts[3, END], response.changes, response.allowance
    begin(program, size)
    for u in range(size):
        program.gradient[u] = inner(changes[u], response.miss)
        for v in range(u, size):
            program.hessian[u, v] = inner(changes[u], changes[v])
    price, all_work = EFFORT_PRICE * TICK**2 / response.bones.mass, scratch(WIDEST)
    for limb in range(4):
        starts = response.starts[limb]
        if starts[FORCE] < starts[END]:
            _keep_to_strength(response, program, limb, price)
        if starts[FORCE] < starts[WRIST]:
            _keep_to_grip(response, program, anchors, limb, price)
            work = scratch(WIDEST)
            for u in range(starts[FORCE], starts[SHAPE]):
                torques = response.torques[u]
                power = inner(response.body.velocity, torques) + inner(response.wanted, torques)
                all_work[u] = work[u] = power * TICK / 2
            bound(program, work, -1, -allowance.work[limb], allowance.work[limb])
    bound(program, all_work, -1, -UNBOUNDED, allowance.total_work)


@jitable
def _keep_to_strength(response: Response, program: Program, limb: int, price: float) -> None:
    body, starts = response.body, response.starts[limb]
    for hinge in range(FIRST_HINGE[limb], FIRST_HINGE[limb + 1]):
        line, rate = scratch(WIDEST), body.velocity[6 + hinge] / FASTEST_HINGE
        for u in range(starts[FORCE], starts[END]):
            line[u] = response.torques[u, 6 + hinge]
        for u in range(starts[WRIST], starts[SHAPE]):
            line[u] = -TORQUE_UNIT * body.axes[hinge + 1, u - starts[WRIST]]
        back, ahead = response.bones.strengths[hinge, 0], response.bones.strengths[hinge, 1]
        least = -STRENGTH_USED * back * clip(1 + rate, 0.0, 1.0)
        bound(program, line, -1, least, STRENGTH_USED * ahead * clip(1 - rate, 0.0, 1.0))
        dearness = price * (2 * TORQUE_PRICES[limb] / (back + ahead)) ** 2
        for u in range(starts[FORCE], starts[END]):
            axpy(program.hessian[u], line, dearness * line[u])
    for u in range(starts[WRIST], starts[END]):
        if u < starts[SHAPE]:
            program.most[u] = response.allowance.wrist / TORQUE_UNIT
            program.hessian[u, u] += price * (TORQUE_PRICES[limb] * TORQUE_UNIT / SHAPE_TORQUE) ** 2
        elif response.modes[limb] == ANCHORED:
            program.most[u] = SHAPE_TORQUE / TORQUE_UNIT
        program.least[u] = -program.most[u]


@jitable
def _keep_to_grip(
    response: Response, program: Program, anchors: Anchors, limb: int, price: float
) -> None:
    nearness, fresh, strongest = response.starts[limb, EDGE], anchors.fresh_limits[limb], 0.0
    for face in range(GRIP_FACES):
        strongest = max(strongest, fresh[face] * anchors.strengths[limb])
    dearness = FOOT_PRICE if limb >= 2 else USUAL_GRIP / strongest
    program.hessian[nearness, nearness] = price * EDGE_PRICE**2
    for u in range(response.starts[limb, FORCE], response.starts[limb, WRIST]):
        program.hessian[u, u] += price * dearness * FORCE_UNIT**2
    for face in range(GRIP_FACES):
        direction, line = row(anchors.directions[limb], face), scratch(4)
        line[1], line[2], line[3] = -direction[0], -direction[1], -direction[2]
        limit = fresh[face] * anchors.strengths[limb]
        taken = dot(direction, row(anchors.unasked, limb))
        most = clip(GRIP_USED * limit - taken, 0.0, response.allowance.forces[limb])
        bound(program, line, nearness, -UNBOUNDED, most / FORCE_UNIT)
        if limit < WEAK_FACE * strongest:
            line[0] = -limit / FORCE_UNIT
            bound(program, line, nearness, -UNBOUNDED, -taken / FORCE_UNIT)


@jitable
def _read_solution(plan: Plan, anchors: Anchors) -> None:
    response, change = plan.response, scratch(WIDEST)
    plan_nothing(plan, anchors)
    copy_scaled(change, response.miss, 1.0)
    for limb in range(4):
        starts = response.starts[limb]
        for u in range(starts[FORCE], starts[END]):
            amount = plan.program.solution[u]
            if u < starts[WRIST]:
                plan.forces[limb, u - starts[FORCE]] = FORCE_UNIT * amount
                anchors.asked[limb, u - starts[FORCE]] = -FORCE_UNIT * amount
            elif u < starts[SHAPE]:
                plan.wrists[limb, u - starts[WRIST]] = TORQUE_UNIT * amount
            else:
                for hinge in range(FIRST_HINGE[limb], FIRST_HINGE[limb + 1]):
                    plan.posture[hinge] += response.torques[u, 6 + hinge] * amount
            axpy(change, response.changes[u], amount)
    back_substitute(response.root, FREEDOMS, change)
    for i in range(FREEDOMS):
        plan.acceleration[i] = (response.wanted[i] + change[i] - response.body.velocity[i]) / TICK
