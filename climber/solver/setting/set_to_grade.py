"""Sets a new route at a chosen grade, and proves that it goes."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import count, islice

from climber.base.errors import InputError
from climber.base.values import Number, checked
from climber.base.vectors import interpolate
from climber.sim.setting_groups.body import BodySettings
from climber.sim.setting_groups.wall import WallSettings
from climber.sim.settings import SEED, Settings
from climber.solver.grading.grader import Grade, grade
from climber.solver.grading.reference import grading_settings, reference_settings
from climber.solver.grading.scale import level_of_way
from climber.solver.limits import GRADING_SECONDS, SECONDS
from climber.solver.model.planning import plan_way
from climber.solver.setting.recipe import Recipe
from climber.wall.grades import parse_grade, step
from climber.wall.model import Wall

HARDEST = "8B"  # the hardest grade that the body can climb
OVERHANG = Number(-20, 45, "degrees")
LENGTH = 4.0  # m up the face to the finish
MOST_ROUNDS = 5  # of proving
# The overhang that suits each of these grades.
_GRADES = [step(font) for font in ("3", "6A", "7A", "8A")]
OVERHANGS = (0.0, 12.0, 22.0, 32.0)
HARDNESSES = (-0.2, 1.2)  # between which a route's is looked for
PAST_ELITE = 0.9  # steps
HALVINGS = 9
OTHER_LINE = 1_000_003  # added to the seed for each further line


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

    The seed fixes the line, whose holds shrink and spread until it grades as asked. If it does not
    go, another line is tried. If none hits the grade, it gives the nearest.
    The wall bears the grade that it really got.
    """
    wanted = wanted_level(font)
    seed = int(checked("seed", SEED.whole, seed))
    angle = angle_for(wanted, overhang)
    body = grading_settings(settings or reference_settings()).body
    return first_proved(
        planned_routes(seed, angle, wanted, body), wanted, settings, seconds, on_round
    )


def angle_for(level: int, overhang: float | None) -> float:
    """The overhang that was asked for, or else the one that suits a level."""
    usual = round(interpolate(level, _GRADES, OVERHANGS))
    return usual if overhang is None else checked("overhang", OVERHANG, overhang)


def wanted_level(font: str) -> int:
    """The level of a grade that can be set."""
    if step(font) > step(HARDEST):
        raise InputError(f"grade: routes can be set up to {HARDEST}, not {parse_grade(font)}")
    return step(font)


def first_proved(
    walls: Iterable[Wall],
    wanted: int,
    settings: Settings | None,
    seconds: float,
    on_round: Callable[[Grade], None],
) -> tuple[Wall, Grade]:
    """The first of some walls that grades as asked and that the simulation tops, or the nearest.

    One that only a climber past the elite profile tops counts as further off.
    """
    if settings and (settings.body.missing or settings.wall != WallSettings()):
        raise InputError("routes are set for a climber with every limb, and with no wall settings")
    deadline = time.monotonic() + checked("seconds", SECONDS, seconds)
    elite = reference_settings().body.fingers
    best = None
    why = "allow more seconds, or try another seed"
    for wall in islice(walls, MOST_ROUNDS):
        if (left := deadline - time.monotonic()) < SECONDS.low:
            break
        try:
            result = grade(wall, settings, seconds=left)
        except InputError as cause:  # the body may not fit the start
            why = str(cause)
            continue
        on_round(result)
        if result.solved and result.grade:
            miss = abs(step(result.grade) - wanted) + PAST_ELITE * (result.searched_with > elite)
            if best is None or miss < best[0]:
                best = miss, replace(wall, grade=result.grade), result
            if not miss:
                break
    if best is None:
        raise InputError(f"no route was proved; {why}")
    return best[1], best[2]


def planned_routes(seed: int, angle: float, wanted: int, body: BodySettings) -> Iterator[Wall]:
    """The seed's line with its holds sized for a level, and then other lines."""
    for attempt in count():
        walls = {}
        low, high = HARDNESSES
        for _ in range(HALVINGS):
            hardness = round((low + high) / 2, 4)
            wall = Recipe(seed + attempt * OTHER_LINE, angle, hardness, LENGTH).route()
            way = plan_way(wall, body)
            miss = level_of_way(way, body) - wanted if way else math.inf
            walls[abs(miss)] = replace(wall, name=f"Route {seed}")
            low, high = (low, hardness) if miss > 0 else (hardness, high)
        yield walls[min(walls)]
