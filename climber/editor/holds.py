"""Changes to holds. Each takes a wall and returns a new one, or raises an ``InputError``."""

from dataclasses import replace
from typing import Any

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.editor import route
from climber.editor.parts import clamped, rounded, wrap_degrees
from climber.wall.format.reader import HOLD_SIZE, MAX_HOLDS
from climber.wall.model import Wall
from climber.wall.parts.holds import USUAL_SIZES, Hold
from climber.wall.parts.panels import Panel
from climber.wall.rules import foot_refusal
from climber.wall.shapes.polygon import nearest_inside

BORDER = 0.04  # m of face left round a hold that is pushed to the edge
LIP = 0.015  # m, the same on a volume


def place_on(panel: Panel, point: Array) -> tuple[float, float]:
    """The (right, up) on a face nearest to a world point, to 1 cm and inside ``BORDER``."""
    right, up, _ = panel.local(point).tolist()
    if panel.outline:
        inside = nearest_inside(panel.corners, (right, up), BORDER if panel.host is panel else LIP)
        right, up = (round(each, 2) + 0.0 for each in inside.tolist())
        if panel.distance_off((right, up)) > 0:
            raise InputError("The face is too narrow there.")
        return right, up
    width, length = panel.size
    half = max(width / 2 - BORDER, 0.0)
    border = min(BORDER, length / 2)
    right, up = clamped(right, -half, half), clamped(up, border, length - border)
    return round(right, 2) + 0.0, round(up, 2)


def add(wall: Wall, hold: Hold) -> Wall:
    if len(wall.holds) >= MAX_HOLDS:
        raise InputError(f"A wall is limited to {MAX_HOLDS:,} holds.")
    return _with_hold(wall, hold)


def move(wall: Wall, id: str, panel: Panel, point: Array) -> Wall:
    """Move a hold to the place on ``panel`` that is nearest to a world point."""
    for each in route.routes(wall):
        if id in route.start_feet(each) and (why := foot_refusal(each, panel.id)):
            raise InputError(f"A foot starts on this hold, and {why}.")
    return change(wall, id, panel=panel, at=place_on(panel, point))


def turn(wall: Wall, id: str, rotation: float) -> Wall:
    return change(wall, id, rotation=wrap_degrees(rotation))


def resize(wall: Wall, id: str, depth: float) -> Wall:
    """Set a hold's depth in metres, clamped to the allowed range."""
    size = rounded(clamped(depth, HOLD_SIZE.low, HOLD_SIZE.high))
    return change(wall, id, size=None if size == USUAL_SIZES[wall.holds[id].kind] else size)


def set_kind(wall: Wall, id: str, kind: str) -> Wall:
    """Change a hold's kind, and reset its size and incut to that kind's defaults."""
    if kind == wall.holds[id].kind:
        return wall
    return change(wall, id, kind=kind, size=None, incut=None)


def set_feet_only(wall: Wall, id: str, feet_only: bool) -> Wall:
    """Set whether a hold is for feet only."""
    if feet_only and (id in wall.route.finish or id in route.start_hands(wall)):
        raise InputError("A hand starts or finishes on this hold, so it cannot be for feet only.")
    return change(wall, id, feet_only=feet_only)


def change(wall: Wall, id: str, **fields: Any) -> Wall:
    """Replace some of a hold's fields."""
    return _with_hold(wall, replace(wall.holds[id], **fields))


def delete(wall: Wall, *ids: str) -> Wall:
    """Delete holds, and remove them from every route and problem."""
    gone = set(ids)
    holds = {id: hold for id, hold in wall.holds.items() if id not in gone}
    problems = tuple(
        replace(
            problem,
            holds=tuple(id for id in problem.holds if id not in gone),
            feet=tuple(id for id in problem.feet if id not in gone),
        )
        for problem in wall.problems
    )
    return route.without(replace(wall, holds=holds, problems=problems), gone)


def _with_hold(wall: Wall, hold: Hold) -> Wall:
    if hold.grip_point[2] < 0:
        raise InputError("A hold cannot go below the ground.")
    return replace(wall, holds={**wall.holds, hold.id: hold})
