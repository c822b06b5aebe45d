"""Ray casts and signed distances against many oriented boxes at once, in NumPy."""

import math
from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from climber.base.terms import Array, Indices
from climber.wall.model import Wall
from climber.wall.shapes.convex import Shape

FEW = 8  # with no more boxes than this, culling costs more than it saves


class BoxHit(NamedTuple):
    """Where a ray enters a box."""

    box: int
    distance: float
    normal: Array  # out of the side that it enters


class Boxes(NamedTuple):
    """Box i reaches ``halves[i]`` each way from ``centres[i]``, along the rows of ``axes[i]``.

    A box that is in ``shapes`` is solid only where that shape is.
    """

    centres: Array
    axes: Array
    halves: Array
    shapes: Mapping[int, Shape]

    @classmethod
    def at_rest(cls, wall: Wall) -> Self:
        """A box for each of a wall's solids, in their order."""
        rows = wall.solid_boxes
        axes = rows[:, 3:12].reshape(-1, 3, 3).copy()
        return cls(rows[:, :3].copy(), axes, rows[:, 12:].copy(), wall.cut_shapes)

    def moved(self, rotations: Array, shifts: Array) -> "Boxes":
        """These boxes, each rotated about the world's origin and then shifted."""
        centres = (rotations @ self.centres[:, :, None])[:, :, 0] + shifts
        return Boxes(centres, self.axes @ rotations.transpose(0, 2, 1), self.halves, self.shapes)

    def local(self, point: Array) -> Array:
        """A point in each box's own axes. Given a row for each box, each box takes its own."""
        return np.asarray((self.axes @ (point - self.centres)[:, :, None])[:, :, 0])

    def lower_bounds(self, point: Array) -> Array:
        """A quick lower bound on each box's signed distance from a point: the most on any axis."""
        return np.asarray((np.abs(self.local(point)) - self.halves).max(1))

    def near(self, point: Array, radius: float) -> "Boxes":
        """The boxes within a radius of a point, and perhaps some more."""
        if len(self.centres) <= FEW and not self.shapes:
            return self
        return self.only(np.flatnonzero(self.lower_bounds(point) < radius))

    def only(self, kept: Indices) -> "Boxes":
        """Some of the boxes, numbered afresh."""
        numbered = enumerate(kept.tolist() if self.shapes else ())
        shapes = {new: self.shapes[old] for new, old in numbered if old in self.shapes}
        return Boxes(self.centres[kept], self.axes[kept], self.halves[kept], shapes)

    def distances(self, points: Array) -> Array:
        """The signed distance for each (box, point), which is negative inside."""
        local = self.axes @ (points.T - self.centres[:, :, None])
        past = np.abs(local) - self.halves[:, :, None]
        outside = np.sqrt((np.maximum(past, 0.0) ** 2).sum(1))
        gaps: Array = outside + np.minimum(past.max(1), 0.0)
        for box, shape in self.shapes.items():
            gaps[box] = shape.distances(local[box].T)[0]
        return gaps

    def normal(self, box: int, point: Array) -> Array:
        """The direction in which a point's signed distance from one box grows fastest."""
        local = self.local(point)[box]
        if box in self.shapes:
            return np.asarray(self.shapes[box].distances(local[None])[1][0] @ self.axes[box])
        past = np.abs(local) - self.halves[box]
        way = np.maximum(past, 0.0) if past.max() > 0 else 1.0 * (np.arange(3) == past.argmax())
        return np.asarray(np.copysign(way, local) @ self.axes[box] / np.sqrt(way @ way))

    def first_hit(self, start: Array, direction: Array) -> BoxHit | None:
        """The first box that a ray enters. It passes out of any that it starts in."""
        boxes, distances, normals = self.first_hits(start[None], direction)
        distance = distances.item(0)
        return None if distance == math.inf else BoxHit(boxes.item(0), distance, normals[0])

    def first_hits(self, starts: Array, direction: Array) -> tuple[Indices, Array, Array]:
        """The same for several parallel rays, as arrays. A miss has an infinite distance."""
        if not len(self.centres):
            return np.zeros(len(starts), int), np.full(len(starts), np.inf), np.zeros_like(starts)
        entries, slabs = self._slab_test(starts, direction[None])
        rays = np.arange(len(starts))
        boxes = entries.argmin(0)
        distances = entries[boxes, rays]
        facing = self.axes * np.where(self.axes @ direction > 0, -1.0, 1.0)[:, :, None]
        normals = facing[boxes, slabs[boxes, :, rays].argmax(1)]
        for ray, box in enumerate(boxes.tolist() if self.shapes else ()):
            if box in self.shapes and distances[ray] < math.inf:
                normal = self._shape_entries(box, starts[ray], direction[None])[1][0]
                normals[ray] = normal @ self.axes[box]
        return boxes, distances, normals

    def ray_lengths(self, start: Array, directions: Array, limit: float) -> Array:
        """How far each of several rays goes before it enters a box, up to a limit."""
        return np.asarray(self._slab_test(start[None], directions)[0].min(0, initial=limit))

    def _slab_test(self, starts: Array, directions: Array) -> tuple[Array, Array]:
        """The slab test, for rays from one start or in one direction.

        Returns the distance at which each (box, ray) enters, which is infinite for a miss, and the
        distance at which each (box, axis, ray) enters that axis's slab.
        """
        inverse = 1 / (self.axes @ directions.T + 1e-12)
        middles = self.axes @ (self.centres[:, :, None] - starts.T) * inverse
        spans = np.abs(self.halves[:, :, None] * inverse)
        slabs = middles - spans
        enter = slabs.max(1)
        leave = (middles + spans).min(1)
        # A ray may start inside a box, and yet outside its shape.
        passed = np.flatnonzero((np.maximum(enter, 0) <= leave).any(1)) if self.shapes else ()
        enter[(enter > leave) | (enter < 0)] = np.inf
        for box in self.shapes.keys() & passed:
            enter[box] = np.hstack([self._shape_entries(box, at, directions)[0] for at in starts])
        return enter, slabs

    def _shape_entries(self, box: int, start: Array, directions: Array) -> tuple[Array, Array]:
        axes = self.axes[box]
        return self.shapes[box].entries(axes @ (start - self.centres[box]), directions @ axes.T)
