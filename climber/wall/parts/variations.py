"""How a wall differs from that of its file. ``wall.variation`` makes such a wall."""

from typing import NamedTuple

from climber.base.terms import Array, Vector
from climber.base.vectors import vector


class Variation(NamedTuple):
    overhang: float = 0.0  # degrees more
    hold_size: float = 1.0  # times each hold's depth
    friction: float = 1.0  # times that of each hold and surface


class Tilt(NamedTuple):
    """The rigid motion that tips a wall: a rotation about the origin, and then a shift."""

    rotation: Array
    shift: Array

    def point(self, at: Vector) -> Vector:
        return vector(self.rotation @ at + self.shift)

    def direction(self, way: Vector) -> Vector:
        return vector(self.rotation @ way)

    @property
    def inverse(self) -> "Tilt":
        return Tilt(self.rotation.T, -self.shift @ self.rotation)
