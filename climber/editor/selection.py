"""What the keys do to a selected part of any kind."""

from dataclasses import replace

import numpy as np

from climber.base.terms import Array
from climber.editor import holds, outlines, panels, route, volumes
from climber.editor.parts import Part, outline_of, panel_of, volume_of, wrap_degrees
from climber.wall.model import Wall

COPY_OFFSET = np.array([0.25, 0.0, 0.0])  # m, in a panel's axes
GROWTH = 1.25  # of a hold's depth or a volume's size, at each step
LEAST_GROWTH = 0.001  # m
STRETCH = 0.1  # m of a panel's width and height, at each step


def place_of(wall: Wall, part: Part) -> Array:
    """The middle of a part, in the world."""
    match part.kind:
        case "hold":
            return wall.holds[part.id].grip_point
        case "panel" | "block":
            return panel_of(wall, part.id).centre
        case "volume":
            return volume_of(wall, part.id).centre
        case "corner":
            panel = panel_of(wall, part.id)
            return panel.point(*outline_of(panel)[part.corner])
    return np.array(getattr(wall, part.kind).at)


def delete(wall: Wall, part: Part) -> Wall:
    match part.kind:
        case "hold":
            return holds.delete(wall, part.id)
        case "panel" | "block":
            return panels.delete(wall, part.id)
        case "volume":
            return volumes.delete(wall, part.id)
        case "corner":
            return outlines.delete_corner(wall, part.id, part.corner)
    return replace(wall, spawn=None) if part.kind == "spawn" else replace(wall, goal=None)


def can_copy(part: Part) -> bool:
    return part.is_solid or part.kind in ("hold", "volume")


def copy(wall: Wall, part: Part, new_id: str) -> Wall:
    """Add a copy beside it."""
    if part.kind != "hold":
        return (panels.copy if part.is_solid else volumes.copy)(wall, part.id, new_id)
    hold = wall.holds[part.id]
    beside = hold.grip_point - np.copysign(COPY_OFFSET, hold.at[0]) @ hold.panel.axes
    return holds.add(wall, replace(hold, id=new_id, at=holds.place_on(hold.panel, beside)))


def nudge(wall: Wall, part: Part, right: float, up: float) -> Wall:
    """Move it by some metres: along its face if it is on one, and else upright."""
    match part.kind:
        case "hold" | "volume":
            fixed = wall.holds[part.id] if part.kind == "hold" else volume_of(wall, part.id)
            move = holds.move if part.kind == "hold" else volumes.move
            point = fixed.panel.point(*np.add(fixed.at, (right, up)))
            return move(wall, part.id, fixed.panel, point)
        case "panel" | "block":
            panel = panel_of(wall, part.id)
            step = right * panel.axes[panels.ACROSS] + (0, 0, up)
            return panels.move(wall, part.id, panels.position(panel) + step)
        case "corner":
            at = np.add(outline_of(panel_of(wall, part.id))[part.corner], (right, up))
            return outlines.move_corner(wall, part.id, part.corner, at)
    put = route.put_spawn if part.kind == "spawn" else route.put_goal
    return put(wall, place_of(wall, part) + np.array([right, up, 0]))


def turn(wall: Wall, part: Part, degrees: float) -> Wall:
    """Rotate it anticlockwise."""
    match part.kind:
        case "hold":
            return holds.turn(wall, part.id, wall.holds[part.id].rotation + degrees)
        case "panel" | "block":
            return panels.turn(wall, part.id, panel_of(wall, part.id).heading + degrees)
        case "volume":
            return volumes.turn(wall, part.id, volume_of(wall, part.id).rotation + degrees)
        case "spawn" if wall.spawn:
            heading = wrap_degrees(wall.spawn.heading + degrees)
            return replace(wall, spawn=replace(wall.spawn, heading=heading))
    return wall


def grow(wall: Wall, part: Part, way: int) -> Wall:
    """Make it one step larger, or with -1 smaller."""
    match part.kind:
        case "hold":
            depth = wall.holds[part.id].depth
            step = max(abs(depth * GROWTH**way - depth), LEAST_GROWTH)
            wall = holds.resize(wall, part.id, depth + way * step)
        case "panel" | "block":
            for axis, side in ((panels.ACROSS, 0), (panels.UP, 1)):
                length = panel_of(wall, part.id).extent[axis] + way * STRETCH
                wall = panels.stretch(wall, part.id, axis, side, length)
        case "volume":
            for axis, length in enumerate(volume_of(wall, part.id).size):
                wall = volumes.resize(wall, part.id, axis, length * GROWTH**way)
    return wall
