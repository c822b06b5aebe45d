"""Vectors and rotations as NumPy arrays, for Python code. Compiled code has ``algebra``.

On a single 3-vector these are many times quicker than NumPy's general functions.
"""

import math
from bisect import bisect_right
from collections.abc import Sequence

import numpy as np

from climber.base.terms import Array, Vector

UP = np.array([0.0, 0.0, 1.0])
DOWN = -UP
LEVEL = np.array([1.0, 1.0, 0.0])  # multiplies away a vector's height
_LEVI_CIVITA = np.cross(np.eye(3)[:, None], np.eye(3))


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


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def interpolate(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """As ``np.interp``, for one number."""
    after = bisect_right(xs, x)
    if not 0 < after < len(xs):
        return float(ys[-1 if after else 0])
    slope = (ys[after] - ys[after - 1]) / (xs[after] - xs[after - 1])
    return float(slope * (x - xs[after - 1]) + ys[after - 1])


def at_most(vector: Array, most: float) -> Array:
    size = length(vector)
    return vector * (most / size if size > most else 1.0)


def smoothstep(share: float) -> float:
    """From 0 to 1, starting and ending at rest."""
    share = clamp(share, 0.0, 1.0)
    return share * share * (3 - 2 * share)


def rotation_vector(rotation: Array) -> Array:
    """A rotation matrix as its axis times its angle."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation.tolist()
    x, y, z = (zy - yz) / 2, (xz - zx) / 2, (yx - xy) / 2
    sine, cosine = math.hypot(x, y, z), (xx + yy + zz - 1) / 2
    if sine > 1e-9:
        size = math.atan2(sine, cosine) / sine
        return np.array([x * size, y * size, z * size])
    if cosine > 0:
        return np.zeros(3)
    axis = (rotation + np.eye(3))[int(np.argmax((xx, yy, zz)))]  # half a turn leaves it alone
    return np.asarray(axis / length(axis) * math.pi)


def rotation_matrix(turn: Array) -> Array:
    angle = length(turn)
    x, y, z = (turn / max(angle, 1e-12)).tolist()
    sin, cos = math.sin(angle), math.cos(angle)
    i, j, k = (1 - cos) * x, (1 - cos) * y, (1 - cos) * z
    return np.array(
        [
            [i * x + cos, i * y - sin * z, i * z + sin * y],
            [j * x + sin * z, j * y + cos, j * z - sin * x],
            [k * x - sin * y, k * y + sin * x, k * z + cos],
        ]
    )


def level_direction(vector: Array) -> Array:
    """The level direction of a vector; zero for one that has none."""
    x, y, _ = vector.tolist()
    size = max(math.hypot(x, y), 1e-9)
    return np.array([x / size, y / size, 0.0])


def crossed(a: Array, b: Array) -> Array:
    """The cross product of arrays of vectors, in Python. NumPy's own is five times slower."""
    return np.asarray(np.einsum("ijk,...j,...k->...i", _LEVI_CIVITA, a, b))


def vector(values: Array) -> Vector:
    x, y, z = values.tolist()
    return x, y, z


def quaternion(rotation: Array) -> Array:
    """A rotation matrix as (x, y, z, w)."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation.tolist()
    multiples = (
        (1 + xx - yy - zz, xy + yx, xz + zx, zy - yz),
        (xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx),
        (xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy),
        (zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz),
    )
    longest = multiples[max(range(4), key=lambda i: multiples[i][i])]
    return np.asarray(np.divide(longest, math.hypot(*longest)))
