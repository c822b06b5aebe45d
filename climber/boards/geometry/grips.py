"""Reads and writes grip tables: CSV files that give each hold's kind, rotation, size and incut."""

import csv
import difflib
import io
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias, TypeVar

from climber.base.errors import InputError, unknown
from climber.base.files.reading import MEGABYTE
from climber.base.files.writing import write_atomically
from climber.base.measurements import METRES
from climber.base.values import Check, Word, checked, identifier, show, version
from climber.boards.sheets.cells import id_text, with_decimal_point
from climber.boards.sheets.columns import IGNORE, ColumnAliases, fold_key
from climber.boards.sheets.context import ReadContext
from climber.boards.sheets.fields import Cell
from climber.boards.sheets.hold_tables import DEGREES, HoldTable, TableSchema
from climber.wall.format.ranges import FRICTION, TURN
from climber.wall.format.reader import HOLD_SIZE, INCUT
from climber.wall.parts.holds import HOLD_KINDS

FORMAT = 1
MAX_BYTES = 2 * MEGABYTE

T = TypeVar("T")


class HoldGrip(NamedTuple):
    """The keys of a wall file's hold, other than its id and position."""

    kind: str = "edge"
    rotation: float = 0.0
    size: float | None = None
    incut: float | None = None
    friction: float = 1.0
    feet_only: bool = False


GripTable: TypeAlias = Mapping[str, HoldGrip]  # by the hold's name, in capitals

GRIP_TABLE = TableSchema(
    "grip table",
    ColumnAliases(
        {
            "hold": "(hold)?(position|id)|placement(id)?",
            "kind": "(hold|grip)?(kind|type)",
            "rotation": "holdrotation",
            "size": "(hold|edge)?(size|depth)",
            "incut": "incutangle",
            "friction": "friction",
            "unit": "(size)?units?",
            "feet_only": "footonly",
            IGNORE: "notes?|comments?|colou?r|(hold)?(set|number)|name|brand|description",
        }
    ),
    ("hold", "kind"),
    {"rotation": DEGREES, "size": METRES, "incut": DEGREES},
    MAX_BYTES,
)

_COLUMNS = ("hold", "kind", "rotation", "size", "incut")  # that every written table has
# Words in the name of an unknown column that suggest one of ours.
_SUGGESTIVE_WORDS = {
    "rotation": r"rot|orient|direction|arrow|angle|turn",
    "size": r"size|depth",
    "incut": r"incut|slope",
    "friction": r"friction",
}


def read_grips(
    path: str | os.PathLike[str], context: ReadContext | None = None
) -> dict[str, HoldGrip]:
    """Read a grip table, by hold name in capitals."""
    sheet = HoldTable(path, GRIP_TABLE, context or ReadContext())
    for number, line in enumerate(sheet.title, start=1):
        if match := re.match(r"\W*format\W+(\w+)\W*$", line, re.IGNORECASE):
            with sheet.at_line(number):
                checked("format", version(FORMAT), match[1])
    if not sheet.meanings:
        raise InputError(
            f"{path}: a grip table needs the header {','.join(_COLUMNS)}; "
            "--column says what a column of another name means"
        )
    table = {}
    for number, row in sheet.rows():
        with sheet.at_line(number):
            name = checked("hold", identifier, id_text(row.get("hold"))).upper()
            name = re.sub(r"^([A-K]) ?0*(?=\d)", r"\1", name)
            if name in table:
                raise InputError(f"hold {name} is listed twice")
            table[name] = _grip(row)
    _check_unread(sheet)
    if not table:
        raise InputError(f"{path}: this grip table lists no holds")
    return table


def write_grips(table: GripTable, path: Path) -> None:
    """Write a grip table atomically."""
    is_plain = all(grip.friction == 1 and not grip.feet_only for grip in table.values())
    columns = _COLUMNS if is_plain else ("hold", *HoldGrip._fields)
    rows = [(name, *grip)[: len(columns)] for name, grip in table.items()]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([("format", FORMAT), columns, *rows])
    write_atomically(path, text.getvalue().encode())


def _grip(row: Mapping[str, object]) -> HoldGrip:
    def read(column: str, check: Check[T]) -> T | None:
        return checked(column, check, with_decimal_point(row[column])) if column in row else None

    try:
        kind = Word("kind", HOLD_KINDS)(row.get("kind", ""))
    except InputError as cause:
        raise InputError(f"kind: {cause} (--value says what a kind means)") from None
    return HoldGrip(
        kind,
        rotation=read("rotation", TURN) or 0.0,
        size=read("size", HOLD_SIZE),
        incut=read("incut", INCUT),
        friction=read("friction", FRICTION) or 1.0,
        feet_only="feet_only" in row and Cell("feet_only", row["feet_only"]).flag(),
    )


def _check_unread(sheet: HoldTable) -> None:
    """Refuse an unknown column that may be a missing known one. Others are left unread."""
    missing = [column for column in _SUGGESTIVE_WORDS if column not in sheet.meanings]
    measures = [column for column in missing if column in _COLUMNS]
    for name, example in sheet.unread.items():
        if close := difflib.get_close_matches(fold_key(name), missing, cutoff=0.75):
            raise sheet.refuse(name, close[0], unknown("column", name, close).rstrip("?"))
        suggested = [each for each in missing if re.search(_SUGGESTIVE_WORDS[each], fold_key(name))]
        is_number = re.match(r"[-+−]?[.,]?\d", example)
        if meanings := suggested or (measures if is_number else []):
            cause = f"the column {name!r} is not known, and {show(example)} may give the "
            raise sheet.refuse(name, meanings[0], cause + " or the ".join(meanings))
