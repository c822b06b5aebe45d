"""The shapes that a volume can have, each one unit wide, long and deep.

X is right, Y is up and Z is out of the panel. Faces are named as they lie before any rotation.
"""

from collections.abc import Mapping
from typing import NamedTuple

from climber.base.terms import Vector


class VolumeShape(NamedTuple):
    """Each face lists its vertices anticlockwise, as seen from outside."""

    vertices: tuple[Vector, ...]
    faces: Mapping[str, tuple[int, ...]]
    base: tuple[int, ...] = (3, 2, 1, 0)  # the face that lies on the panel


_SQUARE = ((-0.5, -0.5, 0.0), (0.5, -0.5, 0.0), (0.5, 0.5, 0.0), (-0.5, 0.5, 0.0))
_GABLES = {"left": (3, 0, 4), "right": (1, 2, 5)}

VOLUME_SHAPES = {
    "pyramid": VolumeShape(
        (*_SQUARE, (0.0, 0.0, 1.0)),
        {"top": (2, 3, 4), "bottom": (0, 1, 4), "left": (3, 0, 4), "right": (1, 2, 4)},
    ),
    "tetrahedron": VolumeShape(
        (*_SQUARE[:2], (0.0, 0.5, 0.0), (0.0, -1 / 6, 1.0)),
        {"bottom": (0, 1, 3), "left": (2, 0, 3), "right": (1, 2, 3)},
        base=(2, 1, 0),
    ),
    "wedge": VolumeShape(
        (*_SQUARE, (-0.5, 0.5, 1.0), (0.5, 0.5, 1.0)),
        {"top": (2, 3, 4, 5), "front": (0, 1, 5, 4), **_GABLES},
    ),
    "prism": VolumeShape(
        (*_SQUARE, (-0.5, 0.0, 1.0), (0.5, 0.0, 1.0)),
        {"top": (2, 3, 4, 5), "bottom": (0, 1, 5, 4), **_GABLES},
    ),
    "frustum": VolumeShape(
        (*_SQUARE, *((x / 2, y / 2, 1.0) for x, y, _ in _SQUARE)),
        {
            "top": (2, 3, 7, 6),
            "bottom": (0, 1, 5, 4),
            "left": (3, 0, 4, 7),
            "right": (1, 2, 6, 5),
            "front": (4, 5, 6, 7),
        },
    ),
}
