"""What dragging a part, or one of its handles, does to a wall.

A drag always works from the wall as it was when the button went down, so no rounding adds up.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

import numpy as np

from climber.app.editor.tools.picking import PartPicker, Pointer
from climber.base.terms import Array
from climber.base.vectors import about_z
from climber.editor import holds, outlines, panels, route, volumes
from climber.editor.panels import ACROSS, OUT, UP
from climber.editor.parts import Part, outline_of, panel_of, snapped, volume_of, wrap_degrees
from climber.render.camera.view import View
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel, Volume
from climber.wall.parts.routes import Spawn

# Each step is the usual one, and the fine one with Shift.
LENGTH_STEPS = (0.05, 0.01)  # m
ANGLE_STEPS = (5.0, 1.0)  # degrees
ROTATION_STEPS = (15.0, 1.0)
HOLD_HANDLES = (0.17, 36.0)  # m from a hold, and the least in units
DOUBLING = 0.12  # m that the size handle is dragged to double a hold's depth
ARM = 64.0  # units from a panel to the handles that stand off it
CLEAR = 22.0  # units round its middle with no handle, so that it can itself be taken hold of
CORNER_SNAP = 0.08  # m within which a dragged corner goes to that of another panel
END_ON = 0.3  # the least that an axis is taken to be foreshortened to
FROM_ABOVE = -0.3  # the upward part of a ray, below which a drag slides along the ground
VERTICAL = np.array([0.0, 0.0, 1.0])

# From where the mouse is now, and whether Shift is down. None leaves the wall as it last was.
Drag: TypeAlias = Callable[[Pointer, bool], Wall | None]


class Handle(NamedTuple):
    """A knob on the selected part, which is dragged to move, turn or resize it."""

    verb: str
    point: Array
    anchor: Array  # where its stalk starts
    way: Array  # in which it is dragged
    begin: Callable[[Pointer], Drag]
    selects: Part | None = None  # what a press on it selects, if not the part that it is on


def handles(wall: Wall, part: Part | None, view: View) -> list[Handle]:
    if part and part.kind == "hold":
        return list(_hold_handles(wall, wall.holds[part.id], view))
    if part and part.is_solid:
        return list(_panel_handles(wall, panel_of(wall, part.id), view))
    if part and part.kind == "volume":
        return list(_volume_handles(wall, volume_of(wall, part.id), view))
    if part and part.kind == "corner":
        return list(_corner_handles(wall, panel_of(wall, part.id)))
    if part and part.kind == "spawn" and wall.spawn:
        return [_spawn_handle(wall, wall.spawn, view)]
    return []


def move_part(picker: PartPicker, part: Part, start: Pointer) -> Drag:
    """Start a drag that moves a part itself, and not one of its handles."""
    if part.kind == "hold":
        move = partial(holds.move, picker.wall, part.id)
        return _move_on_faces(picker, picker.wall.holds[part.id], start, move)
    if part.is_solid:
        return _move_panel(picker, panel_of(picker.wall, part.id), start)
    if part.kind == "volume":
        beneath = PartPicker(replace(picker.wall, volumes=(), holds={}))
        move = partial(volumes.move, picker.wall, part.id)
        return _move_on_faces(beneath, volume_of(picker.wall, part.id), start, move)

    def drag(pointer: Pointer, _: bool) -> Wall | None:
        surface = picker.surface(pointer)
        put = route.put_spawn if part.kind == "spawn" else route.put_goal
        return put(picker.wall, surface.point) if surface and surface.is_floor else None

    return drag


def _move_on_faces(
    faces: PartPicker, fixed: Hold | Volume, start: Pointer, move: Callable[[Panel, Array], Wall]
) -> Drag:
    """Slide a hold or a volume along its face, and on to any other that ``faces`` finds."""
    x, y, _ = start.view.pixel(fixed.panel.point(*fixed.at))
    panel = fixed.panel

    def drag(pointer: Pointer, _: bool) -> Wall | None:
        nonlocal panel
        pointer = Pointer(pointer.view, pointer.x + x - start.x, pointer.y + y - start.y)
        if (surface := faces.surface(pointer)) and surface.panel and surface.is_face:
            panel = surface.panel
        point = pointer.on_plane(np.array(panel.origin), panel.axes[OUT])
        return None if point is None else move(panel, point)

    return drag


def _move_panel(picker: PartPicker, panel: Panel, start: Pointer) -> Drag:
    """Slide along the ground when seen from above, and else in the upright plane in view."""
    surface = picker.surface(start)
    ray = start.ray
    grabbed = surface.point if surface else panel.centre
    axes = np.array([panel.axes[ACROSS], np.cross(VERTICAL, panel.axes[ACROSS]), VERTICAL])
    normal = VERTICAL if ray[2] < FROM_ABOVE else axes[np.abs(axes[:2] @ ray).argmax()]

    def drag(pointer: Pointer, fine: bool) -> Wall | None:
        if (point := pointer.on_plane(grabbed, normal)) is None:
            return None
        step = np.array([snapped(way, LENGTH_STEPS[fine]) for way in axes @ (point - grabbed)])
        to = panels.position(panel) + step @ axes
        return panels.move(picker.wall, panel.id, to, magnetic=not fine)

    return drag


def _hold_handles(wall: Wall, hold: Hold, view: View) -> Iterator[Handle]:
    anchor = hold.panel.point(*hold.at)
    right = hold.axes[ACROSS]
    arm = max(HOLD_HANDLES[0], HOLD_HANDLES[1] * _metres_per_unit(view, anchor))

    def resize(metres: float, _: bool) -> Wall:
        return holds.resize(wall, hold.id, hold.depth * 2 ** min(metres / DOUBLING, 10))

    yield _dial(hold, arm, partial(holds.turn, wall, hold.id))
    yield _slider("resize", anchor + arm * right, anchor, right, resize)


def _volume_handles(wall: Wall, volume: Volume, view: View) -> Iterator[Handle]:
    anchor = volume.panel.point(*volume.at)
    unit = _metres_per_unit(view, anchor)

    def resize(axis: int, metres: float, fine: bool) -> Wall:
        length = volume.size[axis] + metres * (1 if axis == OUT else 2)
        return volumes.resize(wall, volume.id, axis, snapped(length, LENGTH_STEPS[fine]))

    arm = volume.size[UP] / 2 + HOLD_HANDLES[1] * unit
    yield _dial(volume, arm, partial(volumes.turn, wall, volume.id))
    for axis, side in ((ACROSS, 1), (UP, -1)):
        way = side * volume.axes[axis]
        point = anchor + way * max(volume.size[axis] / 2, CLEAR * unit)
        yield _slider("resize", point, point, way, partial(resize, axis))
    # Off to one side, since from the front a knob on its tip would hide it.
    tip = anchor + volume.size[OUT] * volume.axes[OUT]
    point = tip - (volume.size[ACROSS] / 2 + CLEAR * unit) * volume.axes[ACROSS]
    yield _slider("depth", point, tip, volume.axes[OUT], partial(resize, OUT))


def _corner_handles(wall: Wall, panel: Panel) -> Iterator[Handle]:
    """A knob on each corner, and one in the middle of each edge that adds a corner there."""
    points = [panel.point(*corner) for corner in outline_of(panel)]
    for index, point in enumerate(points):
        corner = Part("corner", panel.id, index)
        begin = partial(_move_corner, wall, corner, False)
        yield Handle("corner", point, point, panel.axes[ACROSS], begin, corner)
        middle = (point + points[(index + 1) % len(points)]) / 2
        added = Part("corner", panel.id, index + 1)
        begin = partial(_move_corner, wall, added, True)
        yield Handle("add corner", middle, middle, panel.axes[ACROSS], begin, added)


def _move_corner(wall: Wall, corner: Part, is_new: bool, start: Pointer) -> Drag:
    """It steps on a grid, and goes to a near corner of another panel, as seen square to its own."""
    wall = outlines.add_corner(wall, corner.id, corner.corner) if is_new else wall
    panel = panel_of(wall, corner.id)
    others = [p.point(*at) for p in wall.panels if p is not panel for at in p.corners]
    joints = panel.local(np.reshape(others, (-1, 3)))
    joints = joints[np.abs(joints[:, OUT]) < panels.SNAP_DISTANCE, :2]
    x, y, _ = start.view.pixel(panel.point(*outline_of(panel)[corner.corner]))

    def drag(pointer: Pointer, fine: bool) -> Wall | None:
        if pointer is start:
            return wall
        pointer = Pointer(pointer.view, pointer.x + x - start.x, pointer.y + y - start.y)
        if (point := pointer.on_plane(np.array(panel.origin), panel.axes[OUT])) is None:
            return None
        at = panel.local(point)[:2]
        gaps = np.linalg.norm(joints - at, axis=1)
        if not fine and gaps.min(initial=CORNER_SNAP) < CORNER_SNAP:
            return outlines.move_corner(wall, corner.id, corner.corner, joints[gaps.argmin()])
        on_grid = [snapped(each, LENGTH_STEPS[fine]) for each in at]
        return outlines.move_corner(wall, corner.id, corner.corner, on_grid)

    return drag


def _panel_handles(wall: Wall, panel: Panel, view: View) -> Iterator[Handle]:
    id = panel.id
    length = panel.size[1]
    right, _, out = panel.axes
    middle = panel.centre if panel.is_block else panel.point_by_shares(0.5, 0.5)
    arm = ARM * _metres_per_unit(view, middle)
    level = np.cross(right, VERTICAL)

    def stretch(axis: int, side: int, metres: float, fine: bool) -> Wall:
        size = snapped(panel.extent[axis] + metres, LENGTH_STEPS[fine])
        return panels.stretch(wall, id, axis, side, size)

    def move(way: Array, metres: float, fine: bool) -> Wall:
        to = panels.position(panel) + snapped(metres, LENGTH_STEPS[fine]) * way
        return panels.move(wall, id, to, magnetic=not fine)

    def turn(metres: float, fine: bool) -> Wall:
        heading = panel.heading + math.degrees(metres / (2 * arm))
        return panels.turn(wall, id, snapped(heading, ANGLE_STEPS[fine]))

    def lean(metres: float, fine: bool) -> Wall:
        overhang = panel.overhang + math.degrees(metres / max(length, 2 * arm))
        return panels.lean(wall, id, snapped(overhang, ANGLE_STEPS[fine]))

    for axis in (ACROSS, UP, OUT)[: 2 + panel.is_block]:
        for side in (-1, 1):
            way = side * panel.axes[axis]
            point = middle + way * panel.extent[axis] / 2
            stands_on = point[2] < panels.SNAP_DISTANCE and way[2] < -0.5
            if not stands_on and math.dist(view.pixel(point)[:2], view.pixel(middle)[:2]) > CLEAR:
                yield _slider("resize", point, point, way, partial(stretch, axis, side))
    foot, toe = panel.point_by_shares(0, 0), panel.point_by_shares(1, 0)
    top, corner = panel.point_by_shares(0, 1), panel.point_by_shares(1, 1)
    yield _slider("lean", corner + arm * (out + 0.8 * right), corner, out, lean)
    yield _slider("turn", toe + arm * (level + right) / 2, toe, right, turn)
    yield _slider("in, out", foot + arm * level, foot, level, partial(move, level))
    yield _slider("raise", top + arm * VERTICAL / 2, top, VERTICAL, partial(move, VERTICAL))


def _spawn_handle(wall: Wall, spawn: Spawn, view: View) -> Handle:
    anchor = np.array(spawn.at)
    turned = about_z(math.radians(spawn.heading))

    def turn(pointer: Pointer, fine: bool) -> Wall | None:
        if (point := pointer.on_plane(anchor, VERTICAL)) is None:
            return None
        x, y, _ = point - anchor
        heading = wrap_degrees(snapped(math.degrees(math.atan2(-x, y)), ROTATION_STEPS[fine]))
        return replace(wall, spawn=replace(spawn, heading=heading))

    point = anchor + ARM * _metres_per_unit(view, anchor) * turned[:, 1]
    return Handle("turn", point, anchor, turned[:, 0], lambda _: turn)


def _dial(fixed: Hold | Volume, arm: float, turn: Callable[[float], Wall]) -> Handle:
    """A handle that goes round something on a face. ``turn`` is given its new rotation."""
    anchor = fixed.panel.point(*fixed.at)
    right, up, out = fixed.axes

    def drag(pointer: Pointer, fine: bool) -> Wall | None:
        if (point := pointer.on_plane(anchor, out)) is None:
            return None
        across, along, _ = fixed.panel.axes @ (point - anchor)
        return turn(snapped(math.degrees(math.atan2(-across, along)), ROTATION_STEPS[fine]))

    return Handle("turn", anchor + arm * up, anchor, right, lambda _: drag)


def _slider(
    verb: str, point: Array, anchor: Array, way: Array, slide: Callable[[float, bool], Wall]
) -> Handle:
    """A handle that moves along a line. ``slide`` is given the metres dragged so far."""

    def begin(start: Pointer) -> Drag:
        unit = _metres_per_unit(start.view, point)
        here, there = start.view.project(np.array([point, point + unit * way]))[:, :2]
        seen = float(np.linalg.norm(there - here))
        along = (there - here) / seen if seen > 1e-3 else np.array([0.0, -1.0])
        rate = along * unit / max(seen, END_ON)
        return lambda now, fine: slide(float(rate @ (now.x - start.x, now.y - start.y)), fine)

    return Handle(verb, point, anchor, way, begin)


def _metres_per_unit(view: View, point: Array) -> float:
    """The metres that one unit of the picture covers, at a point's depth."""
    return max(view.pixel(point)[2], 0.1) / view.focal_length
