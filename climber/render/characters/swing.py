"""The least rotation from one direction to another."""

import numpy as np

from climber.base.terms import Array


def swing(start: Array, end: Array) -> Array:
    """The rotation that takes one unit vector to another with no twist about either."""
    (a, b, c), (i, j, k) = start.tolist(), end.tolist()
    x, y, z = b * k - c * j, c * i - a * k, a * j - b * i
    cos = a * i + b * j + c * k
    h = 1 / max(1 + cos, 1e-9)
    return np.array(
        [
            (cos + h * x * x, h * x * y - z, h * x * z + y),
            (h * x * y + z, cos + h * y * y, h * y * z - x),
            (h * x * z - y, h * y * z + x, cos + h * z * z),
        ]
    )
