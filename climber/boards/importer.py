"""Reads an export, and writes a wall file for each selected problem."""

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
from climber.base.files.overwrite_rule import Outputs
from climber.boards.board_choice import BoardCache, SetupGuesser, find_placements
from climber.boards.exports.export import TYPED_SOURCE, Export, ParsedRecord
from climber.boards.geometry.board import DEFAULT_ANGLE
from climber.boards.geometry.grips import GripTable, read_grips
from climber.boards.geometry.mini import MINI_FOOTHOLDS, MINI_ROWS, top_row
from climber.boards.geometry.moonboard import FOOTHOLDS, GRID
from climber.boards.geometry.placements import Placements
from climber.boards.output_folder import OutputFolder
from climber.boards.problem import Problem
from climber.boards.selection import Selection
from climber.boards.setup_names import MINI_YEARS, SETUP_2016, is_compatible, is_moonboard, is_vague
from climber.boards.sheets.context import ReadContext

QUIET_SECONDS = 0.5  # before a progress bar appears
TERMINAL_SECONDS = 0.1  # between its updates on a terminal
LOG_SECONDS = 2.0  # between its updates in a file or a pipe
MOST_REMARKS = 20

T = TypeVar("T")
AnyPath = str | os.PathLike[str]
# Gives the name of a problem's board, and the reason if that is a guess.
BoardNamer = Callable[[Problem], tuple[str, str]]


class ImportedWall(NamedTuple):
    """One wall that was written. These fields are the keys of the --json output."""

    name: str
    file: str
    grade: str
    benchmark: bool
    board: str
    angle: float
    holds_known: bool


class SkippedRecord(NamedTuple):
    """One record that could not be imported. These fields are the keys of the --json output."""

    place: str
    name: str
    cause: str

    def message(self, source: str) -> str:
        """The file, the place, the problem's name and the cause, as one line."""
        place = source if source == TYPED_SOURCE else f"{source}, {self.place}"
        return f"{place}: {f'{self.name!r}: ' if self.name else ''}{self.cause}"


@dataclass
class ImportResult:
    """What an import wrote, skipped and assumed."""

    source: str
    walls: list[ImportedWall] = field(default_factory=list)
    skipped: list[SkippedRecord] = field(default_factory=list)
    filtered: int = 0  # good problems that the selection left out
    notes: list[str] = field(default_factory=list)  # what was assumed, guessed or not known


def import_export(
    source: AnyPath,
    out: Path,
    selection: Selection,
    angle: float | None = None,
    grips: AnyPath | None = None,
    placements: AnyPath | None = None,
    context: ReadContext | None = None,
    force: bool = False,
    progress: bool = False,
) -> ImportResult:
    """Write a wall for each selected problem into the folder ``out``.

    Bad records are skipped and listed in the result. If every record is bad, it raises an
    ``InputError``.
    """
    context = context or ReadContext()
    export = Export(source, context, angle)
    everything = export.records(partial(_with_progress, doing="reading", shown=progress))
    # Problems that the other filters leave out are still evidence for guessing the set-up.
    problems = [r.problem for r in everything if r.problem and selection.accepts_board(r.problem)]
    records = [r for r in everything if not r.problem or selection.accepts(r.problem)]
    imported = ImportResult(export.name, filtered=len(everything) - len(records))

    is_placed = any(problem.has_placements for problem in problems)
    table = find_placements(export, placements, context) if is_placed else {}
    own = read_grips(grips, context) if grips else {}
    boards = BoardCache(own, Path(grips or "").name, table)
    name_board = _board_namer(problems, selection.board, bool(grips), export.name)
    if grips:
        _check_grips(grips, {name_board(p)[0] for p in problems if not p.has_placements})
        context.notes += _unknown_hold_notes(own, table)
    # No receipts: an import replaces files only with --force, and a large export's receipts would
    # evict those of every other command.
    with Outputs("import", force, (source, grips, placements), keeps_receipts=False) as outputs:
        folder = cache(lambda: OutputFolder(out, outputs))  # not made until there is a wall
        _write(
            _with_progress(records, "writing", progress),
            boards,
            name_board,
            angle,
            folder,
            imported,
        )

    if not imported.walls and not imported.filtered:
        if not imported.skipped:
            raise InputError(f"{imported.source}: there are no problems in it")
        message = imported.skipped[0].message(imported.source)
        if others := len(imported.skipped) - 1:
            message += f"; nor can the other {others:,} be read"
        raise InputError(message)
    imported.notes += context.notes + context.mappings.notes()
    return imported


