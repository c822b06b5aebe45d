"""The ids by which Kilter and Tension boards mark a hold as start, middle, finish or feet."""

from typing import NamedTuple

from climber.boards.sheets.columns import ROLES


class Role(NamedTuple):
    """What a role id in a frames string means."""

    name: str  # one of ROLES
    board: str = ""  # the board that uses this id


# Each board has four consecutive role ids, in the order of ROLES. These are the first of each.
_FIRST_ROLES = {
    1: "Tension Board",
    5: "Tension Board 2",
    12: "Kilter Board Original",
    42: "Kilter Board Homewall",
}
STANDARD_ROLES = {
    number: Role(name, board)
    for start, board in _FIRST_ROLES.items()
    for number, name in enumerate(ROLES, start)
}
