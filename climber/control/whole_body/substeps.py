"""How many physics steps a tick takes.

The engine finds a contact or a joint's stop only once it has been passed, and its integrator
misses a share of an impact's energy that grows with the hinges' turn in one step. So the faster
the body moves, the shorter the steps are.
"""

import math

from climber.base.algebra import add_scaled, inner, norm, row, slice3, unit_axis
from climber.base.compiled import jitable, scratch
from climber.base.terms import TICK, Array, Flags
from climber.body.dynamics import BodyState, add_force, compute_totals
from climber.body.model import BodyModel
from climber.control.whole_body.joint_torques import Muscles, most_limb_work
from climber.wall.queries.solids import Solids, search

STEPS = 4
FAST_STEPS = 16
MOST_STEPS = 512

# Any of these takes FAST_STEPS.
FAST_TRUNK = 2.0  # m/s
FAST_TUMBLE = 1.0  # m/s on one hold or none, when the limbs flail faster than the trunk
FAST_REACH = 30.0  # rad/s of a hinge, on two holds or more
FAST_FLAIL = 20.0  # rad/s of a hinge, on one hold or none
HARD_HIT = 7.0  # rad/s of a hinge that is about to meet its stop
LOOKAHEAD = 2 * TICK
# J a tick of an anchored limb, in a body with a spine. When such a limb eases off, the light pelvis
# recoils, and the work of that grows with the square of the step.
SMALL_BUDGET = 2.0
ALL_SMALL = 5.0  # the same, when no anchored limb has more with which to take up the load
NEARLY_SPENT = 0.5  # of such a budget. A limb that plans to use less will not have to ease off.
LEVERED = 0.005  # m of overlap. In long steps the engine's solver lets a levered limb creep in.
# Each multiple of these takes FAST_STEPS more.
CATCH_SPEED = 3.0  # m/s of the trunk, on a hold
IMPACT_SPEED = 1.5  # m/s, the root mean square over the body, on no hold and near a solid
REACH_RATE = 25.0  # rad/s of a hinge, on two holds or more
TUMBLE_RATE = 10.0  # rad/s of a hinge, on fewer
CRASH_SPEED = 2.0  # m/s: the same, by its square, as the error grows with an impact's energy
NEAR = 0.15  # m from a shape's axis, besides the way that the trunk goes in LOOKAHEAD
# Rock is a hollow shell to the engine, which traps a shape whose middle gets through it.
ROCK_DEPTH = 0.7  # of its radius, that a shape near rock may move in one step


@jitable
def count_steps(muscles: Muscles, solids: Solids, held: Flags) -> int:
    """The number of physics steps for this tick. ``query_rocks`` must have been called."""
    model = muscles.plan.response.model
    body = muscles.plan.response.body
    anchored = int(held[0]) + int(held[1]) + int(held[2]) + int(held[3])
    push = slice3(muscles.actuation.outside, 0)
    speed = norm(add_scaled(slice3(body.velocity, 0), push, TICK / model.masses[0]))
    if not anchored:  # a trunk that has landed is slower than limbs that have not
        compute_totals(model, body)
        rms_speed = math.sqrt(2 * body.sums[6] / model.mass)
        speed = max(speed, rms_speed) if rms_speed > CRASH_SPEED else speed
    for_rock = _steps_for_rock(model, body, muscles.plan.acceleration, solids)
    rate = 0.0
    for hinge in range(muscles.sizes.hinges):
        rate = max(rate, abs(body.velocity[6 + hinge]))
    if anchored > 1:
        fast = speed > FAST_TRUNK or rate > FAST_REACH
    else:
        fast = speed > FAST_TUMBLE or rate > FAST_FLAIL
    fast = fast or (len(model.trunk_hinges) > 0 and _nearing_small_budget(muscles, held))
    if not (fast or for_rock > STEPS or _nearing_stop(model, body)):
        return STEPS
    multiple = max(1.0, for_rock / FAST_STEPS, rate / (REACH_RATE if anchored > 1 else TUMBLE_RATE))
    if anchored:
        multiple = max(multiple, speed / CATCH_SPEED)
    elif search(solids, body.shape_ends, NEAR + speed * LOOKAHEAD):
        multiple = max(multiple, speed / IMPACT_SPEED, (speed / CRASH_SPEED) ** 2)
    return min(MOST_STEPS, FAST_STEPS * math.ceil(multiple))


def steps_to_take(counted: int, overlap: float, calm: int) -> int:
    """``overlap`` is the last step's, in metres. ``calm`` takes the place of ``STEPS``."""
    steps = max(counted, FAST_STEPS) if overlap > LEVERED else counted
    return math.ceil(steps * calm / STEPS)


@jitable
def _nearing_small_budget(muscles: Muscles, held: Flags) -> bool:
    budgets = muscles.plan.response.limits.work
    work = scratch(4)
    most_limb_work(muscles, TICK / STEPS, work)
    small = ALL_SMALL
    for limb in range(4):
        if held[limb] and budgets[limb] >= ALL_SMALL:
            small = SMALL_BUDGET
    for limb in range(4):
        if held[limb] and 0 < budgets[limb] < min(small, work[limb] / NEARLY_SPENT):
            return True
    return False


@jitable
def _nearing_stop(model: BodyModel, body: BodyState) -> bool:
    """Whether a hinge is about to hit a stop hard. A limb pulled straight speeds up as it goes."""
    for hinge in range(model.sizes.hinges):
        rate = body.velocity[6 + hinge]
        ahead = body.pose[7 + hinge] + rate * LOOKAHEAD
        if abs(rate) > HARD_HIT and not model.stops[hinge, 0] < ahead < model.stops[hinge, 1]:
            return True
    return False


@jitable
def _steps_for_rock(
    model: BodyModel, body: BodyState, acceleration: Array, solids: Solids
) -> float:
    """The fewest steps with which no shape near rock moves too far in one.

    Its whole speed counts, as a hand that slides down a face may meet a lip at any moment.
    """
    steps = 0.0
    for i in range(solids.on_rock):
        end = solids.points[i]
        now = 0.0
        later = 0.0
        link = model.shape_links[end >> 1]
        radius = model.shape_radii[end >> 1]
        for axis in range(3):
            line = scratch(model.sizes.dofs)
            add_force(model, body, link, row(body.shape_ends, end), unit_axis(axis), line)
            rate = inner(line, body.velocity)
            now += rate**2
            later += (rate + inner(line, acceleration) * TICK) ** 2
        speed = math.sqrt(max(now, later))
        if solids.distances[i] - radius < speed * LOOKAHEAD:
            steps = max(steps, speed * TICK / (ROCK_DEPTH * radius))
    return steps
