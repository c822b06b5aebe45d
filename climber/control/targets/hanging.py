"""With no foot on, only the bend of the arms is the player's. The rest hangs plumb."""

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
from climber.base.compiled import entry_point
from climber.base.terms import TICK
from climber.body.dynamics import Posture, sum_up
from climber.body.model import BEND, FIRST_HINGE
from climber.control.targets.target_pose import Stance
from climber.control.whole_body.ik import ANCHORED

HANG_RATE = 0.1  # the share of the way to a free hang that one tick takes
LEAN_BACK = 0.5  # radians with the elbows shut, so that the shoulders take some of their load
GIVING_RATE = 0.1  # rad/s at which an elbow counts as being dragged straight
GIVING_SLACK = 0.03  # radians
ONE_ARM_BEND = 0.5  # radians: an elbow cannot carry the whole body if it is bent much more
LOWERING = 4.0 * TICK  # radians a tick, on the way there
WEIGHTS = (1.0, 1.0, 0.01, 0.3, 0.3, 0.3)  # of the trunk. The height is left to the elbows.


def hang(stance: Stance, real: Posture) -> None:
    height = _height(stance)
    _wish_hang(stance, real)
    stance.move()
    if (risen := _height(stance) - height) > 1e-4:  # hanging plumb never lifts
        stance.shift(-risen * stance.face[:, 2])


@entry_point
def _height(stance: Stance) -> float:
    """Of the shoulders whose hands are on."""
    left, right = 1.0 * (stance.modes[0] == ANCHORED), 1.0 * (stance.modes[1] == ANCHORED)
    shoulders = stance.body.keyjoints
    return float((left * shoulders[0, 2] + right * shoulders[1, 2]) / (left + right))


@entry_point
def _wish_hang(stance: Stance, real: Posture) -> None:
    body, wish, shoulder, hold, bend = stance.body, stance.wish, ZERO, ZERO, 0.0
    share = 0.5 if stance.modes[0] == stance.modes[1] else 1.0
    for hand in range(2):
        if stance.modes[hand] == ANCHORED:
            elbow = FIRST_HINGE[hand] + BEND
            shoulder = add_scaled(shoulder, row(body.keyjoints, hand), share)
            hold = add_scaled(hold, row(stance.goals, hand), share)
            most = own = body.pose[7 + elbow]
            bend += share * own
            # An arm that is being dragged straight gives up the height. Hauling it back on every
            # swing would pump the swing.
            if real.velocity[6 + elbow] < -GIVING_RATE:
                most = real.pose[7 + elbow] + GIVING_SLACK
            if share == 1:
                most = min(most, max(ONE_ARM_BEND, own - LOWERING))
            stance.bending[elbow], wish.hinges[elbow] = True, min(0.0, most - own)
    sum_up(stance.bones, body)
    centre = slice3(body.sums, 0)
    plumb = add_scaled(UP, column(body.rotations, 0, 1), -LEAN_BACK * math.sin(bend / 2) ** 2)
    tilt, move = cross(unit(sub(shoulder, centre)), plumb), sub(hold, centre)
    twist = cross(column(body.rotations, 0, 0), row(stance.face, 0))[2]
    put_slice3(wish.trunk, 0, times((move[0], move[1], 0.0), HANG_RATE))
    put_slice3(wish.trunk, 3, times((tilt[0], tilt[1], twist), HANG_RATE))
    for i in range(6):
        wish.trunk_weights[i, :] = 0.0
        wish.trunk_weights[i, i] = WEIGHTS[i]
