"""A part of the scenery on the graphics card."""

import math
from functools import cached_property

import numpy as np

from climber.base.terms import Array
from climber.render.gl.objects import GpuMesh
from climber.render.scenery.part import Part

SORT_AFTER = 3.0  # m that the eye moves before a part's triangles are sorted by depth again


class GpuPart:
    """A part's uploaded mesh, and its bounding sphere."""

    def __init__(self, part: Part) -> None:
        self.part = part
        self.model = GpuMesh(part.mesh)
        low, high = part.mesh.positions.min(0), part.mesh.positions.max(0)
        self.centre = np.append((low + high) / 2, 1.0)
        self.radius = math.dist(low, high) / 2
        self._low_detail: GpuMesh | None = None
        self._sorted_from = [math.inf] * 3

    def draw(self, eye: list[float], *, low_detail: bool) -> None:
        """Draw it with the program in use."""
        if low_detail and self.part.low_detail:
            self._low_detail = self._low_detail or GpuMesh(self.part.low_detail())
            self._low_detail.draw()
            return
        if self.part.depth_sorted and math.dist(eye, self._sorted_from) > SORT_AFTER:
            self._sorted_from = eye
            order = ((self._middles - eye) ** 2).sum(1).argsort()
            self.model.reorder(self.part.mesh.triangles[order])
        self.model.draw()

    @cached_property
    def _middles(self) -> Array:
        return np.asarray(self.part.mesh.positions[self.part.mesh.triangles].mean(1))

    def close(self) -> None:
        """Free its models."""
        self.model.close()
        if self._low_detail:
            self._low_detail.close()
