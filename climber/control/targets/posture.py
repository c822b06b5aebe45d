"""Chooses the target pose's posture: for a long reach, a step or a turn, and to relax afterwards.

A table of two rows gives a figure by the sine of the overhang.
"""

import math

import numpy as np

from climber.base.algebra import clip, ramp
from climber.base.terms import FEET, HANDS, TICK, Array
from climber.base.vectors import interpolate
from climber.body.dynamics import BodyState
from climber.control.targets.giving_way import ELBOW_WEIGHT, give_way
from climber.control.targets.ik_step import move_pose
from climber.control.targets.posture_task import SPARE_BEND, lag_of, set_posture_task, target_twist
from climber.control.targets.target_pose import TargetPose
from climber.control.whole_body.ik import ANCHORED

SPEED = 4.0  # m/s of the fastest target
LAG = (0.3, 0.5)  # m from the body to its targets, over which they slow to a stop

# The cost of moving right, up and out, of tilting, and of twisting.
REACHING_WEIGHTS = (0.8, 0.1, 1.2, 1.8, 0.25)
STEPPING_WEIGHTS = (0.15, 0.15, 0.5, 1.2, 0.5)
RELAXING_WEIGHTS = (0.8, 0.4, 2.0, 0.6, 2.0)
HANGING_BACK_WEIGHTS = (3.0, 0.3, 0.6, 0.8, 3.0)
SET_TWIST_WEIGHT = 20.0  # of a twist that the player has asked for
# And of bending a holding arm, besides ELBOW_WEIGHT.
SIDE_ON_ELBOW_WEIGHTS = (-0.3, 0.0, 0.4), (0.0, 0.03, 0.15)  # more, as side on it can be straight
STRAIGHTENING_WEIGHT = 0.1  # more, at rest

# A long reach.
HIPS_OUT = (-0.25, 0.0, 0.5), (0.4, 0.22, 0.3)  # m out from the feet that the hips come to
UNDER_HAND = (-0.3, 0.0, 0.5), (0.2, 0.4, 0.5)  # their share of the way from the feet to the hand
MOST_ASIDE = 0.25  # m
REACHING_TWISTS = (-0.15, 0.0, 0.3), (0.0, 0.3, 1.1)  # radians that they turn
UPWARD = (-0.6, -0.25)  # the sine of a reach's slope, over which turning comes to help
BEHIND_HOLD = 0.06  # m that hips which are side on go toward their back, to straighten the arm

# A step.
OVER_FEET = (-0.3, 0.0, 0.5), (0.7, 0.4, 0.15)  # the hips' share of the way to over the other foot
STEPPING_ASIDE = 0.08  # m, the most

# A turn.
MOST_TURN = math.radians(100)  # further, the back would be to the wall
TWIST_STEP = 4.0 * TICK  # radians a tick
TURNING_TICKS = 50
STILL_TURNING = 0.1 * TICK  # radians a tick
TURNED_TICKS = 6  # more, once it has stopped
MOST_TURNING_TICKS = 240  # hips that rock to and fro would seem to turn for ever
HIPS_IN = 0.12  # m nearer to the wall that hips come when they are side on

# Relaxing.
RELAXING_STEP = 1.8 * TICK  # radians a tick, by which the hips come back to square
RELAXING_TICKS = 36
RELAXING_IN = 0.1  # m, the most that the hips come back to the wall and over the feet
EASY_ELBOW = 0.2  # radians
STANDING = 0.75  # m from the lower foot up to the hips, on a slab
MOST_RISE = 0.25  # m
SLAB_TO_VERTICAL = (-0.2, 0.0)  # the sines of the overhang over which straight arms come to matter


def lean(target: TargetPose, real: BodyState) -> None:
    """Take a step after the limbs that ``target.leaning`` marks."""
    posture = target.posture
    leaning = target.leaning.tolist()
    if leaning != posture.pulling.tolist():
        by_hand = leaning[0] or leaning[1]
        _keep_present_posture(target, REACHING_WEIGHTS if by_hand else STEPPING_WEIGHTS)
        if by_hand:
            _plan_long_reach(target, leaning.index(True))
        else:
            _plan_step(target)
        posture.pulling[:] = leaning
    else:
        give_way(target, real)
    set_posture_task(target, real, TWIST_STEP)
    move_pose(target, most=_longest_step(target, real))


def set_twist(target: TargetPose, radians: float | None) -> None:
    """Turn the hips to an angle from square and keep them there, or leave them to the body."""
    target.twist_is_set = radians is not None
    target.twist = clip(radians or 0.0, -MOST_TURN, MOST_TURN)
    target.posture.pulling[:] = False
    relax(target)


def relax(target: TargetPose) -> None:
    """Start to straighten the trunk, and to bring the hips to square or to the set twist."""
    posture = target.posture
    _keep_present_posture(target, RELAXING_WEIGHTS)
    posture.twist = target.twist
    if not target.twist_is_set and (target.modes[:2] == ANCHORED).all():
        steepness = ramp(-target.face[2, 2], SLAB_TO_VERTICAL)
        higher = int((target.goals[1] - target.goals[0]) @ target.face[1] > 0)
        bend = target.body.pose[7 + target.model.bend_hinges[higher]]
        posture.elbows[:] = math.pi
        if steepness:
            posture.elbows[higher] = max(EASY_ELBOW, bend - SPARE_BEND)
            posture.elbow_weight += STRAIGHTENING_WEIGHT * steepness
        posture.place[:] += _toward_feet(target, RELAXING_IN)
        posture.place[:] += max(_way_in(target), -RELAXING_IN * target.model.scale) * target.face[2]
        posture.place[2] += (1 - steepness) * _way_to_stand(target)
    posture.pulling[:] = False
    posture.ticks = TURNING_TICKS if target.twist_is_set else RELAXING_TICKS


