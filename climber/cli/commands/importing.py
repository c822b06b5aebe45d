"""turn the problems of a MoonBoard, a Kilter or a Tension board into wall files"""

import argparse
import json
import sys
from pathlib import Path

from climber.base.errors import located
from climber.boards.selection import Selection, grades_in
from climber.boards.sheets.cells import parse_angle
from climber.cli.board_options import add_read_options, board_name, read_context_of
from climber.cli.options import add_force, argument_type

MOST_LISTED = 10  # walls that the summary names


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("file", metavar="FILE", help='an export, or in its place holds such as "F5 / J8 G13 / E18"')
    add("--out", metavar="DIR", type=Path, required=True, help="the folder for the wall files")
    add("--grade", metavar="G", action="append", default=[], help="only 7A, V5 or 6B+..7A")
    add("--name", metavar="TEXT", action="append", default=[], help="only names that hold this")
    add("--benchmark", "--benchmarks", action="store_true", help="only benchmarks")
    add(
        "--board",
        metavar="NAME",
        type=argument_type(board_name),
        default="",
        help="only this set-up; problems that name none are taken to be on it",
    )
    add(
        "--angle",
        metavar="A",
        type=argument_type(parse_angle),
        help="degrees past vertical (default: each problem's own, or 40)",
    )
    add("--grips", metavar="F.csv", help="a table of what each hold is like")
    add("--placements", metavar="F", help="for frames: a table of placements, or the database")
    add_read_options(parser)
    add_force(parser)


def execute(options: argparse.Namespace) -> None:
    """Write the walls, and report every record that was skipped."""
    from climber.boards.importer import import_export  # only this command needs SQLite

    with located("--grade"):
        grades = {grade for text in options.grade for grade in grades_in(text)}
    selection = Selection(grades, options.name, options.benchmark, options.board)
    imported = import_export(
        options.file,
        options.out,
        selection,
        options.angle,
        options.grips,
        options.placements,
        read_context_of(options),
        options.force,
        progress=True,
    )
    for skipped in imported.skipped:
        print(f"Skipped {skipped.message(imported.source)}", file=sys.stderr)
    for note in imported.notes:
        print(f"Note: {note}", file=sys.stderr)
    if options.json:
        result = {
            "format": 1,
            "out": str(options.out),
            "imported": len(imported.walls),
            "filtered": imported.filtered,
            "walls": [wall._asdict() for wall in imported.walls],
            "skipped": [skipped._asdict() for skipped in imported.skipped],
            "notes": imported.notes,
        }
        print(json.dumps(result))
        return
    for wall in imported.walls if len(imported.walls) <= MOST_LISTED else ():
        about = filter(None, (wall.name, wall.grade, f"{wall.board} at {wall.angle:g}°"))
        print(f"{wall.file}: {', '.join(about)}")
    counts = [f"Imported {len(imported.walls):,} into {options.out}"]
    if imported.skipped:
        counts.append(f"skipped {len(imported.skipped):,}")
    if imported.filtered:
        counts.append(f"the filters left out {imported.filtered:,}")
    print("; ".join(counts))
