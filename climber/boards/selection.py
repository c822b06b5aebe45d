"""The filters of the import command: by grade, name, benchmark and board."""

import fnmatch
import re
from collections.abc import Collection
from dataclasses import dataclass

from climber.base.errors import InputError
from climber.base.values import fold_id
from climber.boards.problem import Problem
from climber.boards.setup_names import LATER_SETUP, PLACED_BOARDS, is_compatible
from climber.wall.grades import FONT, font_grades


@dataclass(frozen=True)
class Selection:
    """The filters. An empty one passes every problem."""

    grades: Collection[str] = ()  # Font
    names: Collection[str] = ()  # parts of a name, or patterns with * for the whole
    benchmarks: bool = False
    board: str = ""  # words of a board's name. A problem that names no board passes.

    def accepts(self, problem: Problem) -> bool:
        """Whether a problem passes all the filters."""
        return (
            (not self.grades or problem.grade in self.grades)
            and (problem.benchmark or not self.benchmarks)
            and (not self.names or any(_name_matches(problem.name, name) for name in self.names))
            and self.accepts_board(problem)
        )

    def accepts_board(self, problem: Problem) -> bool:
        """Whether a problem passes the board filter."""
        if PLACED_BOARDS.search(self.board) and not problem.has_placements:
            return False
        if not self.board or is_compatible(problem.board, self.board):
            return True
        if problem.board == LATER_SETUP:
            return False
        return all(word in fold_id(problem.board) for word in fold_id(self.board).split())


def grades_in(text: str) -> set[str]:
    """The Font grades covered by ``7A``, ``V5``, ``6B+..7A``, ``7C..`` or a comma list of those."""
    grades: set[str] = set()
    for part in text.split(","):
        ends = [end.strip() for end in re.split(r"\.\.+|[-\u2013:]|\bto\b", part, maxsplit=1)]
        if len(ends) == 1:
            grades.update(font_grades(ends[0]))
            continue
        low = FONT.index(font_grades(ends[0])[0]) if ends[0] else 0
        high = FONT.index(font_grades(ends[1])[-1]) if ends[1] else len(FONT)
        if low > high:
            raise InputError(f"{part.strip()!r} is backward; give the easier grade first")
        grades.update(FONT[low : high + 1])
    return grades


def _name_matches(name: str, wanted: str) -> bool:
    name, wanted = fold_id(name), fold_id(wanted)
    return wanted in name or ("*" in wanted and fnmatch.fnmatchcase(name, wanted))
