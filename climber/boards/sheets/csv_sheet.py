"""Reads CSV as spreadsheets save it: with any separator, title rows and empty rows."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from climber.base.errors import InputError
from climber.boards.sheets.columns import fold_key
from climber.boards.sheets.fields import dict_keeping_repeats

SEPARATORS = ",;\t|"
MOST_TITLE_ROWS = 30
MOST_COLUMNS = 1000

Row = dict[str, str]

_HOLD = re.compile(r"\b[a-k]\d\d?\b|p\d+r\d", re.IGNORECASE)  # a position, or a part of frames


def lines_of(text: str) -> Iterator[str]:
    """Yield each line with its line end, without copying the text. A code fence gives a blank."""
    lines = (match[0] for match in re.finditer(r".*\n|.+", text))
    return ("\n" if line.startswith("```") else line for line in lines)


class Sheet:
    """A CSV text whose header is the first line that passes ``is_header``."""

    def __init__(self, text: str, is_header: Callable[[Sequence[str]], bool]) -> None:
        self._lines = lines_of(text)
        self.title: list[str] = []  # the lines above the header
        self.columns: list[str] = []  # as they are spelled; empty if there is no such header
        for line, _ in zip(self._lines, range(MOST_TITLE_ROWS), strict=False):
            splits = {separator: _split(line, separator) for separator in SEPARATORS}
            self._separator = max(
                splits, key=lambda each: is_header(splits[each]) * len(splits[each])
            )
            if is_header(cells := splits[self._separator]):
                self.columns = _named(cells)
                return
            self.title.append(line)

    def rows(self) -> Iterator[tuple[int, Row | InputError]]:
        """Each row, with the number of its first line. An unreadable row is an ``InputError``."""
        number = len(self.title) + 2
        columns = self.columns
        folded = [*map(fold_key, columns)]
        for count, cells in self._cells():
            at = number
            number = number + count
            if cells is None:
                yield at, InputError("not a row of CSV: a cell is too long")
            elif _is_header_again(cells, folded):  # where sheets were joined
                columns = _named(cells)
            elif any(cells[len(columns) :]):
                yield at, InputError(f"{len(cells)} cells under {len(columns)} columns")
            elif any(cells):
                yield at, dict(zip(columns, cells, strict=False))

    def _cells(self) -> Iterator[tuple[int, list[str] | None]]:
        """Each row's count of lines, and its cells. An unclosed quote affects only its line."""
        again = deque[str]()
        taken = list[str]()

        def lines() -> Iterator[str]:
            while line := again.popleft() if again else next(self._lines, ""):
                taken.append(line)
                yield line

        split = partial(csv.reader, delimiter=self._separator, skipinitialspace=True)
        while True:
            taken.clear()
            try:
                cells = next(split(lines(), strict=True), None)
            except csv.Error:
                again.extendleft(reversed(taken[1:]))
                del taken[1:]
                cells = None
                with suppress(csv.Error):
                    cells = next(split(taken))
            if not taken:
                return
            yield len(taken), cells and [cell.strip() for cell in cells]


def _split(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        return [cell.strip() for cell in cells[:MOST_COLUMNS]]
    return []


def _named(cells: Sequence[str]) -> list[str]:
    """A unique name for each column, even where the header is empty or repeats a name."""
    names = (cell or f"column {number}" for number, cell in enumerate(cells, start=1))
    return list(dict_keeping_repeats((name, None) for name in names))


def _is_header_again(cells: Sequence[str], folded: Sequence[str]) -> bool:
    """Whether a row starts with two of the columns' names, in any order, and lists no holds."""
    names = [fold_key(cell[:100]) for cell in cells[:3] if cell][:2]
    if len(names) != min(len(folded), 2) or not all(name in folded for name in names):
        return False
    return not any(_HOLD.search(cell) for cell in cells if fold_key(cell[:100]) not in folded)
