"""Sets a new route at a chosen grade, and proves that it goes."""

import time
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from climber.base.errors import InputError
from climber.base.values import Number, checked
from climber.sim.settings import SEED, Settings
from climber.solver.grading.grader import Grade, grade
from climber.solver.grading.scale import steps_of
from climber.solver.limits import GRADING_SECONDS, SECONDS
from climber.solver.setting.route_setter import set_route
from climber.wall.grades import parse_grade, step
from climber.wall.model import Wall

HARDEST = "8B"  # the hardest grade that the body can climb
OVERHANG = Number(-20, 45, "degrees")
LENGTH = 4.0  # m up the face to the finish
MOST_ROUNDS = 12
# The overhang and the hardness to start from, interpolated between these grades.
_GRADES = [step(font) for font in ("3", "6A", "7A", "8A")]
OVERHANGS = (0.0, 15.0, 28.0, 38.0)
HARDNESSES = (0.03, 0.22, 0.37, 0.66)
STEPS_PER_HARDNESS = 30.0
UNSOLVED_STEPS = 4.0  # by which a route with no way found is taken to be too hard


def generate(
    font: str,
    *,
    seed: int = 0,
    settings: Settings | None = None,
    overhang: float | None = None,
    seconds: float = GRADING_SECONDS,
    on_round: Callable[[Grade], None] = lambda _: None,
) -> tuple[Wall, Grade]:
    """Set a route at a Font grade, and return it with its grading.

    The seed fixes the line. The holds shrink and spread, round by round, until it grades as asked.
    If no round hits the grade, it gives the nearest. The wall bears the grade that it really got.
    """
    wanted = step(parse_grade(font))
    seed = int(checked("seed", SEED.whole, seed))
    if wanted > step(HARDEST):
        raise InputError(f"grade: routes can be set up to {HARDEST}, not {parse_grade(font)}")
    usual = round(float(np.interp(wanted, _GRADES, OVERHANGS)))
    angle = usual if overhang is None else checked("overhang", OVERHANG, overhang)
    deadline = time.monotonic() + checked("seconds", SECONDS, seconds)
    hardness = float(np.interp(wanted, _GRADES, HARDNESSES))
    best = None
    estimates: list[float] = []  # the hardness that each round points to
    for _ in range(MOST_ROUNDS):
        if (left := deadline - time.monotonic()) < SECONDS.low:
            break
        wall = set_route(seed, angle, hardness, LENGTH)
        result = grade(wall, settings, seconds=left)
        on_round(result)
        miss = steps_of(result.fingers) - wanted if result.fingers else UNSOLVED_STEPS
        if result.grade and (best is None or abs(miss) < best[0]):
            best = abs(miss), replace(wall, grade=result.grade), result
        if result.grade and step(result.grade) == wanted:
            break
        estimates.append(hardness - miss / STEPS_PER_HARDNESS)
        hardness = max(-0.2, round(float(np.mean(estimates[-3:])), 3))
    if best is None:
        raise InputError("no route was proved in the time; allow more seconds, or try another seed")
    return best[1], best[2]
