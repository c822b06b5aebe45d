"""Decides which board each problem is on, and builds that board."""

import os
from collections.abc import Sequence
from pathlib import Path

from climber.base.errors import InputError
from climber.base.files.names import is_apple_double
from climber.boards.exports.database import Database, is_database
from climber.boards.exports.export import TYPED_SOURCE, Export
from climber.boards.geometry.board import Board
from climber.boards.geometry.grips import GripTable
from climber.boards.geometry.mini import MINI_ROWS, grid_board, top_row
from climber.boards.geometry.placements import Placement, Placements, placed_board, read_placements
from climber.boards.geometry.shipped_grips import shipped_grips
from climber.boards.problem import Problem
from climber.boards.setup_names import (
    PLACED_BOARDS,
    SETUP_2016,
    UNKNOWN_MINI,
    UNKNOWN_SETUP,
    hints_at_another_board,
    is_vague,
    names_another_setup,
)
from climber.boards.sheets.context import ReadContext

# If this share of the problems that name no set-up use positions that are empty on the 2016 board,
# they are not on that board. A smaller share is taken for typing mistakes.
EMPTY_POSITION_SHARE = 0.5


class SetupGuesser:
    """Guesses the set-up of problems that name none, from the whole file.

    The guess is MoonBoard 2016 unless something in the file suggests another.
    """

    def __init__(self, problems: Sequence[Problem], file_name: str) -> None:
        on_grid = [problem for problem in problems if not problem.has_placements]
        nameless = [problem for problem in on_grid if not problem.board]
        full_size = [problem for problem in nameless if top_row(problem) != MINI_ROWS]
        known = shipped_grips().keys()
        strays = sum(not known >= {*problem.holds} for problem in full_size)
        highest = max(map(top_row, nameless), default=0)
        vague = (problem for problem in on_grid if is_vague(problem.board))
        self.is_mini = max(map(top_row, vague), default=0) == MINI_ROWS  # a Mini's top row
        self._reason_against = ""
        if {problem.board for problem in on_grid} - {"", SETUP_2016}:
            self._reason_against = "others in its file are of another than 2016's"
        elif names_another_setup(file_name) or hints_at_another_board(file_name):
            self._reason_against = "its file is named for another than 2016's"
        elif len(nameless) > 1 and highest <= MINI_ROWS:
            self._reason_against = f"its file has no hold above row {MINI_ROWS}, as on a Mini"
        elif len(nameless) > 1 and strays >= EMPTY_POSITION_SHARE * len(full_size):
            self._reason_against = "its file uses positions that are empty on 2016's"

    def guess(self, problem: Problem) -> tuple[str, str]:
        """The name of a problem's set-up, and a remark that gives the reason for it."""
        if self.is_mini:
            why = f"was taken for a Mini's, as its file goes no higher than row {MINI_ROWS}"
            return UNKNOWN_MINI, f"it names no set-up, and {why}; name one with --board"
        reason_against = self._reason_against
        if top_row(problem) == MINI_ROWS:
            reason_against = f"it ends on row {MINI_ROWS}, as on a Mini"
        elif names_another_setup(problem.name):
            reason_against = "its name mentions another than 2016's"
        if reason_against:
            return UNKNOWN_SETUP, f"it names no set-up, and {reason_against}; name one with --board"
        return SETUP_2016, f"it names no set-up, and was taken for {SETUP_2016}, which it fits"


class BoardCache:
    """Builds each distinct board once. A user's grips override the shipped ones."""

    def __init__(self, grips: GripTable, grips_name: str, placements: Placements) -> None:
        """``grips`` is the user's grip table, which may be empty, and ``grips_name`` its file."""
        self.grips = grips
        self._name_suffix = f" with the holds of {grips_name}" if grips else ""
        self._placements = placements
        self._boards: dict[tuple[str, str | None, bool], Board] = {}

    def board(self, problem: Problem, name: str) -> Board:
        """The board called ``name``, in the layout and mirroring that a problem needs."""
        layout = self._placement(problem).layout if problem.has_placements else None
        key = name, layout, problem.mirrored and layout is None
        if key not in self._boards:
            self._boards[key] = self._make(*key)
        return self._boards[key]

    def _placement(self, problem: Problem) -> Placement:
        """The placement of a problem's first start hold.

        Raises if the table is for another board. Different boards use the same placement ids, so
        finding the id in the table proves nothing.
        """
        if (placement := self._placements.get(problem.start[0])) is None:
            raise InputError(f"the placements have no hold {problem.start[0]}")
        if problem.layout and placement.layout not in ("", problem.layout):
            raise InputError(
                f"it is for layout {problem.layout}, "
                f"but the placements have {problem.start[0]} on layout {placement.layout}"
            )
        makers = PLACED_BOARDS.findall(f"{problem.board} {placement.board}".casefold())
        if len({*makers}) > 1 and not problem.layout:
            raise InputError(
                f"it is for {problem.board}, but the placements are {placement.board}'s"
            )
        return placement

    def _make(self, name: str, layout: str | None, is_reflected: bool) -> Board:
        if layout is not None:
            return placed_board(name + self._name_suffix, layout, self._placements, self.grips)
        board = grid_board({**shipped_grips(name), **self.grips}, name, self._name_suffix)
        return board.reflected() if is_reflected else board


def find_placements(
    export: Export, given: str | os.PathLike[str] | None, context: ReadContext
) -> Placements:
    """The placements from --placements, or else from the export's own database.

    Failing both, they are read from the only ``*placements.csv`` in the export's folder.
    """
    if given is None and export.database and (own := export.database.placements()):
        return own
    if given is None:
        is_typed = export.name == TYPED_SOURCE
        tables = [] if is_typed else [*Path(export.name).parent.glob("*placements.csv")]
        beside = [path for path in tables if not is_apple_double(path.name)]
        if len(beside) != 1:
            raise InputError(
                f"{export.name}: frames need their board's placements; "
                "give the table, or the board's database, with --placements"
            )
        given = beside[0]
        context.notes.append(f"the placements are those of {given}")
    if is_database(given):
        return Database.of_file(given).placements()
    return read_placements(given, context)
