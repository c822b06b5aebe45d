"""Fits a MoonBoard's grip table to the grades of its problems, with the solver's quick model.

Each hold has one unknown, its quality: the logarithm of the load that it can bear. A problem's
difficulty is the root of the summed squared loads on its holds, along the easiest sequence of
moves. The fit alternates between finding those sequences and adjusting the qualities by least
squares.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

from climber.base.errors import InputError
from climber.base.terms import Array, Indices
from climber.boards.fitting.move_loads import FEATURES, MoveLoads, find_move_loads
from climber.boards.geometry.grips import HoldGrip
from climber.boards.geometry.mini import MINI_ROWS, mini_moonboard, top_row
from climber.boards.geometry.moonboard import GRID, moonboard
from climber.boards.problem import Problem
from climber.body.grip import hand_grip
from climber.sim.settings import BodySettings
from climber.solver.setting import route_setter
from climber.wall.contact_site import on_hold
from climber.wall.grades import step
from climber.wall.model import Hold, Panel

ASIDE_SEED = 2016
ROUNDS = 5
# These were chosen by cross-validation.
LOAD_POWER = 0.5  # an exponent that compresses the quick model's approximate loads
LEAST_LOAD = 0.15
LOG_CATCH_FACTOR = 0.3  # the logarithm of a caught hold's peak load over its load at rest
STEPS_PER_E_FOLD = 10.0  # Font steps over which the difficulty grows e times
SHRINKAGE = 90.0  # the ridge penalty on a hold's departure from its ease rating
BENCHMARK_WEIGHT = 3.0

TURN_PER_EASE = 6.0  # degrees toward the hand that finds it easier
UNDERCLING_BELOW = 0.4  # m up the board: no body fits under such a hold
# Grades fix only how the holds compare. Their level is set so that the elite profile is at its
# limit near 8A: a hold of quality 0 bears this much of the fingers' strength.
TYPICAL_CAPACITY = 1.5
PULL_ANGLE = math.radians(40)  # out from the face, as a hanging body pulls on the board
# Holds from the worst to the best.
SIZES = np.geomspace(*route_setter.DEPTHS, 60)  # m
INCUTS = np.linspace(*route_setter.INCUTS, 60)  # degrees

Ease = Mapping[str, tuple[float, float]]  # by hold: for the left hand, and for the right


class Fit(NamedTuple):
    table: dict[str, HoldGrip]
    problems: int  # that it was fitted on
    error: float  # the root mean square on those, in Font steps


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
    ease: Ease,
    body: BodySettings,
    on_problem: Callable[[], object] = lambda: None,
) -> Fit:
    """Fit a grip for every hold that has an ease rating or is in a problem.

    Every problem must have a grade.
    """
    used = {hold for problem in problems for hold in problem.holds}
    names = [name for name in GRID if name in ease or name in used]
    turns = [_rotation(name, ease) for name in names]
    alike = {name: grip_for(0.0, turn) for name, turn in zip(names, turns, strict=True)}
    board = mini_moonboard if max(map(top_row, problems)) == MINI_ROWS else moonboard
    graph = find_move_loads(problems, board(alike, "fit"), names, body, on_problem)
    ease_scores = np.array([sum(ease[name]) if name in ease else np.nan for name in names])
    if ease:
        ease_scores = (ease_scores - np.nanmean(ease_scores)) / (np.nanstd(ease_scores) or 1)
    qualities, error = _fit(graph, problems, np.nan_to_num(ease_scores))
    grips = map(grip_for, qualities.tolist(), turns)
    return Fit(dict(zip(names, grips, strict=True)), len(problems), error)


def grip_for(quality: float, rotation: float = 0.0) -> HoldGrip:
    """A grip of the given quality. Better ones are both deeper and more incut."""
    place = np.interp(math.log(TYPICAL_CAPACITY) + quality, _LOG_CAPACITIES, np.arange(len(SIZES)))
    size, incut = (float(np.interp(place, np.arange(len(SIZES)), row)) for row in (SIZES, INCUTS))
    return HoldGrip(route_setter.kind_for(size), round(rotation), round(size, 4), round(incut, 1))


def _log_capacity(size: float, incut: float) -> float:
    """The logarithm of what an edge bears at ``PULL_ANGLE``, for a finger strength of 1."""
    panel = Panel("", (0.0, 0.0, 0.0), (1.0, 1.0))
    hold = Hold("", panel, (0.0, 0.0), "edge", size=size, incut=incut)
    pull = np.array([0.0, -math.cos(PULL_ANGLE), math.sin(PULL_ANGLE)]) @ panel.axes
    return math.log(hand_grip(on_hold(hold), 1.0).capacity(pull))


_LOG_CAPACITIES = [_log_capacity(size, incut) for size, incut in zip(SIZES, INCUTS, strict=True)]


def _rotation(name: str, ease: Ease) -> float:
    """A hold's rotation in degrees, guessed from its two ease ratings and its height."""
    left, right = ease.get(name, (0.0, 0.0))
    turn = TURN_PER_EASE * (left - right)
    return 180 - turn if GRID[name].up < UNDERCLING_BELOW else turn


