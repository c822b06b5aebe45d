"""An export in, a folder of wall files out."""

import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

from tqdm import tqdm

from climber.base.errors import InputError
from climber.base.files.names import is_apple_double
from climber.base.files.overwrite_rule import Outputs
from climber.boards.board_choice import Setups, UnnamedSetup
from climber.boards.exports.database import Database, is_database
from climber.boards.exports.export import TYPED, Export, Record
from climber.boards.geometry.board import USUAL_ANGLE
from climber.boards.geometry.placements import Placements, read_placements
from climber.boards.grips import GripTable, read_grips
from climber.boards.mini import MINI_FOOTHOLDS, MINI_ROWS, top_row
from climber.boards.moonboard import FOOTHOLDS, GRID
from climber.boards.output_folder import Folder
from climber.boards.problem import Problem
from climber.boards.selection import Selection
from climber.boards.setup_names import MINI_YEARS, SETUP_2016, is_moonboard, is_vague, may_be
from climber.boards.sheets.context import Reading

QUIET_SECONDS = 0.5  # before a progress bar appears
TERMINAL_SECONDS, LOG_SECONDS = 0.1, 2.0  # between its updates
MOST_REMARKS = 20

T = TypeVar("T")
AnyPath = str | os.PathLike[str]
Namer = Callable[[Problem], tuple[str, str]]  # to its board's name, and why if that is assumed


class Written(NamedTuple):
    name: str
    file: str
    grade: str
    benchmark: bool
    board: str
    angle: float
    holds_known: bool


class Skipped(NamedTuple):
    place: str
    name: str
    cause: str

    def told(self, source: str) -> str:
        """As a message gives it."""
        place = source if source == TYPED else f"{source}, {self.place}"
        return f"{place}: {f'{self.name!r}: ' if self.name else ''}{self.cause}"


@dataclass
class Imported:
    source: str
    walls: list[Written] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    filtered: int = 0  # good problems that the selection left out
    notes: list[str] = field(default_factory=list)  # what was assumed, guessed or not known


def import_export(
    source: AnyPath,
    out: Path,
    selection: Selection,
    angle: float | None = None,
    grips: AnyPath | None = None,
    placements: AnyPath | None = None,
    reading: Reading | None = None,
    force: bool = False,
    progress: bool = False,
) -> Imported:
    """Write a wall for each selected problem. It is bad input only if no record is good."""
    reading = reading or Reading()
    export = Export(source, reading, angle)
    everything = export.records(partial(_counted, doing="reading", shown=progress))
    # Selected or not, each is a clue to the set-up.
    problems = [r.problem for r in everything if r.problem and selection.takes_board(r.problem)]
    records = [r for r in everything if not r.problem or selection.takes(r.problem)]
    done = Imported(export.name, filtered=len(everything) - len(records))

    is_placed = any(problem.has_placements for problem in problems)
    table = _placements(export, placements, reading) if is_placed else {}
    own = read_grips(grips, reading) if grips else {}
    setups = Setups(own, Path(grips or "").name, table)
    name_board = _namer(problems, selection.board, bool(grips), export.name)
    if grips:
        _check_grips(grips, {name_board(p)[0] for p in problems if not p.has_placements})
        reading.notes += _stray_grips(own, table)
    # It never replaces a file unasked, and a large export's receipts would push out all others.
    with Outputs("import", force, (source, grips, placements), keeps_receipts=False) as outputs:
        folder = cache(lambda: Folder(out, outputs))  # made for the first wall
        _write(_counted(records, "writing", progress), setups, name_board, angle, folder, done)

    if not done.walls and not done.filtered:
        if not done.skipped:
            raise InputError(f"{done.source}: there are no problems in it")
        others = f"; nor can the other {len(done.skipped) - 1:,} be read" * (len(done.skipped) > 1)
        raise InputError(done.skipped[0].told(done.source) + others)
    done.notes += reading.notes + reading.glossary.notes()
    return done


def _namer(problems: list[Problem], named: str, has_grips: bool, source: str) -> Namer:
    """``named`` is the user's name for the board of the MoonBoard problems that give none."""
    unnamed = UnnamedSetup(problems, Path(source).stem)
    if has_grips and not named:  # the user's own holds are of no set-up that we could name
        named = "Mini MoonBoard" if unnamed.is_mini else "MoonBoard"

    def name_board(problem: Problem) -> tuple[str, str]:
        if problem.has_placements:
            return problem.board or "Board", ""
        if named and may_be(problem.board, named):
            return _mini_by_year(named, problem), ""
        if not problem.board or (unnamed.is_mini and is_vague(problem.board)):
            return unnamed.of(problem)
        return _mini_by_year(problem.board, problem), ""

    return name_board


