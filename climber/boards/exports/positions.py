"""Reads a MoonBoard problem's holds, in each of the forms that exports give them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from climber.base.errors import InputError
from climber.base.values import show
from climber.boards.geometry.moonboard import GRID, START_ROWS
from climber.boards.sheets.cells import id_text, is_blank
from climber.boards.sheets.columns import IGNORE, MOVE_KEYS, ROLES, UNKNOWN, meaning_of
from climber.boards.sheets.fields import Cell, Fields
from climber.wall.hold_names import COLUMNS

GUESSED = "its start and finish are not marked, and were guessed"

_BETWEEN = re.compile(r"[\s,;.>→&+\[\](){}-]+")
_PACKED = re.compile(r"([^~]+)~([^~]+)~?")  # the app's "s~F5~": a role, and a position
# The app's letters, and its words for a hold that either hand or both may take.
_ROLE_WORDS = {
    **dict.fromkeys(("l", "r", "m", "p", "left", "right", "match", "move", "normal"), "middle"),
    **{"s": "start", "e": "finish", "f": "feet"},
}
_move_meaning = lru_cache(1024)(MOVE_KEYS.meaning)


def read_positions(fields: Fields) -> tuple[dict[str, list[str]], bool]:
    """The holds in each role, and whether the start and the finish had to be guessed."""
    reader = _PositionReader(fields)
    for role in ROLES:
        for cell in fields.cells(role):
            if not (role == "feet" and is_rule(cell)):
                reader.add(cell, role)
    cells = fields.cells("holds")
    counts = [cell for cell in cells if id_text(cell.value).isdigit()]
    has_others = any(reader.roles.values()) or len(counts) < len(cells)
    for cell in cells:
        if not (has_others and cell in counts):
            reader.add(cell, UNKNOWN)
    roles = reader.roles
    if len(reader.spellings) > 1:  # a grade such as 7A must not pass for a hold
        raise InputError(f"{reader.spellings[True]!r} is not a position from A1 to K18")
    if reader.unmarked and not roles["start"] and not roles["finish"]:
        roles["start"], roles["finish"] = _guess_ends(list(dict.fromkeys(roles["middle"])))
        return roles, True
    return roles, False


def is_rule(feet: Cell) -> bool:
    """Whether a cell about the feet holds words, such as "follow hands", in place of holds."""
    return isinstance(feet.value, str) and not re.search(r"\d", feet.value)


class _PositionReader:
    """Collects the positions from a record's cells, by role."""

    def __init__(self, fields: Fields) -> None:
        self._fields = fields
        self._mappings = fields.mappings
        self.roles: dict[str, list[str]] = {role: [] for role in ROLES}
        self.unmarked = False  # whether any hold came in a bare list
        self.spellings: dict[bool, str] = {}  # an example, by whether the row comes first

    def add(self, cell: Cell, role: str) -> None:
        """Add a cell's holds. ``role`` is for those that do not state their own."""
        column, value = cell
        if isinstance(value, str) and "~" in value:
            for token in filter(None, re.split(r"[|,;\s]+", value)):
                if not (match := _PACKED.fullmatch(token)):
                    raise InputError(f"{column}: {show(token)} is not a move such as s~F5~")
                if stated := self._role(Cell(column, match[1])):
                    self._put(match[2], stated)
        elif isinstance(value, str):
            groups = re.split("[/|]", value)
            is_marked = not role and len(groups) == 3
            for number, group in enumerate(groups):
                spaced = re.sub(r"(?<![\w+])([A-Za-z]) (?=\d)", r"\1", group)
                for word in filter(None, _BETWEEN.split(spaced)):
                    self._put(word, ROLES[number] if is_marked else role)
        elif isinstance(value, list | tuple | dict):
            for item in [value] if isinstance(value, dict) else value:
                if isinstance(item, dict):
                    self._add_move(column, item, role or "middle")
                else:
                    self._put(item, role)
        else:
            raise InputError(f"{column}: holds must be a list, not {show(value)}")

    def _add_move(self, within: str, move: Mapping[object, object], role: str) -> None:
        cells: dict[str, Cell] = {}
        for key, value in move.items():
            column = f"{within}.{key}"
            mapped = self._mappings.column(column)
            meaning = _move_meaning(self._mappings.column(str(key)) if mapped == column else mapped)
            if meaning == IGNORE or is_blank(value):
                continue
            if meaning == UNKNOWN or meaning in cells:
                self._fields.unknown.append(Cell(column, value))
            elif meaning == "role":
                cells[meaning] = Cell(column, value)
            elif (replaced := self._mappings.value(value, column)) is not None:
                cells[meaning] = Cell(column, replaced)
        marked = [each for each in ROLES if each in cells and cells[each].flag()]
        if "role" in cells:
            if not (stated := self._role(cells["role"])):
                return
            marked.append(stated)
        for each in marked or [role]:
            self._put(_position_of(cells, move), each)

    def _role(self, cell: Cell) -> str:
        """One of ``ROLES``, or an empty string if the user said to ignore this role."""
        if (value := self._mappings.value(cell.value, cell.column, "role")) is None:
            return ""
        word = id_text(value).casefold()
        if (role := _ROLE_WORDS.get(word) or meaning_of(word)) not in ROLES:
            raise InputError(cell.unknown("a hold's role", "middle"))
        return role

    def _put(self, position: object, role: str) -> None:
        name = "".join(position.split()).upper() if isinstance(position, str) else ""
        is_row_first = name[:1].isdigit()
        letter, row = (name[-1:], name[:-1]) if is_row_first else (name[:1], name[1:])
        if (name := letter + row.lstrip("0")) not in GRID:
            raise InputError(f"{show(position)} is not a position from A1 to K18")
        self.spellings[is_row_first] = str(position)
        self.unmarked |= not role
        self.roles[role or "middle"].append(name)


def _position_of(cells: Mapping[str, Cell], move: object) -> object:
    if "position" in cells:
        return cells["position"].value
    if "row" not in cells or not (column := cells.get("c") or cells.get("column")):
        raise InputError(f"the move {show(move)} has no position")
    letter = id_text(column.value)
    if letter.isdigit():
        if "c" not in cells:
            raise InputError(
                f"{column.column}: a number may count from 0 or from 1; give a letter, or "
                f"--column {column.column}=c if 0 is column A"
            )
        letter = dict(zip(map(str, range(len(COLUMNS))), COLUMNS, strict=True)).get(letter, "?")
    return letter + id_text(cells["row"].value)


def _guess_ends(holds: list[str]) -> tuple[list[str], list[str]]:
    """Guess the start and the finish of a list of holds with no roles.

    The start is those of the first two that are low enough, or else the lowest hold if the first is
    too high. The finish is the highest row.
    """
    rows = {hold: int(hold[1:]) for hold in holds}
    top = max(rows.values())
    start = [min(holds, key=rows.__getitem__)]
    if rows[holds[0]] <= START_ROWS:
        start = [hold for hold in holds[:2] if rows[hold] <= START_ROWS and rows[hold] < top]
    return start, [hold for hold in holds if rows[hold] == top]
