"""Small vectors and matrices for compiled code. A vector is a tuple, which needs no allocation."""

import math

from climber.base.compiled import inline, jitable
from climber.base.terms import Array, Vector

ZERO = (0.0, 0.0, 0.0)
UP = (0.0, 0.0, 1.0)


@inline
def row(rows: Array, i: int) -> Vector:
    return rows[i, 0], rows[i, 1], rows[i, 2]


@inline
def slice3(values: Array, start: int) -> Vector:
    """Three numbers of a longer array."""
    return values[start], values[start + 1], values[start + 2]


@inline
def put_row(rows: Array, i: int, a: Vector) -> None:
    rows[i, 0], rows[i, 1], rows[i, 2] = a


@inline
def put_slice3(values: Array, start: int, a: Vector) -> None:
    values[start], values[start + 1], values[start + 2] = a


@inline
def add(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@inline
def sub(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@inline
def times(a: Vector, s: float) -> Vector:
    """A vector times a number."""
    return a[0] * s, a[1] * s, a[2] * s


@inline
def add_scaled(a: Vector, b: Vector, s: float) -> Vector:
    """a + s b."""
    return a[0] + s * b[0], a[1] + s * b[1], a[2] + s * b[2]


@inline
def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@inline
def cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@inline
def norm(a: Vector) -> float:
    return math.sqrt(dot(a, a))


@inline
def unit(a: Vector) -> Vector:
    """The direction of a vector; zero for one that has none."""
    length = norm(a)
    return times(a, 1 / length) if length > 1e-12 else ZERO


@inline
def clamp_length(a: Vector, most: float) -> Vector:
    length = norm(a)
    return times(a, most / length) if length > most else a


@inline
def clip(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


@inline
def mat_vec(matrices: Array, i: int, a: Vector) -> Vector:
    """Matrix i of a stack, times a vector."""
    m = matrices
    return (
        m[i, 0, 0] * a[0] + m[i, 0, 1] * a[1] + m[i, 0, 2] * a[2],
        m[i, 1, 0] * a[0] + m[i, 1, 1] * a[1] + m[i, 1, 2] * a[2],
        m[i, 2, 0] * a[0] + m[i, 2, 1] * a[1] + m[i, 2, 2] * a[2],
    )


@inline
def column(matrices: Array, i: int, j: int) -> Vector:
    """Column j of matrix i of a stack."""
    return matrices[i, 0, j], matrices[i, 1, j], matrices[i, 2, j]


@inline
def rotate(a: Vector, turn: Vector) -> Vector:
    """A vector after a rotation, given as its axis times its angle."""
    angle, axis = norm(turn), unit(turn)
    across = cross(axis, a)
    return add_scaled(
        add_scaled(a, across, math.sin(angle)), cross(axis, across), 1 - math.cos(angle)
    )


@inline
def unit_axis(axis: int) -> Vector:
    """The unit vector along an axis."""
    return 1.0 * (axis == 0), 1.0 * (axis == 1), 1.0 * (axis == 2)


@inline
def distance(a: Vector, b: Vector) -> float:
    return norm(sub(a, b))


@inline
def ramp(value: float, ends: tuple[float, float]) -> float:
    """0 up to the first end, rising to 1 at the second."""
    return clip((value - ends[0]) / (ends[1] - ends[0]), 0.0, 1.0)


@inline
def to_axes(axes: Array, a: Vector) -> Vector:
    """A vector's parts along three rows."""
    return dot(row(axes, 0), a), dot(row(axes, 1), a), dot(row(axes, 2), a)


@inline
def from_axes(axes: Array, a: Vector) -> Vector:
    """The vector that has these parts along three rows."""
    return add_scaled(add_scaled(times(row(axes, 0), a[0]), row(axes, 1), a[1]), row(axes, 2), a[2])


@jitable
def rotation_error(present: Array, wanted: Array) -> Vector:
    """The rotation vector from one rotation matrix to another, for small turns."""
    return (
        (dot(row(wanted, 2), row(present, 1)) - dot(row(wanted, 1), row(present, 2))) / 2,
        (dot(row(wanted, 0), row(present, 2)) - dot(row(wanted, 2), row(present, 0))) / 2,
        (dot(row(wanted, 1), row(present, 0)) - dot(row(wanted, 0), row(present, 1))) / 2,
    )


# What follows works on whole rows, whose fixed width lets the compiler take four numbers at once.
# It can do that only where it sees that the row it writes to is scratch space.


@inline
def inner(a: Array, b: Array) -> float:
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@inline
def axpy(total: Array, values: Array, share: float) -> None:
    """total += share * values."""
    for i in range(len(values)):
        total[i] += share * values[i]


@inline
def copy_scaled(target: Array, values: Array, share: float) -> None:
    """target = share * values."""
    for i in range(len(values)):
        target[i] = share * values[i]


@inline
def cholesky(matrix: Array, size: int, line: Array) -> None:
    """Overwrite a positive definite matrix with U, where UᵀU is it. U's diagonal is inverted.

    ``line`` is scratch space as long as one of its rows.
    """
    for i in range(size):
        copy_scaled(line, matrix[i], 1.0)
        for k in range(i):
            axpy(line, matrix[k], -matrix[k, i])
        copy_scaled(matrix[i], line[: matrix.shape[1]], 1.0)
        inverse = 1 / math.sqrt(max(matrix[i, i], 1e-14))
        for j in range(matrix.shape[1]):
            matrix[i, j] = line[j] * inverse if j > i else 0.0
        matrix[i, i] = inverse


@inline
def forward_substitute(upper: Array, size: int, values: Array) -> None:
    """Solve Uᵀ x = values in place."""
    for i in range(size):
        if values[i]:
            solved = values[i] * upper[i, i]
            axpy(values, upper[i], -solved)
            values[i] = solved


@inline
def back_substitute(upper: Array, size: int, values: Array) -> None:
    """Solve U x = values in place."""
    for i in range(size - 1, -1, -1):
        values[i] = solved = values[i] * upper[i, i]
        for k in range(i):
            values[k] -= upper[k, i] * solved


@inline
def cholesky_solve(matrix: Array, values: Array, line: Array) -> None:
    """Solve a positive definite system in place. The matrix is used up, and ``line`` is scratch."""
    cholesky(matrix, len(matrix), line)
    forward_substitute(matrix, len(matrix), values)
    back_substitute(matrix, len(matrix), values)


@inline
def project_out(basis: Array, count: int, values: Array) -> None:
    """Remove from a vector its parts along the first rows of an orthonormal basis."""
    for i in range(count):
        axpy(values, basis[i], -inner(basis[i], values))


@inline
def gram_schmidt(basis: Array, count: int, values: Array, least: float) -> int:
    """Add a vector's new direction to an orthonormal basis, if it has that much. It is used up."""
    project_out(basis, count, values)
    length = math.sqrt(inner(values, values))
    if length <= least:
        return count
    copy_scaled(basis[count], values, 1 / length)
    return count + 1
