"""Reads CSV with a row for each hold, and converts its units: grip, ease and placements tables."""

import math
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from climber.base.errors import InputError, located
from climber.base.files.reading import read_text
from climber.base.measurements import INCH, METRES
from climber.base.values import Word
from climber.boards.sheets.cells import is_blank, with_decimal_point
from climber.boards.sheets.columns import IGNORE, UNKNOWN, ColumnAliases, fold_key
from climber.boards.sheets.context import ReadContext
from climber.boards.sheets.csv_sheet import Row, Sheet
from climber.boards.sheets.fields import Cell, disagreement_message
from climber.boards.sheets.messages import how_to_explain, unread_notes

Units = Mapping[str, float]  # each unit's scale: its size in the unit that the column converts to

INCHES: Units = {unit: size / INCH for unit, size in METRES.items()}
DEGREES: Units = {
    **dict.fromkeys(("°", "º", "deg", "degrees"), 1.0),
    **dict.fromkeys(("rad", "radians"), math.degrees(1)),
}

_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) ?(\D*)")


class TableSchema(NamedTuple):
    """The columns, units and size limit of one kind of hold table."""

    what: str  # as messages call it
    aliases: ColumnAliases
    needed: Collection[str]  # the meanings that its header must have
    units: Mapping[str, Units]  # for each meaning that has a unit
    limit: int  # bytes

    def column(self, name: str) -> tuple[str, float]:
        """A column's meaning, and the scale of the unit in a name such as ``depth (mm)``."""
        if name.count('"') == 1:  # an inch mark, which folding would drop
            name = name.replace('"', " inches")
        if meaning := self.aliases.meaning(name):
            return meaning, 1.0
        key = fold_key(name.replace("°", " degrees"))
        for meaning, units in self.units.items():
            for unit, size in units.items():
                if not key.endswith(unit):
                    continue
                stem = key.removesuffix(unit)
                if meaning in map(self.aliases.meaning, (stem, stem.removesuffix("in"))):
                    return meaning, size
        return UNKNOWN, 1.0


class HoldTable:
    """A hold table's rows, keyed by meaning and converted to the schema's units."""

    def __init__(
        self, path: str | os.PathLike[str], schema: TableSchema, context: ReadContext
    ) -> None:
        self._path = path
        self._schema = schema
        self._context = context
        text = read_text(path, schema.what, schema.limit, context.encoding)
        self._sheet = Sheet(text, self._is_header)
        self._plans: dict[tuple[str, ...], list[tuple[str, str, float]]] = {}
        self.title = self._sheet.title
        self.meanings = {self._column(name)[0] for name in self._sheet.columns}
        self.unread: dict[str, str] = {}  # each unknown column seen so far, with an example cell

    def rows(self) -> Iterator[tuple[int, dict[str, object]]]:
        """Each row, with its line number. Empty cells are left out."""
        for number, row in self._sheet.rows():
            with self.at_line(number):
                if isinstance(row, InputError):
                    raise row
                values = self._values(row)
            yield number, values
        self._context.notes += unread_notes(list(self.unread), f" in {self._path}")

    def at_line(self, number: int) -> AbstractContextManager[None]:
        """A context that puts the file and the line before any ``InputError``."""
        return located(f"{self._path}, line {number}")

    def refuse(self, column: str, meaning: str, cause: str) -> InputError:
        """The error for an unknown column that may have this meaning."""
        return InputError(f"{self._path}: {cause}; {how_to_explain(column, meaning)}")

    def _is_header(self, cells: Sequence[str]) -> bool:
        return {*self._schema.needed} <= {self._column(cell)[0] for cell in cells}

    def _column(self, name: str) -> tuple[str, float]:
        mapped = self._context.mappings.column(name.strip())
        return (IGNORE, 1.0) if fold_key(mapped) == IGNORE else self._schema.column(mapped)

    def _values(self, row: Row) -> dict[str, object]:
        names = tuple(row)
        if names not in self._plans:
            self._plans[names] = self._plan(names)
        cells: dict[str, Cell] = {}
        unit = ""
        for name, meaning, size in self._plans[names]:
            value = self._context.mappings.value(row[name], name, meaning)
            if is_blank(value):
                continue
            if meaning == "unit":
                unit = Cell(name, value).read(Word("unit", METRES))
            elif units := self._schema.units.get(meaning):
                value = _measure(str(value), units.get(unit, size), units)
            if meaning == UNKNOWN:
                self.unread.setdefault(name.strip(), row[name])
            elif cells.setdefault(meaning, Cell(name, value)).value != value:
                raise InputError(disagreement_message(cells[meaning], Cell(name, value)))
        return {meaning: cell.value for meaning, cell in cells.items()}

    def _plan(self, names: Sequence[str]) -> list[tuple[str, str, float]]:
        """The name, meaning and unit scale of each column to read, with a unit column first.

        If a column is named exactly for a meaning, such as ``size``, then a column with an alias of
        that meaning, such as ``depth``, counts as unknown.
        """
        mapped = {name: fold_key(self._context.mappings.column(name.strip())) for name in names}
        spellings = set(mapped.values())
        plan = []
        for name in names:
            meaning, size = self._column(name)
            if fold_key(meaning) in spellings - {mapped[name], IGNORE}:
                meaning = UNKNOWN
            if meaning != IGNORE:
                plan.append((name, meaning, size))
        return sorted(plan, key=lambda column: column[1] != "unit")


def _measure(cell: str, size: float, units: Units) -> object:
    """Convert a number by the unit in its cell, or else by its column's scale ``size``.

    Text that is not a number is returned unchanged, for a later check to refuse.
    """
    match = _NUMBER.fullmatch(str(with_decimal_point(cell)).strip().casefold())
    if not match or (match[2] and match[2] not in units):
        return cell
    size = units.get(match[2], size)
    return float(match[1]) if size == 1 else round(float(match[1]) * size, 9)
