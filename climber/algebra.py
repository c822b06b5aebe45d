"""Small vectors and matrices for the kernels. A vector is a tuple, which needs no allocation."""

import math

import numpy as np

from climber.compiled import kernel
from climber.terms import Array, Vector

ZERO = (0.0, 0.0, 0.0)
UP = (0.0, 0.0, 1.0)
_LEVI_CIVITA = np.cross(np.eye(3)[:, None], np.eye(3))


@kernel
def row(rows: Array, i: int) -> Vector:
    return rows[i, 0], rows[i, 1], rows[i, 2]


@kernel
def part(values: Array, start: int) -> Vector:
    """Three numbers of a longer array."""
    return values[start], values[start + 1], values[start + 2]


@kernel
def put(rows: Array, i: int, a: Vector) -> None:
    rows[i, 0], rows[i, 1], rows[i, 2] = a


@kernel
def put_part(values: Array, start: int, a: Vector) -> None:
    values[start], values[start + 1], values[start + 2] = a


@kernel
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def sub(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def times(a: Vector, s: float) -> Vector:
    return a[0] * s, a[1] * s, a[2] * s


@kernel
def along(a: Vector, b: Vector, s: float) -> Vector:
    """a + s b."""
    return a[0] + s * b[0], a[1] + s * b[1], a[2] + s * b[2]


@kernel
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def norm(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@kernel
def unit(a: Vector) -> Vector:
    """The direction of a vector; zero for one that has none."""
    length = norm(a)
    return times(a, 1 / length) if length > 1e-12 else ZERO


@kernel
def capped(a: Vector, most: float) -> Vector:
    length = norm(a)
    return times(a, most / length) if length > most else a


@kernel
def clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@kernel
def apply(matrices: Array, i: int, a: Vector) -> Vector:
    """Matrix i of a stack, times a vector."""
    m = matrices
    return (
        m[i, 0, 0] * a[0] + m[i, 0, 1] * a[1] + m[i, 0, 2] * a[2],
        m[i, 1, 0] * a[0] + m[i, 1, 1] * a[1] + m[i, 1, 2] * a[2],
        m[i, 2, 0] * a[0] + m[i, 2, 1] * a[1] + m[i, 2, 2] * a[2],
    )


@kernel
def column(matrices: Array, i: int, j: int) -> Vector:
    """Column j of matrix i of a stack."""
    return matrices[i, 0, j], matrices[i, 1, j], matrices[i, 2, j]


@kernel
def turned(a: Vector, turn: Vector) -> Vector:
    """A vector after a rotation, given as its axis times its angle."""
    angle, axis = norm(turn), unit(turn)
    across = cross(axis, a)
    return along(along(a, across, math.sin(angle)), cross(axis, across), 1 - math.cos(angle))


@kernel
def factor(matrix: Array) -> None:
    """Overwrite a positive definite matrix's lower triangle with its Cholesky factor."""
    for i in range(len(matrix)):
        for j in range(i + 1):
            total = matrix[i, j]
            for k in range(j):
                total -= matrix[i, k] * matrix[j, k]
            matrix[i, j] = math.sqrt(max(total, 1e-14)) if i == j else total / matrix[j, j]


@kernel
def forward(lower: Array, values: Array) -> None:
    """Solve L x = values in place."""
    for i in range(len(lower)):
        total = values[i]
        for k in range(i):
            total -= lower[i, k] * values[k]
        values[i] = total / lower[i, i]


@kernel
def backward(lower: Array, values: Array) -> None:
    """Solve Lᵀ x = values in place."""
    for i in range(len(lower) - 1, -1, -1):
        values[i] /= lower[i, i]
        for k in range(i):
            values[k] -= lower[i, k] * values[i]


@kernel
def solve(matrix: Array, values: Array) -> None:
    """Solve a positive definite system in place. The matrix is used up."""
    factor(matrix)
    forward(matrix, values)
    backward(matrix, values)


@kernel
def inner(a: Array, b: Array) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@kernel
def reject(basis: Array, count: int, values: Array) -> None:
    """Remove from a vector its parts along the first rows of an orthonormal basis."""
    for i in range(count):
        share = inner(basis[i], values)
        for j in range(len(values)):
            values[j] -= share * basis[i, j]


@kernel
def extend(basis: Array, count: int, values: Array, least: float) -> int:
    """Add a vector's new direction to an orthonormal basis, if it has that much of one."""
    fresh = values.copy()
    reject(basis, count, fresh)
    length = math.sqrt(inner(fresh, fresh))
    if length <= least:
        return count
    for j in range(len(fresh)):
        basis[count, j] = fresh[j] / length
    return count + 1


def crossed(a: Array, b: Array) -> Array:
    """The cross product of arrays of vectors, outside the kernels. NumPy's is five times slower."""
    return np.asarray(np.einsum("ijk,...j,...k->...i", _LEVI_CIVITA, a, b))


def vector(values: Array) -> Vector:
    x, y, z = values.tolist()
    return x, y, z


def quaternion(rotation: Array) -> Array:
    """A rotation matrix as (x, y, z, w)."""
    (xx, xy, xz), (yx, yy, yz), (zx, zy, zz) = rotation
    outer = np.array(
        [
            [1 + xx - yy - zz, xy + yx, xz + zx, zy - yz],
            [xy + yx, 1 - xx + yy - zz, yz + zy, xz - zx],
            [xz + zx, yz + zy, 1 - xx - yy + zz, yx - xy],
            [zy - yz, xz - zx, yx - xy, 1 + xx + yy + zz],
        ]
    )
    best: Array = outer[np.argmax(np.diag(outer))]
    return best / np.linalg.norm(best)