def adjust(target: TargetPose, real: BodyState) -> None:
    """Take a step of what ``relax`` started. It goes on for as long as the hips are turning."""
    before = target_twist(target)
    set_posture_task(target, real, TWIST_STEP if target.twist_is_set else RELAXING_STEP)
    move_pose(target, most=_longest_step(target, real))
    wanted = target.posture.twist
    gained = abs(before - wanted) - abs(target_twist(target) - wanted)
    target.posture.age += 1
    is_turning = gained > STILL_TURNING and target.posture.age < MOST_TURNING_TICKS
    target.posture.ticks = max(target.posture.ticks - 1, TURNED_TICKS * is_turning)


def straighten_arms(target: TargetPose) -> None:
    """Go at once to the nearest pose that hangs on straight arms."""
    _keep_present_posture(target, HANGING_BACK_WEIGHTS)
    target.posture.elbows[:] = EASY_ELBOW
    target.posture.elbow_weight = STRAIGHTENING_WEIGHT
    target.posture.ticks = TURNING_TICKS
    while target.posture.ticks:
        adjust(target, target.body)


def _longest_step(target: TargetPose, real: BodyState) -> float:
    """The targets wait for a body that is behind, so that its limbs take the same way round."""
    return SPEED * TICK * (1 - ramp(lag_of(target, real), LAG))


def _keep_present_posture(target: TargetPose, weights: tuple[float, ...]) -> None:
    posture = target.posture
    pose = target.body.pose
    posture.place = pose[:3]
    posture.twist = twist = target_twist(target)
    posture.elbows = pose[7 + target.model.bend_hinges[list(HANDS)]]
    posture.weights[:] = weights
    posture.elbow_weight = ELBOW_WEIGHT
    posture.ticks = posture.age = 0
    posture.is_stale = False
    posture.shift[:] = posture.given[:] = posture.turn = 0.0
    posture.shoulders = target.targets[:2] - pose[:3]
    if target.twist_is_set:
        nearer = abs(math.sin(target.twist)) - abs(math.sin(twist))
        posture.place[:] -= HIPS_IN * target.model.scale * max(nearer, 0.0) * target.face[2]
        posture.twist = target.twist
        posture.weights[4] = SET_TWIST_WEIGHT


def _plan_long_reach(target: TargetPose, hand: int) -> None:
    """Bring the weight over the feet and the hips to the wall, with the reaching side's first."""
    posture = target.posture
    scale = target.model.scale
    feet = [foot for foot in FEET if target.modes[foot] == ANCHORED]
    if not feet or target.modes[1 - hand] != ANCHORED:
        return
    steepness = -target.face[2, 2]
    on_hand = interpolate(steepness, *UNDER_HAND)
    support = on_hand * target.goals[1 - hand] + (1 - on_hand) * target.goals[feet].mean(axis=0)
    aside = clip((support - posture.place) @ target.face[0], -MOST_ASIDE, MOST_ASIDE)
    twist = target.twist if target.twist_is_set else _reaching_twist(target, hand)
    aside += BEHIND_HOLD * scale * math.sin(twist)
    posture.shift = np.array([aside, 0.0, _way_in(target)]) @ target.face
    posture.turn = twist - posture.twist
    posture.elbow_weight += interpolate(steepness, *SIDE_ON_ELBOW_WEIGHTS) * math.sin(twist) ** 2


def _plan_step(target: TargetPose) -> None:
    """Square the hips, and bring them toward the foot that stays on."""
    target.posture.twist = target.twist
    target.posture.place[:] += _toward_feet(target, STEPPING_ASIDE)


def _toward_feet(target: TargetPose, most: float) -> Array:
    """The move sideways that brings the weight over the feet that stand, more so on a slab."""
    feet = [foot for foot in FEET if target.modes[foot] == ANCHORED and not target.hooked[foot]]
    if not feet:
        return np.zeros(3)
    right = target.face[0]
    way = float((target.goals[feet].mean(axis=0) - target.body.pose[:3]) @ right)
    share = interpolate(-target.face[2, 2], *OVER_FEET)
    return np.asarray(right * clip(share * way, -most, most))


def _way_in(target: TargetPose) -> float:
    """The metres, zero or negative, that would bring the hips to their usual distance out."""
    feet = [foot for foot in FEET if target.modes[foot] == ANCHORED]
    if not feet:
        return 0.0
    out = (target.body.pose[:3] - target.goals[feet].mean(axis=0)) @ target.face[2]
    return min(0.0, float(np.interp(-target.face[2, 2], *HIPS_OUT) * target.model.scale - out))


def _way_to_stand(target: TargetPose) -> float:
    """The metres that the hips would rise to stand on the lower foot."""
    feet = [foot for foot in FEET if target.modes[foot] == ANCHORED]
    if not feet:
        return 0.0
    hips = target.goals[feet, 2].min() + STANDING * target.model.scale
    return clip(hips - target.body.pose[2], 0.0, MOST_RISE * target.model.scale)


def _reaching_twist(target: TargetPose, hand: int) -> float:
    """The radians that the hips turn for a long reach: most for one straight up a steep wall."""
    if target.modes[2 + hand] != ANCHORED or target.hooked[2:].any():
        return 0.0
    side = 2 * hand - 1
    across, up, _ = target.face @ (target.goals[hand] - target.goals[1 - hand])
    upward = ramp(up / max(math.hypot(max(side * across, 0.0), up), 1e-9), UPWARD)
    return side * upward * interpolate(-target.face[2, 2], *REACHING_TWISTS)
