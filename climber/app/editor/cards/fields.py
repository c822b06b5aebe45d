"""The properties that the inspector shows for the selected part, a problem or the whole wall."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from climber.app.editor.cards.field_kinds import Field, NumberField, Toggle, ToggleRow
from climber.app.editor.cards.route_fields import (
    climb_fields,
    hold_route_fields,
    panel_route_fields,
)
from climber.editor import holds, outlines, panels, volumes
from climber.editor.panels import ACROSS, OUT, UP
from climber.editor.parts import Part, outline_of, panel_of, volume_of, wrap_degrees
from climber.wall.model import Wall
from climber.wall.parts.holds import HOLD_KINDS
from climber.wall.parts.panels import TAGS
from climber.wall.shapes.volumes import VOLUME_SHAPES

TAG_TIPS = {
    "cover": "A climber on foot can hide behind it.",
    "cling": "It can be wall-jumped from.",
}


def fields(wall: Wall, part: Part | None) -> list[Field]:
    """The inspector's rows for a part or, with None, for the wall or the problem that it is.

    Their changes take and return the whole wall.
    """
    if part is None:
        return climb_fields(wall)
    match part.kind:
        case "hold":
            return [*_hold_fields(wall.whole, part.id), *hold_route_fields(wall, part.id)]
        case "panel" | "block":
            return [*_panel_fields(wall, part.id), *panel_route_fields(wall, part.id)]
        case "volume":
            return list(_volume_fields(wall, part.id))
        case "corner":
            return list(_corner_fields(part))
    return list(_spawn_or_goal_fields(part.kind))


def _hold_fields(wall: Wall, id: str) -> Iterator[Field]:
    hold = wall.holds[id]
    kinds = [
        Toggle(kind, kind == hold.kind, partial(holds.set_kind, id=id, kind=kind))
        for kind in HOLD_KINDS
    ]
    yield from (ToggleRow("", kinds[:4]), ToggleRow("", kinds[4:]))

    def move(wall: Wall, at: list[float]) -> Wall:
        panel = wall.holds[id].panel
        return holds.move(wall, id, panel, panel.point(*at))

    yield from _place_fields(lambda wall: wall.holds[id].at, move)
    yield NumberField(
        "Turn",
        "deg",
        15,
        lambda wall: wall.holds[id].rotation,
        lambda wall, degrees: holds.turn(wall, id, degrees),
        "At 0 it takes a pull downward. 90 is a sidepull, and 180 an undercling.",
    )
    yield NumberField(
        "Depth",
        "mm",
        2 if hold.depth < 0.03 else 5,
        lambda wall: wall.holds[id].depth * 1000,
        lambda wall, mm: holds.resize(wall, id, mm / 1000),
        "How much room there is for the fingers. More is easier.",
    )


def _panel_fields(wall: Wall, id: str) -> Iterator[Field]:
    panel = panel_of(wall, id)

    def length(axis: int, wall: Wall) -> float:
        return float(panel_of(wall, id).extent[axis])

    def stretch(axis: int, side: int, wall: Wall, metres: float) -> Wall:
        return panels.stretch(wall, id, axis, side, metres)

    def place(axis: int, wall: Wall) -> float:
        return float(panels.position(panel_of(wall, id))[axis])

    def move(axis: int, wall: Wall, metres: float) -> Wall:
        to = panels.position(panel_of(wall, id)).copy()
        to[axis] = metres
        return panels.move(wall, id, to)

    sizes = (("Width", ACROSS, 0), ("Height", UP, 1), ("Depth", OUT, -1))
    for name, axis, side in sizes[: 2 + panel.is_block]:
        yield NumberField(name, "m", 0.1, partial(length, axis), partial(stretch, axis, side))
    if not panel.is_block:
        rectangle = partial(outlines.make_rectangle, id=id)
        triangle = partial(outlines.make_triangle, id=id)
        tip = "Click again to move its point. The Corners tool makes any other shape."
        shapes = [
            Toggle("Rectangle", not panel.outline, rectangle, "Fill its width and its height."),
            Toggle("Triangle", len(panel.outline) == 3, triangle, tip),
        ]
        yield ToggleRow("Shape", shapes)
    yield NumberField(
        "Lean",
        "deg",
        5,
        lambda wall: panel_of(wall, id).overhang,
        lambda wall, degrees: panels.lean(wall, id, degrees),
        "Over the climber. Below 0 it is a slab, and 90 is a roof.",
    )
    yield NumberField(
        "Turn",
        "deg",
        5,
        lambda wall: panel_of(wall, id).heading,
        lambda wall, degrees: panels.turn(wall, id, degrees),
    )
    for axis, name in enumerate("XYZ"):
        yield NumberField(name, "m", 0.1, partial(place, axis), partial(move, axis))
    tags = [
        Toggle(tag, tag in panel.tags, partial(panels.toggle_tag, id=id, tag=tag), TAG_TIPS[tag])
        for tag in TAGS
    ]
    yield ToggleRow("On foot", tags)


def _volume_fields(wall: Wall, id: str) -> Iterator[Field]:
    now = volume_of(wall, id).shape
    shapes = [
        Toggle(shape, shape == now, partial(volumes.set_shape, id=id, shape=shape))
        for shape in VOLUME_SHAPES
    ]
    yield from (ToggleRow("", shapes[:2]), ToggleRow("", shapes[2:]))

    def move(wall: Wall, at: list[float]) -> Wall:
        panel = volume_of(wall, id).panel
        return volumes.move(wall, id, panel, panel.point(*at))

    def resize(axis: int, wall: Wall, metres: float) -> Wall:
        return volumes.resize(wall, id, axis, metres)

    yield from _place_fields(lambda wall: volume_of(wall, id).at, move)
    yield NumberField(
        "Turn",
        "deg",
        15,
        lambda wall: volume_of(wall, id).rotation,
        lambda wall, degrees: volumes.turn(wall, id, degrees),
    )
    for axis, name in enumerate(("Width", "Height", "Depth")):
        read = partial(lambda axis, wall: volume_of(wall, id).size[axis], axis)
        yield NumberField(name, "m", 0.05, read, partial(resize, axis))


def _corner_fields(part: Part) -> Iterator[Field]:
    return _place_fields(
        lambda wall: outline_of(panel_of(wall, part.id))[part.corner],
        lambda wall, at: outlines.move_corner(wall, part.id, part.corner, at),
    )


def _place_fields(
    place: Callable[[Wall], tuple[float, float]], move: Callable[[Wall, list[float]], Wall]
) -> Iterator[Field]:
    """The two rows of a place on a face."""

    def read(axis: int, wall: Wall) -> float:
        return place(wall)[axis]

    def write(axis: int, wall: Wall, metres: float) -> Wall:
        at = list(place(wall))
        at[axis] = metres
        return move(wall, at)

    for axis, name in enumerate(("Across", "Up")):
        yield NumberField(name, "m", 0.05, partial(read, axis), partial(write, axis))


def _spawn_or_goal_fields(kind: str) -> Iterator[Field]:
    key, name, unit, step = (
        ("heading", "Turn", "deg", 15) if kind == "spawn" else ("radius", "Radius", "m", 0.2)
    )

    def write(wall: Wall, value: float) -> Wall:
        value = wrap_degrees(value) if kind == "spawn" else value
        changes: dict[str, Any] = {kind: replace(getattr(wall, kind), **{key: value})}
        return replace(wall, **changes)

    yield NumberField(name, unit, step, lambda wall: getattr(getattr(wall, kind), key), write)
