"""Turns one raw record of any export into a ``Problem``.

A record is read as layers of fields: its own, and then those of each heading above it. The first
layer that gives a value decides it.
"""

import re
from collections.abc import Mapping, Sequence

from climber.base.errors import InputError
from climber.base.shell_words import quote
from climber.base.values import show
from climber.boards.exports.frames import read_frames
from climber.boards.exports.listed_board import listed_angle, listed_board
from climber.boards.exports.listed_grade import listed_grade
from climber.boards.exports.positions import GUESSED, is_rule, read_positions
from climber.boards.geometry.moonboard import POSITION
from climber.boards.problem import Problem
from climber.boards.roles import Role
from climber.boards.rules import limbs_of_rule, mentioned_rules, read_rules
from climber.boards.setup_names import ANGLE_IN_TEXT
from climber.boards.sheets.cells import clean_line, id_text, yes_or_no
from climber.boards.sheets.columns import IGNORE, ROLES, fold_key
from climber.boards.sheets.fields import Fields

MOST_HOLDS = 200
_MIRRORED = re.compile(r"\bmirrored\b|\(mirror\)", re.IGNORECASE)

# Each flag's rule, and the value that sets it.
_RULE_FLAGS = {
    "no_match": ("No matching", True),
    "matching": ("No matching", False),
    "footless": ("Footless", True),
    "no_kickboard": ("No kickboard", True),
    "kickboard": ("No kickboard", False),
}


def name_of(fields: Fields) -> str:
    """The record's name, or else its id, or else ""."""
    cells = sorted(fields.cells("name"), key=lambda cell: "name" not in fold_key(cell.column))
    return next(filter(None, (clean_line(cell.value) for cell in cells)), "") or _id(fields)


def read_record(
    layers: Sequence[Fields], number: int, roles: Mapping[int, Role], angle: float | None
) -> Problem:
    """Read a problem from its layers, or raise an ``InputError``.

    ``number`` names a problem that has no name. ``angle`` chooses among its configurations.
    """
    own = layers[0]
    frames = own.agreed("frames", lambda cell: cell.value)
    has_frames = frames is not None
    if has_frames:
        holds, family = read_frames(frames, roles, own.mappings)
        others = [cell for cell in own.cells("holds", *ROLES) if not is_rule(cell)]
        remarks = [f"its frames give its holds, so {c.column!r} was not read" for c in others]
    else:
        holds, guessed = read_positions(own)
        family = ""
        remarks = [GUESSED] * guessed
    start, middle, finish, feet = _checked_roles(holds)
    _check_headings(layers[1:])

    if configurations := _configurations(own):
        chosen = _best_configuration(configurations, angle, layers)
        layers = [chosen, *layers]
    grade, about_grade = listed_grade(layers, has_frames)
    rules, about_rules = read_rules(_rules(layers))
    for cell in own.cells("description"):
        if isinstance(cell.value, str):
            about_rules += mentioned_rules(" ".join(cell.value.split()))
    listed = listed_angle(layers)
    mirrored = _flag(layers, "mirrored", "mirrored", "mirror")
    if listed is None and angle is None:
        remarks += _mention_remarks(own, ANGLE_IN_TEXT, "angle")
    if mirrored is None:
        remarks += _mention_remarks(own, _MIRRORED, "mirroring")
    layouts = (id_text(cell.value) for fields in layers for cell in fields.cells("layout_id"))
    return Problem(
        name_of(own) or f"Problem {number}",
        start,
        middle,
        finish,
        feet,
        grade=grade,
        benchmark=bool(_flag(layers, "benchmark", "benchmark", "bm", "b")),
        id=_id(own),
        angle=listed,
        board=listed_board(layers, has_frames) or family,
        layout=next(layouts, ""),
        mirrored=bool(mirrored),
        rules=rules,
        remarks=(*remarks, *about_grade, *about_rules),
    )


def _mention_remarks(fields: Fields, pattern: re.Pattern[str], what: str) -> list[str]:
    """A remark for each match in a name or description, saying that it was not read.

    Such words are never taken as values, because "Turn 180°" is only a name.
    """
    return [
        f"{match[0]!r} in its {cell.column} was not read as its {what}"
        for cell in fields.cells("name", "description")
        if (match := pattern.search(clean_line(cell.value)))
    ]


