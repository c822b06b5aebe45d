"""The codes of board problems. A MoonBoard's names its holds, and another's gives places."""

import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from climber.base.errors import InputError
from climber.base.measurements import INCH
from climber.base.terms import HANDS, LIMBS
from climber.boards.geometry.board import Board, HoldPosition
from climber.boards.geometry.mini import MINI_FOOTHOLDS, grid_board
from climber.boards.geometry.moonboard import FOOTHOLDS, GRID
from climber.boards.geometry.shipped_grips import shipped_grips, shipped_setup
from climber.boards.problem import Problem
from climber.boards.rules import Rules
from climber.boards.setup_names import SETUP_IDS, UNKNOWN_MINI, UNKNOWN_SETUP
from climber.sharing.packing import Packer, Unpacker
from climber.wall.model import Wall

# Codes count on the order of these, so add only at the ends.
SETUPS = (UNKNOWN_SETUP, UNKNOWN_MINI, *(SETUP_IDS[n] for n in ("1", "15", "17", "19", "21", "22")))
MAKERS = ("Board", "Kilter Board", "Tension Board")
SETUP_BASE, MAKER_BASE = 16, 4
ROLES = {"start": 2, "middle": 64, "finish": 8, "feet": 32}  # each with the most holds it can have
GRID_HOLDS = tuple(GRID)
UNIT = INCH / 2  # m, of the places on a board that has no grid
SIZE_BASE, KICKBOARD_BASE, PITCH_BASE = 1024, 128, 32  # of such units
MIRRORED = "Mirror image of "


def pack_moonboard(wall: Wall, packer: Packer) -> bool:
    """Pack a wall if it is a problem on a MoonBoard, and return whether it is."""
    problem = _problem_of(wall, {*FOOTHOLDS, *MINI_FOOTHOLDS})
    if problem is None or not GRID.keys() >= {*problem.holds}:
        return False
    named = wall.description.removeprefix(MIRRORED).partition(" at ")[0].partition(" with ")[0]
    unknown = UNKNOWN_MINI if math.isclose(*wall.panels[0].size) else UNKNOWN_SETUP
    # The description may have been edited, so the holds themselves have the last word.
    choices = [(shipped_setup(named) or unknown, wall.description.startswith(MIRRORED))]
    choices += [(setup, mirrored) for mirrored in (False, True) for setup in SETUPS]
    exact = (each for each in choices if _gives(_moonboard(*each), problem, wall))
    setup, mirrored = next(exact, choices[0])
    packer.digit(SETUPS.index(setup), SETUP_BASE)
    packer.digit(mirrored, 2)
    _pack_problem(problem, packer, GRID_HOLDS.index, len(GRID_HOLDS))
    return True


def unpack_moonboard(numbers: Unpacker) -> Wall:
    board = _moonboard(numbers.choice(SETUPS, SETUP_BASE), bool(numbers.digit(2)))
    return _wall(board, _unpack_problem(numbers, GRID_HOLDS.__getitem__, len(GRID_HOLDS)))


