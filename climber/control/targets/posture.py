"""Moves the target pose's trunk: to lean after a limb, to turn the hips, and to relax afterwards.

Each tick takes one Gauss-Newton step toward the pose that reaches at the least cost. It costs to
leave the posture's place and twist, to tilt, to bend the spine, and above all to bend a holding
arm. So the body turns as far as that spares the arm, and more on a steep wall.
"""

import math

import numpy as np

from climber.base.algebra import (
    ZERO,
    add,
    add_scaled,
    clamp_length,
    clip,
    column,
    cross,
    distance,
    dot,
    from_axes,
    put_slice3,
    ramp,
    row,
    slice3,
    sub,
    times,
    to_axes,
)
from climber.base.compiled import entry_point, jitable
from climber.base.terms import FEET, HANDS, TICK, Array, Vector
from climber.body.dynamics import BodyState
from climber.control.targets.target_pose import (
    TargetPose,
    bend_trunk_toward_rest,
    is_hanging,
    set_trunk_task,
    twist_of,
)
from climber.control.whole_body.ik import ANCHORED

RATE = 0.25  # the share of the way to the posture that one tick asks for
SPEED = 4.0  # m/s of the fastest target
LAG = (0.3, 0.5)  # m from the body to its targets, over which they slow to a stop
KNEE_LAG = 1.2  # times which a knee's distance counts
KNEE_WEIGHT = 0.12
KNEE_IN = -0.2  # radians of the spread and the twist of a hip that is side on to the wall
TWIST_STEP = 4.0 * TICK  # radians a tick
ELBOW_STEP = 0.3  # radians

# The cost of moving right, up and out, of tilting, and of twisting.
REACHING_WEIGHTS = (0.8, 0.1, 1.2, 1.6, 0.25)
STEPPING_WEIGHTS = (0.15, 0.15, 0.5, 1.2, 0.5)
RELAXING_WEIGHTS = (0.8, 0.4, 2.0, 0.6, 0.3)
HANGING_BACK_WEIGHTS = (3.0, 0.3, 0.6, 0.8, 3.0)
EASY_ELBOW = 0.2  # radians
STRAIGHTENING_WEIGHT = 0.1  # of the elbows, against those
SET_TWIST_WEIGHT = 20.0  # of a twist that the player has asked for
# A reaching arm keeps some bend in hand, so that it arrives before the body has quite stopped.
SPARE_BEND = 0.85  # radians
SPARE_BEND_WEIGHT = 0.025
ELBOW_WEIGHT = 0.012  # of bending a holding arm
# Side on, the arm can stay straight with the hips in. By the sine of the overhang, that is worth:
SIDE_ON_ELBOW_WEIGHTS = (-0.3, 0.0, 0.4), (0.0, 0.03, 0.15)

BEHIND = 0.04  # m
STALLED = 0.6  # 1/s: the body's speed toward its targets, for each metre that it is behind
GIVING_WAY = 0.2  # the share of that distance that the posture then gives up in a tick
MOST_ELBOW_WEIGHT = 0.2

TURNING_TICKS = 50
RELAXING_TICKS = 36
RELAXING_STEP = 1.8 * TICK  # radians a tick, by which the hips come back to square
RELAXING_IN = 0.1  # m, the most that the hips come back to the wall after a move
SLAB_TO_VERTICAL = (-0.2, 0.0)  # the sines of the overhang over which straight arms come to matter
HIPS_IN = 0.12  # m nearer to the wall that hips come when they are side on

