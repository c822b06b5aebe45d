"""list your ticks, bests and projects"""

import argparse
import json
from typing import TYPE_CHECKING

from climber.base.files.reading import user_folder

if TYPE_CHECKING:
    from climber.app.logbook_rows import LogbookRow


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """This command has no arguments of its own."""


def execute(options: argparse.Namespace) -> None:
    """Print the logbook in the user's folder, and change nothing there."""
    from climber.app.logbook_rows import FIRST_NUMBER, HEADINGS, logbook_rows, summary
    from climber.app.saves.folder import read_records

    rows = logbook_rows(*read_records(user_folder()))
    if options.json:
        topped = [_record(row) for row in rows if row.status != "project"]
        projects = [_record(row) for row in rows if row.status == "project"]
        print(json.dumps({"format": 1, "walls": topped, "projects": projects}))
        return
    if not rows:
        print("The logbook is empty. Every wall that you try in 'climber play' goes into it.")
        return
    table = [HEADINGS, *(row.cells() for row in rows)]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        padded = (
            cell.ljust(width) if index < FIRST_NUMBER else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(cells, widths, strict=True))
        )
        print("  ".join(padded).rstrip())
    print(f"\n{summary(rows)}")


def _record(row: "LogbookRow") -> dict[str, object]:
    log = row.log
    unless_empty = {
        "grade": log.wall.grade,
        "tick": log.tick,
        "ticked_on": log.ticked_on,
        "ticked_at_try": log.ticked_at_try,
        "last_tried": log.last_tried,
        "level": log.wall.level,
        "file": log.wall.file,
    }
    return {
        **row.bests._asdict(),
        "name": log.wall.name,
        "tries": row.tries,
        **{name: value or None for name, value in unless_empty.items()},
        "changed": row.changed,
        "key": row.key,
    }
