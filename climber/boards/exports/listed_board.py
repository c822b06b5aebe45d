"""Reads the board and the angle that a record lists."""

import re
from collections.abc import Sequence

from climber.base.errors import InputError
from climber.boards.setup_names import (
    GUIDEBOOK_TYPES,
    LATER_SETUP,
    PLACED_BOARDS,
    SETUP_2016,
    SETUP_IDS,
    UNKNOWN_SETUP,
    is_mini,
    names_another_setup,
    setup_name,
    split_angle,
)
from climber.boards.sheets.cells import clean_line, id_text, parse_angle
from climber.boards.sheets.fields import Cell, Fields, disagreement_message

_SETS_OF_2016 = {"hold set a", "hold set b", "original school holds"}
_ANGLE_IDS = {"0": None, "1": 40.0, "2": 25.0, "3": 40.0}  # the app's, in which 0 is not set
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")


def listed_board(layers: Sequence[Fields], has_frames: bool) -> str:
    """The board's name, or "" if none is given.

    It comes from the record, or else its headings, or else its hold sets, or else its description.
    """
    named = next(filter(None, (_named_setup(fields, has_frames) for fields in layers)), "")
    if has_frames:
        return "" if named == UNKNOWN_SETUP else named
    if PLACED_BOARDS.search(named):
        raise InputError(f"it is for {named!r}, but its holds are positions on a MoonBoard")
    if listed := named or next(filter(None, map(_by_ids_and_sets, layers)), ""):
        return listed
    descriptions = (clean_line(cell.value) for cell in layers[0].cells("description"))
    return UNKNOWN_SETUP if any(map(names_another_setup, descriptions)) else ""


def listed_angle(layers: Sequence[Fields]) -> float | None:
    """The angle from the record, or else from its headings, or None."""
    return next((angle for angle in map(_angle, layers) if angle is not None), None)


def _named_setup(fields: Fields, has_frames: bool) -> str:
    """The set-up that one layer names.

    A name with a year outranks an id. Two different years or ids are an error, and so is anything
    that contradicts 2016, since that set-up gets real holds.
    """
    names: dict[str, Cell] = {}
    ids: dict[str, Cell] = {}
    setups = fields.cells("setup")
    for cell in _board_cells(fields):
        name = split_angle(_setup_text(cell))[0]
        if not name.isdigit() or _YEAR.fullmatch(name):
            names[setup_name(name)] = cell
        elif not has_frames:
            known = SETUP_IDS if cell in setups else {}
            ids[known.get(name, f"MoonBoard set-up {name}")] = cell
    names.pop("", None)
    dated = [name for name in names if _YEAR.search(name)]
    known_ids = [name for name in ids if name in SETUP_IDS.values()]
    chosen = next(iter((*dated, *known_ids, *names, *ids)), "")
    rivals = [name for name in dated if _YEAR.findall(name) != _YEAR.findall(chosen)]
    everything = ids | names
    if chosen == SETUP_2016 or not dated:
        rivals += [name for name in known_ids if name != chosen]
    if chosen == SETUP_2016:
        rivals += [name for name in names if is_mini(name) or "masters" in name.casefold()]
    if rivals:
        raise InputError(disagreement_message(everything[chosen], everything[rivals[0]]))
    return chosen


def _board_cells(fields: Fields) -> list[Cell]:
    cells = fields.cells("setup", "board")
    for cell in fields.cells("mb_type"):
        number = id_text(cell.value)
        if number not in GUIDEBOOK_TYPES and not _YEAR.search(number):
            raise InputError(cell.unknown("a set-up and an angle", "MoonBoard 2024 40°"))
        cells.append(cell._replace(value=GUIDEBOOK_TYPES.get(number, number)))
    return cells


def _setup_text(cell: Cell) -> str:
    if isinstance(cell.value, bool) or not (name := id_text(cell.value)):
        raise InputError(cell.unknown("a set-up", "MoonBoard 2019"))
    return name


def _by_ids_and_sets(fields: Fields) -> str:
    """The set-up that a layer's hold sets or layout id imply, or "" if they allow 2016."""
    names = []
    for _, sets in fields.cells("hold_sets"):
        for each in sets if isinstance(sets, list) else re.split("[,;|]", clean_line(sets)):
            described = Fields({"setup": each}, fields.mappings).cells("setup")
            texts = [id_text(cell.value) for cell in described]
            names += [text for text in texts if not text.isdigit()] or texts
    if years := _YEAR.findall(" ".join(names)):
        return setup_name(max(years))
    others = {name for name in names if name.casefold() not in _SETS_OF_2016}
    if any(re.search("[a-z]", name, re.IGNORECASE) for name in others):
        return LATER_SETUP
    return UNKNOWN_SETUP if others or fields.cells("layout_id") else ""


def _angle(fields: Fields) -> float | None:
    given = [(cell.read(parse_angle), cell) for cell in fields.cells("angle")]
    for cell in _board_cells(fields):
        if in_name := split_angle(clean_line(cell.value))[1]:
            given.append((Cell(cell.column, in_name).read(parse_angle), cell))
    if not given:
        return fields.agreed("angle_id", _angle_by_id)
    angle, first = given[0]
    for other, cell in given[1:]:
        if other != angle:
            raise InputError(disagreement_message(first, cell))
    return angle


def _angle_by_id(cell: Cell) -> float | None:
    if (number := id_text(cell.value)) in _ANGLE_IDS:
        return _ANGLE_IDS[number]
    if in_words := split_angle(number)[1]:
        return parse_angle(in_words)
    raise InputError(cell.unknown("an angle's id", "25°"))
