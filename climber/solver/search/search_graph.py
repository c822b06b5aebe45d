"""The move graph as a search uses it: in units of one usual move, and learning from each try."""

from collections.abc import Callable, Sequence

import numpy as np

from climber.base.terms import Array
from climber.solver.model.move_graph import Edge, MoveGraph
from climber.solver.model.planner import Planner

# What each of these adds to a move's cost, where the best way's moves cost 1 on average.
FAILURE_COST = 0.25  # each try at a move that has never gone
FAILURE_SHARE = 0.1  # and this share of the move's own cost
RISK_COST = 0.3  # each try that is expected to fail
MATCH_COST = 0.5  # a match short of the finish, which takes a move and gains nothing
MOST_RISK = 25.0  # such tries
EVEN_EFFORT = 1.45  # at which half of the moves go within three tries, for the elite on boards
ODDS_PER_EFFORT = 4.0  # e-folds
LEAST_UNIT = 2.0  # of hazard. A climber who finds every move easy does not stretch for the jugs.
MOST_COST = 30.0  # at which hazards level off, so that enough failures make any move worth a try


class SearchGraph(MoveGraph):
    def __init__(
        self,
        model: Planner,
        finish: set[int],
        start: Sequence[int],
        check_budget: Callable[[], None],
    ) -> None:
        super().__init__(model, finish, start, check_budget)
        self._failures = np.zeros(len(self.edges))
        self._succeeded = np.zeros(len(self.edges), bool)
        self._barred = np.zeros(len(self.edges), bool)
        self._unit = 0.0  # the hazard that costs 1. Until it is known, the costs are the hazards.
        way = self.best_way()
        moves = 0 if way is None else len(way.edges)
        usual = np.median(self._hazards) if len(self._hazards) else 1.0
        self._unit = max(self.cost_to_go(start) / moves if moves else float(usual), LEAST_UNIT)
        self._find_shortest_paths()

    def bar(self, goal: int, hand: int) -> None:
        """Keep a hand from being the first on a site, in place of any earlier bar."""
        hands, held, goals = self.edges.T
        self._barred = (hands == hand) & (goals == goal) & (held != goal)
        self._stale = True

    def failures(self, edge: Edge) -> float:
        """The failed tries at a move, or 0 once it has gone."""
        return float(self._failures[self._edge_numbers[edge]])

    def record_try(self, edge: Edge, failure: float) -> None:
        """Update a move's cost with a try in the simulation. ``failure`` is 0 if it went."""
        number = self._edge_numbers[edge]
        if not self._succeeded[number]:
            self._succeeded[number] = not failure
            self._failures[number] = failure and self._failures[number] + failure
            self._stale = True
            if not failure:
                self.allow(edge)

    def _arc_costs(self) -> Array:
        if not self._unit:
            return self._hazards
        costs = 1 / (self._unit / np.maximum(self._hazards, 1e-30) + 1 / MOST_COST)
        odds = np.exp(ODDS_PER_EFFORT * (self._efforts - EVEN_EFFORT))
        risks = np.minimum(odds, MOST_RISK) * ~self._succeeded
        added = FAILURE_COST * self._failures + RISK_COST * risks
        added += MATCH_COST * ((self.edges[:, 1] == self.edges[:, 2]) & ~self._tops)
        added[self._barred] = np.inf
        arcs = self._arc_edges
        return np.asarray(costs * (1 + FAILURE_SHARE * self._failures[arcs]) + added[arcs])
