"""Shares entry points out among compilers, keeping together those that call the same functions."""

from collections.abc import Sequence
from functools import cache, partial

from climber.base.compiled.fingerprint import reachable
from climber.base.compiled.jitables import Source

LINKING = 1 / 3  # of a function's length, that every function which leads to it pays again
AFFINITY = 2  # how much the cost that an entry point adds to a share counts, beside its whole


@cache
def own_cost(source: Source) -> float:
    """The time to compile one function. It goes with its length, and with that of its callees."""
    own, *callees = (len(each.__code__.co_code) for each in reachable([source]))
    return own + LINKING * sum(callees)


def compile_cost(sources: Sequence[Source]) -> float:
    """Of some entry points in one process, which compiles each of their callees once."""
    callees = {callee for source in sources for callee in reachable([source])[1:]}
    return sum(map(own_cost, (*sources, *callees)))


def share_out(sources: Sequence[Source], most: int) -> list[list[Source]]:
    """Up to ``most`` shares of about equal cost. The dearest entry points are placed first."""
    shares: list[list[Source]] = [[] for _ in range(most)]
    for source in sorted(sources, key=lambda each: compile_cost([each]), reverse=True):
        min(shares, key=partial(_price_of_adding, source)).append(source)
    return [share for share in shares if share]


def _price_of_adding(source: Source, share: list[Source]) -> float:
    whole = compile_cost([*share, source])
    return whole + AFFINITY * (whole - compile_cost(share))


def work_order(share: list[Source], shares: list[list[Source]]) -> list[Source]:
    """A compiler's own share, and then the others' cheapest, in case they have not got to them."""
    others = [source for other in shares if other is not share for source in other]
    return share + sorted(others, key=lambda each: compile_cost([each]))
