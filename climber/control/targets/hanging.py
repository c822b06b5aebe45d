"""Moves the target pose when no foot is on: toward a plumb hang, or into a tuck for a step.

In a hang the player still bends the arms.
"""

import math

from climber.base.algebra import (
    UP,
    ZERO,
    add_scaled,
    column,
    cross,
    put_slice3,
    row,
    slice3,
    sub,
    times,
    unit,
)
from climber.base.compiled import entry_point, jitable
from climber.base.terms import TICK, Vector
from climber.body.dynamics import BodyState, compute_totals
from climber.control.targets.ik_step import STRAIGHTENING, bend_trunk_toward_rest, move_pose
from climber.control.targets.shifting import lower_targets, shift_targets
from climber.control.targets.target_pose import TargetPose, twist_of
from climber.control.whole_body.ik import ANCHORED

HANG_RATE = 0.1  # the share of the way to a free hang that one tick takes
LEAN_BACK = 0.5  # radians with the elbows shut, so that the shoulders take some of their load
GIVING_RATE = 0.1  # rad/s at which an elbow counts as being dragged straight
GIVING_SLACK = 0.03  # radians
ONE_ARM_BEND = 0.5  # radians: an elbow cannot carry the whole body if it is bent much more
LOWERING = 4.0 * TICK  # radians a tick, on the way there
LOWEST_HIP = 0.15  # m above the ground, for the reference body
ELBOW_WEIGHT = 100.0
WEIGHTS = (1.0, 1.0, 0.01, 0.3, 0.3, 0.3)  # of the trunk. The height is left to the elbows.

# A tuck keeps the weight under the hands and the hips square, and gives up the rest.
TUCK_WEIGHTS = (30.0, 30.0, 0.3, 0.05, 0.05, 3.0)
TUCK_ELBOW_WEIGHT = 0.02
TUCK_STIFFNESS = 0.1  # times the weights of the trunk's rest angles
BALANCING_RATE = 0.25  # the share of the weight's way to under the hands that one tick takes
TUCKING_SPEED = 1.5  # m/s of the fastest target


def hang(target: TargetPose, real: BodyState) -> None:
    """Make one tick's movement toward a plumb hang. It never sits down on the ground."""
    height = _height(target)
    floor = min(hip_height(target), LOWEST_HIP * target.model.scale)
    _set_hang_task(target, real)
    move_pose(target)
    if (risen := _height(target) - height) > 1e-4:  # hanging plumb never lifts
        lower_targets(target, risen)
    if (sunk := floor - hip_height(target)) > 1e-4:
        shift_targets(target, sunk * target.face[:, 2])


def tuck(target: TargetPose) -> None:
    """Take a step after a foot that is out of a hanging body's reach.

    The body leans back, curls and pulls up. A lean to the wall would only swing back out.
    """
    _set_tuck_task(target)
    move_pose(target, most=TUCKING_SPEED * TICK)


@entry_point
def hip_height(target: TargetPose) -> float:
    """The metres from the ground up to the lower hip."""
    keyjoints = target.body.keyjoints
    return float(min(keyjoints[2, 2], keyjoints[3, 2]))


@entry_point
def _height(target: TargetPose) -> float:
    """The mean height of the shoulders whose hands are on."""
    left, right = 1.0 * (target.modes[0] == ANCHORED), 1.0 * (target.modes[1] == ANCHORED)
    shoulders = target.body.keyjoints
    return float((left * shoulders[0, 2] + right * shoulders[1, 2]) / (left + right))


@entry_point
def _set_hang_task(target: TargetPose, real: BodyState) -> None:
    body = target.body
    ik = target.ik
    shoulder = ZERO
    bend = 0.0
    share = 0.5 if target.modes[0] == target.modes[1] else 1.0
    for hand in range(2):
        if target.modes[hand] == ANCHORED:
            elbow = target.model.bend_hinges[hand]
            shoulder = add_scaled(shoulder, row(body.keyjoints, hand), share)
            most = own = body.pose[7 + elbow]
            bend += share * own
            # An arm that is being dragged straight gives up the height. Hauling it back on every
            # swing would pump the swing.
            if real.velocity[6 + elbow] < -GIVING_RATE:
                most = real.pose[7 + elbow] + GIVING_SLACK
            if share == 1:
                most = min(most, max(ONE_ARM_BEND, own - LOWERING))
            target.bending[elbow] = True
            ik.hinge_weights[elbow] = ELBOW_WEIGHT
            ik.hinges[elbow] = min(0.0, most - own)
    compute_totals(target.model, body)
    centre = slice3(body.sums, 0)
    plumb = add_scaled(UP, column(body.rotations, 0, 1), -LEAN_BACK * math.sin(bend / 2) ** 2)
    tilt = cross(unit(sub(shoulder, centre)), plumb)
    bend_trunk_toward_rest(target, HANG_RATE, STRAIGHTENING)
    _set_root_task(target, centre, HANG_RATE, tilt, WEIGHTS)


@entry_point
def _set_tuck_task(target: TargetPose) -> None:
    body = target.body
    for hand in range(2):
        if target.modes[hand] == ANCHORED:
            elbow = target.model.bend_hinges[hand]
            target.bending[elbow] = True
            target.ik.hinge_weights[elbow] = TUCK_ELBOW_WEIGHT
            target.ik.hinges[elbow] = -HANG_RATE * body.pose[7 + elbow]
    compute_totals(target.model, body)
    tilt = cross(column(body.rotations, 0, 2), UP)
    bend_trunk_toward_rest(target, HANG_RATE, TUCK_STIFFNESS)
    _set_root_task(target, slice3(body.sums, 0), BALANCING_RATE, tilt, TUCK_WEIGHTS)


@jitable
def _set_root_task(
    target: TargetPose, centre: Vector, rate: float, tilt: Vector, weights: tuple[float, ...]
) -> None:
    """Ask for a share of the centre of mass's way to under the hands, and of a tilt."""
    ik = target.ik
    hold = ZERO
    share = 0.5 if target.modes[0] == target.modes[1] else 1.0
    for hand in range(2):
        if target.modes[hand] == ANCHORED:
            hold = add_scaled(hold, row(target.goals, hand), share)
    move = sub(hold, centre)
    twist = target.twist * target.twist_is_set - twist_of(target.body, target.face)
    put_slice3(ik.trunk, 0, times((move[0], move[1], 0.0), rate))
    put_slice3(ik.trunk, 3, times((tilt[0], tilt[1], twist), HANG_RATE))
    for i in range(6):
        ik.trunk_weights[i, :] = 0.0
        ik.trunk_weights[i, i] = weights[i]
