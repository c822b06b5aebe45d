"""A camera to orbit, pan and zoom, for the editor and for looking over a route."""

import math

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import clamp
from climber.render.camera.shot import Shot
from climber.render.camera.view import FIELD_OF_VIEW, View
from climber.render.export.thumbnail import overview
from climber.wall.model import Wall

DISTANCES = (0.6, 600.0)  # m
STEEPEST = math.radians(85)
LOWEST_EYE = 0.2  # m above the ground
FRAMED_IN = (560, 640)  # the shape of the room between the panels
NEAREST_FRAMING = 6.0  # m
LOOKING_DOWN = math.radians(-8)  # at least, so that the ground can be clicked


class OrbitCamera:
    """Circles a pivot, and stays above the ground."""

    room_to_grow = 1.45  # of the distance from which a wall would just fill the picture

    def __init__(self, wall: Wall) -> None:
        self.frame(wall)

    def frame(self, wall: Wall) -> None:
        """Move so that the whole wall is in view."""
        view = overview(wall, FRAMED_IN)
        x, y, z = view.axes[2].tolist()
        distance = max(self.room_to_grow * math.dist(view.eye, view.focus), NEAREST_FRAMING)
        pitch = min(math.asin(z), LOOKING_DOWN)
        self._set_shot(Shot(view.focus, math.atan2(-x, y), pitch, distance, FIELD_OF_VIEW))

    def frame_point(self, point: Array, size: float) -> None:
        """Move so that something of this size in metres, at a point, is in view."""
        self._set_shot(self._shot._replace(pivot=point, distance=max(2.2 * size, 3.0)))

    def view(self, width: int, height: int) -> View:
        shot = self._shot
        return View(shot.pivot - shot.distance * shot.forward, shot.pivot, width, height)

    def turn(self, right: float, up: float) -> None:
        """Orbit by these radians."""
        shot = self._shot
        self._set_shot(shot._replace(heading=shot.heading + right, pitch=shot.pitch - up))

    def pan(self, right: float, up: float) -> None:
        """Slide by these shares of the picture's shorter side."""
        shot = self._shot
        span = 2 * shot.distance * math.tan(FIELD_OF_VIEW / 2)
        axes = View(shot.pivot - shot.forward, shot.pivot, 1, 1).axes
        self._set_shot(shot._replace(pivot=shot.pivot + span * np.array([right, up]) @ axes[:2]))

    def zoom(self, factor: float, toward: Array | None = None) -> None:
        """Come closer by a factor. The point zoomed toward stays where it is in the picture."""
        shot = self._shot
        if toward is None:
            self._set_shot(shot._replace(distance=shot.distance / factor))
            return
        # The pivot goes to that point's depth, so that a turn is about what is being looked at.
        eye = shot.pivot - shot.distance * shot.forward
        depth = max(float((toward - eye) @ shot.forward), DISTANCES[0])
        distance = clamp(depth / factor, *DISTANCES)
        eye = toward + (eye - toward) * distance / depth
        self._set_shot(shot._replace(pivot=eye + distance * shot.forward, distance=distance))

    def _set_shot(self, shot: Shot) -> None:
        pivot = np.maximum(shot.pivot, (-math.inf, -math.inf, 0.0))
        distance = clamp(shot.distance, *DISTANCES)
        highest = math.asin(clamp((pivot[2] - LOWEST_EYE) / distance, -1, 1))
        pitch = clamp(shot.pitch, -STEEPEST, min(highest, STEEPEST))
        self._shot: Shot = shot._replace(pivot=pivot, pitch=pitch, distance=distance)
