"""Sets a problem at a grade on holds that are already on a wall.

A random line of holds is changed one hold at a time, and each version is planned and graded.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.sim.setting_groups.body import BodySettings
from climber.solver.grading.scale import level_of_way
from climber.solver.model.move_graph import Way
from climber.solver.model.planning import plan_way
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold

CHANGES = 250  # that are tried for one problem
GAPS = (0.35, 0.95)  # m between two holds of a first line
NEIGHBOURS = 0.5  # m from a hold to one that may replace it
TWO_STARTS = 0.7  # m, the most between two start holds
# A problem's score is in steps from the wanted grade. Each of these adds to it.
SAMENESS_COST = 2.0  # if all the moves were alike
MATCH_COST = 0.4  # a match short of the finish
STRAIN_COST = 3.0  # an effort past the sure one, which the simulation may not manage
SURE_EFFORT = 1.25
CLOSE_ENOUGH = 0.25  # steps that cost nothing
SECTOR = math.radians(36)  # moves are alike in the same sector of directions, and on the same side
LONG_MOVE = 0.75  # of this span, in limbs' lengths


class HoldSet(NamedTuple):
    """A problem's holds, by their ids."""

    start: tuple[str, ...]
    middle: tuple[str, ...]
    finish: str


class HoldChoice(NamedTuple):
    """The holds that a setter may use, and how to make a wall of some of them."""

    holds: Sequence[Hold]  # for the hands
    starts: Sequence[str]
    finishes: Sequence[str]
    wall_of: Callable[[HoldSet], Wall]


def set_problems(
    choice: HoldChoice, level: int, seed: int, body: BodySettings
) -> Iterator[HoldSet]:
    """One problem after another, each as near to a level as a short search gets it."""
    for attempt in count():
        yield _Setter(choice, level, np.random.default_rng([seed, attempt]), body).set()


class _Setter:
    def __init__(
        self, choice: HoldChoice, level: int, random: np.random.Generator, body: BodySettings
    ) -> None:
        self._choice = choice
        self._level = level
        self._random = random
        self._body = body
        self._ids = [hold.id for hold in choice.holds]
        self._points = {hold.id: hold.grip_point for hold in choice.holds}
        self._all_points = np.array([*self._points.values()])

    def set(self) -> HoldSet:
        least = math.inf
        best = None
        for _ in range(CHANGES):
            score, holds = self._judged(self._changed(best) if best else self._first_line())
            if score < least:
                least = score
                best = holds
        if best is None:
            raise InputError("these holds give no way from a start to the top")
        return best

    def _judged(self, holds: HoldSet) -> tuple[float, HoldSet]:
        """A problem's score, and its holds without those that its best way has no use for."""
        way = plan_way(self._choice.wall_of(holds), self._body)
        if way is None or not len(way.edges):
            return math.inf, holds
        used = way.hold_ids([*way.edges[:, 2].tolist(), *way.feet.ravel().tolist()])
        middle = tuple(id for id in holds.middle if id in used)
        if middle != holds.middle:
            return self._judged(holds._replace(middle=middle))
        miss = max(0.0, abs(level_of_way(way, self._body) - self._level) - CLOSE_ENOUGH)
        strain = STRAIN_COST * (way.efforts - SURE_EFFORT).clip(0).sum()
        style = SAMENESS_COST * sameness(way) + MATCH_COST * way.moves.match.sum()
        return float(miss + strain + style), holds

    def _first_line(self) -> HoldSet:
        """Holds at random gaps from a start, each nearer to a finish."""
        start = last = self._any(self._choice.starts)
        finish = self._any(self._choice.finishes)
        left = self._distances(self._points[finish])
        middle = []
        while (to_go := left[self._ids.index(last)]) > GAPS[1]:
            gaps = self._distances(self._points[last])
            onward = np.flatnonzero((gaps < GAPS[1]) & (left < to_go - GAPS[0] / 2))
            if not len(onward):
                break
            wide = onward[gaps[onward] > GAPS[0]]
            last = self._ids[self._random.choice(wide if len(wide) else onward)]
            middle.append(last)
        return self._tidy((start,), middle, finish)

    def _changed(self, holds: HoldSet) -> HoldSet:
        """With one hold replaced by a neighbour, added or taken away."""
        start, middle, finish = list(holds.start), list(holds.middle), holds.finish
        change = self._random.choice(["start", "finish", "add", "drop", *["move"] * 4])
        if change == "start":
            kept = self._any(start)
            other = self._near(kept, TWO_STARTS, self._choice.starts)
            start = [other] if self._random.random() < 0.5 else [kept, other]
        elif change == "finish":
            finish = self._near(finish, GAPS[1], self._choice.finishes)
        elif change == "add" or not middle:
            middle.append(self._near(self._any([*start, *middle]), GAPS[1], self._ids))
        else:
            dropped = middle.pop(self._random.integers(len(middle)))
            middle += [self._near(dropped, NEIGHBOURS, self._ids)] * (change == "move")
        return self._tidy(start, middle, finish)

    def _tidy(self, start: Sequence[str], middle: Sequence[str], finish: str) -> HoldSet:
        others = sorted({*middle} - {*start, finish}, key=lambda id: (self._points[id][2], id))
        return HoldSet(tuple(dict.fromkeys(start)), tuple(others), finish)

    def _distances(self, point: Array) -> Array:
        return np.asarray(np.linalg.norm(self._all_points - point, axis=1))

    def _any(self, ids: Sequence[str]) -> str:
        return ids[int(self._random.integers(len(ids)))]

    def _near(self, id: str, metres: float, among: Sequence[str]) -> str:
        """A random hold within a distance of one, which may be itself."""
        point = self._points[id]
        return self._any([each for each in among if math.dist(self._points[each], point) <= metres])


def sameness(way: Way) -> float:
    """The share of a way's moves that are like an earlier one, in direction and in length."""
    kinds = []
    for (_, held, caught), span in zip(way.edges.tolist(), way.moves.span.tolist(), strict=True):
        if held != caught:
            contact = way.sites[held].contact
            right, up, _ = contact.axes @ (way.sites[caught].contact.point - contact.point)
            kinds.append((round(math.atan2(right, up) / SECTOR), span > LONG_MOVE))
    return 1 - len({*kinds}) / len(kinds) if kinds else 1.0