def _mini_by_year(name: str, problem: Problem) -> str:
    """Turn ``MoonBoard 2020`` into ``Mini MoonBoard 2020`` if the problem ends on a Mini's top."""
    is_mini_year = name.casefold().removeprefix("moonboard ") in MINI_YEARS
    return f"Mini {name}" if is_mini_year and top_row(problem) == MINI_ROWS else name


def _check_grips(path: AnyPath, names: set[str]) -> None:
    if len(names) > 1:
        raise InputError(
            f"{path}: a grip table is of one set-up, and these problems are of "
            f"{' and '.join(sorted(names)[:4])}; choose one with --board"
        )


def _stray_grips(grips: GripTable, placements: Placements) -> list[str]:
    """A note on the rows of a grip table that can describe no hold."""
    on_grid = GRID | FOOTHOLDS | MINI_FOOTHOLDS
    strays = [
        name
        for name in grips
        if name not in on_grid and f"p{name.removeprefix('P')}" not in placements
    ]
    named = ", ".join(strays[:10]) + " and more" * (len(strays) > 10)
    return [f"the grip table lists holds that the board does not have: {named}"] * bool(strays)


def _write(
    records: Iterable[Record],
    setups: Setups,
    name_board: Namer,
    angle: float | None,
    folder: Callable[[], Folder],
    done: Imported,
) -> None:
    remarks = Counter[str]()
    for place, name, problem, fault in records:
        if problem is None:
            done.skipped.append(Skipped(place, name, fault))
            continue
        setup, why = name_board(problem)
        try:
            board = setups.board(problem, setup)
            wall = board.wall(problem, angle)
        except InputError as cause:
            is_assumed = bool(why) and setup == SETUP_2016
            hint = "; if it is of another set-up, name that with --board" * is_assumed
            done.skipped.append(Skipped(place, name, f"{cause}{hint}"))
            continue
        file, known = str(folder().add(wall.name, wall.text)), board.knows(problem)
        lean = wall.panels[0].overhang
        done.walls.append(
            Written(wall.name, file, wall.grade, problem.benchmark, board.name, lean, known)
        )
        if not known and setups.grips:
            remarks["some of its holds are not in the grip table, so plain ones stand in"] += 1
        elif not known:
            stand_ins = "plain ones stand in; give a table of them with --grips"
            remarks[f"the holds of {setup} are not known, so {stand_ins}"] += 1
        if not problem.has_placements and not is_moonboard(setup):
            remarks[f"the size of {setup} is not known, so it has a MoonBoard's"] += 1
        if angle is None and problem.angle is None:
            remarks[f"it gives no angle, and is at {USUAL_ANGLE:g}°; --angle gives another"] += 1
        remarks.update(filter(None, (why, *problem.remarks)))
    for remark, count in remarks.most_common(MOST_REMARKS):
        done.notes.append(f"{count:,} of {len(done.walls):,}: {remark}")
    if len(remarks) > MOST_REMARKS:
        done.notes.append(
            f"{len(remarks) - MOST_REMARKS:,} rarer ones are in the walls' descriptions"
        )


def _placements(export: Export, given: AnyPath | None, reading: Reading) -> Placements:
    """Those given, or else the export's own, or else the one table of them that lies beside it."""
    if given is None and export.database and (own := export.database.placements()):
        return own
    if given is None:
        beside = [] if export.name == TYPED else [*Path(export.name).parent.glob("*placements.csv")]
        beside = [path for path in beside if not is_apple_double(path.name)]
        if len(beside) != 1:
            raise InputError(
                f"{export.name}: frames need their board's placements; "
                "give the table, or the board's database, with --placements"
            )
        given = beside[0]
        reading.notes.append(f"the placements are those of {given}")
    if is_database(given):
        return Database.of_file(given).placements()
    return read_placements(given, reading)


def _counted(items: Iterable[T], doing: str, shown: bool) -> Iterable[T]:
    if not shown or sys.stderr is None:  # pythonw has none
        return items
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a kill would leak
    pause = TERMINAL_SECONDS if sys.stderr.isatty() else LOG_SECONDS
    return tqdm(items, doing, unit=" problems", delay=QUIET_SECONDS, mininterval=pause)
