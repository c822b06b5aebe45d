"""Fits a board's grip table to the grades of its problems, on the solver's planning model.

Each hold has two unknowns, its quality and its rotation. The fit takes turns at planning every
problem's best way as a grade does, and at moving the holds by Gauss-Newton steps.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, diags_array, hstack

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.boards.fitting.hold_quality import QUALITIES, capacities_at, grip_for, quality_of
from climber.boards.fitting.planned_ways import PlannedWays
from climber.boards.geometry.board import Board
from climber.boards.geometry.grips import HoldGrip
from climber.boards.problem import Problem
from climber.sim.setting_groups.body import BodySettings
from climber.solver.model.demands import Moves

ASIDE_SEED = 2016
ROUNDS = 3  # of planning
STEPS = 6  # of least squares in each
NUDGE = 1e-4  # for a finite difference
# These were chosen by cross-validation.
QUALITY_RIDGE = 35.0  # the penalty on a hold's departure from its first guess
ROTATION_RIDGE = 12.0  # the same, for a squared radian
BENCHMARK_WEIGHT = 3.0
OUTLIER = 2.0  # steps of error, past which a problem counts less and less
FLOOR_WEIGHT = 0.1  # of a problem that seems easier than the lowest grade that its board offers

USUAL_PULLS = 8  # that a hold's first guess of direction is worth
UNDERCLING_BELOW = 0.6  # m up the board: no body fits under a start hold that is lower
OFTEN_STARTS = 0.1  # of such a hold's uses. The others are for the feet.


class Fit(NamedTuple):
    table: dict[str, HoldGrip]
    problems: int  # that it was fitted on
    error: float  # the root mean square on those, in Font steps


class Holds(NamedTuple):
    qualities: Array
    rotations: Array  # radians


def set_aside(problems: Sequence[Problem], count: int) -> tuple[list[Problem], list[Problem]]:
    """Split problems into ``count`` seeded held-out benchmarks, and those left for fitting.

    A problem with the same holds as a held-out one is in neither list.
    """
    benchmarks = sorted((p for p in problems if p.benchmark), key=lambda p: (len(p.id), p.id))
    if count > len(benchmarks):
        raise InputError(f"cannot set {count} benchmarks aside: there are {len(benchmarks)}")
    chosen = np.random.default_rng(ASIDE_SEED).choice(len(benchmarks), count, replace=False)
    aside = [benchmarks[i] for i in sorted(chosen.tolist())]
    taken = {frozenset(problem.holds) for problem in aside}
    return aside, [problem for problem in problems if frozenset(problem.holds) not in taken]


def fit_table(
    problems: Sequence[Problem],
    board: Board,
    body: BodySettings,
    on_problem: Callable[[], object] = lambda: None,
) -> Fit:
    """Fit a grip for every hold that the board has one for, or that a problem offers to the hands.

    The board's own grips are the first guesses. Every problem must have a grade, and ``on_problem``
    is called ``ROUNDS`` times for each.
    """
    for_hands = {name for problem in problems for name in problem.hand_holds}
    names = [name for name in board.places if name in board.grips or name in for_hands]
    kept = {
        name: grip
        for name, grip in board.grips.items()
        if name not in for_hands and (grip.feet_only or grip.kind == "foot")
    }
    names = [name for name in names if name not in kept]
    numbers = {name: number for number, name in enumerate(names)}
    holds = first = _first_guess(names, problems, board)
    for _ in range(ROUNDS):
        ways = PlannedWays(
            problems, board.with_grips(_table(names, holds) | kept), numbers, body, on_problem
        )
        if not ways.problems:
            raise InputError("the planning model finds no way up any of these problems")
        usual = first._replace(rotations=_usual_rotations(ways, holds, first))
        holds, errors = adjust_holds(ways, holds, usual, body.fingers)
    return Fit(_table(names, holds) | kept, len(ways.problems), math.sqrt(np.mean(errors**2)))


def moves_on(
    ways: PlannedWays, planned: Holds, held: Holds, caught: Holds, fingers: float
) -> Moves:
    """The moves that were planned on some holds, with others as the held and the caught ones."""
    held_down, held_out = capacities_at(held.qualities[ways.held])
    caught_down, caught_out = capacities_at(caught.qualities[ways.caught])
    return ways.moves._replace(
        held_down=fingers * held_down,
        held_out=fingers * held_out,
        held_turn=ways.moves.held_turn - (held.rotations - planned.rotations)[ways.held],
        caught_down=fingers * caught_down,
        caught_out=fingers * caught_out,
        caught_turn=ways.moves.caught_turn - (caught.rotations - planned.rotations)[ways.caught],
    )


def problem_weights(ways: PlannedWays, errors: Array) -> Array:
    """How much each problem counts in a step of least squares."""
    angles = np.array([problem.angle or 0.0 for problem in ways.problems])
    floors = {angle: ways.grades[angles == angle].min() for angle in set(angles.tolist())}
    on_floor = ways.grades == [floors[angle] for angle in angles.tolist()]
    weights = np.where([problem.benchmark for problem in ways.problems], BENCHMARK_WEIGHT, 1.0)
    weights *= np.where(on_floor & (errors < 0), FLOOR_WEIGHT, 1.0)
    return np.asarray(weights / np.hypot(1, errors / OUTLIER))


def adjust_holds(
    ways: PlannedWays, planned: Holds, usual: Holds, fingers: float
) -> tuple[Holds, Array]:
    """The holds that best give these ways their grades, and the errors that are left.

    Besides each hold's two, the unknowns are a quality that all share, and the steps by which other
    problems are graded softer than benchmarks.
    """
    count = len(planned.qualities)
    is_other = np.array([not problem.benchmark for problem in ways.problems], float)
    ridge = np.concatenate([np.repeat([QUALITY_RIDGE, ROTATION_RIDGE], count), [1e-3, 1.0]])
    x = np.concatenate([*(np.array(planned) - usual), [0.0, 0.0]])
    x[-2] = x[:count].mean()
    x[:count] -= x[-2]
    for step in range(STEPS + 1):
        qualities = (usual.qualities + x[:count] + x[-2]).clip(QUALITIES[0], QUALITIES[-1] - NUDGE)
        holds = Holds(qualities, usual.rotations + x[count:-2])
        errors, slopes = _errors_and_slopes(ways, planned, holds, fingers)
        errors -= x[-1] * is_other
        if step < STEPS:
            others = np.column_stack([slopes[:, :count].sum(axis=1), -is_other])
            jacobian = hstack([slopes, csr_array(others)])
            weighted = jacobian.T @ diags_array(problem_weights(ways, errors))
            normal = (weighted @ jacobian).toarray() + np.diag(ridge)
            x -= np.linalg.solve(normal, weighted @ errors + ridge * x)
    return holds, errors


def _errors_and_slopes(
    ways: PlannedWays, planned: Holds, holds: Holds, fingers: float
) -> tuple[Array, csr_array]:
    """Each problem's error, and its slope in every hold's quality and then in every rotation."""
    hazards = ways.hazards(moves_on(ways, planned, holds, holds, fingers))
    errors, by_hazard = ways.errors(hazards)
    count = len(holds.qualities)
    slopes = csr_array((len(errors), 2 * count))
    for unknown in range(len(Holds._fields)):
        nudged = Holds(*(np.array(holds) + NUDGE * np.eye(2)[:, [unknown]]))
        for numbers, pair in ((ways.held, (nudged, holds)), (ways.caught, (holds, nudged))):
            change = ways.hazards(moves_on(ways, planned, *pair, fingers)) - hazards
            places = ways.owners, unknown * count + numbers
            slopes += csr_array((by_hazard * change / NUDGE, places), slopes.shape)
    return errors, slopes


def _usual_rotations(ways: PlannedWays, planned: Holds, first: Holds) -> Array:
    """Setters choose holds that suit the pull, so each is drawn toward the way that it is pulled.

    Half of that counts, as the pull also follows from where the hold is.
    """
    numbers = np.concatenate([ways.held, ways.caught])
    turns = np.concatenate([ways.moves.held_turn, ways.moves.caught_turn])
    from_first = np.sin(turns + (planned.rotations - first.rotations)[numbers])
    count = len(first.rotations)
    mean = np.bincount(numbers, from_first, count) / (
        np.bincount(numbers, None, count) + USUAL_PULLS
    )
    return np.asarray(first.rotations + mean / 2)


def _first_guess(names: Sequence[str], problems: Sequence[Problem], board: Board) -> Holds:
    """The board's grips, or typical holds. A very low one that often starts is an undercling."""
    starts = Counter(name for problem in problems for name in problem.start)
    uses = Counter(name for problem in problems for name in problem.hand_holds)
    rows = []
    for name in names:
        grip = board.grips.get(name) or grip_for(0.0)
        rotation = grip.rotation
        place = board.places[name]
        is_low = place.on_kickboard or place.up < UNDERCLING_BELOW
        if is_low and starts[name] > OFTEN_STARTS * uses[name] and abs(rotation) < 90:
            rotation = 180 - rotation
        rows.append((quality_of(grip), math.radians(rotation)))
    return Holds(*np.array(rows).T)


def _table(names: Sequence[str], holds: Holds) -> dict[str, HoldGrip]:
    degrees = (np.degrees(holds.rotations) + 180) % 360 - 180
    grips = map(grip_for, holds.qualities.tolist(), degrees.tolist())
    return dict(zip(names, grips, strict=True))
