"""The properties that the inspector shows for the selected part, a problem or the whole wall."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple, TypeAlias

from climber.base.terms import LIMBS
from climber.base.values import text
from climber.editor import holds, outlines, panels, problems, route, volumes
from climber.editor.panels import ACROSS, OUT, UP
from climber.editor.parts import Part, outline_of, panel_of, volume_of, wrap_degrees
from climber.render.materials.palette import GOOD, LIMB_COLOURS, WARNING, Colour
from climber.wall.model import HOLD_KINDS, TAGS, Wall
from climber.wall.shapes.volumes import VOLUME_SHAPES

LIMB_MARKS = dict(zip(LIMBS, ("LH", "RH", "LF", "RF"), strict=True))
TAG_TIPS = {
    "cover": "A climber on foot can hide behind it.",
    "cling": "It can be wall-jumped from.",
}
USE_TIPS = {
    "hands": "In this problem, for hands and feet.",
    "feet": "In this problem, for feet only.",
    "off": "Not in this problem, unless its feet are open.",
}
OPEN_FEET_CHOICES = {
    "": ("Listed", "The feet may use only this problem's holds."),
    "footholds": ("Chips", "The feet may also use any foothold on the wall."),
    "all": ("Any", "The feet may use any hold on the wall."),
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
    tip: str = ""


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
    """The inspector's rows for a part or, with None, for the wall or the problem that it is.

    Their changes take and return the whole wall.
    """
    if part is None:
        return [*_words_fields(wall), *_for_route(wall, _route_fields(wall)), *_feet_fields(wall)]
    match part.kind:
        case "hold":
            marks = _for_route(wall, _mark_fields(wall, part.id))
            return [*_hold_fields(wall.whole, part.id), *marks, _use_field(wall, part.id)]
        case "panel" | "block":
            return [*_panel_fields(wall, part.id), *_for_route(wall, [_feet_on(wall, part.id)])]
        case "volume":
            return list(_volume_fields(wall, part.id))
        case "corner":
            return list(_corner_fields(part))
    return list(_spawn_or_goal_fields(part.kind))


def _for_route(wall: Wall, rows: Iterable[NumberField | ToggleRow]) -> Iterator[Field]:
    """Rows that change a wall's route, made to change that of the problem that it is, if any."""
    name = wall.problem

    def read(row: NumberField, whole: Wall) -> float:
        return row.read(whole.with_problem(name) if name else whole)

    def write(row: NumberField, whole: Wall, value: float) -> Wall:
        return problems.edit_route(whole, name, lambda routed: row.write(routed, value))

    for row in rows:
        if isinstance(row, NumberField):
            yield row._replace(read=partial(read, row), write=partial(write, row))
        else:
            flips = (partial(problems.edit_route, name=name, edit=t.flip) for t in row.toggles)
            toggles = [t._replace(flip=flip) for t, flip in zip(row.toggles, flips, strict=True)]
            yield row._replace(toggles=toggles)


def _words_fields(wall: Wall) -> Iterator[Field]:
    name = wall.problem

    def write(key: str, whole: Wall, words: str) -> Wall:
        if key == "name" and not text(words):
            return whole
        if key == "name" and name:
            return problems.rename(whole, name, words)
        return problems.change(whole, name, **{key: text(words)})

    for key in ("name", "description", "grade"):
        value = getattr(wall.problem_named(name) if name else wall, key)
        tip = f"Click to type the {'problem' if name else 'wall'}'s {key}."
        yield TextField(key.capitalize(), value, partial(write, key), tip)


def _feet_fields(wall: Wall) -> Iterator[Field]:
    if name := wall.problem:
        now = wall.problem_named(name).open_feet

        def choose(choice: str, whole: Wall) -> Wall:
            return problems.change(whole, name, open_feet=choice)

        choices = OPEN_FEET_CHOICES.items()
        toggles = [Toggle(label, c == now, partial(choose, c), tip) for c, (label, tip) in choices]
        yield ToggleRow("Feet", toggles)


def _route_fields(wall: Wall) -> Iterator[NumberField | ToggleRow]:
    top_out = wall.route.top_out
    height = wall.route.finish_height
    tops = (float(panel.point_by_shares(0.5, 1)[2]) for panel in wall.panels)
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


def _mark_fields(wall: Wall, id: str) -> Iterator[ToggleRow]:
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
    tip = "Both hands end on it."
    yield ToggleRow("Finish", [Toggle("Finish here", id in wall.route.finish, finish, tip, GOOD)])


def _use_field(wall: Wall, id: str) -> ToggleRow:
    """Which limbs may take a hold, in a problem or on the wall's own route."""
    if name := wall.problem:
        now = problems.use_of(wall.problem_named(name), id)
        choose = partial(problems.set_use, name=name, hold=id)
        uses = USE_TIPS.items()
        toggles = [Toggle(u.capitalize(), u == now, partial(choose, use=u), tip) for u, tip in uses]
        return ToggleRow("Use", toggles)
    feet_only = wall.holds[id].feet_only
    flip = partial(holds.set_feet_only, id=id, feet_only=not feet_only)
    return ToggleRow("Use", [Toggle("Feet only", feet_only, flip, "No hand may take it.")])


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


def _feet_on(wall: Wall, id: str) -> ToggleRow:
    feet_on = Toggle(
        "Only here",
        id in wall.route.feet_on,
        partial(route.toggle_feet_on, panel=id),
        "The feet may use only the panels and blocks that have this on, and their holds.",
    )
    return ToggleRow("Feet", [feet_on])


def _volume_fields(wall: Wall, id: str) -> Iterator[Field]:
    now = volume_of(wall, id).shape
    shapes = [
        Toggle(shape, shape == now, partial(volumes.set_shape, id=id, shape=shape))
        for shape in VOLUME_SHAPES
    ]
    yield from (ToggleRow("", shapes[:2]), ToggleRow("", shapes[2:]))

    def move(axis: int, wall: Wall, metres: float) -> Wall:
        volume = volume_of(wall, id)
        at = list(volume.at)
        at[axis] = metres
        return volumes.move(wall, id, volume.panel, volume.panel.point(*at))

    def resize(axis: int, wall: Wall, metres: float) -> Wall:
        return volumes.resize(wall, id, axis, metres)

    for axis, name in enumerate(("Across", "Up")):
        read = partial(lambda axis, wall: volume_of(wall, id).at[axis], axis)
        yield NumberField(name, "m", 0.05, read, partial(move, axis))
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
    def read(axis: int, wall: Wall) -> float:
        return outline_of(panel_of(wall, part.id))[part.corner][axis]

    def move(axis: int, wall: Wall, metres: float) -> Wall:
        at = [metres if each == axis else read(each, wall) for each in (ACROSS, UP)]
        return outlines.move_corner(wall, part.id, part.corner, at)

    for axis, name in enumerate(("Across", "Up")):
        yield NumberField(name, "m", 0.05, partial(read, axis), partial(move, axis))


def _spawn_or_goal_fields(kind: str) -> Iterator[Field]:
    key, name, unit, step = (
        ("heading", "Turn", "deg", 15) if kind == "spawn" else ("radius", "Radius", "m", 0.2)
    )

    def write(wall: Wall, value: float) -> Wall:
        value = wrap_degrees(value) if kind == "spawn" else value
        changes: dict[str, Any] = {kind: replace(getattr(wall, kind), **{key: value})}
        return replace(wall, **changes)

    yield NumberField(name, unit, step, lambda wall: getattr(getattr(wall, kind), key), write)
