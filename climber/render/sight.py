"""Lines of sight against a wall: what a ray meets, and which way the wall faces nearby."""

import math

import numpy as np

from climber.render.vectors import unit
from climber.terms import Array
from climber.wall.model import PANEL_DEPTH, Panel, Wall

NEARBY = 0.9  # m within which panels have about an equal say in which way the wall faces


class Sight:
    """A wall's panels as boxes, for the camera and the cursor."""

    def __init__(self, wall: Wall) -> None:
        self._panels = wall.panels
        self._origins = np.array([panel.origin for panel in wall.panels], dtype=np.float64)
        self._axes = np.array([panel.axes for panel in wall.panels])
        sizes = [panel.size for panel in wall.panels]
        self._low = np.array([(-width / 2, 0.0, -PANEL_DEPTH) for width, _ in sizes])
        self._high = np.array([(width / 2, length, 0.0) for width, length in sizes])

    def _local(self, point: Array) -> Array:
        local: Array = (self._axes @ (point - self._origins)[:, :, None])[:, :, 0]
        return local

    def _gaps(self, local: Array) -> Array:
        gaps: Array = ((local - np.clip(local, self._low, self._high)) ** 2).sum(1)
        return gaps

    def cast(self, start: Array, direction: Array) -> tuple[float, Panel | None]:
        """How far a ray goes before it enters a panel, and that panel."""
        local, step = self._local(start), self._axes @ direction
        step[step == 0] = 1e-12
        first, second = (self._low - local) / step, (self._high - local) / step
        enter, leave = np.minimum(first, second).max(1), np.maximum(first, second).min(1)
        enter[(enter > leave) | (enter < 0)] = math.inf
        nearest = int(enter.argmin())
        distance = float(enter[nearest])
        return distance, self._panels[nearest] if distance < math.inf else None

    def nearest(self, point: Array) -> Panel:
        """The panel nearest to a point."""
        return self._panels[int(self._gaps(self._local(point)).argmin())]

    def outward(self, point: Array) -> Array:
        """The way out from the wall near a point. It turns smoothly through a corner."""
        local = self._local(point)
        in_front = np.clip(1 + local[:, 2] / NEARBY, 1e-3, 1)
        weights = in_front / (self._gaps(local) + NEARBY**2) ** 2
        return unit(weights @ self._axes[:, 2] / weights.sum())
