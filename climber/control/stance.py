"""The four targets, kept as the keyjoints of an imagined body on the same holds.

That body has the real one's joints and shapes but no weight. Whatever the player asks, it moves
only as a body can, so the targets are always within the limbs' reach and clear of the wall.
"""

import copy
from typing import Self

import numpy as np

from climber.algebra import capped, vector
from climber.body.anchors import Anchors
from climber.body.dynamics import Posture, advance, blank_posture, locate, totals
from climber.body.skeleton import BEND, FIRST_HINGE, Skeleton
from climber.control.habits import CLIMBING, LIMB_OF_HINGE, RESTING, STUBBORNNESS, stance_room
from climber.control.motion import AIMED, ANCHORED, HANGING, LEANING, Wish, nearest_motion
from climber.control.repertoire import crowding, limb_points, shape_for
from climber.terms import FEET, HANDS, TICK, Array, Indices
from climber.wall.solids import Boxes

SHIFT_STEP = 0.04  # m: a shift is taken in steps no longer than this
MOST_SHIFT_STEPS = 60
AIM_STEP = 0.2  # m a tick, well ahead of the real limb
NEW_AIM = 0.12  # m from both the tip and the last aim that was thought over
RETHINK_STEPS = 4
CHANGE_HANDICAP = 0.01  # m nearer that a fresh shape must come, to be worth the change
STRAIN_HANDICAP = 0.02  # m for each squared radian from the usual shape
# A real limb is stuck when it stays this still, and this far from the imagined one's tip.
STILL_HINGE = 2.0  # rad/s
STILL_TRUNK = 0.15  # m/s
SHORT = 0.01  # m
STUCK_TICKS = 3
AWRY = 0.7  # radians from the imagined one's shape: then it is caught, and not just stretched
MOST_LAG = 0.1  # m: a body further behind its targets is not helped by moving them on
DETOUR_TICKS = 12
LEAN_STEP = 1.4 * TICK  # m a tick
HIGH_STEP = 0.38  # m below the hip
SQUARING = 0.1  # the share of the trunk's tilt that a leaning body would undo in one tick
HANG_RATE = 0.1  # the share of the way to a free hang that one tick takes
LEAN_BACK = 0.5  # radians, with the elbows shut
GIVING_RATE = 0.1  # rad/s at which an elbow counts as being dragged straight
GIVING_SLACK = 0.03  # radians
ONE_ARM_BEND = 0.5  # radians: an elbow cannot carry the whole body if it is bent much more
LOWERING = 4.0 * TICK  # radians a tick, on the way there
HABIT_RATE = 0.2  # the same, for a limb's way to its usual shape
HABIT_WEIGHT = 2e-4
SETTLING_TICKS = 20  # for which the limbs go on finding their shape after a change
SLAB_UPRIGHTNESS = 0.4  # on a slab the trunk stands this much nearer to upright than the face

_FIRM = np.diag([100.0] * 6)
# Right, up, out, and turning. The trunk would rather keep its distance from the wall.
_SHIFTING = (1.0, 1.0, 3.0, 30.0)
_LEANING = (0.15, 0.15, 0.5, 0.25)
_HANGING = np.diag([1, 1, 0.01, 0.3, 0.3, 0.3])
_STILL = np.zeros(6)
_UP = np.array([0.0, 0.0, 1.0])


def turn_between(present: Array, wanted: Array) -> Array:
    """About the turn, as axis times angle, from one rotation matrix to another."""
    m = wanted @ present.T
    return np.array([m[2, 1] - m[1, 2], m[0, 2] - m[2, 0], m[1, 0] - m[0, 1]]) / 2


def _at_most(step: Array, most: float) -> Array:
    return np.array(capped(vector(step), most))


