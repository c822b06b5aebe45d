"""The properties that the inspector shows for the selected part, or for the whole wall."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from climber.base.terms import LIMBS
from climber.base.values import text
from climber.editor import holds, panels, route
from climber.editor.panels import ACROSS, OUT, UP
from climber.editor.parts import Part, panel_of, wrap_degrees
from climber.render.materials.palette import GOOD, LIMB_COLOURS, WARNING, Colour
from climber.wall.model import HOLD_KINDS, TAGS, Wall

LIMB_MARKS = dict(zip(LIMBS, ("LH", "RH", "LF", "RF"), strict=True))
TAG_TIPS = {
    "cover": "A climber on foot can hide behind it.",
    "cling": "It can be wall-jumped from.",
}


class NumberField(NamedTuple):
    """A number. ``read`` and ``write`` use the unit that it is shown in."""

    name: str
    unit: str
    step: float
    read: Callable[[Wall], float]
    write: Callable[[Wall, float], Wall]
    tip: str = ""


class TextField(NamedTuple):
    name: str
    value: str
    write: Callable[[Wall, str], Wall]


class Toggle(NamedTuple):
    """A button that is on or off. ``flip`` returns the wall after a click on it."""

    name: str
    on: bool
    flip: Callable[[Wall], Wall]
    tip: str = ""
    colour: Colour = WARNING


class ToggleRow(NamedTuple):
    """Toggles that share a row and a label."""

    name: str
    toggles: list[Toggle]


Field: TypeAlias = NumberField | TextField | ToggleRow


def fields(wall: Wall, part: Part | None) -> list[Field]:
    """The inspector's rows for a part or, with None, for the wall."""
    if part is None:
        return list(_wall_fields(wall))
    if part.kind == "hold":
        return list(_hold_fields(wall, part.id))
    return list(_panel_fields(wall, part.id) if part.is_solid else _spawn_or_goal_fields(part.kind))


def _wall_fields(wall: Wall) -> Iterator[Field]:
    def write(key: str, wall: Wall, words: str) -> Wall:
        changes: dict[str, Any] = {key: text(words) or (wall.name if key == "name" else "")}
        return replace(wall, **changes)

    for key in ("name", "description", "grade"):
        yield TextField(key.capitalize(), getattr(wall, key), partial(write, key))
    top_out = wall.route.top_out
    height = wall.route.finish_height
    tops = (float(panel.point(0, panel.size[1])[2]) for panel in wall.panels)
    usual = round(max(tops, default=3.0) - 0.5, 1) if height is None else None
    ends = [
        Toggle(
            "Top out",
            top_out,
            lambda wall: route.set_top_out(wall, not top_out),
            "Standing on top, above every hold, is a finish.",
        ),
        Toggle(
            "Line",
            height is not None,
            lambda wall: route.set_finish_height(wall, usual),
            "Anything held above some height is a finish.",
        ),
    ]
    yield ToggleRow("Ends by", ends)
    if height is not None:
        yield NumberField(
            "Line at", "m", 0.1, lambda w: w.route.finish_height or 0, route.set_finish_height
        )
    footless = wall.route.footless
    no_matching = wall.route.no_matching
    rules = [
        Toggle(
            "Footless",
            footless,
            lambda wall: route.set_footless(wall, not footless),
            "The feet take nothing. To allow a kickboard, select it and choose Only here.",
        ),
        Toggle(
            "No match",
            no_matching,
            lambda wall: route.set_no_matching(wall, not no_matching),
            "The hands may share no hold but the start and the finish.",
        ),
    ]
    yield ToggleRow("Rules", rules)


def _hold_fields(wall: Wall, id: str) -> Iterator[Field]:
    hold = wall.holds[id]
    kinds = [
        Toggle(kind, kind == hold.kind, partial(holds.set_kind, id=id, kind=kind))
        for kind in HOLD_KINDS
    ]
    yield from (ToggleRow("", kinds[:4]), ToggleRow("", kinds[4:]))

    def move(axis: int, wall: Wall, metres: float) -> Wall:
        panel = wall.holds[id].panel
        at = list(wall.holds[id].at)
        at[axis] = metres
        return holds.move(wall, id, panel, panel.point(*at))

    for axis, name in enumerate(("Across", "Up")):
        read = partial(lambda axis, wall: wall.holds[id].at[axis], axis)
        yield NumberField(name, "m", 0.05, read, partial(move, axis))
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
    limbs = [
        Toggle(
            mark,
            wall.route.start.get(limb) == id,
            partial(route.toggle_limb, limb=limb, hold=id),
            f"The {limb.replace('_', ' ')} starts here.",
            colour,
        )
        for (limb, mark), colour in zip(LIMB_MARKS.items(), LIMB_COLOURS, strict=True)
    ]
    yield ToggleRow("Start", limbs)
    finish = partial(route.toggle_finish, hold=id)
    for_feet = partial(holds.set_feet_only, id=id, feet_only=not hold.feet_only)
    rules = [
        Toggle("Finish here", id in wall.route.finish, finish, "Both hands end on it.", GOOD),
        Toggle("Feet only", hold.feet_only, for_feet, "No hand may take it."),
    ]
    yield ToggleRow("", rules)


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
    feet_on = Toggle(
        "Only here",
        id in wall.route.feet_on,
        partial(route.toggle_feet_on, panel=id),
        "The feet may use only the panels and blocks that have this on, and their holds.",
    )
    yield ToggleRow("Feet", [feet_on])


def _spawn_or_goal_fields(kind: str) -> Iterator[Field]:
    key, name, unit, step = (
        ("heading", "Turn", "deg", 15) if kind == "spawn" else ("radius", "Radius", "m", 0.2)
    )

    def write(wall: Wall, value: float) -> Wall:
        value = wrap_degrees(value) if kind == "spawn" else value
        changes: dict[str, Any] = {kind: replace(getattr(wall, kind), **{key: value})}
        return replace(wall, **changes)

    yield NumberField(name, unit, step, lambda wall: getattr(getattr(wall, kind), key), write)
