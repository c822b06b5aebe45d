"""The columns of an export that are not known, and whether it is safe to leave them unread."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from climber.base.errors import InputError
from climber.base.values import show
from climber.boards.exports.frames import FRAMES
from climber.boards.rules import RULE_WORDS
from climber.boards.setup_names import YEARS
from climber.boards.sheets.cells import DEGREES, code, line, yes_or_no
from climber.boards.sheets.columns import UNKNOWN, meaning_of, suggested_by
from climber.boards.sheets.fields import DEEPEST, Cell
from climber.boards.sheets.messages import column_list, how_to_explain, unread_notes

MOST_ITEMS = 20  # of a list that are looked at

_POSITION = re.compile(r"[a-k]\d\d?|\d\d?[d-k]|\d\d[a-c]", re.IGNORECASE)  # 7A is a grade
_LOOKS = {
    "grade": re.compile(r"(font ?|fb ?|f)?[3-9]([abc]\+?|\+)(\W+v\d+\)?)?|v(b|\d\d?)[+-]?"),
    "angle": re.compile(rf"@?-?[\d.,]+ ?{DEGREES}.*|15|[2-6][05]|70"),
    "board": re.compile(rf"{YEARS}|.*(moon ?board|masters|kilter|tension board|mb ?20\d\d).*|mini"),
    "rules": re.compile(rf"(.*[,;|#])?\W*({RULE_WORDS}).*|foot( only)?|feet( only)?"),
    "mirrored": re.compile(r"mirror(ed)?|flipped"),
    "benchmark": re.compile(r"benchmark"),
}
_TOLD = {"holds": "start, middle, finish or feet", "mirrored": "mirroring", "board": "set-up"}


@dataclass
class _Column:
    suggested: str  # by its name
    count: int = 0
    looks: Counter[str] = field(default_factory=Counter)
    examples: dict[str, tuple[str, object]] = field(default_factory=dict)  # each with its place


class Unread:
    """A column bears on the walls if its name or its values show something that a record lacks."""

    def __init__(self) -> None:
        self._columns: dict[str, _Column] = {}

    def see(self, cells: Iterable[Cell], place: str, given: Collection[str]) -> None:
        """``given`` has the meanings that the record has from its known columns."""
        for name, value in cells:
            if name == "column 1" and code(value).isdigit():
                continue  # the index that pandas writes with no name
            if name not in self._columns:
                self._columns[name] = _Column(suggested_by(name))
            column = self._columns[name]
            column.count += 1
            look = _look(value, DEEPEST)
            if not look or (look in given and column.suggested):
                is_off = yes_or_no(value) is False and column.suggested != "angle"
                look = UNKNOWN if is_off else column.suggested
            if look and look not in given:
                column.looks[look] += 1
                column.examples.setdefault(look, (place, value))

    def check(self, source: str) -> None:
        """Refuse the export if any column bears on its walls."""
        bearing = {name: look for name, each in self._columns.items() if (look := _bearing(each))}
        if not bearing:
            return
        (name, look), *others = bearing.items()
        place, value = self._columns[name].examples[look]
        meaning = "middle" if look == "holds" else look
        what = _TOLD.get(look, look)
        also = f". The same goes for {column_list([each for each, _ in others])}" if others else ""
        raise InputError(
            f"{source}, {place}: the column {name!r} is not known, and {show(value)} may give the "
            f"{what}; {how_to_explain(name, meaning)}{also}"
        )

    def notes(self) -> list[str]:
        """Name the columns that were left unread."""
        return unread_notes(list(self._columns))


def _bearing(column: _Column) -> str:
    """One cell is enough, unless only its value suggests a meaning, and a loose one."""
    for look, count in column.looks.most_common():
        if look in ("holds", column.suggested) or 2 * count >= column.count:
            return look
    return UNKNOWN


def _look(value: object, depth: int) -> str:
    """The meaning that a value would have by its form alone."""
    if isinstance(value, dict | list):
        keys = map(meaning_of, map(str, value)) if isinstance(value, dict) else ()
        items = list(value.values() if isinstance(value, dict) else value)[:MOST_ITEMS]
        looks = [key for key in keys if key in (*_LOOKS, "holds")]
        looks += [_look(item, depth - 1) for item in items if depth]
        return next(filter(None, looks), UNKNOWN)
    text = code(value).casefold()
    words = re.findall(r"[^\W_]+\+?", line(value))
    positions = sum(bool(_POSITION.fullmatch(word)) for word in words)
    look = next((look for look, pattern in _LOOKS.items() if pattern.fullmatch(text)), UNKNOWN)
    return look or ("holds" if FRAMES.match(text) or 2 * positions >= len(words) > 0 else UNKNOWN)
