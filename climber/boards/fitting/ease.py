"""Reads ease tables: ratings of how easy each MoonBoard hold is for the left and the right hand."""

import os
from collections.abc import Mapping

import numpy as np

from climber.base.errors import InputError
from climber.base.values import Number, checked, show
from climber.boards.fitting.hold_quality import grip_for
from climber.boards.geometry.grips import MAX_BYTES, HoldGrip
from climber.boards.geometry.moonboard import GRID
from climber.boards.sheets.cells import clean_line, with_decimal_point
from climber.boards.sheets.columns import ColumnAliases
from climber.boards.sheets.context import ReadContext
from climber.boards.sheets.hold_tables import HoldTable, TableSchema

EASE = Number(0, 10)
QUALITY_SPREAD = 0.16  # the standard deviation of the holds' qualities that ratings account for
TURN_PER_EASE = 12.0  # degrees

_SPELLINGS = {"position": "hold", "left_ease": "easeleft", "right_ease": "easeright"}
EASE_TABLE = TableSchema("ease table", ColumnAliases(_SPELLINGS), _SPELLINGS, {}, MAX_BYTES)


def guesses_from(ease: Mapping[str, tuple[float, float]]) -> dict[str, HoldGrip]:
    """A first guess at each hold. It is turned toward the hand that finds it easier."""
    left, right = np.reshape([*ease.values()], (-1, 2)).T
    totals = left + right
    qualities = QUALITY_SPREAD * (totals - totals.mean()) / (totals.std() or 1)
    grips = map(grip_for, qualities.tolist(), (TURN_PER_EASE * (left - right)).tolist())
    return dict(zip(ease, grips, strict=True))


def read_ease(
    path: str | os.PathLike[str], context: ReadContext | None = None
) -> dict[str, tuple[float, float]]:
    """Each position's left and right ease, from the columns position, left_ease and right_ease."""
    sheet = HoldTable(path, EASE_TABLE, context or ReadContext())
    ease = {}
    for number, row in sheet.rows() if sheet.meanings else ():
        with sheet.at_line(number):
            if (name := clean_line(row.get("position")).upper()) not in GRID:
                raise InputError(f"position: {show(name)} is not from A1 to K18")
            if name in ease:
                raise InputError(f"hold {name} is listed twice")
            ease[name] = _rating(row, "left_ease"), _rating(row, "right_ease")
    if not ease:
        raise InputError(
            f"{path}: an ease table needs the header position,left_ease,right_ease, and rows"
        )
    return ease


def _rating(row: Mapping[str, object], column: str) -> float:
    if column not in row:
        raise InputError(f"{column} has no rating; give one from 0 to 10, or leave the row out")
    return checked(column, EASE, with_decimal_point(row[column]))
