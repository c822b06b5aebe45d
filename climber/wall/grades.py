"""The Font and V scales of bouldering."""

import re

from climber.base.errors import InputError
from climber.base.values import fold_id, show

# Easiest first, each with its V grade. A step of this scale is the unit of grading error.
_V_GRADES = {
    "3": "VB",
    "4": "V0",
    "4+": "V0",
    "5": "V1",
    "5+": "V2",
    "6A": "V3",
    "6A+": "V3",
    "6B": "V4",
    "6B+": "V4",
    "6C": "V5",
    "6C+": "V5",
    "7A": "V6",
    "7A+": "V7",
    "7B": "V8",
    "7B+": "V8",
    "7C": "V9",
    "7C+": "V10",
    "8A": "V11",
    "8A+": "V12",
    "8B": "V13",
    "8B+": "V14",
    "8C": "V15",
    "8C+": "V16",
    "9A": "V17",
}
FONT = tuple(_V_GRADES)

_FONT = re.compile(r"(?:font|fb|f)?([1-9])([abc]?)(\+?)")
_V = re.compile(r"v(b|\d{1,2})[+-]?")


def v_grade(font: str) -> str:
    """The V grade that matches a Font grade."""
    return _V_GRADES[parse_grade(font)]


def step(grade: str) -> int:
    """A grade's index in ``FONT``."""
    return FONT.index(parse_grade(grade))


def parse_grade(value: object) -> str:
    """Read ``6b+``, ``Font 7A``, ``6c/V5`` or ``V4`` as a Font grade: the easiest, if two fit."""
    return font_grades(value)[0]


def font_grades(value: object) -> tuple[str, ...]:
    """Every Font grade that a grade covers. A V grade may cover two."""
    spelling = fold_id(str(value)).replace(" ", "")
    first = re.split(r"[/(]", spelling)[0]
    found: tuple[str, ...] = ()
    if match := _FONT.fullmatch(first):
        number, letter, plus = match.groups()
        if number < "4":
            found = (FONT[0],)
        elif number < "6":  # the boards' 4a to 5c
            found = (number + "+" * (letter == "c" or bool(plus)),)
        elif (font := f"{number}{letter.upper()}{plus}") in FONT:
            found = (font,)
    elif match := _V.fullmatch(first):
        found = tuple(font for font, v in _V_GRADES.items() if v == f"V{match[1].upper()}")
    if not found:
        raise InputError(f"{show(value)} is not a grade from 3 to 9A, or from VB to V17")
    return found
