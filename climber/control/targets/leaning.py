"""Brings the target pose's aimed limbs to their aims, and leans it for any that fall short."""

import math

from climber.base.algebra import (
    ZERO,
    add,
    add_scaled,
    clamp_length,
    clip,
    distance,
    dot,
    from_axes,
    put_row,
    ramp,
    rotation_error,
    row,
    slice3,
    sub,
    times,
    to_axes,
)
from climber.base.compiled import entry_point, jitable
from climber.base.terms import Vector
from climber.body.dynamics import BodyState, forward_kinematics
from climber.body.model import own_hinges
from climber.control.targets.ik_seeds import best_seed, limb_points, wall_intrusion
from climber.control.targets.target_pose import (
    AIM_STEP,
    LEAN_STEP,
    TargetPose,
    set_trunk_task,
    shortfall,
)
from climber.control.whole_body.ik import AIMED, ANCHORED
from climber.control.whole_body.moving_frame import MovingFrame

NEW_AIM = 0.12  # m from both the tip and the last aim that was thought over
RESEED_STEPS = 4
CHANGE_HANDICAP = 0.01  # m nearer that a fresh shape must come, to be worth the change
STRAIN_HANDICAP = 0.02  # m for each squared radian from the usual shape
BURIED = 0.02  # m from a joint to the wall, within which a fresh shape is no good

# A real limb is stuck when it stays this still, and this far from the imagined one's tip.
STILL_HINGE = 2.0  # rad/s
STILL_TRUNK = 0.15  # m/s
SHORT = 0.01  # m
STUCK_TICKS = 3
AWRY = 0.7  # radians from the imagined one's shape: then it is caught, and not just stretched
DETOUR_TICKS = 12
MOST_LAG = 0.12  # m: a body further behind its targets is not helped by moving them on

STALLED = 0.15  # a limb that closes less than this share of its step needs the trunk's help
ARRIVED = 0.004  # m
HIGH_STEP = 0.38  # m below the hip
KNEE_ROOM = (0.5, 0.85), (0.32, 0.15)  # m from hip to foot along the face, and then out from it
BRACING = (0.2, 0.55)  # the sines of the overhang over which it comes in
MOST_BRACE = 0.13  # m
SQUARING = 0.1  # the share of the trunk's tilt that a leaning body would undo in one tick
# How much the trunk minds moving right, up and out, and turning, against 1 for the tip's miss.
LEAN_WEIGHTS = (0.15, 0.15, 0.5, 0.25)


def reseed_limb(target: TargetPose, limb: int) -> None:
    """For an aim that is new and some way off, see if a fresh shape gets nearer to it."""
    if not _is_new_aim(target, limb):
        return
    body = target.body
    goal = target.goals[limb]
    own = target.model.hinges_of(limb)
    target.tried[limb] = goal
    start = body.pose.copy()
    results = []
    fresh = best_seed(target.model, target.solids, body, limb, goal)
    for angles, handicap in ((start[7:][own], 0.0), (fresh, CHANGE_HANDICAP)):
        body.pose[:] = start
        body.pose[7:][own] = angles
        forward_kinematics(target.model, body)
        for _ in range(RESEED_STEPS):
            target.move_limbs()
        if not (
            handicap
            and wall_intrusion(
                target.solids, limb_points(target.model, body.origins, limb)[None], BURIED
            )
        ):
            strain = (target.rest.weights * (body.pose[7:] - target.rest.climbing) ** 2)[own].sum()
            cost = math.dist(goal, body.tips[limb]) + handicap + STRAIN_HANDICAP * strain
            results.append((cost, body.pose[7:].copy()))
    body.pose[:] = start
    body.pose[7:] = min(results, key=lambda result: result[0])[1]
    forward_kinematics(target.model, body)


@entry_point
def _is_new_aim(target: TargetPose, limb: int) -> bool:
    from_last = distance(row(target.goals, limb), row(target.tried, limb))
    return min(from_last, shortfall(target, limb)) >= NEW_AIM


@entry_point
def detect_stuck_limbs(target: TargetPose, real: BodyState, frame: MovingFrame) -> None:
    """Notice a real limb that has stopped short, and send it round whatever has caught it."""
    trunk_speed = distance(slice3(real.velocity, 0), slice3(frame.trunk, 0))
    for limb in range(4):
        target.shortfalls_before[limb] = shortfall(target, limb)
        if target.modes[limb] != AIMED:
            continue
        fastest = 0.0
        awry = 0.0
        for hinge in own_hinges(target.model, limb):
            fastest = max(fastest, abs(real.velocity[6 + hinge]))
            awry = max(awry, abs(target.body.pose[7 + hinge] - real.pose[7 + hinge]))
        still = trunk_speed < STILL_TRUNK and fastest < STILL_HINGE
        short = distance(row(target.body.tips, limb), row(real.tips, limb)) > SHORT
        target.detours[limb] = max(0, target.detours[limb] - 1)
        stuck = still and short and target.detours[limb] == 0
        target.stuck[limb] = target.stuck[limb] + 1 if stuck else 0
        if target.stuck[limb] > STUCK_TICKS and awry > AWRY:
            target.detours[limb] = DETOUR_TICKS
            target.stuck[limb] = 0
            put_row(target.tried, limb, (math.inf, math.inf, math.inf))


@entry_point
def request_lean(target: TargetPose, real: BodyState) -> bool:
    """Set a trunk task for the aimed limbs that have stalled. It returns whether one is needed.

    Progress is counted since ``detect_stuck_limbs``.
    """
    move = clamp_length(times(bracing(target), 0.5), LEAN_STEP)
    furthest = -1.0
    for limb in range(4):
        before = target.shortfalls_before[limb]
        short = shortfall(target, limb)
        progress = max(STALLED * min(before, AIM_STEP), ARRIVED)
        target.leaning[limb] = target.modes[limb] == AIMED and before - short < progress
        if not target.leaning[limb]:
            continue
        furthest = max(furthest, short)
        # The real body may rest short of its targets, as a free shoulder does. Then the imagined
        # limb arrives and the real one does not, and the lean has to make up the difference.
        lagging = short < 2 * SHORT and target.stuck[limb] > STUCK_TICKS
        lag = distance(row(target.body.keyjoints, limb), row(real.keyjoints, limb))
        if lagging and lag < MOST_LAG:
            way = sub(row(target.goals, limb), row(real.tips, limb))
            move = add(move, clamp_length(times(way, 0.5), LEAN_STEP))
        if limb >= 2 and not target.hooked[limb]:
            move = add(move, _room_to_step(target, limb))
    turn = times(rotation_error(target.body.rotations[0], target.square), SQUARING)
    set_trunk_task(target, move, turn, LEAN_WEIGHTS)
    needed = furthest > ARRIVED
    for i in range(6 if furthest >= 0 else 0):
        needed |= abs(target.ik.trunk[i]) > ARRIVED / 4
    if not needed:
        target.leaning[:] = False
    return needed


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
def _room_to_step(target: TargetPose, foot: int) -> Vector:
    """The shift of the hips up and out that makes room for a high step."""
    scale = target.model.scale
    (near, far) = KNEE_ROOM[1]
    leg = sub(row(target.body.keyjoints, foot), row(target.goals, foot))
    right, up, out = times(to_axes(target.face, leg), 1 / scale)
    room = near + (far - near) * ramp(math.sqrt(right * right + up * up), KNEE_ROOM[0])
    rise = clip((HIGH_STEP - up) * scale / 4, 0.0, LEAN_STEP)
    return from_axes(target.face, (0.0, rise, clip((room - out) * scale / 4, 0.0, LEAN_STEP)))
