"""Changes to panels and blocks. All that is on a panel, or is stacked on it, moves with it."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array, Vector
from climber.editor import holds, route, volumes
from climber.editor.parts import (
    clamped,
    panel_of,
    rounded,
    rounded_outline,
    rounded_point,
    wrap_degrees,
)
from climber.wall.format.course_reader import BLOCK_SIZE, MAX_BLOCKS, SLOPE
from climber.wall.format.ranges import EDGE_TOLERANCE, PANEL_SIZE
from climber.wall.format.reader import MAX_PANELS, OVERHANG
from climber.wall.model import Wall
from climber.wall.parts.bolts import BOLT_STANDOFF, Bolt, Rope
from climber.wall.parts.holds import GRIP_STANDOFF, Hold
from climber.wall.parts.motions import Sway
from climber.wall.parts.panels import Panel, Volume

ACROSS, UP, OUT = range(3)  # a panel's axes
STACK_TOLERANCE = 0.02  # m within which one panel stands on the top edge of another
SNAP_DISTANCE = 0.15  # m within which a dragged panel snaps to another, or to the ground
NEW_PANEL = (2.4, 3.6)  # m, on the ground
EXTENSION = 1.2  # m: the length or the width of a new adjoining panel
NEW_BLOCK = (1.0, 1.0, 1.0)
NEW_BLOCK_ON_FACE = (0.6, 0.3, 0.4)

Attachment = TypeVar("Attachment", Hold, Bolt, Volume)


def position(panel: Panel) -> Array:
    """The point by which a wall file places it: a block's centre, or a panel's origin."""
    return panel.centre if panel.is_block else np.array(panel.origin)


def new_ground_panel(id: str, point: Array, heading: float) -> Panel:
    """A new panel on the ground."""
    return Panel(id, rounded_point(point), NEW_PANEL, heading=wrap_degrees(heading))


def new_adjoining_panel(id: str, panel: Panel, point: Array) -> Panel:
    """A new panel that extends another past its top or a side, whichever is nearest a point."""
    right, up = panel.local(point)[:2] - panel.bounds.mean(0)
    width, length = panel.size
    if length / 2 - up < width / 2 - abs(right):
        origin = panel.point_by_shares(0.5, 1)
        size = (width, EXTENSION)
    else:
        origin = panel.point_by_shares(0.5 + np.copysign(1 + EXTENSION / width, right) / 2, 0)
        size = (EXTENSION, length)
    return Panel(id, rounded_point(origin), size, panel.overhang, panel.heading)


def new_block(id: str, point: Array, heading: float) -> Panel:
    """A new block that stands on a point."""
    centre = rounded_point(point + np.array([0.0, 0.0, NEW_BLOCK[2] / 2]))
    return Panel.block(id, centre, NEW_BLOCK, wrap_degrees(heading), 0.0)


def new_block_on_face(id: str, panel: Panel, point: Array) -> Panel:
    """A new block that is fixed to a face."""
    centre = rounded_point(panel.point(*holds.place_on(panel, point), NEW_BLOCK_ON_FACE[1] / 2))
    slope = clamped(panel.overhang, SLOPE.low, SLOPE.high)
    return Panel.block(id, centre, NEW_BLOCK_ON_FACE, panel.heading, slope)


def add(wall: Wall, panel: Panel) -> Wall:
    """Add a panel or a block. Panels stay before blocks, as the reader orders them."""
    what, most = ("blocks", MAX_BLOCKS) if panel.is_block else ("panels", MAX_PANELS)
    if sum(each.is_block == panel.is_block for each in wall.panels) >= most:
        raise InputError(f"A wall is limited to {most:,} {what}.")
    return replace(wall, panels=tuple(sorted((*wall.panels, panel), key=lambda p: p.is_block)))


def copy(wall: Wall, id: str, new_id: str) -> Wall:
    """Add a copy of a panel or a block to its right, without its holds."""
    old = panel_of(wall, id)
    new = replace(old, id=new_id, origin=_as_vector(old.point(old.size[0], 0)))
    return add(wall, _with_hinge_moved(old, _rounded_panel(new)))


def move(wall: Wall, id: str, to: Array, *, magnetic: bool = False) -> Wall:
    """Put its ``position`` at a point, but no deeper into the ground than it was.

    With ``magnetic`` it snaps to the ground or to another panel within ``SNAP_DISTANCE``.
    """
    old = panel_of(wall, id)
    origin = old.origin + to - position(old)
    origin[2] = max(origin[2], min(old.origin[2], 0.0))
    if (
        magnetic
        and 0 < origin[2] < SNAP_DISTANCE
        and abs(origin[2] - old.origin[2]) > EDGE_TOLERANCE
    ):
        origin[2] = 0.0
    if magnetic and not old.is_block:
        carried = {id, *(each.id for each in _stack_on(wall, old))}
        others = [each for each in wall.panels if not each.is_block and each.id not in carried]
        joints = [origin, *(joint for each in others for joint in _snap_origins(each, old))]
        gaps = [SNAP_DISTANCE, *(float(np.linalg.norm(joint - origin)) for joint in joints[1:])]
        origin = joints[int(np.argmin(gaps))]
    return _apply_change(wall, old, replace(old, origin=_as_vector(origin)))


def turn(wall: Wall, id: str, heading: float) -> Wall:
    old = panel_of(wall, id)
    return _apply_change(
        wall, old, _keep_position(old, replace(old, heading=wrap_degrees(heading)))
    )


def lean(wall: Wall, id: str, overhang: float) -> Wall:
    """Tip a panel about its bottom edge, or a block about its centre."""
    old = panel_of(wall, id)
    limits = SLOPE if old.is_block else OVERHANG
    overhang = rounded(clamped(overhang, limits.low, limits.high))
    return _apply_change(wall, old, _keep_position(old, replace(old, overhang=overhang)))


def stretch(wall: Wall, id: str, axis: int, side: int, length: float) -> Wall:
    """Set its length along an axis. Its holds stay where they are.

    ``side`` is the side that moves, -1 or 1, or 0 for both equally.
    """
    old = panel_of(wall, id)
    limits = BLOCK_SIZE if old.is_block else PANEL_SIZE
    extent = old.extent.copy()
    shift = np.zeros(3)
    extent[axis] = rounded(clamped(length, limits.low, limits.high))
    if old.outline:
        fixed = old.bounds[0] + old.extent[:2] * (1 - side) / 2
        scaled = fixed + (np.array(old.outline) - fixed) * extent[:2] / old.extent[:2]
        new = old.with_outline(rounded_outline(scaled))
        return _with_photo_stretched(wall, _apply_change(wall, old, new), id)
    # The origin is in the middle across, at the bottom, and at the front.
    shift[axis] = (extent[axis] - old.extent[axis]) * (side + (0, -1, 1)[axis]) / 2
    width, height, depth = extent.tolist()
    new = replace(old, origin=_as_vector(old.point(*shift)), size=(width, height), depth=depth)
    return _with_photo_stretched(wall, _apply_change(wall, old, new, -shift * (1, 1, 0)), id)


def reshape(wall: Wall, new: Panel) -> Wall:
    """Give a panel another outline or origin in the same plane. Nothing else moves."""
    old = panel_of(wall, new.id)
    if new == old:
        return wall
    return _swap_panel(wall, old, _with_hinge_moved(old, new), new.local(old.origin) * (1, 1, 0))


def toggle_tag(wall: Wall, id: str, tag: str) -> Wall:
    old = panel_of(wall, id)
    tags = tuple(each for each in old.tags if each != tag)
    new = replace(old, tags=(*tags, tag) if tags == old.tags else tags)
    return _swap_panel(wall, old, new, np.zeros(3))


def delete(wall: Wall, id: str) -> Wall:
    """Delete a panel or a block, with all that is on it."""
    wall = route.without(wall, route.start_points_on(wall, id))
    wall = route.without_panel(wall, id)
    wall = holds.delete(wall, *(hold.id for hold in wall.holds.values() if hold.panel.id == id))
    bolts = tuple(bolt for bolt in wall.bolts if not (bolt.panel and bolt.panel.id == id))
    return replace(
        wall,
        panels=tuple(panel for panel in wall.panels if panel.id != id),
        volumes=tuple(volume for volume in wall.volumes if volume.panel.id != id),
        photos=tuple(photo for photo in wall.photos if photo.panel.id != id),
        bolts=bolts,
        rope=wall.rope if bolts else Rope(),
    )


def _apply_change(wall: Wall, old: Panel, new: Panel, slide: Array | None = None) -> Wall:
    """Replace a panel, and move everything that is attached to it or stacked on it.

    ``slide`` is added to the panel coordinates of what is attached, so that it stays in place when
    the origin moves.
    """
    if new == old:
        return wall
    changes = [(old, _rounded_panel(new), np.zeros(3) if slide is None else slide)]
    loose = [each for each in wall.panels if each.id != old.id]
    for before, after, shift in changes:
        for upper in [each for each in loose if _stands_on(each, before)]:
            loose.remove(upper)
            changes.append((upper, _restack(upper, before, after, shift[ACROSS]), np.zeros(3)))
    # Found before anything moves, as one panel of a stack may move to where another was.
    points = {
        point: rounded_point(after.point(*before.axes @ np.subtract(point, before.origin) + shift))
        for before, after, shift in changes
        for point in route.start_points_on(wall, before.id)
    }
    for before, after, shift in changes:
        wall = _swap_panel(wall, before, _with_hinge_moved(before, after), shift)
    return route.move_start_points(wall, points)


def _restack(upper: Panel, before: Panel, after: Panel, slide: float) -> Panel:
    """Move ``upper`` so that it stays on the top edge of a panel that has changed."""
    right = float(before.axes[ACROSS] @ np.subtract(upper.origin, before.origin))
    turned = after.heading - before.heading
    heading = wrap_degrees(upper.heading + turned) if turned else upper.heading
    origin = rounded_point(after.point(right + slide, after.bounds[1, UP]))
    return replace(upper, origin=origin, heading=heading)


def _swap_panel(wall: Wall, old: Panel, new: Panel, slide: Array) -> Wall:
    """Replace one panel in the wall, and attach all that is on it to the new one."""
    for volume in [each for each in wall.volumes if each.panel.id == old.id]:
        wall = volumes.swap(wall, _reattach(volume, new, slide))
    own = (h for h in wall.holds.values() if h.panel.id == old.id and h.panel.host is h.panel)
    photos = (
        replace(photo, panel=new, on_panel=rounded_outline(photo.on_panel + slide[:2]))
        if photo.panel.id == old.id
        else photo
        for photo in wall.photos
    )
    return replace(
        wall,
        panels=tuple(new if each.id == old.id else each for each in wall.panels),
        holds={**wall.holds, **{hold.id: _reattach(hold, new, slide) for hold in own}},
        bolts=tuple(_reattach(b, new, slide) if b.panel == old else b for b in wall.bolts),
        photos=tuple(photos),
    )


def _with_photo_stretched(before: Wall, after: Wall, id: str) -> Wall:
    """A photo stays matched to the corners of a panel that is given its true size later."""
    photos = []
    for old, new in zip(before.photos, after.photos, strict=True):
        shares = (old.on_panel - old.panel.bounds[0]) / old.panel.size
        stretched = rounded_outline(new.panel.bounds[0] + shares * new.panel.size)
        photos.append(replace(new, on_panel=stretched) if new.panel.id == id else new)
    return replace(after, photos=tuple(photos))


def _reattach(fixed: Attachment, panel: Panel, slide: Array) -> Attachment:
    """Something on a changed panel. Raises if it would be off the edge or underground."""
    right, up = fixed.at
    what = f"{type(fixed).__name__} {fixed.id!r}"
    if slide.any():
        right, up = rounded(right + slide[ACROSS]), rounded(up + slide[UP])
    if panel.distance_off((right, up)) > EDGE_TOLERANCE:
        raise InputError(f"{what} would be off the edge.")
    standoff = GRIP_STANDOFF if isinstance(fixed, Hold) else BOLT_STANDOFF
    if not isinstance(fixed, Volume) and panel.point(right, up, standoff)[2] < 0:
        raise InputError(f"{what} would be below the ground.")
    return replace(fixed, panel=panel, at=(right, up))


def _with_hinge_moved(old: Panel, new: Panel) -> Panel:
    """The new panel, with its hinge at the same fraction of its size as on the old one."""
    if old.motion is None or isinstance(old.motion, Sway):
        return new
    shares = old.axes @ (old.motion.pivot - old.centre) / old.extent
    way = old.axes @ old.motion.axis @ new.axes
    pivot = rounded_point(new.centre + shares * new.extent @ new.axes)
    axis = rounded_point(way / np.linalg.norm(way))
    return replace(new, motion=replace(old.motion, pivot=pivot, axis=axis))


def _stands_on(upper: Panel, lower: Panel) -> bool:
    """Whether one panel's origin is on the top edge of another."""
    if upper.is_block or lower.is_block:
        return False
    right, up, out = (lower.axes @ np.subtract(upper.origin, lower.origin)).tolist()
    if max(abs(up - lower.bounds[1, UP]), abs(out)) >= STACK_TOLERANCE:
        return False
    return lower.distance_off((right, up)) < STACK_TOLERANCE