def pack_placed(wall: Wall, packer: Packer) -> bool:
    """Pack a wall if it is a problem on a board such as a Kilter, and return whether it is.

    The places are those of the coarsest lattice that has them all.
    """
    if (problem := _problem_of(wall, set())) is None:
        return False
    width, length = (round(side / UNIT) for side in wall.panels[0].size)
    kickboard = round(wall.panels[0].origin[2] / UNIT)
    places = {
        name: (
            round(hold.at[0] / UNIT + width / 2),
            round(hold.at[1] / UNIT) + kickboard * (hold.panel.id == "board"),
        )
        for name, hold in wall.holds.items()
    }
    first = places[problem.start[0]]
    common = math.gcd(*(a - b for at in places.values() for a, b in zip(at, first, strict=True)))
    pitch = next(each for each in range(PITCH_BASE, 0, -1) if common % each == 0)
    makers = (index for index, name in enumerate(MAKERS) if wall.description.startswith(name))
    packer.digit(next(makers, 0), MAKER_BASE)
    packer.digit(width, SIZE_BASE)
    packer.digit(length, SIZE_BASE)
    packer.digit(kickboard, KICKBOARD_BASE)
    packer.digit(pitch - 1, PITCH_BASE)
    for coordinate in first:
        packer.digit(coordinate % pitch, pitch)
    columns, rows = width // pitch + 1, (length + kickboard) // pitch + 1
    numbers = {name: x // pitch + columns * (y // pitch) for name, (x, y) in places.items()}
    _pack_problem(problem, packer, numbers.__getitem__, columns * rows)
    return True


def unpack_placed(numbers: Unpacker) -> Wall:
    maker = numbers.choice(MAKERS, MAKER_BASE)
    width, length = numbers.digit(SIZE_BASE), numbers.digit(SIZE_BASE)
    kickboard = numbers.digit(KICKBOARD_BASE)
    pitch = numbers.digit(PITCH_BASE) + 1
    left, bottom = numbers.digit(pitch), numbers.digit(pitch)
    columns, rows = width // pitch + 1, (length + kickboard) // pitch + 1
    places: dict[str, HoldPosition] = {}

    def add_hold(number: int) -> str:
        row, column = divmod(number, columns)
        up = bottom + row * pitch
        is_low = up < kickboard
        right = _metres(left + column * pitch - width / 2)
        places[f"h{number}"] = HoldPosition(right, _metres(up - kickboard * (not is_low)), is_low)
        return f"h{number}"

    problem = _unpack_problem(numbers, add_hold, columns * rows)
    size = _metres(width), _metres(length)
    return _wall(Board(maker, size, _metres(kickboard), places), problem)


def _problem_of(wall: Wall, always_on: set[str]) -> Problem | None:
    """The problem that ``Board.wall`` made a wall from, less the holds that are always on."""
    route = wall.route
    hands = [route.start.get(LIMBS[hand]) for hand in HANDS]
    if [panel.id for panel in wall.panels] not in (["board"], ["board", "kickboard"]):
        return None
    if not route.finish or not all(isinstance(hold, str) for hold in hands):
        return None
    others = [name for name in wall.holds if name not in (*hands, *route.finish, *always_on)]
    no_kickboard = route.feet_on == ("board",) or (route.footless and not route.feet_on)
    return Problem(
        wall.name,
        start=tuple(name for name in wall.holds if name in hands),
        middle=tuple(name for name in others if not wall.holds[name].feet_only),
        finish=route.finish,
        feet=tuple(name for name in others if wall.holds[name].feet_only),
        grade=wall.grade,
        angle=wall.panels[0].overhang,
        rules=Rules(no_kickboard, route.footless, route.no_matching),
    )


def _pack_problem(
    problem: Problem, packer: Packer, number_of: Callable[[str], int], base: int
) -> None:
    packer.grade(problem.grade)
    packer.decimal(problem.angle or 0.0)
    for rule in problem.rules:
        packer.digit(rule, 2)
    for role, most in ROLES.items():
        packer.digit(len(holds := getattr(problem, role)), most + 1)
        for hold in holds:
            packer.digit(number_of(hold), base)


def _unpack_problem(numbers: Unpacker, name_of: Callable[[int], str], base: int) -> Problem:
    grade = numbers.grade()
    angle = numbers.decimal()
    rules = Rules(*(bool(numbers.digit(2)) for _ in Rules._fields))
    next_hold = partial(numbers.digit, base)
    start, middle, finish, feet = (
        tuple(name_of(next_hold()) for _ in range(numbers.digit(most + 1)))
        for most in ROLES.values()
    )
    if not (start and finish):
        raise InputError("its problem has no start or no finish")
    return Problem("", start, middle, finish, feet, grade, angle=angle, rules=rules)


def _wall(board: Board, problem: Problem) -> Wall:
    """A code has no room for a problem's name, so its board names it."""
    name = board.name.removeprefix(MIRRORED).removesuffix(" of an unknown set-up")
    return board.wall(replace(problem, name=name), with_text=False)


def _moonboard(setup: str, mirrored: bool) -> Board:
    board = grid_board(shipped_grips(setup), setup)
    return board.reflected() if mirrored else board


def _gives(board: Board, problem: Problem, wall: Wall) -> bool:
    with suppress(InputError):  # such as for a hold that this set-up lacks
        return _wall(board, problem).holds == wall.holds
    return False


def _metres(units: float) -> float:
    return round(units * UNIT, 4)
