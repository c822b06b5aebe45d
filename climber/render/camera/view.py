"""A perspective projection, and conversion between world points and pixels."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import about_z, unit

FIELD_OF_VIEW = math.radians(44)  # across the shorter side of the picture
NEAR, FAR = 0.1, 3000.0  # m


@dataclass(frozen=True, eq=False)
class View:
    """A perspective from an eye to a focus, for a picture of some size. Pixel Y is upward."""

    eye: Array
    focus: Array
    width: int
    height: int
    field: float = FIELD_OF_VIEW  # radians of view, across the shorter side
    roll: float = 0.0  # radians that its top leans to the right

    @cached_property
    def axes(self) -> Array:
        """Rows: right, up and forward."""
        x, y, z = unit(self.focus - self.eye).tolist()
        level = math.hypot(x, y)
        east, north = (y / level, -x / level) if level > 1e-6 else (1.0, 0.0)
        axes = np.array([(east, north, 0.0), (north * z, -east * z, level), (x, y, z)])
        return about_z(self.roll) @ axes if self.roll else axes

    @cached_property
    def focal_length(self) -> float:
        """The pixels that a metre covers from a metre away."""
        return max(min(self.width, self.height), 1) / 2 / math.tan(self.field / 2)

    @cached_property
    def matrix(self) -> Array:
        """(4, 4): from the world to OpenGL's clip space."""
        zoom = 2 * self.focal_length
        matrix = np.empty((4, 4))
        wide, tall = zoom / max(self.width, 1), zoom / max(self.height, 1)
        lens = (wide, 0, 0), (0, tall, 0), (0, 0, (FAR + NEAR) / (FAR - NEAR)), (0, 0, 1)
        matrix[:, :3] = rows = np.array(lens) @ self.axes
        matrix[:, 3] = rows @ -self.eye
        matrix[2, 3] -= 2 * FAR * NEAR / (FAR - NEAR)
        return matrix

    def project(self, points: Array) -> Array:
        """Points as pixel X, pixel Y and depth in metres, which is negative behind the eye."""
        seen: Array = (points - self.eye) @ self.axes.T
        flat = seen[..., :2]
        flat *= self.focal_length / np.maximum(seen[..., 2:], NEAR)
        flat += (self.width / 2, self.height / 2)
        return seen

    def pixel(self, point: Array) -> tuple[float, float, float]:
        """As ``project``, but quicker, for one point."""
        right, up, depth = (self.axes @ (point - self.eye)).tolist()
        zoom = self.focal_length / max(depth, NEAR)
        return self.width / 2 + right * zoom, self.height / 2 + up * zoom, depth

    @staticmethod
    def clip_depth(depth: float) -> float:
        """A depth in metres as the depth buffer sees it, from -1 to 1."""
        return (FAR + NEAR - 2 * FAR * NEAR / max(depth, NEAR)) / (FAR - NEAR)

    def sized(self, width: int, height: int) -> "View":
        """The same view, for a picture of another size."""
        same = (width, height) == (self.width, self.height)
        return self if same else replace(self, width=width, height=height)

    def ray(self, x: float, y: float) -> Array:
        """The direction from the eye through a pixel."""
        pixel = np.array([x - self.width / 2, y - self.height / 2, self.focal_length])
        return unit(pixel @ self.axes)
