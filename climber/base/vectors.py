"""Operations on single 3-vectors, many times quicker than NumPy's general ones."""

import math

import numpy as np

from climber.base.terms import Array

UP = np.array([0.0, 0.0, 1.0])


def length(vector: Array) -> float:
    """A vector's length."""
    return math.hypot(*vector.tolist())


def unit(vector: Array) -> Array:
    """A vector's direction; straight up for a vector that has none."""
    size = length(vector)
    return vector / size if size > 1e-9 else UP


def cross(first: Array, second: Array) -> Array:
    """The cross product."""
    (a, b, c), (x, y, z) = first.tolist(), second.tolist()
    return np.array([b * z - c * y, c * x - a * z, a * y - b * x])


def basis(z: Array, toward_y: Array) -> Array:
    """The rotation with this unit Z axis, and its Y axis as near to a direction as it can be."""
    (a, b, c), (i, j, k) = toward_y.tolist(), z.tolist()
    u, v, w = b * k - c * j, c * i - a * k, a * j - b * i
    size = math.hypot(u, v, w)
    u, v, w = (u / size, v / size, w / size) if size > 1e-9 else (0.0, 0.0, 1.0)
    return np.array([(u, j * w - k * v, i), (v, k * u - i * w, j), (w, i * v - j * u, k)])


def about_x(angle: float) -> Array:
    """The rotation by an angle in radians about X."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[1.0, 0.0, 0.0], [0.0, cos, -sin], [0.0, sin, cos]])


def about_z(angle: float) -> Array:
    """The rotation by an angle in radians about Z."""
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, 0.0], [sin, cos, 0.0], [0.0, 0.0, 1.0]])


def easing(seconds: float, time_constant: float) -> float:
    """The share of a gap that exponential smoothing closes in this time, at any frame rate."""
    return 1.0 - math.exp(-seconds / time_constant)