class Stance:
    def __init__(self, skeleton: Skeleton, solids: Boxes) -> None:
        self._skeleton, self._bones, self._solids = skeleton, skeleton.bones, solids
        self._room = stance_room(skeleton)
        self.body = blank_posture(skeleton.bones)
        self.face = np.eye(3)  # rows: right, up and out
        self.square = np.eye(3)  # the trunk's rotation when it is square to the face
        self.modes: Indices = np.full(4, HANGING)
        self.goals = np.zeros((4, 3))  # where each tip is anchored or aimed
        self._tried = np.full((4, 3), np.inf)  # the aim for which each limb last tried a new shape
        self.detours = np.zeros(4, np.int64)  # ticks left for which each real limb backs off
        self._stuck = np.zeros(4, np.int64)  # ticks for which each has stood short of its aim
        self._settling = 0

    def __deepcopy__(self, memo: dict[int, object]) -> Self:
        twin = copy.copy(self)
        twin.body = Posture(*(array.copy() for array in self.body))
        for name in ("modes", "goals", "detours", "_tried", "_stuck"):
            setattr(twin, name, getattr(self, name).copy())
        return twin

    @property
    def targets(self) -> Array:
        return self.body.keyjoints

    @property
    def hanging(self) -> bool:
        left_hand, right_hand, *feet = self.modes.tolist()
        return ANCHORED in (left_hand, right_hand) and ANCHORED not in feet

    def adopt(self, pose: Array) -> None:
        """Become a copy of a pose."""
        self.body.pose[:] = pose
        self._fit()

    def _fit(self) -> None:
        np.clip(self.body.pose[7:], *self._room.ranges.T, out=self.body.pose[7:])
        locate(self._bones, self.body)
        self._settling = SETTLING_TICKS

    def set_limb(self, limb: int, mode: int, goal: Array, pose: Array) -> None:
        """Tell it what a limb is doing. One that stops hanging starts from the real one's shape."""
        self.goals[limb] = goal
        if mode != self.modes[limb]:
            hinges = LIMB_OF_HINGE == limb
            if mode == HANGING:
                self.body.pose[7:][hinges] = RESTING[hinges]
            elif self.modes[limb] == HANGING:
                self.body.pose[7:][hinges] = pose[7:][hinges]
            self.modes[limb], self._tried[limb] = mode, np.inf
            self.detours[limb] = self._stuck[limb] = 0
            self._fit()

    def face_holds(self, anchors: Anchors) -> None:
        """Turn the axes of a shift to the panels that the limbs are on, the hands' above all."""
        weights = anchors.held * np.array([2.0, 2.0, 1.0, 1.0])
        _, up, out = np.tensordot(weights, anchors.faces, 1)
        right = np.cross(up, out)
        if np.linalg.norm(right) > 0.1:  # not between two walls that face each other
            right, out = right / np.linalg.norm(right), out / np.linalg.norm(out)
            self.face = np.array([right, np.cross(out, right), out])
            spine = self.face[1] + (_UP - self.face[1]) * SLAB_UPRIGHTNESS * (out[2] > 0)
            spine -= right * (spine @ right)
            spine /= np.linalg.norm(spine)
            self.square = np.array([right, np.cross(spine, right), spine]).T

    def _in_face(self, weights: tuple[float, float, float, float]) -> Array:
        matrix = np.eye(6) * weights[3]
        matrix[:3, :3] = self.face.T * weights[:3] @ self.face
        return matrix

    def shift(self, by: Array) -> None:
        """Move the targets as one, as far as the limbs allow. ``by`` is in the face's axes."""
        weights, place = self._in_face(_SHIFTING), self.body.pose[:3]
        goal = place + by @ self.face
        rotation = self.body.rotations[0].copy()
        for _ in range(MOST_SHIFT_STEPS):
            step = _at_most(goal - place, SHIFT_STEP)
            turn = turn_between(self.body.rotations[0], rotation)
            moved = self.step(np.concatenate([step, turn]), weights)[:3]
            left = float(np.linalg.norm(goal - place))
            if left < 1e-4 or moved @ step < 0.05 * (step @ step):
                break
        self._settling = SETTLING_TICKS

    def follow(self, real: Posture) -> None:
        """One tick: bring aimed limbs to their aims, lean for those that fall short, and hang."""
        aimed = self.modes == AIMED
        airborne = ANCHORED not in self.modes
        if airborne:  # the targets go where the body goes
            self.body.pose[:7] = real.pose[:7]
            locate(self._bones, self.body)
        for limb in np.flatnonzero(aimed):
            self._rethink(limb)
            self._watch(limb, real)
        before = np.linalg.norm(self.goals - self.body.tips, axis=1)
        if self.hanging:
            self._hang(real)
        elif self._settling or aimed.any():
            self.step(_STILL, _FIRM)
            self._settling = max(0, self._settling - 1)
        if aimed.any() and not airborne:
            self._lean(aimed, before, real)

    def _rethink(self, limb: int) -> None:
        """For an aim that is new and some way off, see if a fresh shape gets nearer to it."""
        goal, hinges = self.goals[limb], LIMB_OF_HINGE == limb
        if (
            min(np.linalg.norm(goal - at) for at in (self._tried[limb], self.body.tips[limb]))
            < NEW_AIM
        ):
            return
        self._tried[limb] = goal
        start, results = self.body.pose.copy(), []
        fresh = shape_for(self._skeleton, self._solids, self.body, limb, goal)
        for angles, handicap in ((start[7:][hinges], 0.0), (fresh, CHANGE_HANDICAP)):
            self.body.pose[:] = start
            self.body.pose[7:][hinges] = angles
            locate(self._bones, self.body)
            for _ in range(RETHINK_STEPS):
                self.step(_STILL, _FIRM)
            short = np.linalg.norm(goal - self.body.tips[limb])
            buried = crowding(self._solids, limb_points(self.body.origins, limb)[None], 0.02)[0]
            short += np.inf if buried and handicap else 0.0
            strain = (STUBBORNNESS * (self.body.pose[7:] - CLIMBING) ** 2)[hinges].sum()
            results.append((short + handicap + STRAIN_HANDICAP * strain, self.body.pose[7:].copy()))
        self.body.pose[:] = start
        self.body.pose[7:] = min(results, key=lambda result: result[0])[1]
        locate(self._bones, self.body)

    def _lean(self, aimed: Array, before: Array, real: Posture) -> None:
        short = np.linalg.norm(self.goals - self.body.tips, axis=1)
        stalled = aimed & (before - short < np.maximum(0.15 * np.minimum(before, AIM_STEP), 0.004))
        if not stalled.any():
            return
        wish = np.concatenate(
            [np.zeros(3), SQUARING * turn_between(self.body.rotations[0], self.square)]
        )
        # The real body may rest short of its targets, as a free shoulder does. Then the imagined
        # limb arrives and the real one does not, and the lean has to make up the difference.
        for limb in np.flatnonzero(stalled & (short < 0.02) & (self._stuck > STUCK_TICKS)):
            if np.linalg.norm(self.targets[limb] - real.keyjoints[limb]) < MOST_LAG:
                wish[:3] += _at_most((self.goals[limb] - real.tips[limb]) / 2, LEAN_STEP)
        for foot in FEET:  # a high step is made with the hips up, not with the knee at the chin
            cramped = (self.goals[foot] - self.targets[foot]) @ self.face[
                1
            ] + HIGH_STEP * self._skeleton.scale
            if stalled[foot] and cramped > 0:
                wish[:3] += min(cramped / 4, LEAN_STEP) * self.face[1]
        if short[stalled].max() > 0.004 or np.abs(wish).max() > 1e-3:
            self.step(wish, self._in_face(_LEANING), leaning=stalled)

    def _watch(self, limb: int, real: Posture) -> None:
        """Notice a real limb that has stopped short, and send it round whatever has caught it."""
        hinges = LIMB_OF_HINGE == limb
        still = np.abs(real.velocity[6:][hinges]).max() < STILL_HINGE
        still &= np.abs(real.velocity[:3]).max() < STILL_TRUNK
        short = np.linalg.norm(self.body.tips[limb] - real.tips[limb]) > SHORT
        self.detours[limb] = max(0, self.detours[limb] - 1)
        self._stuck[limb] = (
            self._stuck[limb] + 1 if still and short and not self.detours[limb] else 0
        )
        awry = np.abs(self.body.pose[7:] - real.pose[7:])[hinges].max() > AWRY
        if self._stuck[limb] > STUCK_TICKS and awry:
            self.detours[limb], self._stuck[limb], self._tried[limb] = DETOUR_TICKS, 0, np.inf

    def _hang(self, real: Posture) -> None:
        """With no foot on, only the bend of the arms is the player's. The rest hangs plumb."""
        hands = [hand for hand in HANDS if self.modes[hand] == ANCHORED]
        centre = np.array(totals(self._bones, self.body)[0])
        spine = self.targets[hands].mean(axis=0) - centre
        # Bent arms lean the trunk back, so that the shoulders take some of the elbows' load.
        bend = np.mean([self.body.pose[7 + FIRST_HINGE[hand] + BEND] for hand in hands])
        plumb = _UP - LEAN_BACK * np.sin(bend / 2) ** 2 * self.body.rotations[0][:, 1]
        turn = np.cross(spine / np.linalg.norm(spine), plumb)
        turn[2] = np.cross(self.body.rotations[0][:, 0], self.face[0])[2]
        move = (self.goals[hands].mean(axis=0) - centre) * (1 - _UP)
        wish = HANG_RATE * np.concatenate([move, turn])
        bends = {}
        for elbow in (FIRST_HINGE[hand] + BEND for hand in hands):
            bend = most = self.body.pose[7 + elbow]
            # An arm that is being dragged straight gives up the height. Hauling it back on every
            # swing would pump the swing.
            if real.velocity[6 + elbow] < -GIVING_RATE:
                most = real.pose[7 + elbow] + GIVING_SLACK
            if len(hands) == 1:
                most = min(most, max(ONE_ARM_BEND, bend - LOWERING))
            bends[elbow] = min(0.0, most - bend)
        self.step(wish, _HANGING, bends=bends)

    def step(
        self,
        trunk: Array,
        weights: Array,
        leaning: Array | None = None,
        bends: dict[int, float] | None = None,
    ) -> Array:
        """Make one movement toward a wish for the trunk, and return it."""
        modes = self.modes if leaning is None else np.where(leaning, LEANING, self.modes)
        tips = self.goals - self.body.tips
        lengths = np.linalg.norm(tips, axis=1)
        steps = np.minimum(lengths, np.where(modes == LEANING, LEAN_STEP, AIM_STEP))
        tips *= (steps / np.maximum(lengths, 1e-9))[:, None]
        # Damping in step with the pull keeps a limb from trembling at full stretch.
        damping = (0.4 * steps + 0.03 * np.abs(trunk).max())[LIMB_OF_HINGE] + 2e-5
        habit = HABIT_WEIGHT * STUBBORNNESS
        hinge_weights = habit + damping
        hinges = HABIT_RATE * (CLIMBING - self.body.pose[7:]) * habit / hinge_weights
        hinges[modes[LIMB_OF_HINGE] == HANGING] = 0
        for hinge, bend in (bends or {}).items():
            hinges[hinge], hinge_weights[hinge] = bend, 100
        wish = Wish(modes, trunk, weights, _STILL, tips, np.ones(4), hinges, hinge_weights)
        motion = nearest_motion(self._bones, self.body, self._solids, wish, self._room)
        advance(self._bones, self.body, motion)
        return motion
