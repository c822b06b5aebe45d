"""From simulated frames to the drawn skeleton.

The simulation has no wrists, fingers or neck. They are posed here, for the eye alone.
"""

import math
from dataclasses import replace

import numpy as np

from climber.render.figure import BONE, BONES, FINGER, FOREARM, PALM
from climber.render.vectors import UP, about_x, about_z, basis, easing, length, unit
from climber.sim.frame import Frame
from climber.terms import FEET, HANDS, SEGMENTS, Array
from climber.wall.model import Wall

GRIP_SECONDS = 0.05  # time constant of a hand closing or opening
GAZE_SECONDS = 0.16  # and of the head turning
GAZE_LIMITS = np.array([1.15, 0.7])  # radians to the side, and up or down
RESTING_GAZE = np.array([0.0, 0.25])
WRIST_BEND = 1.3  # how strongly a gripping hand lines up with its hold; 0 is a rigid wrist
KNUCKLE_OFFSET = np.array([0.0, 0.008, 0.03])  # m in a hold's axes: the palm lies outside it
TOE_LIFT = 0.018  # m: a shoe stands on top of its hold
# Radians at the knuckle and at the middle joint.
RELAXED, OPEN = np.array([0.35, 0.6]), np.array([0.05, 0.25])
CURLS = {
    "jug": np.array([0.85, 1.3]),
    "sloper": np.array([0.5, 0.5]),
    "crimp": np.array([0.55, 1.6]),
}
USUAL_CURL = np.array([0.8, 1.05])

_SIDES = ("left", "right")
_HINGES, _UPPERS, _LOWERS = (
    [BONE[f"{side}_{part}"] for part in parts for side in _SIDES]
    for parts in (("elbow", "knee"), ("upper_arm", "thigh"), ("forearm", "shank"))
)


def blend(before: Frame, after: Frame, share: float) -> Frame:
    """The body a share of the way from one tick to the next. All else is the later frame's."""

    def between(first: Array, second: Array) -> Array:
        return first + share * (second - first)

    turns = between(before.segment_rotations, after.segment_rotations)
    # One Newton step toward the nearest rotation is ample for a tick's worth of turning.
    turns = 1.5 * turns - 0.5 * turns @ turns.transpose(0, 2, 1) @ turns
    return replace(
        after,
        segment_positions=between(before.segment_positions, after.segment_positions),
        segment_rotations=turns,
        com=between(before.com, after.com),
        keyjoints=between(before.keyjoints, after.keyjoints),
        targets=between(before.targets, after.targets),
        tips=between(before.tips, after.tips),
    )


class Poser:
    """Poses the skeleton frame after frame, easing the fingers, the wrists and the gaze."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._grips = np.zeros(4)  # 0 free, 1 on a hold
        self._hold_axes = [np.eye(3)] * 4  # of the last hold that each limb had
        self._curls = np.array([RELAXED, RELAXED])
        self._gaze = RESTING_GAZE.copy()

    def bones(self, frame: Frame, seconds: float = math.inf) -> Array:
        """Each bone's (3, 4) matrix into the world, this long after the previous call."""
        bones = np.empty((len(BONES), 3, 4))
        turns, places = bones[:, :, :3], bones[:, :, 3]
        turns[: len(SEGMENTS)] = frame.segment_rotations
        places[: len(SEGMENTS)] = frame.segment_positions
        closing = easing(seconds, GRIP_SECONDS)
        for limb, name in enumerate(frame.holds):
            self._grips[limb] += closing * ((name is not None) - self._grips[limb])
            if name is not None:
                self._hold_axes[limb] = self._wall.holds[name].axes
        halfway = turns[_UPPERS] + turns[_LOWERS]
        turns[_HINGES] = halfway / np.sqrt((halfway**2).sum(1, keepdims=True) + 1e-12)
        places[_HINGES] = places[_LOWERS]
        for hand in HANDS:
            self._curls[hand] += closing * (self._wanted_curl(frame, hand) - self._curls[hand])
            self._pose_hand(frame, hand, turns, places)
        for foot, side in zip(FEET, _SIDES, strict=True):
            places[BONE[f"{side}_foot"], 2] += self._grips[foot] * TOE_LIFT
        self._gaze += easing(seconds, GAZE_SECONDS) * (_wanted_gaze(frame) - self._gaze)
        turns[BONE["head"]] @= about_z(self._gaze[0]) @ about_x(self._gaze[1])
        turns *= frame.scale
        return bones

    def _wanted_curl(self, frame: Frame, hand: int) -> Array:
        if (name := frame.holds[hand]) is not None:
            return CURLS.get(self._wall.holds[name].kind, USUAL_CURL)
        return RELAXED if frame.aims[hand] is None else OPEN

    def _pose_hand(self, frame: Frame, hand: int, turns: Array, places: Array) -> None:
        """Lay the palm toward the wall with the knuckles at the tip, and curl the fingers."""
        forearm, palm, fingers, fingertips = (
            BONE[f"{_SIDES[hand]}_{part}"] for part in ("forearm", "hand", "fingers", "fingertips")
        )
        grip, axes, trunk = self._grips[hand], self._hold_axes[hand], turns[BONE["trunk"]]
        back = turns[forearm, :, 2]  # from the knuckles toward the elbow
        # A free palm faces forward when raised, down when level, and the thigh when hanging.
        hanging = max(float(back @ trunk[:, 2]), 0.0)
        free = trunk @ ((1 - 2 * hand) * (0.2 + 2 * hanging), 1 - hanging, -0.6)
        along_face = back - (back @ axes[2]) * axes[2]
        back = unit(back + grip * WRIST_BEND * (along_face - 0.6 * axes[1]))
        turn = basis(back, (1 - grip) * free - grip * (axes[2] + 0.2 * axes[1]))
        knuckles = frame.tips[hand] + grip * (KNUCKLE_OFFSET @ axes)
        wrist = knuckles + back * (PALM * frame.scale)
        to_elbow = places[forearm] - wrist
        turns[forearm] = basis(unit(to_elbow), turns[forearm, :, 1])
        turns[forearm, :, 2] *= length(to_elbow) / (FOREARM * frame.scale)
        turns[palm], places[palm] = turn, wrist
        first, second = self._curls[hand]
        turns[fingers], places[fingers] = turn @ about_x(first), knuckles
        turns[fingertips] = turn @ about_x(first + second)
        places[fingertips] = knuckles - turns[fingers, :, 2] * (FINGER * frame.scale)


def _wanted_gaze(frame: Frame) -> Array:
    """The head's turn and nod toward whatever is being reached for, hands first."""
    aim = next((aim for aim in frame.aims if aim is not None), None)
    if aim is None:
        return RESTING_GAZE
    head = BONE["head"]
    eyes = frame.segment_positions[head] + 0.1 * UP
    x, y, z = (aim - eyes) @ frame.segment_rotations[head]
    wanted = np.array([math.atan2(-x, abs(y)), math.atan2(z, math.hypot(x, y))])
    return wanted.clip(-GAZE_LIMITS, GAZE_LIMITS)