def _checked_roles(holds: dict[str, list[str]]) -> list[tuple[str, ...]]:
    """The start, middle, finish and foot holds, without repeats. Raises if they make no problem.

    A hold in several roles counts as start or finish before middle, and as middle before feet.
    """
    start, finish = dict.fromkeys(holds["start"]), dict.fromkeys(holds["finish"])
    middle = dict.fromkeys(h for h in holds["middle"] if h not in start and h not in finish)
    for_hands = start | middle | finish
    feet = dict.fromkeys(hold for hold in holds["feet"] if hold not in for_hands)
    if not for_hands:
        raise InputError("it has no holds")
    if not start or not finish:
        raise InputError(f"it has no {'finish' if start else 'start'} hold")
    if len(start) > 2:
        raise InputError(f"it has {len(start)} start holds, for two hands")
    if start.keys() <= finish.keys():
        raise InputError("it starts on its finish")
    if (count := len(for_hands) + len(feet)) > MOST_HOLDS:
        raise InputError(f"it has {count} holds, and the limit is {MOST_HOLDS}")
    return [tuple(role) for role in (start, middle, finish, feet)]


def _check_headings(headings: Sequence[Fields]) -> None:
    """Refuse holds that are given in a heading."""
    for fields in headings:
        for column, value in fields.cells(*ROLES):
            if POSITION.search(show(value)):
                raise InputError(
                    f"{column}: holds are given outside the problems; move them into each one, "
                    f"or leave them out with --column {quote(f'{column}={IGNORE}')}"
                )


def _id(fields: Fields) -> str:
    cells = sorted(fields.cells("id"), key=lambda cell: fold_key(cell.column) != "apiid")
    return next((each for cell in cells if (each := id_text(cell.value)) not in ("", "0")), "")


def _flag(layers: Sequence[Fields], meaning: str, *more_for_yes: str) -> bool | None:
    for fields in layers:
        if (flag := fields.agreed(meaning, lambda cell: cell.flag(*more_for_yes))) is not None:
            return flag
    return None


def _rules(layers: Sequence[Fields]) -> list[str]:
    names: list[str] = []
    for fields in layers:
        decided = set(map(limbs_of_rule, names))
        names += [name for name in _rule_names(fields) if limbs_of_rule(name) not in decided]
    for meaning, (name, sets) in _RULE_FLAGS.items():
        if _flag(layers, meaning) is sets:
            names.append(name)
    return names


def _rule_names(fields: Fields) -> list[str]:
    names = []
    for cell in fields.cells("rules"):
        for each in cell.value if isinstance(cell.value, list) else [cell.value]:
            names.append(clean_line(each) or show(each))
    for cell in filter(is_rule, fields.cells("feet")):
        words = clean_line(cell.value)
        is_whole = any(word in words.casefold() for word in ("feet", "foot", "kick", "campus"))
        names.append(words if is_whole else f"Feet {words}")
    return names


def _configurations(fields: Fields) -> list[Fields]:
    """The fields of each configuration: a record's grade and statistics at one angle."""
    found = []
    for column, value in fields.cells("configurations"):
        for each in value if isinstance(value, list) else [value]:
            if not isinstance(each, dict):
                raise InputError(f"{column}: must list angles with their grades, not {show(each)}")
            if not each.get("dateDeleted"):
                found.append(Fields(each, fields.mappings))
                fields.unknown += found[-1].unknown
    return found


def _best_configuration(
    configurations: list[Fields], angle: float | None, layers: Sequence[Fields]
) -> Fields:
    """The configuration at ``angle``, or with None at the listed angle.

    Ties go to one with a grade, then to the primary one, then to the most climbed.
    """
    wanted = listed_angle(layers) if angle is None else angle

    def preference(each: Fields) -> tuple[bool, bool, bool, int]:
        repeats = [id_text(cell.value) for cell in each.cells("repeats")]
        return (
            wanted is not None and listed_angle([each]) == wanted,
            bool(each.cells("grade", "font_grade", "user_grade", "v_grade", "difficulty")),
            any(yes_or_no(cell.value) for cell in each.cells("primary")),
            max((int(count) for count in repeats if count.isdecimal()), default=0),
        )

    return max(configurations, key=preference)