def _fit(graph: MoveLoads, problems: Sequence[Problem], ease_scores: Array) -> tuple[Array, float]:
    """Each hold's quality, and the root mean square error in Font steps.

    The vector of unknowns holds each hold's own term, the slope on the ease scores, a slope for
    each of ``FEATURES``, a grade offset, and a further offset for benchmarks.
    """
    count = len(ease_scores)
    grades = np.array([step(problem.grade) for problem in problems], float)
    benchmark = np.array([problem.benchmark for problem in problems])
    loads = LOAD_POWER * np.log(np.maximum(graph.loads, LEAST_LOAD)) + (0.0, LOG_CATCH_FACTOR)
    features = np.minimum(graph.features, 2.0)

    def squared_loads(x: Array, moves: Indices) -> Array:
        qualities = x[:count] + x[count] * ease_scores
        slopes = x[count + 1 : -2]
        logs = loads[moves] - qualities[graph.holds[moves]] + (features[moves] @ slopes)[:, None]
        return np.asarray(np.exp(2 * logs))

    def totals(terms: Array, problem_indices: Indices) -> Array:
        return np.asarray(np.bincount(problem_indices, terms.sum(axis=1), len(grades)) + 1e-30)

    def residuals(x: Array, sums: Array) -> Array:
        return np.asarray(STEPS_PER_E_FOLD / 2 * np.log(sums) + x[-2] + x[-1] * benchmark - grades)

    def cost(
        x: Array, moves: Indices, problem_indices: Indices, weights: Array
    ) -> tuple[float, Array]:
        terms = squared_loads(x, moves)
        sums = totals(terms, problem_indices)
        residual = residuals(x, sums)
        own = x[:count]
        by_problem = 2 * weights * residual * STEPS_PER_E_FOLD / sums
        gradients = by_problem[problem_indices, None] * terms
        by_hold = -np.bincount(graph.holds[moves].ravel(), gradients.ravel(), count)
        by_rest = [by_hold @ ease_scores, *(gradients.sum(axis=1) @ features[moves])]
        by_rest += [2 * weights @ residual, 2 * weights @ (residual * benchmark)]
        total = float(weights @ residual**2 + SHRINKAGE * own @ own)
        return total, np.concatenate([by_hold + 2 * SHRINKAGE * own, by_rest])

    x = np.concatenate([np.zeros(count), [0.2], np.full(len(FEATURES), 0.3), [0.0, 0.0]])
    bounds = [(None, None)] * (count + 1) + [(0, None)] * len(FEATURES) + [(None, None)] * 2
    for _ in range(ROUNDS):
        move_costs = squared_loads(x, np.arange(len(loads))).sum(axis=1)
        moves, problem_indices = _easiest_sequences(graph, move_costs)
        if not len(moves):
            raise InputError("the quick model finds no way up any of these problems")
        has_sequence = np.isin(range(len(grades)), problem_indices)
        weights = np.where(benchmark, BENCHMARK_WEIGHT, 1) * has_sequence
        arguments = moves, problem_indices, weights
        x = minimize(cost, x, arguments, "L-BFGS-B", jac=True, bounds=bounds).x
    sums = totals(squared_loads(x, moves), problem_indices)
    error = math.sqrt(np.mean(residuals(x, sums)[weights > 0] ** 2))
    return x[:count] + x[count] * ease_scores, error


def _easiest_sequences(graph: MoveLoads, costs: Array) -> tuple[Indices, Indices]:
    """The moves on every problem's cheapest path, and the problem that each move belongs to."""
    starts = graph.start_vertices
    size = 1 + int(max(each.max(initial=0) for each in (graph.sources, graph.targets, starts)))
    keys = graph.sources * size + graph.targets
    order = np.lexsort((costs, keys))
    order = order[np.diff(keys[order], prepend=-1) > 0]  # the cheapest between two vertices
    reversed_graph = csr_array(
        (costs[order], (graph.targets[order], graph.sources[order])), shape=(size, size)
    )
    to_finish, following = dijkstra(reversed_graph, indices=0, return_predecessors=True)
    at = starts[np.arange(len(starts)), to_finish[starts].argmin(axis=1)]
    unfinished = np.flatnonzero(np.isfinite(to_finish[at]))
    at = at[unfinished]
    moves = [unfinished[:0]]
    problem_indices = [unfinished[:0]]
    while len(at):
        moves.append(order[np.searchsorted(keys[order], at * size + following[at])])
        problem_indices.append(unfinished)
        at = following[at].astype(np.int64)
        unfinished = unfinished[at > 0]
        at = at[at > 0]
    return np.concatenate(moves), np.concatenate(problem_indices)
