"""How hard a wall is: the weakest whole climber who can link the moves of its best way.

The way is planned on the planning model, which has no luck in it. The simulation then proves that
the wall goes.
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from climber.base.errors import InputError
from climber.base.values import checked
from climber.body.abilities import ability_at
from climber.sim.setting_groups.body import BodySettings
from climber.sim.settings import SEED, Settings
from climber.solver.grading.crux import find_crux
from climber.solver.grading.reference import grading_settings, reference_settings
from climber.solver.grading.scale import grade_at, level_for
from climber.solver.limits import GRADING_SECONDS, SECONDS
from climber.solver.model.demands import demands
from climber.solver.model.move_graph import Way
from climber.solver.search.session import OutOfBudgetError, SearchSession
from climber.solver.solving import Solution, solution_of
from climber.wall.grades import v_grade
from climber.wall.model import Wall

# The strength of each search for a proof, over the elite profile's, and the ticks that it may take.
PROOFS = ((1.0, 5_000), (2.0, 20_000))
SHORT_ROUTE_LENGTH = 4.0  # m from start to finish
TICKS_PER_METRE = 2_000  # more for each search, past that length
RANGE = 1.5  # steps to either side, which is about the error of the shipped tables' fits
UNSOLVED = 10.0  # the least difficulty of a wall with no grade. The metres left are added.
UNKNOWN_HOLDS = (
    "Its holds are not known, so plain ones stand in. Import it again with a table of them: "
    "`climber fit` makes one from the board's graded problems, and `climber import --grips` takes "
    "it. For a MoonBoard, naming the set-up with --board is enough."
)


@dataclass(frozen=True)
class Grade:
    """How hard a wall is. With no grade, ``reason`` says why, and the difficulty is the highest."""

    solved: bool  # whether the simulation has topped it
    difficulty: float  # the fingers that it takes, over the climber's own: 1 is the limit
    fingers: float | None  # of the weakest climber, as body weights for one hand on a 20 mm edge
    grade: str | None  # Font
    v_grade: str | None
    crux: str  # the hardest move, and why it is
    needs: tuple[float, ...]  # the fingers of the weakest climber for each hand move alone
    searched_with: float  # the fingers that the solution was found with
    solution: Solution
    seconds: float
    level: float | None = None  # in Font steps from grade 3, before rounding
    grade_low: str | None = None
    grade_high: str | None = None
    limit: str | None = None  # fingers, pull, body tension or endurance
    reason: str = ""


class _Proof(NamedTuple):
    """What one climber's planning and search have found."""

    way: Way | None
    body: BodySettings
    solution: Solution
    metres_left: float


def grade(
    wall: Wall, settings: Settings | None = None, *, seconds: float = GRADING_SECONDS, seed: int = 0
) -> Grade:
    """Grade a wall for a climber's size, by default the elite's. Its listed grade is unread."""
    settings = settings or reference_settings()
    seed = int(checked("seed", SEED.whole, seed))
    seconds = checked("seconds", SECONDS, seconds)
    if wall.mountain:
        raise InputError(f"{wall.source or wall.name}: a mountain is too long to have one grade")
    wall = settings.vary(wall)
    proofs: list[_Proof] = []
    spent = 0.0
    for strength, ticks in PROOFS:
        proofs.append(
            _prove(wall, grading_settings(settings, strength), seconds - spent, ticks, seed)
        )
        spent += proofs[-1].solution.seconds
        if proofs[-1].solution.solved or not wall.holds_known or seconds - spent < SECONDS.low:
            break
    best = min(proofs, key=lambda proof: (not proof.solution.solved, proof.metres_left))
    solution = best.solution
    ungraded = Grade(
        solved=solution.solved,
        difficulty=UNSOLVED + best.metres_left,
        fingers=None,
        grade=None,
        v_grade=None,
        crux=solution.stopped_by,
        needs=(),
        searched_with=best.body.fingers,
        solution=solution,
        seconds=spent,
    )
    if settings.body.missing:
        return replace(ungraded, reason="Grades are only for a climber with both hands and feet.")
    for way, body, *_ in proofs:
        if way:
            return _with_level(ungraded, wall, way, body, settings.body.fingers)
    why = solution.stopped_by or "The time ran out while the moves were being measured."
    return replace(ungraded, reason=f"No way up was found. {why}" if wall.holds_known else why)


def _with_level(ungraded: Grade, wall: Wall, way: Way, body: BodySettings, own: float) -> Grade:
    """``way`` was planned for ``body``, and ``own`` is the fingers of the climber who asks."""
    rows = demands(way.moves, way.travel)
    level = level_for(rows, body)
    fingers = ability_at(level, body.build).fingers
    crux = find_crux(wall, way, level, body)
    return replace(
        ungraded,
        difficulty=fingers / own,
        fingers=fingers,
        grade=grade_at(level),
        v_grade=v_grade(grade_at(level)),
        crux=crux.words,
        needs=tuple(ability_at(level_for(row[None], body), body.build).fingers for row in rows),
        level=level,
        grade_low=grade_at(level - RANGE),
        grade_high=grade_at(level + RANGE),
        limit=crux.limit,
    )


def _prove(wall: Wall, settings: Settings, seconds: float, ticks: int, seed: int) -> _Proof:
    """Plan the best way for a climber, and search for a top in the simulation."""
    with SearchSession(wall, settings, seconds) as session:
        top = way = None
        session.obstacle = "" if wall.holds_known else UNKNOWN_HOLDS
        if not session.obstacle:
            with suppress(OutOfBudgetError):
                session.survey()
                way = session.best_way()
                further = max(0.0, session.route_length - SHORT_ROUTE_LENGTH)
                session.most_ticks = ticks + TICKS_PER_METRE * further
                top = session.climb(seed)
                if top and not way:  # it has made a move that the planning model could not
                    way = session.best_way(like=top)
        highest = session.highest_search()
        metres_left = highest.metres_left if highest else 0.0
        return _Proof(way, settings.body, solution_of(session, top), metres_left)
