"""Shares entry points out among compilers, keeping together those that call the same functions."""

from collections.abc import Sequence

from climber.base.compiled.fingerprint import reachable
from climber.base.compiled.jitables import Source

LINKING = 0.25  # of a function's cost, that each entry point which calls it pays again


def own_cost(source: Source) -> int:
    """The time that one function takes to compile goes with its length."""
    return len(source.__code__.co_code)


def compile_cost(sources: Sequence[Source]) -> float:
    """Of some entry points in one process, which compiles each of their callees once."""
    linked = sum(own_cost(callee) for source in sources for callee in reachable([source]))
    return sum(map(own_cost, reachable(sources))) + LINKING * linked


def share_out(sources: Sequence[Source], most: int) -> list[list[Source]]:
    """Up to ``most`` shares of about equal cost. The dearest entry points are placed first."""
    shares: list[list[Source]] = [[] for _ in range(most)]
    for source in sorted(sources, key=lambda each: compile_cost([each]), reverse=True):
        min(shares, key=lambda share: compile_cost([*share, source])).append(source)
    return [share for share in shares if share]
