"""The spring arm, which moves the eye to where a shot wants it with no collision and no jump."""

import math
from collections import deque

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import easing, length
from climber.render.camera.shot import Shot
from climber.wall.queries.geometry import WallGeometry

CLEARANCE = 0.2  # m round the eye: more than to a corner of the near plane
BACK_OFF = 0.25  # m that the eye stays short of what it would meet
AVOIDANCE_ANGLE = 0.16  # radians from the arm, within which an obstacle begins to shorten it
PROBES = np.linspace(0.15, 1.0, 10)  # shares of the arm's length at which clearance is tested
IN_SECONDS, OUT_SECONDS = 0.07, 0.45  # time constants of shortening and of lengthening
CATCH_UP = 12.0  # m/s, on top of the shot's own motion
TRAIL_SPACING = 0.25  # m between the remembered places of the pivot
TRAIL_LENGTH = 48


class CameraArm:
    """Places the eye. If an obstacle cuts it off, it follows the trail that the pivot has left."""

    def __init__(self, geometry: WallGeometry) -> None:
        self._geometry = geometry
        self.eye, self._free_eye = np.zeros((2, 3))
        self._extension = 1.0  # of the shot's distance
        self._trail: deque[Array] = deque(maxlen=TRAIL_LENGTH)

    def carry(self, step: Array) -> None:
        """Shift the eye at once, by a step that has also shifted the whole shot."""
        self.eye = self.eye + step
        self._free_eye = self._free_eye + step

    def follow(self, shot: Shot, seconds: float) -> None:
        """Advance by ``seconds`` toward a shot. With infinity, the eye jumps there."""
        geometry = self._geometry
        back = -shot.forward
        pivot = geometry.pushed_clear(shot.pivot, CLEARANCE)
        if not self._trail or math.dist(pivot, self._trail[0]) > TRAIL_SPACING:
            self._trail.appendleft(pivot)
        share = self._extension
        wanted = pivot
        if shot.distance > 0:
            self._retract(pivot, back, shot, seconds)
            wanted = geometry.pushed_clear(
                pivot + self._extension * shot.distance * back, CLEARANCE
            )
        carried = shot.pivot + share * shot.distance * back - self._free_eye
        self._free_eye = shot.pivot + self._extension * shot.distance * back
        allowed = length(carried) + CATCH_UP * seconds
        self.eye = wanted if math.isinf(allowed) else self._travel(wanted, pivot, allowed)

    def _retract(self, pivot: Array, back: Array, shot: Shot, seconds: float) -> None:
        """Ease the arm's extension toward the length that is clear of obstacles."""
        clear = self._geometry.cast(pivot, back).distance
        if back[2] < 0:
            clear = min(clear, pivot[2] / -back[2])
        most = min(max(clear - BACK_OFF, clear / 2) / shot.distance, 1.0)
        wanted = most
        if shot.avoidance > 0:
            reaches = PROBES * shot.distance
            margins = AVOIDANCE_ANGLE * reaches
            gaps = self._geometry.clearance(
                pivot + reaches[:, None] * back, CLEARANCE + margins[-1]
            )
            ease = np.minimum(np.maximum((gaps - CLEARANCE) / margins, 0.0), 1.0)
            retraction = float(((1 - PROBES) * (1 - ease) ** 2).max())
            wanted = min(most, 1 - shot.avoidance * retraction)
        closing = easing(seconds, IN_SECONDS if wanted < self._extension else OUT_SECONDS)
        self._extension = min(self._extension + closing * (wanted - self._extension), most)

    def _travel(self, wanted: Array, pivot: Array, allowed: float) -> Array:
        """The eye, moved up to ``allowed`` metres toward the first goal that it can see."""
        for goal in (wanted, (wanted + pivot) / 2, pivot, *self._trail):
            way = goal - self.eye
            gap = length(way)
            if gap > CLEARANCE / 2 and self._geometry.cast(self.eye, way / gap).distance < gap:
                continue
            if gap <= allowed:
                return goal if goal is wanted else self._geometry.pushed_clear(goal, CLEARANCE)
            return self._geometry.pushed_clear(self.eye + way * allowed / gap, CLEARANCE)
        return wanted  # it has been shut out altogether, as by a moving block
