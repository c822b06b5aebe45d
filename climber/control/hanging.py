"""With no foot on, only the bend of the arms is the player's. The rest hangs plumb."""

import numpy as np

from climber.algebra import crossed
from climber.body.dynamics import Posture, totals
from climber.body.skeleton import BEND, FIRST_HINGE
from climber.control.motion import ANCHORED
from climber.control.stance import Stance
from climber.terms import HANDS, TICK

HANG_RATE = 0.1  # the share of the way to a free hang that one tick takes
LEAN_BACK = 0.5  # radians with the elbows shut, so that the shoulders take some of their load
GIVING_RATE = 0.1  # rad/s at which an elbow counts as being dragged straight
GIVING_SLACK = 0.03  # radians
ONE_ARM_BEND = 0.5  # radians: an elbow cannot carry the whole body if it is bent much more
LOWERING = 4.0 * TICK  # radians a tick, on the way there

_WEIGHTS = np.diag([1, 1, 0.01, 0.3, 0.3, 0.3])  # the height is left to the elbows
_UP = np.array([0.0, 0.0, 1.0])


def hang(stance: Stance, real: Posture) -> None:
    body = stance.body
    hands = [hand for hand in HANDS if stance.modes[hand] == ANCHORED]
    elbows = [FIRST_HINGE[hand] + BEND for hand in hands]
    centre = np.array(totals(stance.bones, body)[0])
    spine = stance.targets[hands].mean(axis=0) - centre
    shut = np.sin(body.pose[7:][elbows].mean() / 2) ** 2
    turn = crossed(spine / np.linalg.norm(spine), _UP - LEAN_BACK * shut * body.rotations[0][:, 1])
    turn[2] = crossed(body.rotations[0][:, 0], stance.face[0])[2]
    move = (stance.goals[hands].mean(axis=0) - centre) * (1 - _UP)
    bends = {}
    for elbow in elbows:
        bend = most = body.pose[7 + elbow]
        # An arm that is being dragged straight gives up the height. Hauling it back on every
        # swing would pump the swing.
        if real.velocity[6 + elbow] < -GIVING_RATE:
            most = real.pose[7 + elbow] + GIVING_SLACK
        if len(hands) == 1:
            most = min(most, max(ONE_ARM_BEND, bend - LOWERING))
        bends[elbow] = min(0.0, most - bend)
    height = stance.targets[hands, 2].mean()
    stance.step(HANG_RATE * np.concatenate([move, turn]), _WEIGHTS, bends=bends)
    if (risen := stance.targets[hands, 2].mean() - height) > 1e-4:  # hanging plumb never lifts
        stance.shift(stance.face @ (-risen * _UP))
