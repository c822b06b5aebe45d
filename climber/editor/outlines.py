"""Changes to a panel's outline. Its corners are numbered as ``outline_of`` lists them."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from climber.base.errors import InputError
from climber.editor import panels
from climber.editor.parts import outline_of, panel_of, rounded, rounded_outline, rounded_point
from climber.wall.format.shape_reader import outline
from climber.wall.model import Wall

# Each as shares of a panel's bounds. The last three stand on a point, as the side of an overhang.
TRIANGLES = (
    *(((0, 0), (1, 0), (apex, 1)) for apex in (0, 0.5, 1)),
    *(((apex, 0), (1, 1), (0, 1)) for apex in (1, 0.5, 0)),
)


def move_corner(wall: Wall, id: str, corner: int, at: ArrayLike) -> Wall:
    corners = np.array(outline_of(panel_of(wall, id)))
    moved = corners.copy()
    moved[corner] = at
    return wall if np.allclose(moved, corners) else _with_outline(wall, id, moved)


def add_corner(wall: Wall, id: str, corner: int) -> Wall:
    """Add a corner with this number, from 1 up, in the middle of the edge that led there."""
    corners = np.array(outline_of(panel_of(wall, id)))
    middle = (corners[corner - 1] + corners[corner % len(corners)]) / 2
    return _with_outline(wall, id, np.insert(corners, corner, middle, axis=0))


def delete_corner(wall: Wall, id: str, corner: int) -> Wall:
    return _with_outline(wall, id, np.delete(outline_of(panel_of(wall, id)), corner, axis=0))


def make_triangle(wall: Wall, id: str) -> Wall:
    """Cut a panel to the next of ``TRIANGLES`` that leaves all that is on it on it."""
    panel = panel_of(wall, id)
    choices = [
        rounded_outline(panel.bounds[0] + np.multiply(each, panel.size)) for each in TRIANGLES
    ]
    if panel.outline in choices:
        now = choices.index(panel.outline)
        choices = choices[now + 1 :] + choices[:now]
    for corners in choices:
        with suppress(InputError):
            return _with_outline(wall, id, corners)
    raise InputError("No triangle has room for all that is on this panel. Try the Corners tool.")


def make_rectangle(wall: Wall, id: str) -> Wall:
    """Fill a panel's bounds."""
    old = panel_of(wall, id)
    if not old.outline:
        return wall
    origin = rounded_point(old.point_by_shares(0.5, 0))
    size = rounded(old.size[0]), rounded(old.size[1])
    return panels.reshape(wall, replace(old, origin=origin, size=size, outline=()))


def _with_outline(wall: Wall, id: str, corners: ArrayLike) -> Wall:
    rounded_corners = rounded_outline(corners)
    try:
        # Closed, so that a last corner that is dragged on to the first is not taken to close it.
        checked = outline([*map(list, rounded_corners), list(rounded_corners[0])])
    except InputError as cause:
        raise InputError(f"That is no outline: {cause}.") from None
    return panels.reshape(wall, panel_of(wall, id).with_outline(checked))
