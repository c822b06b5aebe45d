"""Rays and points among many boxes."""

from typing import NamedTuple

import numpy as np

from climber.base.terms import Array

FEW = 8  # boxes, among which it is not worth picking the near ones


class Boxes(NamedTuple):
    """Box i reaches ``halves[i]`` each way from ``centres[i]``, along the rows of ``axes[i]``."""

    centres: Array
    axes: Array
    halves: Array

    def local(self, point: Array) -> Array:
        """A point in each box's own axes."""
        return np.asarray((self.axes @ (point - self.centres)[:, :, None])[:, :, 0])

    def near(self, point: Array, radius: float) -> "Boxes":
        """At least those within a radius of a point."""
        if len(self.centres) <= FEW:
            return self
        kept = (np.abs(self.local(point)) - self.halves).max(1) < radius
        return Boxes(self.centres[kept], self.axes[kept], self.halves[kept])

    def crossings(self, start: Array, ways: Array) -> tuple[Array, Array]:
        """(box, ray): how far a ray goes to enter, or infinity. (box, axis, ray): to each side."""
        inverse = 1 / (self.axes @ ways.T + 1e-12)
        middles = -self.local(start)[:, :, None] * inverse
        spans = np.abs(self.halves[:, :, None] * inverse)
        sides = middles - spans
        enter = sides.max(1)
        enter[(enter > (middles + spans).min(1)) | (enter < 0)] = np.inf
        return enter, sides

    def spread(self, start: Array, ways: Array, most: float) -> Array:
        """How far each ray goes, up to ``most``."""
        return np.asarray(self.crossings(start, ways)[0].min(0, initial=most))

    def gaps(self, points: Array) -> Array:
        """(box, point): how far apart they are, or negative inside."""
        local = self.axes @ (points.T - self.centres[:, :, None])
        past = np.abs(local) - self.halves[:, :, None]
        outside = np.sqrt((np.maximum(past, 0.0) ** 2).sum(1))
        return np.asarray(outside + np.minimum(past.max(1), 0.0))

    def way_out(self, box: int, local: Array) -> Array:
        """The direction in which a point, given in a box's axes, leaves it quickest."""
        past = np.abs(local) - self.halves[box]
        way = np.maximum(past, 0.0) if past.max() > 0 else 1.0 * (np.arange(3) == past.argmax())
        return np.asarray(np.copysign(way, local) @ self.axes[box] / np.sqrt(way @ way))