LONG_REACH = (0.0, 0.25)  # m past the arm's reach, over which a lean becomes a whole-body move
# By the sine of the overhang, the metres out from the feet that the hips then come to.
HIPS_OUT = (-0.25, 0.0, 0.5), (0.4, 0.22, 0.29)
BEHIND_HOLD = 0.03  # m that hips which are side on go toward their back, to straighten the arm
REACHING_TWISTS = (-0.15, 0.0, 0.3), (0.0, 0.3, 1.0)  # by that sine, the radians that they turn
UPWARD = (0.45, 0.8)  # the sine of a reach's slope, over which turning comes to help
# By that sine, the share of the way from over the feet to under the holding hand that they go.
UNDER_HAND = (-0.3, 0.0, 0.5), (0.2, 0.4, 0.5)
OVER_FEET = (-0.3, 0.0, 0.5), (0.7, 0.4, 0.15)  # and the share of the way over the feet, in a step
STEPPING_ASIDE = 0.15  # m, the most
MOST_ASIDE = 0.25  # m
ROOM_STEP = 1.4 * TICK  # m a tick, by which the body makes room or follows a limb that lags
HIGH_STEP = 0.38  # m below the hip
KNEE_ROOM = (0.5, 0.85), (0.32, 0.15)  # m from hip to foot along the face, and then out from it
BRACING = (0.2, 0.55)  # the sines of the overhang over which it comes in
MOST_BRACE = 0.13  # m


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
    elif (leaning[0] or leaning[1]) and _is_stalled(target, real):
        _give_way(target, real)
    _set_posture_task(target, real, TWIST_STEP)
    target.move(most=_longest_step(target, real))


def set_twist(target: TargetPose, radians: float | None) -> None:
    """Turn the hips to an angle from square and keep them there, or leave them to the body."""
    target.twist_is_set = radians is not None
    target.twist = radians or 0.0
    target.posture.pulling[:] = False
    relax(target)


def relax(target: TargetPose) -> None:
    """Start to straighten the trunk, and to bring the hips to square or to the set twist."""
    posture = target.posture
    _keep_present_posture(target, RELAXING_WEIGHTS)
    posture.twist = target.twist
    if not target.twist_is_set and (target.modes[:2] == ANCHORED).all():
        higher = int((target.goals[1] - target.goals[0]) @ target.face[1] > 0)
        posture.elbows[:] = math.pi
        posture.elbows[higher] = max(
            EASY_ELBOW, target.body.pose[7 + target.model.bend_hinges[higher]] - SPARE_BEND
        )
        posture.elbow_weight += STRAIGHTENING_WEIGHT * ramp(-target.face[2, 2], SLAB_TO_VERTICAL)
        posture.place[:] += _toward_feet(target, RELAXING_IN)
        posture.place[:] += max(_way_in(target), -RELAXING_IN * target.model.scale) * target.face[2]
    posture.pulling[:] = False
    posture.ticks = TURNING_TICKS if target.twist_is_set else RELAXING_TICKS


def adjust(target: TargetPose, real: BodyState) -> None:
    """Take a step of what ``relax`` started."""
    _set_posture_task(target, real, TWIST_STEP if target.twist_is_set else RELAXING_STEP)
    target.move(most=_longest_step(target, real))
    target.posture.ticks -= 1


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
    return SPEED * TICK * (1 - ramp(_lag(target, real), LAG))


@entry_point
def _lag(target: TargetPose, real: BodyState) -> float:
    total = 0.0
    for k in range(4):
        total += distance(row(target.body.keyjoints, k), row(real.keyjoints, k))
    lag = total / 4
    for foot in range(2, 4):
        if target.modes[foot] == ANCHORED:
            knee = target.model.bend_hinges[foot] + 1
            lag = max(
                lag, KNEE_LAG * distance(row(target.body.origins, knee), row(real.origins, knee))
            )
    return lag


