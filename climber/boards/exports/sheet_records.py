"""Splits a CSV export into raw records, with the headings from its title rows."""

import re
from collections.abc import Iterator, Sequence

from climber.boards.exports.headings import HeadingScope, parse_heading_line
from climber.boards.geometry.moonboard import POSITION
from climber.boards.sheets.columns import IGNORE, UNKNOWN, meaning_of
from climber.boards.sheets.context import ReadContext
from climber.boards.sheets.csv_sheet import Sheet
from climber.boards.sheets.fields import RawRecord, lists_holds
from climber.boards.sheets.user_mappings import UserMappings


def find_sheet(text: str, mappings: UserMappings) -> Sheet | None:
    """The text as a sheet of problems, or None if it is not one.

    A sheet whose columns of holds are unknown is still found, by the holds in its first row.
    """

    def count_known(cells: Sequence[str]) -> int:
        return sum(meaning_of(mappings.column(cell)) not in (UNKNOWN, IGNORE) for cell in cells)

    def is_header(cells: Sequence[str]) -> bool:
        return lists_holds(cells, mappings) and (count_known(cells) > 1 or _is_names(cells))

    def may_be_header(cells: Sequence[str]) -> bool:
        least = 2 if count_known(cells) else 3
        return _is_names(cells) and ":" not in "".join(cells) and sum(map(bool, cells)) >= least

    if (sheet := Sheet(text, is_header)).columns:
        return sheet
    sheet = Sheet(text, may_be_header)
    _, row = next(sheet.rows(), (0, None)) if sheet.columns else (0, None)
    if isinstance(row, dict) and len(row) == len(sheet.columns):
        cells = " ".join(row.values())
        if POSITION.search(cells) or re.search(r"p\d+r\d", cells):
            return Sheet(text, may_be_header)
    return None


def sheet_records(sheet: Sheet, context: ReadContext) -> Iterator[RawRecord]:
    """Yield each row. A title above the header, or alone in a row, is a heading for rows below."""
    titles = [parse_heading_line(line, context) for line in sheet.title]
    headings = tuple(title for title in reversed(titles) if title)
    scope = HeadingScope(context.mappings)
    for number, row in sheet.rows():
        cells = [cell for cell in row.values() if cell] if isinstance(row, dict) else []
        is_title = len(cells) == 1 and not POSITION.search(cells[0])
        if is_title and (stated := parse_heading_line(cells[0], context)):
            scope.add_heading(number, stated)
        else:
            scope.add_problem()
            yield RawRecord(number, row, (scope.active, *headings) if scope.active else headings)
    if not headings:
        scope.finish()


def _is_names(cells: Sequence[str]) -> bool:
    """Whether cells can be column names. A typed problem such as ``Hold 1, F5, E18`` cannot."""
    return sum(len(POSITION.findall(cell)) for cell in cells) < 2