def _stack_on(wall: Wall, lower: Panel) -> list[Panel]:
    """The panels that stand on a panel, directly or on one another."""
    stack = [lower]
    for below in stack:
        stack += [each for each in wall.panels if _stands_on(each, below) and each not in stack]
    return stack[1:]


def _snap_origins(fixed: Panel, moved: Panel) -> list[Array]:
    """The origins at which ``moved`` would join ``fixed``: on its top, and at each side."""
    return [
        moved.origin + fixed.point_by_shares(across, up) - moved.point_by_shares(1 - across, 0)
        for across, up in ((0.5, 1), (0, 0), (1, 0))
    ]


def _keep_position(old: Panel, new: Panel) -> Panel:
    """The new panel, shifted so that its ``position`` is the old one's."""
    return replace(new, origin=_as_vector(new.origin + position(old) - position(new)))


def _rounded_panel(panel: Panel) -> Panel:
    """A panel with its ``position`` rounded to millimetres, exactly as a file will read back."""
    if not panel.is_block:
        return replace(panel, origin=rounded_point(panel.origin))
    size = panel.size[0], panel.depth, panel.size[1]
    block = Panel.block(panel.id, rounded_point(panel.centre), size, panel.heading, panel.overhang)
    return replace(panel, origin=block.origin)


def _as_vector(point: Array) -> Vector:
    x, y, z = point.tolist()
    return x, y, z
