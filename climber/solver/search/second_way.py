"""Chooses a move to bar, so that a search finds a way up that really differs from the first."""

from collections.abc import Iterable, Sequence

from climber.solver.model.move_graph import Edge
from climber.solver.search.search_graph import SearchGraph

MOST_MOVES = 16  # of the hands, past which a climb has too many ways for a second to say much
LEAST_DIFFERENCE = 2  # holds that are first taken by the other hand, or by only one of the ways
MOST_COST = 2.0  # of the second way over the best, which is about two grades


def bar_for_second_way(graph: SearchGraph, first: Sequence[Edge]) -> bool:
    """Bar the move of the first way that leaves the cheapest different one, if there is any."""
    if len(first) > MOST_MOVES:
        return False
    graph.refine([graph.start])
    most = MOST_COST * graph.cost_to_go(graph.start)
    costs = {}
    for move in _first_takes(first).items():
        graph.bar(*move)
        way = graph.best_way()
        if way and differs(first, way.edges.tolist()):
            costs[move] = graph.cost_to_go(graph.start)
    best = min(costs, key=costs.__getitem__, default=None)
    if best is None or costs[best] > most:
        return False
    graph.bar(*best)
    return True


def differs(first: Iterable[Sequence[int]], second: Iterable[Sequence[int]]) -> bool:
    """Whether two sequences of edges are different beta, and not one with a match more or less."""
    one, other = _first_takes(first), _first_takes(second)
    return sum(one.get(site) != other.get(site) for site in one | other) >= LEAST_DIFFERENCE


def _first_takes(edges: Iterable[Sequence[int]]) -> dict[int, int]:
    """The hand that first takes each site."""
    hands: dict[int, int] = {}
    for hand, holding, goal in edges:
        if goal != holding:
            hands.setdefault(goal, hand)
    return hands
