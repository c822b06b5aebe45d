"""Brings the stance's aimed limbs to their aims, and leans its trunk for those that fall short."""

import math

import numpy as np

from climber.body.dynamics import Posture, locate
from climber.control.habits import CLIMBING, HINGES_OF, STUBBORNNESS
from climber.control.motion import ANCHORED
from climber.control.repertoire import crowding, limb_points, shape_for
from climber.control.stance import AIM_STEP, LEAN_STEP, Stance, at_most, turn_between
from climber.terms import FEET, Array, Flags

NEW_AIM = 0.12  # m from both the tip and the last aim that was thought over
RETHINK_STEPS = 4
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
RELUCTANCE = (0.15, 0.15, 0.5, 0.25)


def rethink(stance: Stance, limb: int) -> None:
    """For an aim that is new and some way off, see if a fresh shape gets nearer to it."""
    body, goal, own = stance.body, stance.goals[limb], HINGES_OF[limb]
    if min(math.dist(goal, stance.tried[limb]), math.dist(goal, body.tips[limb])) < NEW_AIM:
        return
    stance.tried[limb] = goal
    start, results = body.pose.copy(), []
    fresh = shape_for(stance.skeleton, stance.solids, body, limb, goal)
    for angles, handicap in ((start[7:][own], 0.0), (fresh, CHANGE_HANDICAP)):
        body.pose[:] = start
        body.pose[7:][own] = angles
        locate(stance.bones, body)
        for _ in range(RETHINK_STEPS):
            stance.move_limbs()
        if not (
            handicap and crowding(stance.solids, limb_points(body.origins, limb)[None], BURIED)
        ):
            strain = (STUBBORNNESS * (body.pose[7:] - CLIMBING) ** 2)[own].sum()
            cost = math.dist(goal, body.tips[limb]) + handicap + STRAIN_HANDICAP * strain
            results.append((cost, body.pose[7:].copy()))
    body.pose[:] = start
    body.pose[7:] = min(results, key=lambda result: result[0])[1]
    locate(stance.bones, body)


def watch(stance: Stance, limb: int, real: Posture, trunk_speed: float) -> None:
    """Notice a real limb that has stopped short, and send it round whatever has caught it."""
    own = HINGES_OF[limb]
    still = trunk_speed < STILL_TRUNK and np.abs(real.velocity[6:][own]).max() < STILL_HINGE
    short = math.dist(stance.body.tips[limb], real.tips[limb]) > SHORT
    stance.detours[limb] = max(0, stance.detours[limb] - 1)
    stuck = still and short and not stance.detours[limb]
    stance.stuck[limb] = stance.stuck[limb] + 1 if stuck else 0
    if stance.stuck[limb] > STUCK_TICKS:
        awry = np.abs(stance.body.pose[7:] - real.pose[7:])[own].max() > AWRY
        if awry:
            stance.detours[limb], stance.stuck[limb], stance.tried[limb] = DETOUR_TICKS, 0, np.inf


def lean(stance: Stance, aimed: Flags, before: Array, real: Posture) -> None:
    """``before`` is how far each tip was from its goal before the limbs moved in this tick."""
    short = stance.shortfalls()
    progress = np.maximum(STALLED * np.minimum(before, AIM_STEP), ARRIVED)
    stalled = aimed & (before - short < progress)
    if not stalled.any():
        return
    wish = np.zeros(6)
    wish[:3] = at_most(bracing(stance) / 2, LEAN_STEP)
    wish[3:] = SQUARING * turn_between(stance.body.rotations[0], stance.square)
    for limb in np.flatnonzero(stalled).tolist():
        goal, target = stance.goals[limb], stance.targets[limb]
        # The real body may rest short of its targets, as a free shoulder does. Then the imagined
        # limb arrives and the real one does not, and the lean has to make up the difference.
        lagging = short[limb] < 2 * SHORT and stance.stuck[limb] > STUCK_TICKS
        if lagging and math.dist(target, real.keyjoints[limb]) < MOST_LAG:
            wish[:3] += at_most((goal - real.tips[limb]) / 2, LEAN_STEP)
        if limb in FEET and not stance.hooked[limb]:
            wish[:3] += _room_to_step(stance, limb)
    if short[stalled].max() > ARRIVED or np.abs(wish).max() > ARRIVED / 4:
        stance.step(wish, stance.weights(RELUCTANCE), leaning=stalled)


def bracing(stance: Stance) -> Array:
    """On a steep wall with one hand off, the way in under the other, against a barn door."""
    left, right, *feet = (stance.modes == ANCHORED).tolist()
    steepness = np.interp(-stance.face[2, 2], BRACING, (0, 1)) if left != right and all(feet) else 0
    if not steepness:
        return np.zeros(3)
    hand, toward = int(right), stance.face[0] * (1 if right else -1)
    line = (stance.goals[hand] + stance.goals[list(FEET)].mean(axis=0)) / 2
    way = (line - stance.body.origins[0]) @ toward - (1 - steepness) * MOST_BRACE
    return np.asarray(np.clip(way, 0, MOST_BRACE) * toward)


def _room_to_step(stance: Stance, foot: int) -> Array:
    """A high step is made with the hips up and out, not with the knee at the chin or the wall."""
    scale = stance.skeleton.scale
    leg = stance.face @ (stance.targets[foot] - stance.goals[foot]) / scale
    wanted = np.array([-np.inf, HIGH_STEP, np.interp(math.hypot(*leg[:2]), *KNEE_ROOM)])
    return np.asarray(np.clip((wanted - leg) * scale / 4, 0, LEAN_STEP) @ stance.face)
