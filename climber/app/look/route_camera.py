"""A free camera that slides over the face of a wall, of any height."""

import math

import numpy as np

from climber.app.ui.orbit_camera import OrbitCamera
from climber.base.terms import Array
from climber.render.camera.shot import Shot
from climber.render.camera.view import View
from climber.render.export.thumbnail import bounding_points
from climber.wall.model import Wall
from climber.wall.queries.geometry import WallGeometry

PROBE = 25.0  # m out from the pivot, at least, from where the face is looked for: past any roof
CLEARANCE = 0.3  # m between the eye and anything behind it
EASING = 0.1  # s in which the picture goes most of the way to where the camera is
CLOSE_UP = 2.0  # m of wall, in a view of one place


class RouteCamera(OrbitCamera):
    """Its pivot stays on the wall and within its bounds, and its eye stays out of the rock."""

    room_to_grow = 1.2

    def __init__(self, wall: Wall, geometry: WallGeometry) -> None:
        self._geometry = geometry
        points = bounding_points(wall)
        self.bounds = points.min(0), points.max(0)
        super().__init__(wall)
        self._farthest = 1.5 * self._shot.distance
        self._shown = self._shot

    @property
    def height(self) -> float:
        """Of the middle of the picture, in metres."""
        return float(self._shown.pivot[2])

    def frame(self, wall: Wall) -> None:
        super().frame(wall)
        whole = self._shot
        self._seat(whole.pivot)
        deeper = float((self._shot.pivot - whole.pivot) @ whole.forward)
        self._set_shot(self._shot._replace(distance=whole.distance + deeper))

    def go_to(self, point: Array) -> None:
        """Take a close look at a place, from in front of the wall there."""
        self.frame_point(point, CLOSE_UP)
        x, y, z = self._geometry.outward(point).tolist()
        if math.hypot(x, y) > 0.5:  # a roof or a floor has no front
            self._set_shot(self._shot._replace(heading=math.atan2(x, -y), pitch=-math.asin(z) / 2))

    def go_to_height(self, height: float) -> None:
        x, y, _ = self._shot.pivot
        self._seat(np.array([x, y, height]))

    def pan(self, right: float, up: float) -> None:
        super().pan(right, up)
        self._seat(self._shot.pivot)

    def zoom(self, factor: float, toward: Array | None = None) -> None:
        super().zoom(max(factor, self._shot.distance / self._farthest), toward)
        self._seat(self._shot.pivot)

    def ease(self, seconds: float) -> None:
        """Bring the picture toward the camera's place. Call it every frame."""
        left = math.exp(-seconds / EASING)
        self._shown = self._shot.plus(self._shown.minus(self._shot), left)

    def view(self, width: int, height: int) -> View:
        shot = self._shown
        back = -shot.forward
        room, normal, surface = self._geometry.cast(shot.pivot + CLEARANCE * back, back)
        if surface == "rock" and normal @ back > 0:  # the pivot is passing through it
            room = math.inf
        eye = shot.pivot + min(shot.distance, max(room, CLEARANCE)) * back
        return View(eye, shot.pivot, width, height)

    def _seat(self, pivot: Array) -> None:
        """Put the pivot where the line of sight through a point meets the wall, if it does."""
        shot: Shot = self._shot
        pivot = np.clip(pivot, *self.bounds)
        probe = max(PROBE, shot.distance)
        outside = pivot - probe * shot.forward
        if (distance := self._geometry.cast(outside, shot.forward).distance) < 2 * probe:
            pivot = outside + distance * shot.forward
        self._set_shot(shot._replace(pivot=pivot))
