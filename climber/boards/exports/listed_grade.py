"""Reads the grade that a record lists. A bare number is a grade only where its scale is known."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from climber.base.errors import InputError
from climber.base.values import show
from climber.boards.problem import Problem
from climber.boards.sheets.cells import clean_line, id_text, with_decimal_point
from climber.boards.sheets.fields import Cell, Fields, disagreement_message
from climber.wall.grades import FONT, font_grades

# Kilter's and Tension's difficulties count from 1 for 1a, by three to a number until 6a.
_DIFFICULTIES = dict(enumerate([*(n + x for n in "12345" for x in "abc"), *FONT[5:]], start=1))
_GUIDEBOOK_GRADES = dict(enumerate(FONT[FONT.index("5+") :]))  # with an "mb_type"
_NUMBER = re.compile(r"\d{1,9}([.,]\d+)?")
_TWO_GRADES = re.compile(r"\d[abc]?\+? ?/ ?(\d?[abc]\+?|\d\+?|\+)|v\d+ ?/ ?v?\d+", re.IGNORECASE)
_BARE = "its grade {} is a bare number, on no known scale; --column or --value says which"
_BARE_FONT = {_BARE.format(font): font for font in ("3", "4", "5")}


def listed_grade(layers: Sequence[Fields], has_frames: bool) -> tuple[str, list[str]]:
    """The Font grade of a record or else of its headings, or ""; and remarks on reading it."""
    is_guidebook = any(fields.cells("mb_type") for fields in layers)
    remarks = []
    for fields in layers:
        for meanings in (("grade", "font_grade"), ("user_grade",), ("v_grade",), ("difficulty",)):
            read: list[tuple[Cell, tuple[str, ...]]] = []
            for meaning in meanings:
                for cell in fields.cells(meaning):
                    try:
                        read.append(
                            (cell, _possible_grades(cell, meaning, is_guidebook, has_frames))
                        )
                    except InputError as cause:
                        remarks.append(str(cause))
            if read:
                grade = _common_grade(read)
                return grade, _slash_grade_remarks(read, grade)
            if remarks and not fields.cells("v_grade"):
                return "", remarks[:1]
    return "", remarks[:1]


def with_bare_font_grades(problems: list[Problem]) -> list[Problem]:
    """Read bare 3, 4 and 5 as Font, if a file has proper grades and no other bare number."""
    ending = _BARE.partition("{}")[2]
    bare = {remark for p in problems for remark in p.remarks if remark.endswith(ending)}
    if not bare or not bare <= _BARE_FONT.keys() or not any(p.grade for p in problems):
        return problems
    settled = []
    for problem in problems:
        grade = next((_BARE_FONT[each] for each in problem.remarks if each in bare), problem.grade)
        remarks = tuple(each for each in problem.remarks if each not in bare)
        settled.append(replace(problem, grade=grade, remarks=remarks))
    return settled


def _possible_grades(
    cell: Cell, meaning: str, is_guidebook: bool, has_frames: bool
) -> tuple[str, ...]:
    """The Font grades that a cell may mean."""
    text = id_text(cell.value)
    if _NUMBER.fullmatch(text):
        number = int(float(str(with_decimal_point(text))) + 0.5)
        if meaning == "v_grade":
            text = f"V{text}"
        elif meaning == "difficulty" and has_frames and number in _DIFFICULTIES:
            text = _DIFFICULTIES[number]
        elif is_guidebook and number in _GUIDEBOOK_GRADES:
            text = _GUIDEBOOK_GRADES[number]
        elif meaning != "font_grade":
            raise InputError(_BARE.format(text))
    with suppress(InputError):
        return font_grades(text)
    listed = show(clean_line(cell.value) or cell.value)
    raise InputError(f"its grade {listed} is on neither scale; --value says what it means")


def _slash_grade_remarks(read: list[tuple[Cell, tuple[str, ...]]], grade: str) -> list[str]:
    """A remark on a slash grade, such as ``7A/7A+``, of which a wall keeps the first."""
    texts = (clean_line(cell.value) for cell, _ in read)
    return [
        f"its grade {text!r} was read as {grade}" for text in filter(_TWO_GRADES.fullmatch, texts)
    ]


def _common_grade(read: list[tuple[Cell, tuple[str, ...]]]) -> str:
    """The easiest Font grade that all the cells allow.

    Tables for converting V grades differ, so a V grade counts only where there is no Font grade.
    """
    read = [each for each in read if not clean_line(each[0].value).startswith(("V", "v"))] or read
    first, common = read[0]
    for cell, covered in read[1:]:
        if not (common := tuple(font for font in common if font in covered)):
            raise InputError(disagreement_message(first, cell))
    return common[0]
