"""What a click does with each tool."""

import math
from functools import partial
from typing import NamedTuple

from climber.app.editor.tools.picking import PartPicker, Pointer, Surface
from climber.base.errors import InputError
from climber.editor import holds, panels, problems, route, volumes
from climber.editor.document import Document
from climber.editor.parts import Part, outline_of, rounded_point, snapped
from climber.wall.model import Wall
from climber.wall.parts.holds import GRIP_STANDOFF, HOLD_KINDS, Hold
from climber.wall.parts.panels import Panel, Volume

ROCK_STANDOFF = 0.02  # m
GRID = 0.05  # m, on which new panels and blocks stand

HINTS = {
    "select": "Click anything on the wall to select it. Then drag it, or one of its knobs.",
    "jug": "Click to place a jug: deep, and the easiest to hang from.",
    "edge": "Click to place an edge: a flat ledge for the fingertips.",
    "crimp": "Click to place a crimp: tiny, and tiring.",
    "sloper": "Click to place a sloper: round, and good only from straight below.",
    "pinch": "Click to place a pinch: squeezed, and pulled from either side.",
    "pocket": "Click to place a pocket: room for two or three fingers.",
    "foot": "Click to place a foothold.",
    "use": "Click a hold to put it in the problem, again for feet only, and again to take it out.",
    "start": "Click one or two holds for the hands, then any for the feet. Again takes a mark off.",
    "finish": "Click the last hold, or rock for a finish line. Again takes the mark off.",
    "panel": "Click near a panel's top or side to carry it on, or the ground for a new one.",
    "corners": "Click a panel. Drag its corners, or a + on an edge for a new one. Del deletes one.",
    "volume": "Click a panel's face to bolt a volume on it. Its faces take holds.",
    "block": "Click the ground, the top of a block, or a panel's face.",
    "spawn": "Click where the climber stands. A wall with a spawn begins on foot.",
    "goal": "Click where a course on foot ends.",
}


class ClickResult(NamedTuple):
    """The wall after a click, the edit's name for undo, and the part that it made."""

    wall: Wall
    action: str
    made: Part | None = None


def click(
    tool: str, document: Document, picker: PartPicker, pointer: Pointer, problem: str = ""
) -> ClickResult:
    """Apply a tool under the pointer. Raises ``InputError`` if it cannot be used there.

    Marks and new holds go to the ``problem``, or with "" to the wall's own route.
    """
    wall = picker.wall
    part = picker.part(pointer)
    surface = picker.surface(pointer)
    hold = part.id if part and part.kind == "hold" else None
    edit_route = partial(problems.edit_route, wall, problem)
    if tool == "use":
        if not (problem and hold):
            raise InputError(HINTS[tool] if problem else "Pick a problem at the top, or a new one.")
        return ClickResult(problems.next_use(wall, problem, hold), "use hold")
    if tool == "corners":
        return ClickResult(wall, "", _nearest_corner(surface))
    if tool == "start":
        place = hold or _bare_start(surface)
        return ClickResult(edit_route(partial(route.toggle_start, place=place)), "mark start")
    if tool == "finish" and hold:
        return ClickResult(edit_route(partial(route.toggle_finish, hold=hold)), "mark finish")
    if tool == "finish" and surface and surface.is_rock:
        line = partial(route.set_finish_height, height=snapped(surface.point[2], GRID))
        return ClickResult(edit_route(line), "mark finish")
    if tool == "finish" or surface is None:
        raise InputError(HINTS[tool])
    if tool in ("spawn", "goal"):
        if not surface.is_floor:
            raise InputError(f"The {tool} goes on the ground, or on top of something.")
        if tool == "spawn":
            return ClickResult(route.put_spawn(wall, surface.point), "place spawn", Part("spawn"))
        return ClickResult(route.put_goal(wall, surface.point), "place goal", Part("goal"))
    made_part = new_part(
        tool, document.new_id(tool[0] if tool not in HOLD_KINDS else "h"), surface, pointer
    )
    if isinstance(made_part, Hold):
        wall = holds.add(wall, made_part)
        wall = problems.next_use(wall, problem, made_part.id) if problem else wall
    elif isinstance(made_part, Volume):
        wall = volumes.add(wall, made_part)
    else:
        wall = panels.add(wall, made_part)
    return ClickResult(wall, f"place {Part.of(made_part).kind}", Part.of(made_part))


def new_part(tool: str, id: str, surface: Surface, pointer: Pointer) -> Hold | Panel | Volume:
    """The hold, the panel, the block or the volume that a click would make."""
    panel = surface.panel
    point = surface.point.copy()
    if tool in HOLD_KINDS:
        if panel and surface.is_face:
            return Hold(id, panel, holds.place_on(panel, point), tool)
        if panel:
            kind = Part.of(panel).kind
            raise InputError(f"Holds go on a {kind}'s front. Turn the {kind}, or the view.")
        raise InputError("Holds go on panels, volumes and blocks. Rock has its own everywhere.")
    if tool == "panel" and panel and not panel.is_block:
        return panels.new_adjoining_panel(id, panel.host, point)
    if tool == "volume" and panel and surface.is_face:
        return volumes.new_volume(id, panel.host, point)
    if tool == "block" and panel and surface.is_face:
        return panels.new_block_on_face(id, panel.host, point)
    if tool == "volume" or not surface.is_floor:
        raise InputError(HINTS[tool])
    point[:2] = snapped(point[0], GRID), snapped(point[1], GRID)
    x, y, _ = pointer.view.axes[0]
    heading = snapped(math.degrees(math.atan2(y, x)), 90)  # so that it faces the eye
    return (panels.new_ground_panel if tool == "panel" else panels.new_block)(id, point, heading)


def _nearest_corner(surface: Surface | None) -> Part | None:
    """The nearest corner of the panel that was clicked, or None for a click on none."""
    if surface is None or surface.panel is None:
        return None
    panel = surface.panel.host
    if panel.is_block:
        raise InputError("A block is always a box. Only a panel has an outline.")
    gaps = [math.dist(panel.point(*corner), surface.point) for corner in outline_of(panel)]
    return Part("corner", panel.id, gaps.index(min(gaps)))


def _bare_start(surface: Surface | None) -> route.Place:
    """A start place on rock or on a bare face."""
    if surface and surface.is_rock:
        return rounded_point(surface.point + ROCK_STANDOFF * surface.normal)
    if surface and surface.is_face:
        return rounded_point(surface.point + GRIP_STANDOFF * surface.normal)
    raise InputError(HINTS["start"])
