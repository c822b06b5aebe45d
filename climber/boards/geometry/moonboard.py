"""The MoonBoard: 11 columns by 18 rows over a kickboard."""

import re

from climber.boards.geometry.board import Board, HoldPosition
from climber.boards.geometry.grips import GripTable
from climber.boards.geometry.shipped_grips import shipped_grips
from climber.boards.setup_names import SETUP_2016
from climber.wall.hold_names import COLUMNS, GRID_PITCH

ROWS = 18
POSITION = re.compile(r"\b[a-k]\d\d?\b", re.IGNORECASE)
SIZE = (2.44, 3.64)  # m
KICKBOARD = 0.37  # m high
KICKBOARD_ROWS = {0: 0.3, -1: 0.1}  # m up
START_ROWS = 6  # by the rules, a start is no higher

_FIRST_ROW = (SIZE[1] - (ROWS - 1) * GRID_PITCH) / 2
_ACROSS = {
    column: round((i - len(COLUMNS) // 2) * GRID_PITCH, 3) for i, column in enumerate(COLUMNS)
}
GRID = {
    f"{column}{row + 1}": HoldPosition(right, round(_FIRST_ROW + row * GRID_PITCH, 3))
    for row in range(ROWS)
    for column, right in _ACROSS.items()
}
FOOTHOLDS = {
    f"{column}{row}": HoldPosition(_ACROSS[column], up, on_kickboard=True)
    for row, up in KICKBOARD_ROWS.items()
    for column in "BDFHJ"
}
MIRROR_HOLDS = {name: COLUMNS[-1 - COLUMNS.index(name[0])] + name[1:] for name in GRID | FOOTHOLDS}


def moonboard(grips: GripTable | None = None, name: str = SETUP_2016) -> Board:
    """A MoonBoard with the holds of a grip table, by default the shipped one for its name."""
    grips = shipped_grips(name) if grips is None else grips
    # The empty positions are known only for the 2016 set-up.
    grid = {at: GRID[at] for at in shipped_grips()} if name == SETUP_2016 else GRID
    return Board(name, SIZE, KICKBOARD, grid | FOOTHOLDS, grips, tuple(FOOTHOLDS), MIRROR_HOLDS)
