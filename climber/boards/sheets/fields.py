"""A record's cells, grouped by their meaning."""

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import NamedTuple, TypeVar

from climber.base.errors import InputError
from climber.base.shell_words import quote
from climber.base.values import checked, show
from climber.boards.sheets.cells import clean_line, is_blank, parse_printed, yes_or_no
from climber.boards.sheets.columns import IGNORE, ROLES, UNKNOWN, meaning_of
from climber.boards.sheets.user_mappings import UserMappings

DEEPEST = 4  # levels of nested dicts in a record that are read
_AS_SPACES = str.maketrans("01", " \t")

T = TypeVar("T")


class RawRecord(NamedTuple):
    """A record as it was found in its file, before its keys are interpreted."""

    number: int  # of its line, or of its row in a table
    record: object  # an InputError if it could not be read
    headings: tuple[Mapping[str, object], ...] = ()  # those that apply to it, the nearest first


class Cell(NamedTuple):
    """One value of a record, with the name of its column."""

    column: str  # as the file spells it
    value: object

    def read(self, check: Callable[[object], T]) -> T:
        """The value after a check. An error starts with the column's name."""
        return checked(self.column, check, self.value)

    def flag(self, *more_for_yes: str) -> bool:
        """The value as yes or no, with ``more_for_yes`` as further words for yes."""
        if (flag := yes_or_no(self.value)) is not None:
            return flag
        if clean_line(self.value).casefold() in more_for_yes:
            return True
        raise InputError(self.unknown("yes or no", "yes"))

    def unknown(self, what: str, example: str) -> str:
        """The message for a value that is not recognised, with a --value option to explain it."""
        option = quote(f"{self.column}:{clean_line(self.value)}={example}")
        return (
            f"{self.column}: {show(self.value)} is not known as {what}; "
            f"say what it means, as in --value {option}"
        )


class Fields:
    """The cells of one record or heading, by meaning.

    Empty cells are left out. A nested dict gives columns with dotted names.
    """

    def __init__(self, record: object, mappings: UserMappings) -> None:
        if not isinstance(record, Mapping):
            raise InputError(f"not a problem, but {show(record)}")
        self.mappings = mappings
        self.unknown: list[Cell] = []
        self._cells: dict[str, list[Cell]] = {}
        self._add(record, "", "", DEEPEST)

    def cells(self, *meanings: str) -> list[Cell]:
        """The cells with any of these meanings, in the order of the meanings, then of the file."""
        return [cell for meaning in meanings for cell in self._cells.get(meaning, ())]

    def agreed(self, meaning: str, read: Callable[[Cell], T]) -> T | None:
        """The value of the cells with a meaning, or None if there are none. They must agree."""
        cells = self._cells.get(meaning)
        if not cells:
            return None
        value = read(cells[0])
        for other in cells[1:]:
            if read(other) != value:
                raise InputError(disagreement_message(cells[0], other))
        return value

    def _add(self, table: Mapping[object, object], within: str, read_as: str, depth: int) -> None:
        for key, value in table.items():
            column = f"{within}{key}".strip()
            mapped = self.mappings.column(column)
            mapped = f"{read_as}{key}".strip() if mapped == column else mapped
            meaning = meaning_of(mapped)
            if meaning == IGNORE:
                continue
            value = self.mappings.value(value, column, meaning)
            if meaning == "name" and isinstance(value, str) and value.strip():
                self._cells.setdefault(meaning, []).append(Cell(column, value))  # even "None"
            elif not is_blank(value):
                value = value if meaning in (UNKNOWN, "description") else parse_printed(value)
                if isinstance(value, dict) and depth and meaning not in (*ROLES, "configurations"):
                    self._add(value, f"{column}.", f"{mapped}.", depth - 1)
                elif meaning == UNKNOWN:
                    self.unknown.append(Cell(column, value))
                else:
                    self._cells.setdefault(meaning, []).append(Cell(column, value))


def disagreement_message(one: Cell, other: Cell) -> str:
    """The message for two cells that contradict each other, with the option that drops one."""
    return (
        f"{one.column} is {show(one.value)}, but {other.column} is {show(other.value)}; "
        f"leave one out, as in --column {quote(f'{other.column}={IGNORE}')}"
    )


def lists_holds(columns: Iterable[str], mappings: UserMappings) -> bool:
    """Whether these columns include a problem's holds."""
    meanings: Collection[str] = {meaning_of(mappings.column(column)) for column in columns}
    has_ends = "start" in meanings and "finish" in meanings
    return has_ends or "holds" in meanings or "frames" in meanings


def dict_keeping_repeats(pairs: Iterable[tuple[str, T]]) -> dict[str, T]:
    """A dict of the pairs, in which a repeated key is made unique by trailing white space."""
    table: dict[str, T] = {}
    for key, value in pairs:
        if key in table:
            key += f"{len(table):b}".translate(_AS_SPACES)
        table[key] = value
    return table
