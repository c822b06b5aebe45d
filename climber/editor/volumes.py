"""Changes to volumes. The holds and the start points on one move, turn and stretch with it."""

import math
from dataclasses import replace

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.editor import holds, route
from climber.editor.parts import (
    clamped,
    rounded,
    rounded_outline,
    rounded_point,
    volume_of,
    wrap_degrees,
)
from climber.wall.contact_site import on_face
from climber.wall.format.shape_reader import MAX_VOLUMES, VOLUME_SIZE, covered_hold
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel, Volume, VolumeFace
from climber.wall.rules import foot_refusal
from climber.wall.shapes.polygon import nearest_inside

NEW_SHAPE = "pyramid"
NEW_SIZE = (0.6, 0.6, 0.2)  # m
ROUNDING = 0.002  # m that a hold is kept from the edge of a face, so that rounding leaves it on


def new_volume(id: str, panel: Panel, point: Array) -> Volume:
    return Volume(id, panel, holds.place_on(panel, point), NEW_SHAPE, NEW_SIZE)


def add(wall: Wall, volume: Volume) -> Wall:
    if len(wall.volumes) >= MAX_VOLUMES:
        raise InputError(f"A wall is limited to {MAX_VOLUMES:,} volumes.")
    return check_no_hold_covered(replace(wall, volumes=(*wall.volumes, volume)))


def copy(wall: Wall, id: str, new_id: str) -> Wall:
    """Add a copy beside a volume, toward the middle of its panel, without its holds."""
    old = volume_of(wall, id)
    panel = old.panel
    aside = math.copysign(max(old.size[:2]), panel.bounds[:, 0].mean() - old.at[0])
    at = holds.place_on(panel, panel.point(old.at[0] + aside, old.at[1]))
    return add(wall, replace(old, id=new_id, at=at))


def move(wall: Wall, id: str, panel: Panel, point: Array) -> Wall:
    """Move a volume to the place on ``panel`` that is nearest to a world point."""
    old = volume_of(wall, id)
    own = {*(hold.id for hold in holds_on(wall, id)), *route.start_points_on(wall, id)}
    for each in route.routes(wall) if panel.id != old.panel.id else ():
        if own.intersection(route.start_feet(each)) and (why := foot_refusal(each, panel.id)):
            raise InputError(f"A foot starts on this volume, and {why}.")
    return _change(wall, replace(old, panel=panel, at=holds.place_on(panel, point)))


def turn(wall: Wall, id: str, rotation: float) -> Wall:
    return _change(wall, replace(volume_of(wall, id), rotation=wrap_degrees(rotation)))


def resize(wall: Wall, id: str, axis: int, length: float) -> Wall:
    """Set its width, its length or its depth, clamped to the allowed range."""
    old = volume_of(wall, id)
    size = old.extent.copy()
    size[axis] = clamped(length, VOLUME_SIZE.low, VOLUME_SIZE.high)
    return _change(wall, replace(old, size=rounded_point(size)))


def set_shape(wall: Wall, id: str, shape: str) -> Wall:
    """Each of its holds goes to the nearest place on the new faces."""
    return _change(wall, replace(volume_of(wall, id), shape=shape))


def delete(wall: Wall, id: str) -> Wall:
    """Delete a volume, with its holds and start points."""
    wall = route.without(wall, route.start_points_on(wall, id))
    wall = holds.delete(wall, *(hold.id for hold in holds_on(wall, id)))
    return replace(wall, volumes=tuple(each for each in wall.volumes if each.id != id))


def holds_on(wall: Wall, id: str) -> list[Hold]:
    on_volumes = ((h, h.panel) for h in wall.holds.values() if isinstance(h.panel, VolumeFace))
    return [hold for hold, face in on_volumes if face.volume.id == id]


def swap(wall: Wall, new: Volume) -> Wall:
    """Replace the volume that has the same id, and attach its holds to the new one."""
    old = volume_of(wall, new.id)
    if new.centre[2] < 0:
        raise InputError(f"Volume {new.id!r} would be below the ground.")
    moved = {hold.id: _reattach(hold, old, new) for hold in holds_on(wall, new.id)}
    volumes = tuple(new if each is old else each for each in wall.volumes)
    return replace(wall, volumes=volumes, holds={**wall.holds, **moved})


def check_no_hold_covered(wall: Wall) -> Wall:
    if covered := covered_hold(wall.volumes, wall.holds.values()):
        hold, volume = covered
        raise InputError(f"Hold {hold.id!r} would be under volume {volume.id!r}.")
    return wall


def _change(wall: Wall, new: Volume) -> Wall:
    old = volume_of(wall, new.id)
    if new == old:
        return wall
    moves = {}
    for point in route.start_points_on(wall, new.id):
        carried = _carried(np.array(point), old, new)
        moves[point] = rounded_point(on_face(_nearest_face(new, carried), carried).point)
    return check_no_hold_covered(route.move_start_points(swap(wall, new), moves))


def _reattach(hold: Hold, old: Volume, new: Volume) -> Hold:
    point = _carried(hold.panel.point(*hold.at), old, new)
    face = _nearest_face(new, point)
    if isinstance(hold.panel, VolumeFace) and new.shape == old.shape:
        face = new.faces[hold.panel.name]
    (at,) = rounded_outline([nearest_inside(face.corners, face.local(point)[:2], ROUNDING)])
    right, up, _ = face.axes @ (old.axes @ hold.axes[1] @ new.axes)
    turned = math.remainder(math.degrees(math.atan2(-right, up)) - hold.rotation, 360)
    keeps_turn = abs(turned) < 0.5 or (new.size, new.shape) != (old.size, old.shape)
    rotation = hold.rotation if keeps_turn else wrap_degrees(round(hold.rotation + turned))
    moved = replace(hold, panel=face, at=at, rotation=rounded(rotation))
    if moved.grip_point[2] < 0:
        raise InputError(f"Hold {hold.id!r} would be below the ground.")
    return moved


def _carried(point: Array, old: Volume, new: Volume) -> Array:
    """The place that is to the new volume's bounding box what a point was to the old one's."""
    shares = old.axes @ (point - old.centre) / old.extent
    return np.asarray(new.centre + shares * new.extent @ new.axes)


def _nearest_face(volume: Volume, point: Array) -> VolumeFace:
    return min(volume.faces.values(), key=lambda face: math.dist(on_face(face, point).point, point))
