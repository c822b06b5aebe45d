"""Changes to the photos on panels."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.editor.parts import panel_of, rounded_outline
from climber.wall.format.shape_reader import MAX_PHOTOS, PHOTO_SHARE, four_corners
from climber.wall.model import Wall
from climber.wall.parts.panels import Panel, Photo
from climber.wall.shapes import polygon

INSET = 0.1  # of a new photo's width and height, from its edges to the points that are matched
SHARE_DIGITS = 4


def photo_on(wall: Wall, panel: str) -> Photo | None:
    return next((photo for photo in wall.photos if photo.panel.id == panel), None)


def path_of(file: str, folder: Path) -> Path:
    """Where a photo is, for a wall in a folder that need not exist yet."""
    return Path(os.path.normpath(folder.resolve() / file))


def relative_name(path: Path, folder: Path) -> str:
    """How a wall in a folder names a photo."""
    try:
        return Path(os.path.relpath(path.parent.resolve() / path.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def for_folder(wall: Wall, old: Path, new: Path) -> Wall:
    """A wall that was in one folder, with its photos named as from another."""
    if old == new or not wall.photos:
        return wall
    moved = (replace(p, file=relative_name(path_of(p.file, old), new)) for p in wall.photos)
    return replace(wall, photos=tuple(moved))


def put(wall: Wall, id: str, file: str) -> Wall:
    """Put a photo on a panel. In place of another, it keeps the points that were matched."""
    if old := photo_on(wall, id):
        return _with_photo(wall, replace(old, file=file))
    if len(wall.photos) >= MAX_PHOTOS:
        raise InputError(f"A wall is limited to {MAX_PHOTOS} photos.")
    panel = panel_of(wall, id)
    points = _points_to_match(panel)
    shares = INSET + (1 - 2 * INSET) * (points - points.min(0)) / np.ptp(points, axis=0)
    in_photo = rounded_outline(shares * (1, -1) + (0, 1))
    photo = Photo(panel, file, rounded_outline(points), in_photo)
    return replace(wall, photos=(*wall.photos, photo))


def remove(wall: Wall, id: str) -> Wall:
    """Take the photo off a panel. Its file stays."""
    return replace(wall, photos=tuple(photo for photo in wall.photos if photo.panel.id != id))


def move_point(wall: Wall, photo: Photo, index: int, to: Array) -> Wall:
    """Say where in the picture one of the four points is."""
    x, y = to.clip(PHOTO_SHARE.low, PHOTO_SHARE.high).round(SHARE_DIGITS).tolist()
    points = (*photo.in_photo[:index], (x + 0.0, y + 0.0), *photo.in_photo[index + 1 :])
    try:
        return _with_photo(wall, replace(photo, in_photo=four_corners(points)))
    except InputError:
        raise InputError("The four corners cannot cross over, or line up.") from None


def turn(wall: Wall, photo: Photo) -> Wall:
    """Match each point to the next one's place, for a picture that lies on its side."""
    return _with_photo(wall, replace(photo, in_photo=(*photo.in_photo[1:], photo.in_photo[0])))


def _with_photo(wall: Wall, new: Photo) -> Wall:
    photos = tuple(new if each.panel.id == new.panel.id else each for each in wall.photos)
    return replace(wall, photos=photos)


def _points_to_match(panel: Panel) -> Array:
    """The four corners that span the most. A triangle's fourth completes a parallelogram."""
    corners = panel.corners
    least = 0.01 * panel.size[0] * panel.size[1]  # the turn at a corner that is easy to make out
    while len(corners) > 3 and (len(corners) > 4 or polygon.turns(corners).min() < least):
        corners = np.delete(corners, polygon.turns(corners).argmin(), axis=0)
    if len(corners) == 4:
        return corners
    longest = int(np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1).argmax())
    start, end, other = np.roll(corners, -longest, axis=0)
    return np.array([other, start, start + end - other, end])