def _keep_present_posture(target: TargetPose, weights: tuple[float, ...]) -> None:
    posture = target.posture
    pose = target.body.pose
    posture.place = pose[:3]
    posture.twist = twist = _twist(target)
    posture.elbows = pose[7 + target.model.bend_hinges[list(HANDS)]]
    posture.weights[:] = weights
    posture.elbow_weight = ELBOW_WEIGHT
    posture.knee_weight = KNEE_WEIGHT
    posture.ticks = 0
    posture.shift[:] = posture.turn = 0.0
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
    on_hand = float(np.interp(steepness, *UNDER_HAND))
    support = on_hand * target.goals[1 - hand] + (1 - on_hand) * target.goals[feet].mean(axis=0)
    aside = clip((support - posture.place) @ target.face[0], -MOST_ASIDE, MOST_ASIDE)
    twist = target.twist if target.twist_is_set else _reaching_twist(target, hand)
    aside += BEHIND_HOLD * scale * math.sin(twist)
    posture.shift = np.array([aside, 0.0, _way_in(target)]) @ target.face
    posture.turn = twist - posture.twist
    posture.elbow_weight += np.interp(steepness, *SIDE_ON_ELBOW_WEIGHTS) * math.sin(twist) ** 2


def _is_stalled(target: TargetPose, real: BodyState) -> bool:
    """Whether the body is well behind its targets, and is hardly gaining on them."""
    way = (target.targets - real.keyjoints).mean(axis=0)
    behind = math.hypot(*way)
    return behind > BEHIND and real.velocity[:3] @ way < STALLED * behind**2


def _give_way(target: TargetPose, real: BodyState) -> None:
    """Ask for less of a body that cannot follow: nearer to where it is, on a straighter arm."""
    posture = target.posture
    behind = target.face @ (real.keyjoints - target.targets).mean(axis=0)
    posture.place[:] += GIVING_WAY * (behind * (1, 0, 1)) @ target.face
    posture.elbow_weight = min(
        posture.elbow_weight + GIVING_WAY * MOST_ELBOW_WEIGHT / 4, MOST_ELBOW_WEIGHT
    )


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
    share = float(np.interp(-target.face[2, 2], *OVER_FEET))
    return np.asarray(right * clip(share * way, -most, most))


def _way_in(target: TargetPose) -> float:
    """The metres, zero or negative, that would bring the hips to their usual distance out."""
    feet = [foot for foot in FEET if target.modes[foot] == ANCHORED]
    if not feet:
        return 0.0
    out = (target.body.pose[:3] - target.goals[feet].mean(axis=0)) @ target.face[2]
    return min(0.0, float(np.interp(-target.face[2, 2], *HIPS_OUT) * target.model.scale - out))


def _reaching_twist(target: TargetPose, hand: int) -> float:
    """The radians that the hips turn for a long reach: most for one straight up a steep wall."""
    if target.modes[2 + hand] != ANCHORED or target.hooked[2:].any():
        return 0.0
    side = 2 * hand - 1
    across, up, _ = target.face @ (target.goals[hand] - target.goals[1 - hand])
    upward = ramp(up / max(math.hypot(max(side * across, 0.0), up), 1e-9), UPWARD)
    return side * upward * float(np.interp(-target.face[2, 2], *REACHING_TWISTS))


@entry_point
def _twist(target: TargetPose) -> float:
    return twist_of(target.body, target.face)


