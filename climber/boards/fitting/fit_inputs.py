"""Reads the problems that a fit can use, and finds the one board that they are on."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from climber.base.errors import InputError
from climber.boards.board_choice import BoardCache, find_placements
from climber.boards.exports.export import Export
from climber.boards.fitting.grip_fit import set_aside
from climber.boards.geometry.board import DEFAULT_ANGLE, Board
from climber.boards.geometry.grips import GripTable
from climber.boards.geometry.mini import MINI_ROWS, top_row
from climber.boards.geometry.placements import Placements
from climber.boards.geometry.shipped_grips import shipped_setup
from climber.boards.problem import Problem
from climber.boards.selection import Selection
from climber.boards.setup_names import UNKNOWN_MINI, UNKNOWN_SETUP
from climber.boards.sheets.context import ReadContext

LEAST_PROBLEMS = 10
MOST_NAMED = 10  # holds that a message lists
MOST_PROBLEMS = 20_000  # a fit of this many takes about a quarter of an hour


class FitInputs(NamedTuple):
    board: Board  # with the first guesses as its grips
    problems: list[Problem]
    aside: list[Problem]


def read_inputs(
    files: Sequence[str],
    context: ReadContext,
    guesses: GripTable,
    named: str = "",
    placements: str | None = None,
    aside_count: int = 0,
) -> FitInputs:
    """``named`` chooses a set-up or a layout. Notes on what is left out go to the context."""
    source = ", ".join(files)
    exports = [Export(Path(file), context, every_angle=True) for file in files]
    selection = Selection(board=named)
    everything = [problem for export in exports for problem in _read(export, context)]
    problems = [problem for problem in everything if selection.accepts(problem)]
    if everything and not problems:
        found = ", ".join(sorted({problem.board or "no named board" for problem in everything}))
        raise InputError(f"{source}: no problem is for --board {named!r}; they are for {found}")
    kinds = {shipped_setup(p.board) or p.board for p in problems} - {""}
    if len(kinds) > 1 or len({p.has_placements for p in problems}) > 1:
        listed = ", ".join(sorted(kinds))
        raise InputError(f"{source}: these are of several set-ups: {listed}; choose with --board")
    graded = [problem for problem in problems if problem.grade and not problem.mirrored]
    _check_count(source, len(graded))

    is_placed = graded[0].has_placements
    table = find_placements(exports[0], placements, context) if is_placed else {}
    board = _board(graded, guesses, table)
    usable = [problem for problem in graded if _is_on(board, problem)]
    if left_out := len(problems) - len(usable):
        why = "have no grade, are mirrored, or do not fit the board"
        context.notes.append(f"left out {left_out:,} that {why}")
    if no_angle := sum(problem.angle is None for problem in usable):
        context.notes.append(f"{no_angle:,} give no angle, and were fitted at {DEFAULT_ANGLE:g}°")
    if len(usable) > MOST_PROBLEMS and exports[0].database:
        context.notes.append(f"of {len(usable):,} grades, the {MOST_PROBLEMS:,} most climbed count")
        usable = usable[:MOST_PROBLEMS]
    aside, fitted = set_aside(usable, aside_count)
    _check_count(source, len(fitted), MOST_PROBLEMS)
    return FitInputs(board, fitted, aside)


def check_guesses(guesses: GripTable, source: str, board: Board, context: ReadContext) -> None:
    """Refuse a table that has none of a board's holds, and note any other holds that it has."""
    known = {name.upper() for name in board.places}
    strays = [name for name in guesses if known.isdisjoint((name, f"P{name}"))]
    named = ", ".join(strays[:MOST_NAMED]) + " and more" * (len(strays) > MOST_NAMED)
    if len(strays) == len(guesses):
        raise InputError(f"{source}: the problems' board has none of these holds: {named}")
    if strays:
        context.notes.append(f"{source} lists holds that the board does not have: {named}")


def _read(export: Export, context: ReadContext) -> list[Problem]:
    records = export.records()
    if bad := [record for record in records if not record.problem]:
        first = f"{bad[0].place}: {bad[0].fault}"
        if len(bad) == len(records):
            raise InputError(f"{export.name}, {first}")
        context.notes.append(
            f"{export.name}: left out {len(bad):,} bad records, the first at {first}"
        )
    return [record.problem for record in records if record.problem]


def _check_count(source: str, count: int, most: float = float("inf")) -> None:
    if not LEAST_PROBLEMS <= count <= most:
        limits = f"a fit takes from {LEAST_PROBLEMS} to {MOST_PROBLEMS:,}"
        raise InputError(f"{source}: {count:,} graded problems; {limits}")


def _board(problems: Sequence[Problem], guesses: GripTable, placements: Placements) -> Board:
    """A MoonBoard goes unnamed, so that no shipped table enters the fit."""
    boards = BoardCache(guesses, "", placements)
    if problems[0].has_placements:
        placed = next((p for p in problems if p.start[0] in placements), problems[0])
        return boards.board(placed, placed.board or "Board")
    is_mini = max(map(top_row, problems)) == MINI_ROWS
    return boards.board(problems[0], UNKNOWN_MINI if is_mini else UNKNOWN_SETUP)


def _is_on(board: Board, problem: Problem) -> bool:
    try:
        board.wall(problem, with_text=False)
    except InputError:
        return False
    return True
