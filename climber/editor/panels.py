"""Changes to panels and blocks. Holds, bolts, smears and stacked panels move with their panel."""

from dataclasses import replace
from typing import TypeVar

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array, Vector
from climber.editor import holds, route
from climber.editor.parts import clamped, panel_of, rounded, rounded_point, wrap_degrees
from climber.wall.format.course_reader import BLOCK_SIZE, MAX_BLOCKS, SLOPE
from climber.wall.format.ranges import EDGE_TOLERANCE, PANEL_SIZE
from climber.wall.format.reader import MAX_PANELS, OVERHANG
from climber.wall.model import BOLT_STANDOFF, GRIP_STANDOFF, Bolt, Hold, Panel, Rope, Sway, Wall
from climber.wall.placed import Placed

ACROSS, UP, OUT = range(3)  # a panel's axes
STACK_TOLERANCE = 0.02  # m within which one panel stands on the top edge of another
SNAP_DISTANCE = 0.15  # m within which a dragged panel snaps to another, or to the ground
NEW_PANEL = (2.4, 3.6)  # m, on the ground
EXTENSION = 1.2  # m: the length or the width of a new adjoining panel
NEW_BLOCK = (1.0, 1.0, 1.0)
NEW_VOLUME = (0.6, 0.3, 0.4)  # a block on a face

Attachment = TypeVar("Attachment", Hold, Bolt)


def position(panel: Panel) -> Array:
    """The point by which a wall file places it: a block's centre, or a panel's origin."""
    return panel.centre if panel.is_block else np.array(panel.origin)


def new_ground_panel(id: str, point: Array, heading: float) -> Panel:
    """A new panel on the ground."""
    return Panel(id, rounded_point(point), NEW_PANEL, heading=wrap_degrees(heading))


def new_adjoining_panel(id: str, panel: Panel, point: Array) -> Panel:
    """A new panel that extends another past its top or a side, whichever is nearest a point."""
    right, up, _ = panel.axes @ (point - panel.origin)
    width, length = panel.size
    if length - up < width / 2 - abs(right):
        origin = panel.point(0, length)
        size = (width, EXTENSION)
    else:
        origin = panel.point(np.copysign(width + EXTENSION, right) / 2, 0)
        size = (EXTENSION, length)
    return Panel(id, rounded_point(origin), size, panel.overhang, panel.heading)


def new_block(id: str, point: Array, heading: float) -> Panel:
    """A new block that stands on a point."""
    centre = rounded_point(point + np.array([0.0, 0.0, NEW_BLOCK[2] / 2]))
    return Panel.block(id, centre, NEW_BLOCK, wrap_degrees(heading), 0.0)


def new_volume(id: str, panel: Panel, point: Array) -> Panel:
    """A new block that is fixed to a face."""
    centre = rounded_point(panel.point(*holds.place_on(panel, point), NEW_VOLUME[1] / 2))
    slope = clamped(panel.overhang, SLOPE.low, SLOPE.high)
    return Panel.block(id, centre, NEW_VOLUME, panel.heading, slope)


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
    # The origin is in the middle across, at the bottom, and at the front.
    shift[axis] = (extent[axis] - old.extent[axis]) * (side + (0, -1, 1)[axis]) / 2
    width, height, depth = extent.tolist()
    new = replace(old, origin=_as_vector(old.point(*shift)), size=(width, height), depth=depth)
    return _apply_change(wall, old, new, -shift * (1, 1, 0))


def toggle_tag(wall: Wall, id: str, tag: str) -> Wall:
    old = panel_of(wall, id)
    tags = tuple(each for each in old.tags if each != tag)
    new = replace(old, tags=(*tags, tag) if tags == old.tags else tags)
    return _swap_panel(wall, old, new, np.zeros(3))


def delete(wall: Wall, id: str) -> Wall:
    """Delete a panel or a block, with its holds, bolts and start points."""
    wall = route.without(wall, _start_points_on(wall, id))
    wall = route.without_panel(wall, id)
    wall = holds.delete(wall, *(hold.id for hold in wall.holds.values() if hold.panel.id == id))
    bolts = tuple(bolt for bolt in wall.bolts if not (bolt.panel and bolt.panel.id == id))
    panels = tuple(panel for panel in wall.panels if panel.id != id)
    return replace(wall, panels=panels, bolts=bolts, rope=wall.rope if bolts else Rope())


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
        for point in _start_points_on(wall, before.id)
    }
    start = {
        limb: place if isinstance(place, str) else points.get(place, place)
        for limb, place in wall.route.start.items()
    }
    for before, after, shift in changes:
        wall = _swap_panel(wall, before, _with_hinge_moved(before, after), shift)
    return replace(wall, route=replace(wall.route, start=start))


