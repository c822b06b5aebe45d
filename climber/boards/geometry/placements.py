"""Reads the placements of a Kilter or Tension board, and builds the board from them.

A placement is the boards' own term for one hold bolted into one hole.
"""

import os
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from climber.base.errors import InputError
from climber.base.files.reading import MEGABYTE
from climber.base.measurements import INCH
from climber.base.values import Number, checked
from climber.boards.geometry.board import Board, HoldPosition
from climber.boards.geometry.grips import GripTable
from climber.boards.roles import STANDARD_ROLES
from climber.boards.sheets.cells import clean_line, id_text, with_decimal_point
from climber.boards.sheets.columns import IGNORE, ColumnAliases, fold_key
from climber.boards.sheets.context import ReadContext
from climber.boards.sheets.fields import Cell
from climber.boards.sheets.hold_tables import INCHES, HoldTable, TableSchema

MARGIN = 4  # inches from the outermost holes to the board's edges
COORDINATE = Number(-1000, 1000, "inches")
PLACEMENT = Number(0, 1e9)

PLACEMENTS_TABLE = TableSchema(
    "placements table",
    ColumnAliases(
        {
            "placement_id": "placement|id",
            "x": "x",
            "y": "y",
            "unit": "units",
            "layout_id": "layout",
            "hole_id": "holeid",
            "hole_name": "name",
            "mirrored_hole_id": "mirroredholeid",
            "set_id": "setid",
            "set_name": "(hold)?set",
            "kickboard": "(is|on)?kick(board|er)",
            "default_role_id": "defaultplacementroleid",
            IGNORE: "productid|holdid|mirrorgroup|led(position)?|notes?|comments?",
        }
    ),
    ("placement_id", "x", "y"),
    {"x": INCHES, "y": INCHES},
    20 * MEGABYTE,
)

_KICKBOARD = re.compile(r"\bKB|,K\d+$", re.IGNORECASE)  # "34,KB2" or "34,K2", but not a grid's K2
_HOMEWALL = "8"  # its layout's id
_HOMEWALL_KICKBOARDS = ("28", "29")  # the ids of its sets "Mainline" and "Auxiliary Kickboard"


class Placement(NamedTuple):
    """The position of a placement's hole, and the layout that it belongs to."""

    layout: str
    x: float  # inches
    y: float
    on_kickboard: bool
    hole: str = ""
    mirrored_hole: str = ""
    board: str = ""  # the board that its default role id belongs to


Placements = Mapping[str, Placement]  # by the hold's name


def read_placements(path: str | os.PathLike[str], context: ReadContext) -> Placements:
    """Read a table with a placement's id, x and y in each row."""
    sheet = HoldTable(path, PLACEMENTS_TABLE, context)
    if not sheet.meanings:
        raise InputError(
            f"{path}: a placements table needs the columns placement_id, x and y; "
            "--column says what a column of another name means"
        )
    placements: dict[str, Placement] = {}
    for number, row in sheet.rows():
        with sheet.at_line(number):
            name, placement = placement_of({fold_key(key): each for key, each in row.items()})
            if placements.setdefault(name, placement) != placement:
                raise InputError(f"placement {name[1:]} is listed twice, in different places")
    for column, example in sheet.unread.items():
        if re.search("kick|panel", f"{column} {example}", re.IGNORECASE):
            raise sheet.refuse(column, "kickboard", f"the column {column!r} is not known")
    if not placements:
        raise InputError(f"{path}: this table lists no placements")
    return placements


def placement_of(row: Mapping[str, object]) -> tuple[str, Placement]:
    """The hold name and placement in one table row, whose keys have been through ``fold_key``."""
    listed_id = row.get("placementid", row.get("id", ""))
    number = checked("id", PLACEMENT.whole, with_decimal_point(listed_id))
    x = checked("x", COORDINATE, with_decimal_point(row.get("x", "")))
    y = checked("y", COORDINATE, with_decimal_point(row.get("y", "")))
    role = id_text(row.get("defaultroleid", row.get("defaultplacementroleid")))
    usual = STANDARD_ROLES.get(int(role)) if role.isdecimal() else None
    return f"p{number}", Placement(
        id_text(row.get("layoutid")),
        x,
        y,
        _is_on_kickboard(row),
        hole=id_text(row.get("holeid")),
        mirrored_hole=id_text(row.get("mirroredholeid")),
        board=usual.board if usual else "",
    )


def placed_board(name: str, layout: str, placements: Placements, grips: GripTable) -> Board:
    """A board that spans all the placements of one layout.

    Its kickboard ends half way between the highest kickboard hole and the next row up.
    """
    own = {hold: at for hold, at in placements.items() if at.layout == layout}
    left, right = _edges(at.x for at in own.values())
    floor, top = _edges(at.y for at in own.values())
    hinge = floor
    if kicks := [at.y for at in own.values() if at.on_kickboard]:
        above = min((at.y for at in own.values() if at.y > max(kicks)), default=top)
        hinge = (max(kicks) + above) / 2
    places = {
        hold: HoldPosition(
            _metres(at.x - (left + right) / 2),
            _metres(at.y - (floor if at.y < hinge else hinge)),
            on_kickboard=at.y < hinge,
        )
        for hold, at in own.items()
    }
    known = {f"p{hold.removeprefix('P')}": grip for hold, grip in grips.items()}
    size = _metres(right - left), _metres(top - hinge)
    by_hole = {at.hole: hold for hold, at in own.items() if at.hole}
    mirror_holds = {
        h: by_hole[at.mirrored_hole] for h, at in own.items() if at.mirrored_hole in by_hole
    }
    return Board(name, size, _metres(hinge - floor), places, known, mirror_holds=mirror_holds)


def _is_on_kickboard(row: Mapping[str, object]) -> bool:
    """By a flag column, or else by the hole's name (Kilter Original) or its set (Homewall)."""
    if "kickboard" in row:
        return Cell("kickboard", row["kickboard"]).flag("kickboard")
    set_name = id_text(row.get("setname"))
    is_homewall = id_text(row.get("layoutid")) == _HOMEWALL or not set_name or set_name.isdigit()
    return bool(
        _KICKBOARD.search(clean_line(row.get("holename", row.get("name"))))
        or "kick" in set_name.casefold()
        or (is_homewall and id_text(row.get("setid", set_name)) in _HOMEWALL_KICKBOARDS)
    )


def _edges(values: Iterable[float]) -> tuple[float, float]:
    inches = list(values)
    return min(inches) - MARGIN, max(inches) + MARGIN


def _metres(inches: float) -> float:
    return round(inches * INCH, 4)
