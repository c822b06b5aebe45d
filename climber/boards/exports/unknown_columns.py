"""Decides whether an export's unknown columns can safely be left unread."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from climber.base.errors import InputError
from climber.base.values import show
from climber.boards.exports.frames import FRAMES
from climber.boards.rules import RULE_WORDS
from climber.boards.setup_names import YEARS
from climber.boards.sheets.cells import DEGREE_SUFFIX, clean_line, id_text, yes_or_no
from climber.boards.sheets.columns import UNKNOWN, meaning_of, suggested_by
from climber.boards.sheets.fields import DEEPEST, Cell
from climber.boards.sheets.messages import column_list, how_to_explain, unread_notes

MOST_ITEMS = 20  # of a list that are looked at

_POSITION = re.compile(r"[a-k]\d\d?|\d\d?[d-k]|\d\d[a-c]", re.IGNORECASE)  # 7A is a grade
_VALUE_PATTERNS = {
    "grade": re.compile(r"(font ?|fb ?|f)?[3-9]([abc]\+?|\+)(\W+v\d+\)?)?|v(b|\d\d?)[+-]?"),
    "angle": re.compile(rf"@?-?[\d.,]+ ?{DEGREE_SUFFIX}.*|15|[2-6][05]|70"),
    "board": re.compile(rf"{YEARS}|.*(moon ?board|masters|kilter|tension board|mb ?20\d\d).*|mini"),
    "rules": re.compile(rf"(.*[,;|#])?\W*({RULE_WORDS}).*|foot( only)?|feet( only)?"),
    "mirrored": re.compile(r"mirror(ed)?|flipped"),
    "benchmark": re.compile(r"benchmark"),
}
_MEANING_LABELS = {
    "holds": "start, middle, finish or feet",
    "mirrored": "mirroring",
    "board": "set-up",
}


@dataclass
class _ColumnEvidence:
    """What the cells of one unknown column seem to mean."""

    suggested: str  # by its name
    count: int = 0
    guesses: Counter[str] = field(default_factory=Counter)
    examples: dict[str, tuple[str, object]] = field(default_factory=dict)  # each with its place


class UnknownColumns:
    """Collects the unknown columns of an export.

    One may affect the walls if its name or its values suggest a meaning that a record lacks.
    """

    def __init__(self) -> None:
        self._columns: dict[str, _ColumnEvidence] = {}

    def add(self, cells: Iterable[Cell], place: str, given: Collection[str]) -> None:
        """Add a record's unknown cells. ``given`` has the meanings of its known columns."""
        for name, value in cells:
            if name == "column 1" and id_text(value).isdigit():
                continue  # the index that pandas writes with no name
            if name not in self._columns:
                self._columns[name] = _ColumnEvidence(suggested_by(name))
            column = self._columns[name]
            column.count += 1
            guess = _guess_meaning(value, DEEPEST)
            if not guess or (guess in given and column.suggested):
                is_off = yes_or_no(value) is False and column.suggested != "angle"
                guess = UNKNOWN if is_off else column.suggested
            if guess and guess not in given:
                column.guesses[guess] += 1
                column.examples.setdefault(guess, (place, value))

    def check(self, source: str) -> None:
        """Raise an ``InputError`` if any unknown column may affect the walls."""
        relevant = {
            name: guess for name, each in self._columns.items() if (guess := _likely_meaning(each))
        }
        if not relevant:
            return
        (name, guess), *others = relevant.items()
        place, value = self._columns[name].examples[guess]
        meaning = "middle" if guess == "holds" else guess
        what = _MEANING_LABELS.get(guess, guess)
        also = f". The same goes for {column_list([each for each, _ in others])}" if others else ""
        raise InputError(
            f"{source}, {place}: the column {name!r} is not known, and {show(value)} may give the "
            f"{what}; {how_to_explain(name, meaning)}{also}"
        )

    def notes(self) -> list[str]:
        """A note that names the columns that were left unread."""
        return unread_notes(list(self._columns))


def _likely_meaning(column: _ColumnEvidence) -> str:
    """The meaning that a column probably has, or ``UNKNOWN``.

    One cell is enough for holds, or for the meaning that the column's name suggests. Any other
    guess needs half of the cells.
    """
    for guess, count in column.guesses.most_common():
        if guess in ("holds", column.suggested) or 2 * count >= column.count:
            return guess
    return UNKNOWN


def _guess_meaning(value: object, depth: int) -> str:
    """The meaning that a value's form suggests, such as ``grade`` for ``7A``, or ``UNKNOWN``."""
    if isinstance(value, dict | list):
        keys = map(meaning_of, map(str, value)) if isinstance(value, dict) else ()
        items = list(value.values() if isinstance(value, dict) else value)[:MOST_ITEMS]
        guesses = [key for key in keys if key in (*_VALUE_PATTERNS, "holds")]
        guesses += [_guess_meaning(item, depth - 1) for item in items if depth]
        return next(filter(None, guesses), UNKNOWN)
    text = id_text(value).casefold()
    words = re.findall(r"[^\W_]+\+?", clean_line(value))
    positions = sum(bool(_POSITION.fullmatch(word)) for word in words)
    guess = next(
        (guess for guess, pattern in _VALUE_PATTERNS.items() if pattern.fullmatch(text)), UNKNOWN
    )
    return guess or ("holds" if FRAMES.match(text) or 2 * positions >= len(words) > 0 else UNKNOWN)
