"""The camera's shot while the climber is on foot, in the third person or the first."""

import math

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import UP, easing
from climber.render.camera.shot import Shot
from climber.render.characters.figure import BONE
from climber.sim.frame import Frame
from climber.wall.queries.geometry import WallGeometry

DISTANCE = 3.4  # m
DISTANCE_LIMITS = (1.6, 7.0)  # m
FIELDS_OF_VIEW = (math.radians(60), math.radians(72))  # in the third person and in the first
WIDENING = math.radians(5)  # of the field of view, at a sprint
SPRINT = (4.0, 6.5)  # m/s, over which the widening grows from none to all
LOOK_DOWN = math.radians(9)  # in the third person, below the player's look, to show the floor
PITCH_LIMIT = math.radians(84)
PIVOT_RISE = 0.7  # m over the centre of mass, on the unscaled body
PIVOT_CLEARANCE = 0.5  # m that the pivot keeps from walls, so a wall run is seen from beside it
LOW_ROOF = 0.6  # m over the centre of mass
EYES = (0.11, 0.13)  # m from the head's joint: up, and toward the view
MOST_PIVOT_LAG = np.array([0.35, 0.35, 0.6])  # m along each axis
MOST_EYE_LAG = 0.2  # m up or down, in the first person
# Time constants, in seconds.
FOLLOW_SECONDS = np.array([0.06, 0.06, 0.13])  # height is slowest, to smooth steps and landings
HEAD_BOB_SECONDS = 0.09  # of the head's bobbing, in the first person
EYE_LAG_SECONDS = 0.04  # of the body's rise and fall, in the first person
CLEARANCE_SECONDS = 0.2
SWAY_SECONDS = 0.16  # of each of two stages: the roll and the widening
SCRIPTED_SECONDS = 0.11  # of each of two stages, of a look that a script gives
ROLL = 0.3  # of the trunk's lean in a wall run
MOST_ROLL = math.radians(7)


class FootShot:
    """Follows ``frame.look``: at once if it is ``steered`` by a player, and otherwise smoothly."""

    def __init__(self, geometry: WallGeometry, *, steered: bool) -> None:
        self._geometry = geometry
        self._steered = steered
        self._distance = DISTANCE
        self._zoomed = DISTANCE
        self._headroom = 1.0  # 0 under a low roof, where only a level arm has room
        self._com, self._push, self._head = np.zeros((3, 3))
        self._looks = np.zeros((2, 2))  # each stage's heading and pitch
        self._sways = np.zeros((2, 2))  # and its roll and widening

    def zoom(self, factor: float) -> None:
        """Come closer by a factor."""
        self._distance = min(max(self._distance / factor, DISTANCE_LIMITS[0]), DISTANCE_LIMITS[1])

    def follow(self, frame: Frame, seconds: float, *, first_person: bool) -> Shot:
        """Advance by ``seconds``, and return the shot."""
        heading, pitch = self._look(frame, seconds)
        roll, widening = _eased(self._sways, _sway(frame, heading), seconds, SWAY_SECONDS)
        self._zoomed += easing(seconds, HEAD_BOB_SECONDS) * (self._distance - self._zoomed)
        if first_person:
            pivot = self._eyes(frame, heading, seconds)
        else:
            roof = self._geometry.cast(frame.com, UP).distance
            self._headroom += easing(seconds, CLEARANCE_SECONDS) * (
                (roof > LOW_ROOF) - self._headroom
            )
            pivot = self._pivot(frame, roof, seconds)
            pitch = (pitch - LOOK_DOWN) * self._headroom
        pitch = min(max(pitch, -PITCH_LIMIT), PITCH_LIMIT)
        distance = 0.0 if first_person else self._zoomed
        field = FIELDS_OF_VIEW[first_person] + widening
        return Shot(pivot, heading, pitch, distance, field, roll, avoidance=self._headroom)

    def _look(self, frame: Frame, seconds: float) -> list[float]:
        look = np.radians(frame.look)
        if self._steered:
            return list(look.tolist())
        look[0] = self._looks[0, 0] + math.remainder(look[0] - self._looks[0, 0], math.tau)
        return _eased(self._looks, look, seconds, SCRIPTED_SECONDS)

    def _pivot(self, frame: Frame, roof: float, seconds: float) -> Array:
        """The third person's pivot: above the body, smoothed, and clear of walls and the roof."""
        lag = (self._com - frame.com) * np.exp(-seconds / FOLLOW_SECONDS)
        self._com = frame.com + np.minimum(np.maximum(lag, -MOST_PIVOT_LAG), MOST_PIVOT_LAG)
        rise = min(PIVOT_RISE * frame.scale, max(roof - PIVOT_CLEARANCE / 2, 0.0)) * UP
        room = min(PIVOT_CLEARANCE, roof / 2)  # more would put it on top of a low roof
        push = self._geometry.pushed_clear(frame.com + rise, room) - frame.com
        self._push = self._push + easing(seconds, CLEARANCE_SECONDS) * (push - self._push)
        return np.asarray(self._com + self._push)

    def _eyes(self, frame: Frame, heading: float, seconds: float) -> Array:
        """The first person's eye, with the head's bobbing smoothed."""
        head = BONE["head"]
        up = EYES[0] * frame.scale
        ahead = EYES[1] * frame.scale
        offset = (
            frame.segment_positions[head] + up * frame.segment_rotations[head, :, 2] - frame.com
        )
        self._head = self._head + easing(seconds, HEAD_BOB_SECONDS) * (offset - self._head)
        lag = (self._com[2] - frame.com[2]) * math.exp(-seconds / EYE_LAG_SECONDS)
        self._com = frame.com + min(max(lag, -MOST_EYE_LAG), MOST_EYE_LAG) * UP
        toward = -math.sin(heading) * ahead, math.cos(heading) * ahead, 0.0
        return np.asarray(self._com + self._head + toward)


def _sway(frame: Frame, heading: float) -> Array:
    """The roll for a wall run, and the widening of the view for a sprint, in radians."""
    x, y, _ = frame.segment_rotations[BONE["trunk"], :, 2].tolist()
    lean = x * math.cos(heading) + y * math.sin(heading) if frame.state == "wall_run" else 0.0
    sprint = (math.hypot(*frame.com_velocity[:2].tolist()) - SPRINT[0]) / (SPRINT[1] - SPRINT[0])
    roll = min(max(ROLL * lean, -MOST_ROLL), MOST_ROLL)
    return np.array([roll, WIDENING * min(max(sprint, 0.0), 1.0)])


def _eased(stages: Array, wanted: Array, seconds: float, time_constant: float) -> list[float]:
    """Two stages of smoothing, in place. The second starts and stops without a jerk."""
    closing = easing(seconds, time_constant)
    stages[0] += closing * (wanted - stages[0])
    stages[1] += closing * (stages[0] - stages[1])
    return list(stages[1].tolist())