def _board_namer(problems: list[Problem], named: str, has_grips: bool, source: str) -> BoardNamer:
    """A function that names each problem's board.

    ``named`` is the value of --board, which is given to MoonBoard problems that name no set-up.
    """
    guesser = SetupGuesser(problems, Path(source).stem)
    if has_grips and not named:  # the user's own holds belong to no named set-up
        named = "Mini MoonBoard" if guesser.is_mini else "MoonBoard"

    def name_board(problem: Problem) -> tuple[str, str]:
        if problem.has_placements:
            return problem.board or "Board", ""
        if named and is_compatible(problem.board, named):
            return _mini_by_year(named, problem), ""
        if not problem.board or (guesser.is_mini and is_vague(problem.board)):
            return guesser.guess(problem)
        return _mini_by_year(problem.board, problem), ""

    return name_board


def _mini_by_year(name: str, problem: Problem) -> str:
    """Turn ``MoonBoard 2020`` into ``Mini MoonBoard 2020`` if the problem ends on a Mini's top."""
    is_mini_year = name.casefold().removeprefix("moonboard ") in MINI_YEARS
    return f"Mini {name}" if is_mini_year and top_row(problem) == MINI_ROWS else name


def _check_grips(path: AnyPath, names: set[str]) -> None:
    """Refuse a grip table if the problems are on more than one set-up."""
    if len(names) > 1:
        raise InputError(
            f"{path}: a grip table is of one set-up, and these problems are of "
            f"{' and '.join(sorted(names)[:4])}; choose one with --board"
        )


def _unknown_hold_notes(grips: GripTable, placements: Placements) -> list[str]:
    """A note on the rows of a grip table that name no hold of any board, if there are any."""
    on_grid = GRID | FOOTHOLDS | MINI_FOOTHOLDS
    strays = [
        name
        for name in grips
        if name not in on_grid and f"p{name.removeprefix('P')}" not in placements
    ]
    named = ", ".join(strays[:10]) + " and more" * (len(strays) > 10)
    return [f"the grip table lists holds that the board does not have: {named}"] * bool(strays)


def _write(
    records: Iterable[ParsedRecord],
    boards: BoardCache,
    name_board: BoardNamer,
    angle: float | None,
    folder: Callable[[], OutputFolder],
    imported: ImportResult,
) -> None:
    """Write each good record's wall, and add the walls, skips and notes to ``imported``."""
    remarks = Counter[str]()
    for place, name, problem, fault in records:
        if problem is None:
            imported.skipped.append(SkippedRecord(place, name, fault))
            continue
        setup, why = name_board(problem)
        try:
            board = boards.board(problem, setup)
            wall = board.wall(problem, angle)
        except InputError as cause:
            is_assumed = bool(why) and setup == SETUP_2016
            hint = "; if it is of another set-up, name that with --board" * is_assumed
            imported.skipped.append(SkippedRecord(place, name, f"{cause}{hint}"))
            continue
        file = str(folder().add(wall.name, wall.text))
        known = board.has_grips_for(problem)
        lean = wall.panels[0].overhang
        imported.walls.append(
            ImportedWall(wall.name, file, wall.grade, problem.benchmark, board.name, lean, known)
        )
        if not known and boards.grips:
            remarks["some of its holds are not in the grip table, so plain ones stand in"] += 1
        elif not known:
            stand_ins = (
                "plain ones stand in; give a table of them with --grips, such as `fit` writes"
            )
            remarks[f"the holds of {setup} are not known, so {stand_ins}"] += 1
        if not problem.has_placements and not is_moonboard(setup):
            remarks[f"the size of {setup} is not known, so it has a MoonBoard's"] += 1
        if angle is None and problem.angle is None:
            remarks[f"it gives no angle, and is at {DEFAULT_ANGLE:g}°; --angle gives another"] += 1
        remarks.update(filter(None, (why, *problem.remarks)))
    for remark, count in remarks.most_common(MOST_REMARKS):
        imported.notes.append(f"{count:,} of {len(imported.walls):,}: {remark}")
    if len(remarks) > MOST_REMARKS:
        imported.notes.append(
            f"{len(remarks) - MOST_REMARKS:,} rarer ones are in the walls' descriptions"
        )


def _with_progress(items: Iterable[T], doing: str, shown: bool) -> Iterable[T]:
    """Wrap items in a progress bar on standard error, if it is to be shown."""
    if not shown or sys.stderr is None:  # pythonw has none
        return items
    tqdm.set_lock(threading.RLock())  # tqdm's own lock is a semaphore, which a kill would leak
    pause = TERMINAL_SECONDS if sys.stderr.isatty() else LOG_SECONDS
    return tqdm(items, doing, unit=" problems", delay=QUIET_SECONDS, mininterval=pause)
