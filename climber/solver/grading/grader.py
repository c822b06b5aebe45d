"""How hard a wall is: the weakest fingers that can still link its moves.

A strong climber skips holds, so the wall is climbed again by weaker and weaker ones while a short
search still finds a way. Each hand move of the last way is then made again, from the state before
it, to find the weakest fingers that it takes.
"""

import math
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from climber.base.values import checked
from climber.sim.settings import SEED, Settings
from climber.solver.grading.crux import explain_crux
from climber.solver.grading.scale import grade_of, reference_settings
from climber.solver.limits import GRADING_SECONDS
from climber.solver.search.best_first import Node
from climber.solver.search.move_options import CompletedMove
from climber.solver.search.rollout import MoveFailedError
from climber.solver.search.session import OutOfBudgetError, SearchSession
from climber.solver.search.styles import vary
from climber.solver.search.technique import move_hand
from climber.solver.solving import Solution, solution_of
from climber.wall.grades import v_grade
from climber.wall.model import Wall

# The ticks of the first search, of the stronger one and of each weaker one.
SEARCH_TICKS = 20_000
STRONGER_TICKS = 4_000
WEAKER_TICKS = 4_000
SHORT_ROUTE_LENGTH = 4.0  # m from start to finish
TICKS_PER_METRE = 2_000  # more for each search, past that length
STRONGER = 1.6  # times the fingers, for a second search when the first finds nothing
WEAKER = 0.62  # and for each search after one that found a way
WEAKER_TRIES = 20  # with no new high point, after which such a search is given up
WEAKEST = 0.1  # body weights
STRONGEST = 3.0  # body weights, the most that the setting allows
STRENGTH_RANGE = 4.0  # times weaker than its way was found with, down to which a move is tried
HALVINGS = 4  # of that range
STYLE_CHANGE = 0.7  # the size of the change of style in a second try
# Any move can be the one that fails, so a run of hard moves takes more than its hardest alone.
LINKED = 8  # moves in a run
LINK_POWER = 3  # of the norm that joins them
UNSOLVED = 10.0  # the least difficulty of a wall with no way found. The metres left are added.


@dataclass(frozen=True)
class Grade:
    """How hard a wall is. With no way found, it has no grade and the highest difficulty."""

    solved: bool
    difficulty: float  # the fingers that it takes, over the climber's own: 1 is the limit
    fingers: float | None  # that it takes, as body weights for one hand on a 20 mm edge
    grade: str | None  # Font
    v_grade: str | None
    crux: str  # the hardest move, and why it is
    needs: tuple[float, ...]  # the fingers that each hand move of the weakest climber's way takes
    searched_with: float  # the fingers that the solution was found with
    solution: Solution
    seconds: float


class _MoveLimit(NamedTuple):
    """The weakest fingers with which one hand move still goes."""

    fingers: float
    completed: CompletedMove
    failure: MoveFailedError | None  # how it fails with fingers just weaker than that


def grade(
    wall: Wall, settings: Settings | None = None, *, seconds: float = GRADING_SECONDS, seed: int = 0
) -> Grade:
    """Grade a wall for some settings, by default the elite profile. Its listed grade is unread."""
    settings = settings or reference_settings()
    seed = int(checked("seed", SEED.whole, seed))
    own = settings.body.fingers
    strong = max(own, reference_settings().body.fingers)
    with SearchSession(wall, settings.override({"body.fingers": strong}), seconds) as session:
        top = None
        limits = list[_MoveLimit]()
        with suppress(OutOfBudgetError):
            session.survey()
            top = _search(session, seed, SEARCH_TICKS)
            if top is None and not session.out_of_time:
                session.use_fingers(min(STRONGER * strong, STRONGEST))
                top = _search(session, seed, STRONGER_TICKS)
        solution = solution_of(session, top)
        strong = session.simulation.settings.body.fingers  # of the search that got highest
        crux = solution.stopped_by
        try:
            limits = _move_limits(session, top, strong, seed) if top else []
        except OutOfBudgetError:
            top = None
            crux = "The time ran out while the moves were being measured."
        spent = time.monotonic() - session.started
        needs = tuple(each.fingers for each in limits)
        if top is None:
            highest = session.return_to_highest()
            left = highest.metres_left if highest else 0.0
            return Grade(
                False, UNSOLVED + left, None, None, None, crux, (), strong, solution, spent
            )
        if hardest := max(limits, key=lambda limit: limit.fingers, default=None):
            crux = explain_crux(session.model, hardest.completed, hardest.fingers, hardest.failure)
    fingers = linked_strength(needs)
    font = grade_of(fingers)
    crux = crux or "The start is the finish."
    return Grade(
        True, fingers / own, fingers, font, v_grade(font), crux, needs, strong, solution, spent
    )


def linked_strength(needs: tuple[float, ...]) -> float:
    """The finger strength that the hardest run of moves takes, from what each move takes."""
    runs = np.convolve(np.power(needs or (WEAKEST,), LINK_POWER), np.ones(LINKED))
    return float(runs.max() ** (1 / LINK_POWER))


def _move_limits(session: SearchSession, top: Node, fingers: float, seed: int) -> list[_MoveLimit]:
    """Search with weaker and weaker fingers, and measure each hand move of the last way found."""
    while WEAKER * fingers > WEAKEST:
        session.use_fingers(WEAKER * fingers)
        if not (weaker := _search(session, seed, WEAKER_TICKS, brief=True)):
            break
        top = weaker
        fingers = WEAKER * fingers
    return [
        _move_limit(session, node.completed, fingers, seed) for node in top.path() if node.completed
    ]


def _search(session: SearchSession, seed: int, ticks: int, brief: bool = False) -> Node | None:
    """Search on a budget of ticks, and return the top if it is reached."""
    further = max(0.0, session.route_length - SHORT_ROUTE_LENGTH)
    session.most_ticks = session.ticks + ticks + TICKS_PER_METRE * further
    try:
        return session.search_briefly(seed, WEAKER_TRIES) if brief else session.climb(seed)
    except OutOfBudgetError:
        return None
    finally:
        session.most_ticks = math.inf


def _move_limit(
    session: SearchSession, completed: CompletedMove, strong: float, seed: int
) -> _MoveLimit:
    """Bisect for the weakest fingers that can repeat a move which went with ``strong``."""
    random = np.random.default_rng(seed)
    fails = max(strong / STRENGTH_RANGE, WEAKEST)
    goes = strong
    failure = None
    for _ in range(HALVINGS):
        session.use_fingers(fingers := math.sqrt(fails * goes))
        for style in (completed.style, vary(completed.style, random, STYLE_CHANGE)):
            session.rollout.resume(completed.before)
            try:
                move_hand(session.rollout, completed.hand, completed.goal, completed.feet, style)
            except MoveFailedError as cause:
                latest = cause
            else:
                goes = fingers
                break
        else:
            fails = fingers
            failure = latest
    return _MoveLimit(math.sqrt(fails * goes), completed, failure)
