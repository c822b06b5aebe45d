"""The Mini MoonBoard: 11 columns by 12 rows over a low kickboard.

The figures are from Moon Climbing's metric template, as mckayreedmoore/mini-moonboard gives them.
"""

from climber.boards.geometry.board import Board, HoldPosition
from climber.boards.geometry.grips import GripTable
from climber.boards.geometry.moonboard import GRID, MIRROR_HOLDS, moonboard
from climber.boards.problem import Problem
from climber.boards.setup_names import is_mini
from climber.wall.hold_names import GRID_PITCH

MINI_ROWS = 12
SIZE = (2.44, 2.44)  # m
FIRST_ROW = 0.08  # m up the face
KICKBOARD = 0.15  # m high, with one row of ten footholds half way up
FOOTHOLD_PITCH = 0.24856  # m

MINI_GRID = {
    name: place._replace(up=round(FIRST_ROW + (int(name[1:]) - 1) * GRID_PITCH, 3))
    for name, place in GRID.items()
    if int(name[1:]) <= MINI_ROWS
}
MINI_FOOTHOLDS = {
    f"KB{number}": HoldPosition(round((number - 5.5) * FOOTHOLD_PITCH, 3), KICKBOARD / 2, True)
    for number in range(1, 11)
}
_MIRROR_HOLDS = MIRROR_HOLDS | dict(zip(MINI_FOOTHOLDS, reversed(MINI_FOOTHOLDS), strict=True))


def top_row(problem: Problem) -> int:
    """The row of a MoonBoard problem's highest hold."""
    return max(int(hold[1:]) for hold in problem.holds)


def grid_board(grips: GripTable, name: str, suffix: str = "") -> Board:
    """A MoonBoard or a Mini, as its name says. ``suffix`` is then added to the name."""
    make = mini_moonboard if is_mini(name) else moonboard
    return make(grips, name + suffix)


def mini_moonboard(grips: GripTable, name: str) -> Board:
    """A Mini MoonBoard with the holds of a grip table."""
    places = MINI_GRID | MINI_FOOTHOLDS
    return Board(name, SIZE, KICKBOARD, places, grips, tuple(MINI_FOOTHOLDS), _MIRROR_HOLDS)
