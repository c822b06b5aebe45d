"""The ids by which Kilter and Tension boards mark a hold as start, middle, finish or feet."""

from typing import NamedTuple

from climber.boards.sheets.columns import ROLES


class Role(NamedTuple):
    name: str  # one of ROLES
    board: str = ""  # the one that uses this id for it


# Each board numbers its four roles in a run of its own.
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
