"""The inspector's rows for what is climbed: the chosen problem, or else the wall's own route."""

from collections.abc import Iterable, Iterator
from functools import partial

from climber.app.editor.cards.field_kinds import Field, NumberField, TextField, Toggle, ToggleRow
from climber.base.terms import LIMBS
from climber.base.values import text
from climber.editor import holds, problems, route
from climber.render.materials.palette import GOOD, LIMB_COLOURS
from climber.wall.model import Wall

LIMB_MARKS = dict(zip(LIMBS, ("LH", "RH", "LF", "RF"), strict=True))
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


def climb_fields(wall: Wall) -> list[Field]:
    return [*_words_fields(wall), *_for_route(wall, _route_fields(wall)), *_feet_fields(wall)]


def hold_route_fields(wall: Wall, id: str) -> list[Field]:
    return [*_for_route(wall, _mark_fields(wall, id)), _use_field(wall, id)]


def panel_route_fields(wall: Wall, id: str) -> list[Field]:
    return list(_for_route(wall, [_feet_on(wall, id)]))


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


def _feet_on(wall: Wall, id: str) -> ToggleRow:
    feet_on = Toggle(
        "Only here",
        id in wall.route.feet_on,
        partial(route.toggle_feet_on, panel=id),
        "The feet may use only the panels and blocks that have this on, and their holds.",
    )
    return ToggleRow("Feet", [feet_on])
