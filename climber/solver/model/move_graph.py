"""The hand moves of a wall as a graph, with the least cost from any two holds to the finish.

A vertex is a site for each hand. An edge is a hand that goes to a site while the other holds one.
It leaves every vertex with that holding hand, at a cost that grows with the way that it travels.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial import cKDTree

from climber.base.terms import HANDS, Array, Indices
from climber.solver.model.demands import HAZARD_POWER, Moves, demands
from climber.solver.model.move_measures import guess_moves, measure_moves
from climber.solver.model.planner import Planner
from climber.solver.model.sites import HAND, OFF, Site
from climber.wall.parts.routes import Route

Edge = tuple[int, int, int]  # the hand that moves, the other's site, and the site that it goes to

MOST_GOALS = 36  # from one site
NEAREST_SHARE = 0.6  # where there are more, only this share nearest to the finish is looked at
TOP_BAND = 0.5  # m under the highest hold, from where a climber looks for the top edge
FREE_TRAVEL = 0.7  # limbs' lengths that a hand with no hold is taken to travel
ARCS_PER_EVALUATION = 5_000  # a search of this many takes about as long as to evaluate one edge
TOP = 0  # the vertex that stands for both hands on the finish


class Way(NamedTuple):
    """A sequence of hand moves to the finish."""

    edges: Indices  # (moves, 3)
    moves: Moves
    travel: Array  # limbs' lengths that the hand goes in each
    feet: Indices  # (moves, 2): their sites
    efforts: Array  # on the planning model
    sites: tuple[Site, ...]  # that those numbers stand for

    def hold_ids(self, numbers: Iterable[int]) -> list[str]:
        """The holds that some sites are on. Smears and free feet are left out."""
        contacts = (self.sites[number].contact for number in numbers if number != OFF)
        return [contact.id for contact in contacts if contact.marked]


def finishing_sites(model: Planner, route: Route) -> set[int]:
    """The hand sites that are a finish, or from which the top edge may be in reach."""
    sites = model.sites
    hands = np.flatnonzero(sites.uses == HAND).tolist()
    height = math.inf if route.finish_height is None else route.finish_height + 0.02
    if route.top_out and hands:
        height = min(height, sites.points[hands, 2].max() - TOP_BAND)
    return {
        i
        for i in hands
        if sites.points[i, 2] >= height
        or (sites.each[i].contact.marked and sites.each[i].contact.id in route.finish)
    }


class MoveGraph:
    """A move's cost is its hazard: the sum of a power of its demands.

    The graph is evaluated lazily, so a move is a guess until a best path uses it.
    ``check_budget`` is called before each evaluation, and may raise to stop it.
    """

    def __init__(
        self,
        model: Planner,
        finish: set[int],
        start: Sequence[int],
        check_budget: Callable[[], None] = lambda: None,
    ) -> None:
        self.model = model
        self.finish = finish
        self.start = tuple(start)
        self._check_budget = check_budget
        points = model.sites.points
        away = cKDTree(points[sorted(finish)]).query(points)[0]
        self.distances: list[float] = away.tolist()  # from each site to the finish
        self._goals = _goals(model, away)
        edges = [
            (h, held, goal) for h in model.hands for held, on in self._goals.items() for goal in on
        ]
        self._edge_numbers = {edge: number for number, edge in enumerate(edges)}
        self.edges = np.array(edges, np.int64).reshape(-1, 3)
        self._ends = [model.after(*edge) for edge in edges]
        self._tops = np.asarray(
            np.isin(np.reshape(self._ends, (-1, 2)), sorted(finish)).all(axis=1)
        )
        self._table = np.array(guess_moves(model, self.edges, self._tops))
        self._evaluated = np.zeros(len(edges), bool)
        self._possible = np.ones(len(edges), bool)
        self._feet = np.full((len(edges), 2), OFF)
        self._efforts = np.zeros(len(edges))
        self._link()
        self._hazards = np.zeros(len(self._arc_edges))
        self._rate(np.arange(len(edges)))

    def goals(self, holding: int) -> list[int]:
        """The sites that one hand may go to while the other holds this one."""
        return self._goals[holding]

    def cost_to_go(self, hands: Sequence[int]) -> float:
        """The cost from two hands' sites to the finish."""
        return self._costs_to_go[self._vertex(hands)]

    def cost(self, hands: Sequence[int], hand: int, goal: int) -> float:
        """The cost of one move from two hands' sites."""
        arcs = self._arcs_of(self._edge_numbers[hand, hands[1 - hand], goal])
        own = arcs[self._sources[arcs] == self._vertices[hands[0], hands[1]]]
        return float(self._costs[own].min(initial=math.inf))

    def next_beyond(self, site: int) -> tuple[float, int]:
        """The metres to the nearest handhold that is nearer to the finish, and its site."""
        points = self.model.sites.points
        mark = self.distances[site]
        beyond = [each for each in self._goals if self.distances[each] < mark] or [site]
        return min((math.dist(points[site], points[each]), each) for each in beyond)

    def refine(self, stances: Iterable[Sequence[int]]) -> bool:
        """Evaluate the best path from each pair of hands. Returns whether any cost changed."""
        starts = [self._vertex(hands) for hands in stances]
        changed = False
        while True:
            if self._stale:
                self._find_shortest_paths()
                changed = True
            edges = self._arc_edges[[arc for vertex in starts for arc in self._path(vertex)]]
            if self._evaluated[edges].all():
                return changed
            edges = np.concatenate([edges, self._next_best_edges(starts)])
            self._evaluate(np.unique(edges[~self._evaluated[edges]]))

    def best_way(self) -> Way | None:
        """The way of least cost from the start, or None if the planning model has none."""
        self.refine([self.start])
        if self.cost_to_go(self.start) == math.inf:
            return None
        arcs = self._path(self._vertex(self.start))
        edges = self._arc_edges[arcs]
        moves = Moves(*self._table[:, edges])
        feet, efforts = self._feet[edges], self._efforts[edges]
        return Way(
            self.edges[edges], moves, self._travel[arcs], feet, efforts, self.model.sites.each
        )

    def allow(self, edge: Edge) -> None:
        """Count a move as possible, because it has gone in the simulation."""
        number = self._edge_numbers[edge]
        if not self._evaluated[number]:
            self._evaluate(np.array([number]))
        self._stale |= not self._possible[number]
        self._possible[number] = True

    def _arc_costs(self) -> Array:
        return self._hazards

    def _vertex(self, hands: Sequence[int]) -> int:
        topped = hands[0] in self.finish and hands[1] in self.finish
        return TOP if topped else self._vertices[hands[0], hands[1]]

    def _link(self) -> None:
        """Make the vertices, and an arc for each edge from each vertex that it can leave."""
        ends = self._ends
        one_site = [pair for i in self._goals for pair in ((i, i), (i, OFF), (OFF, i))]
        pairs = dict.fromkeys([*ends, *one_site, (self.start[0], self.start[1])])
        self._vertices = {pair: number for number, pair in enumerate(pairs, start=TOP + 1)}
        origins: dict[tuple[int, int], list[tuple[int, int]]] = {}
        for pair, number in self._vertices.items():
            for hand in HANDS:
                origins.setdefault((hand, pair[1 - hand]), []).append((number, pair[hand]))
        rows = {key: np.array(found) for key, found in origins.items()}
        leaving = [rows[hand, held] for hand, held, _ in self.edges.tolist()]
        self._sources, sites = np.concatenate([np.zeros((0, 2), np.int64), *leaving]).T
        self._first_arcs = np.cumsum([0, *map(len, leaving)])
        self._arc_edges = np.repeat(np.arange(len(ends)), np.diff(self._first_arcs))
        targets = np.where(self._tops, TOP, [self._vertices[pair] for pair in ends])
        self._targets = targets[self._arc_edges].astype(np.int64)
        points = self.model.sites.points
        metres = np.linalg.norm(points[self.edges[self._arc_edges, 2]] - points[sites], axis=1)
        self._travel = np.where(sites == OFF, FREE_TRAVEL, metres / self.model.limb_length)
        self._by_target = np.lexsort((self._sources, self._targets))
        self._rows = np.searchsorted(self._targets[self._by_target], range(len(pairs) + 2))

    def _arcs_of(self, edge: int) -> Indices:
        return np.arange(self._first_arcs[edge], self._first_arcs[edge + 1])

    def _evaluate(self, edges: Indices) -> None:
        """Ask the planning model about some moves."""
        self._check_budget()
        model = self.model
        model.follow(None)
        measured = measure_moves(model, self.edges[edges], Moves(*self._table[:, edges]))
        self._table[:, edges] = measured.moves
        self._possible[edges] = measured.possible
        self._feet[edges] = measured.feet
        self._efforts[edges] = measured.efforts
        self._evaluated[edges] = True
        if model.wall.moves:  # a panel that is out of reach at rest may come within it
            panels = np.array([site.contact.panel for site in model.sites.each])
            self._possible[edges] |= np.not_equal(*panels[self.edges[edges, 1:].T])
        self._rate(edges)

    def _rate(self, edges: Indices) -> None:
        """Find the hazard of each arc of some edges. Each demand is exponential in the travel."""
        moves = Moves(*self._table[:, edges])
        at_rest = demands(moves, 0.0) ** HAZARD_POWER + 1e-30
        growth = demands(moves, 1.0) ** HAZARD_POWER / at_rest
        counts = np.diff(self._first_arcs)[edges]
        owners = np.repeat(np.arange(len(edges)), counts)
        arcs = (
            np.arange(counts.sum()) + (self._first_arcs[edges] - counts.cumsum() + counts)[owners]
        )
        self._hazards[arcs] = (at_rest[owners] * growth[owners] ** self._travel[arcs, None]).sum(1)
        self._stale = True

    def _find_shortest_paths(self) -> None:
        self._costs = np.where(self._possible[self._arc_edges], self._arc_costs(), math.inf)
        order = self._by_target
        size = len(self._rows) - 1
        arcs = self._costs[order], self._sources[order], self._rows
        self._backward = csr_array(arcs, (size, size))
        left, following = dijkstra(self._backward, indices=TOP, return_predecessors=True)
        self._costs_to_go: list[float] = left.tolist()
        self._following: list[int] = following.tolist()
        self._stale = False

    def _next_best_edges(self, starts: list[int]) -> Indices:
        """On a large graph, the guessed edges on the next best paths, to save some rounds."""
        count = len(self._arc_edges) // ARCS_PER_EVALUATION
        if not count:
            return np.zeros(0, np.int64)
        so_far = dijkstra(self._backward.T, indices=starts, min_only=True)
        through = so_far[self._sources] + self._costs + np.array(self._costs_to_go)[self._targets]
        least = np.minimum.reduceat(through, self._first_arcs[:-1])
        least[self._evaluated] = math.inf
        edges = np.argsort(least, kind="stable")[:count]
        return np.asarray(edges[np.isfinite(least[edges])])

    def _path(self, vertex: int) -> list[int]:
        """The arcs of the best path from a vertex."""
        arcs = []
        while vertex != TOP and (following := self._following[vertex]) >= 0:
            into = self._by_target[self._rows[following] : self._rows[following + 1]]
            into = into[self._sources[into] == vertex]
            arcs.append(int(into[self._costs[into].argmin()]))
            vertex = following
        return arcs


def _goals(model: Planner, distances: Array) -> dict[int, list[int]]:
    """For each hand site, the sites that the other hand may go to."""
    hands = np.flatnonzero(model.sites.uses == HAND)
    points = model.sites.points[hands]
    near = cKDTree(points).query_ball_point(points, model.span * model.reach_model.scale)
    return {
        site: [to for to in _thinned(hands[found], distances) if to != site or model.may_match(to)]
        for site, found in zip(hands.tolist(), near, strict=True)
    }


def _thinned(goals: Indices, distances: Array) -> list[int]:
    """At most ``MOST_GOALS`` of some goals, spread over those nearer to the finish."""
    if len(goals) > MOST_GOALS:
        goals = goals[np.argsort(distances[goals], kind="stable")]
        last = max(MOST_GOALS, round(NEAREST_SHARE * len(goals))) - 1
        goals = goals[np.linspace(0, last, MOST_GOALS).round().astype(int)]
    return sorted(goals.tolist())
