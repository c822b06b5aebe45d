"""The best ways up many problems, as one table of moves, and the levels that they come to."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from climber.base.terms import Array
from climber.boards.geometry.board import Board
from climber.boards.problem import Problem
from climber.sim.setting_groups.body import BodySettings
from climber.solver.grading.scale import STEPS_PER_E_FOLD, capabilities, carried, fading
from climber.solver.model.demands import HAZARD_POWER, WEIGHTS, Moves, demands
from climber.solver.model.planning import plan_way
from climber.wall.grades import FONT, step

# Steps for each e-fold of a problem's hazard.
STEPS_PER_LOG = STEPS_PER_E_FOLD / HAZARD_POWER


class PlannedWays:
    """The problems that the planning model finds a way up. Each must have a grade."""

    def __init__(
        self,
        problems: Sequence[Problem],
        board: Board,
        numbers: Mapping[str, int],
        body: BodySettings,
        on_problem: Callable[[], object] = lambda: None,
    ) -> None:
        """``numbers`` gives each hold's number, by its name."""
        self.weights = WEIGHTS  # which a calibration varies
        self.problems: list[Problem] = []
        tables = [np.zeros((len(Moves._fields) + 1, 0))]
        rows = []
        for problem in problems:
            way = plan_way(board.wall(problem, with_text=False), body)
            on_problem()
            if way and len(way.edges):
                tables.append(np.array([*way.moves, way.travel]))
                for place, (_, *sites) in enumerate(way.edges.tolist()):
                    held, caught = (numbers[name] for name in way.hold_ids(sites))
                    rows.append((len(self.problems), place, held, caught))
                self.problems.append(problem)
        *columns, self.travel = np.concatenate(tables, axis=1)
        self.moves = Moves(*columns)
        self.owners, self._places, self.held, self.caught = np.reshape(rows, (-1, 4)).astype(int).T
        self.grades = np.array([step(problem.grade) for problem in self.problems], int)
        by_level = np.array([capabilities(level, body) for level in range(len(FONT))])
        self._capabilities = by_level[self.grades[self.owners]]
        self._fades = np.array([fading(level, body) for level in range(len(FONT))])[self.grades]

    def hazards(self, moves: Moves) -> Array:
        """Each move's hazard, for a climber of its problem's listed grade."""
        shares = demands(moves, self.travel, self.weights) / self._capabilities
        return np.asarray((shares**HAZARD_POWER).sum(axis=1))

    def errors(self, hazards: Array) -> tuple[Array, Array]:
        """The steps by which each problem is over its grade, and their slope in each hazard."""
        table = np.zeros((self._places.max(initial=0) + 1, len(self.problems)))
        table[self._places, self.owners] = hazards
        totals = carried(table, self._fades)
        most = totals.max(axis=0)
        ago = totals.argmax(axis=0)[self.owners] - self._places
        counted = np.where(ago >= 0, self._fades[self.owners] ** ago, 0.0)
        return STEPS_PER_LOG * np.log(most), STEPS_PER_LOG * counted / most[self.owners]