@entry_point
def _set_posture_task(target: TargetPose, real: BodyState, twist_step: float) -> None:
    posture = target.posture
    body = target.body
    here = slice3(body.pose, 0)
    hanging = is_hanging(target)
    if hanging:
        put_slice3(posture.place, 0, here)
    elif not (target.leaning[0] or target.leaning[1] or posture.ticks):  # a step makes its own room
        aside = dot(sub(slice3(posture.place, 0), here), row(target.face, 0))
        put_slice3(posture.place, 0, add_scaled(here, row(target.face, 0), aside))
    for limb in range(4):
        if target.leaning[limb] and target.lagging[limb]:
            way = clamp_length(sub(row(target.goals, limb), row(real.tips, limb)), ROOM_STEP)
            put_slice3(posture.place, 0, add(slice3(posture.place, 0), way))
    length = 0.0
    for hand in range(2):
        shoulder = add(slice3(posture.place, 0), row(posture.shoulders, hand))
        beyond = distance(shoulder, row(target.goals, hand)) - target.model.reach[hand]
        length = max(length, target.leaning[hand] * ramp(beyond / target.model.scale, LONG_REACH))
    place = add_scaled(slice3(posture.place, 0), slice3(posture.shift, 0), length)
    move = times(sub(place, here), RATE)
    for foot in range(2, 4):
        if target.leaning[foot]:
            move = add(move, room_to_step(target, foot))
    spine = column(body.rotations, 0, 2)
    upright = target.square[0, 2], target.square[1, 2], target.square[2, 2]
    wanted = posture.twist + length * posture.turn
    _turn_knee_in(target, wanted)
    twist = RATE * (wanted - twist_of(body, target.face))
    if target.twist_is_set or not length:
        twist = clip(twist, -twist_step, twist_step)
    turn = add_scaled(times(cross(spine, upright), RATE), spine, twist)
    right, up, out = slice3(posture.weights, 0)
    set_trunk_task(target, move, turn, (right, up, out, posture.weights[3], posture.weights[4]))
    bend_trunk_toward_rest(target, RATE, 1.0)
    for hand in range(2):
        if target.modes[hand] == ANCHORED and not hanging:
            elbow = target.model.bend_hinges[hand]
            excess = max(0.0, body.pose[7 + elbow] - posture.elbows[hand])
            target.bending[elbow] = True
            target.ik.hinges[elbow] = -min(RATE * excess, ELBOW_STEP)
            target.ik.hinge_weights[elbow] = posture.elbow_weight
        elif target.leaning[hand]:
            elbow = target.model.bend_hinges[hand]
            target.bending[elbow] = True
            target.ik.hinges[elbow] = RATE * max(0.0, SPARE_BEND - body.pose[7 + elbow])
            target.ik.hinge_weights[elbow] = SPARE_BEND_WEIGHT


@jitable
def _turn_knee_in(target: TargetPose, twist: float) -> None:
    """Have the knee nearer to the wall follow the hips, into a backstep or a drop knee."""
    foot = 3 if twist > 0 else 2
    if target.modes[foot] == ANCHORED and not target.hooked[foot] and abs(twist) > 0.3:
        first = target.model.first_hinges[foot]
        for hinge in range(first + 1, first + 3):
            target.bending[hinge] = True
            target.ik.hinges[hinge] = RATE * min(0.0, KNEE_IN - target.body.pose[7 + hinge])
            target.ik.hinge_weights[hinge] = target.posture.knee_weight * math.sin(twist) ** 2


@jitable
def bracing(target: TargetPose) -> Vector:
    """The shift of the trunk under the holding hand that stops a barn door on a steep wall."""
    modes = target.modes
    goals = target.goals
    steepness = ramp(-target.face[2, 2], BRACING)
    left, right = modes[0] == ANCHORED, modes[1] == ANCHORED
    if steepness == 0 or left == right or modes[2] != ANCHORED or modes[3] != ANCHORED:
        return ZERO
    toward = times(row(target.face, 0), 1.0 if right else -1.0)
    line = add_scaled(times(row(goals, int(right)), 0.5), add(row(goals, 2), row(goals, 3)), 0.25)
    way = dot(sub(line, row(target.body.origins, 0)), toward) - (1 - steepness) * MOST_BRACE
    return times(toward, clip(way, 0.0, MOST_BRACE))


@jitable
def room_to_step(target: TargetPose, foot: int) -> Vector:
    """The shift of the hips up and out that makes room for a high step. A hook needs none."""
    if target.hooked[foot]:
        return ZERO
    scale = target.model.scale
    near, far = KNEE_ROOM[1]
    leg = sub(row(target.body.keyjoints, foot), row(target.goals, foot))
    right, up, out = times(to_axes(target.face, leg), 1 / scale)
    room = near + (far - near) * ramp(math.sqrt(right * right + up * up), KNEE_ROOM[0])
    rise = clip((HIGH_STEP - up) * scale / 4, 0.0, ROOM_STEP)
    return from_axes(target.face, (0.0, rise, clip((room - out) * scale / 4, 0.0, ROOM_STEP)))