def _restack(upper: Panel, before: Panel, after: Panel, slide: float) -> Panel:
    """Move ``upper`` so that it stays on the top edge of a panel that has changed."""
    right = float(before.axes[ACROSS] @ np.subtract(upper.origin, before.origin))
    turned = after.heading - before.heading
    heading = wrap_degrees(upper.heading + turned) if turned else upper.heading
    origin = rounded_point(after.point(right + slide, after.size[1]))
    return replace(upper, origin=origin, heading=heading)


def _swap_panel(wall: Wall, old: Panel, new: Panel, slide: Array) -> Wall:
    """Replace one panel in the wall, and attach its holds and bolts to the new one."""
    own = (hold for hold in wall.holds.values() if hold.panel.id == old.id)
    return replace(
        wall,
        panels=tuple(new if each.id == old.id else each for each in wall.panels),
        holds={**wall.holds, **{hold.id: _reattach(hold, new, slide) for hold in own}},
        bolts=tuple(_reattach(b, new, slide) if b.panel == old else b for b in wall.bolts),
    )


def _reattach(fixed: Attachment, panel: Panel, slide: Array) -> Attachment:
    """A hold or a bolt on a changed panel. Raises if it would be off the edge or underground."""
    right, up = fixed.at
    what = f"{type(fixed).__name__} {fixed.id!r}"
    if slide.any():
        right, up = rounded(right + slide[ACROSS]), rounded(up + slide[UP])
    if max(abs(right) - panel.size[0] / 2, -up, up - panel.size[1]) > EDGE_TOLERANCE:
        raise InputError(f"{what} would be off the edge.")
    if panel.point(right, up, GRIP_STANDOFF if isinstance(fixed, Hold) else BOLT_STANDOFF)[2] < 0:
        raise InputError(f"{what} would be below the ground.")
    return replace(fixed, panel=panel, at=(right, up))


def _with_hinge_moved(old: Panel, new: Panel) -> Panel:
    """The new panel, with its hinge at the same fraction of its size as on the old one."""
    if old.motion is None or isinstance(old.motion, Sway):
        return new
    place = old.axes @ np.subtract(old.motion.pivot, old.origin) * new.extent / old.extent
    way = old.axes @ old.motion.axis @ new.axes
    pivot = rounded_point(new.point(*place))
    axis = rounded_point(way / np.linalg.norm(way))
    return replace(new, motion=replace(old.motion, pivot=pivot, axis=axis))


def _start_points_on(wall: Wall, id: str) -> list[Vector]:
    """The start's points on the bare surface of a panel, as against its holds."""
    points = [place for place in wall.route.start.values() if not isinstance(place, str)]
    placed = Placed.at_rest(wall)
    found = ((point, placed.site_near(np.array(point), foot=True)) for point in points)
    return [point for point, site in found if site and site.panel == id]


def _stands_on(upper: Panel, lower: Panel) -> bool:
    """Whether one panel's origin is on the top edge of another."""
    if upper.is_block or lower.is_block:
        return False
    right, up, out = (lower.axes @ np.subtract(upper.origin, lower.origin)).tolist()
    return bool(
        max(abs(right) - lower.size[0] / 2, abs(up - lower.size[1]), abs(out)) < STACK_TOLERANCE
    )


def _stack_on(wall: Wall, lower: Panel) -> list[Panel]:
    """The panels that stand on a panel, directly or on one another."""
    stack = [lower]
    for below in stack:
        stack += [each for each in wall.panels if _stands_on(each, below) and each not in stack]
    return stack[1:]


def _snap_origins(fixed: Panel, moved: Panel) -> list[Array]:
    """The origins at which ``moved`` would join ``fixed``: on its top, and at each side."""
    sides = [
        fixed.point(side * fixed.size[0] / 2, 0) + side * moved.size[0] / 2 * moved.axes[ACROSS]
        for side in (-1, 1)
    ]
    return [fixed.point(0, fixed.size[1]), *sides]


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
