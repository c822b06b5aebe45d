"""Sets a problem at a grade on a MoonBoard."""

from collections.abc import Callable
from dataclasses import replace

from climber.base.errors import InputError
from climber.base.values import checked
from climber.boards.geometry.board import DEFAULT_ANGLE, Board
from climber.boards.geometry.mini import MINI_ROWS, grid_board
from climber.boards.geometry.moonboard import GRID, ROWS, START_ROWS
from climber.boards.geometry.shipped_grips import TABLE_FILES, shipped_grips, shipped_setup
from climber.boards.problem import Problem
from climber.boards.setup_names import SETUP_2016, is_mini, is_vague, setup_name
from climber.sim.settings import SEED, Settings
from climber.solver.grading.grader import Grade
from climber.solver.grading.reference import grading_settings, reference_settings
from climber.solver.limits import GRADING_SECONDS
from climber.solver.setting.problem_setter import HoldChoice, HoldSet, set_problems
from climber.solver.setting.set_to_grade import OVERHANG, first_proved, wanted_level
from climber.wall.grades import parse_grade, step
from climber.wall.model import Wall

EASIEST_STEEP = "6B+"  # the lowest grade that the MoonBoard lists at 40°
GENTLE_ANGLE = 25.0  # degrees, for anything easier
LOWEST_START = 4  # the row. Under it there is little room for the legs.


def generate_on_board(
    board_name: str,
    font: str,
    *,
    name: str = "",
    seed: int = 0,
    settings: Settings | None = None,
    overhang: float | None = None,
    seconds: float = GRADING_SECONDS,
    on_round: Callable[[Grade], None] = lambda _: None,
) -> tuple[Wall, Grade]:
    """Set a problem at a Font grade on a shipped set-up, and return it with its grading."""
    wanted = wanted_level(font)
    seed = int(checked("seed", SEED.whole, seed))
    board = shipped_board(board_name)
    usual = GENTLE_ANGLE if wanted < step(EASIEST_STEEP) else DEFAULT_ANGLE
    angle = usual if overhang is None else checked("overhang", OVERHANG, overhang)
    name = name or f"{parse_grade(font)} from seed {seed}"

    def wall_of(holds: HoldSet) -> Wall:
        typed = " / ".join(map(" ".join, (holds.start, holds.middle, (holds.finish,))))
        problem = Problem(name, holds.start, holds.middle, (holds.finish,), remarks=(typed,))
        return board.wall(replace(problem, angle=angle), with_text=False)

    rows = {id: int(id[1:]) for id in GRID if id in board.grips}
    starts = [id for id, row in rows.items() if LOWEST_START <= row <= START_ROWS]
    finishes = [
        id for id, row in rows.items() if row == (MINI_ROWS if is_mini(board.name) else ROWS)
    ]
    everything = wall_of(HoldSet((starts[0],), tuple(rows), finishes[0]))
    choice = HoldChoice([everything.holds[id] for id in rows], starts, finishes, wall_of)
    body = grading_settings(settings or reference_settings()).body
    walls = map(wall_of, set_problems(choice, wanted, seed, body))
    return first_proved(walls, wanted, settings, seconds, on_round)


def shipped_board(name: str) -> Board:
    """The MoonBoard that a name stands for, with its shipped holds. With no year it is 2016's."""
    setup = SETUP_2016 if is_vague(name) else shipped_setup(setup_name(name))
    if not setup:
        raise InputError(
            f"the holds of {name!r} are not known; choose from {', '.join(TABLE_FILES)}"
        )
    return grid_board(shipped_grips(setup), setup)
