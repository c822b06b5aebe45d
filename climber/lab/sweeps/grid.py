"""One measure over a sweep's walls and values, summed up over its seeds."""

import math
from dataclasses import dataclass
from typing import Any

from climber.lab.labels import setting_label, with_unit
from climber.lab.measures import MEASURES
from climber.lab.sweeps.plan import Plan
from climber.lab.table import Row

THRESHOLD = "threshold"  # in place of a measure: what a bisection found
# A cell is marked with the first of these that any of its seeds gave.
ENDINGS = ("error", "fell", "unfinished", "never", "always")


@dataclass(slots=True)
class Cell:
    """One measure at one combination of wall and values, over the seeds."""

    count: int = 0
    total: float = 0.0
    least: float = math.inf
    most: float = -math.inf
    worst: int = len(ENDINGS)  # an index into those

    @property
    def mean(self) -> float:
        return self.total / self.count if self.count else math.nan


class Grid:
    """A cell for each combination of the axes, which are the walls and the varied settings."""

    def __init__(self, plan: Plan, measure: str) -> None:
        self.measure = measure
        self.seeds = len(plan.axes["seed"])
        self.axes: dict[str, list[Any]] = {
            key: sorted(values) if isinstance(values[0], float) else list(values)
            for key, values in plan.axes.items()
            if key != "seed" and len(values) > 1
        }
        if len(plan.trials) > 1:
            self.axes["trial"] = plan.trials
        self.axes["wall"] = plan.wall_names
        self.cells: dict[tuple[Any, ...], Cell] = {}
        self.along: str | None = None  # a bisected setting, whose values differ from line to line
        self._any_topped = False
        if plan.search and measure == THRESHOLD:
            test = plan.search.until.removeprefix("outcome = ")
            self.label = f"{setting_label(plan.search.setting)}\nat the limit of “{test}”"
            return
        self.label = with_unit(MEASURES[measure].label, MEASURES[measure].unit)
        if plan.search:
            self.along = plan.search.setting
            self.axes = {self.along: [], **self.axes}

    def add(self, row: Row) -> None:
        """Add a run's row, or a search's, to its cell."""
        if self.along and row[self.along] not in (values := self.axes[self.along]):
            values[:] = sorted([*values, row[self.along]])
        cell = self.cells.setdefault(tuple(row[key] for key in self.axes), Cell())
        if (value := row[self.measure]) is not None:
            cell.count = cell.count + 1
            cell.total = cell.total + value
            cell.least = min(cell.least, value)
            cell.most = max(cell.most, value)
        ending = row.get("finding") or row["outcome"]
        self._any_topped |= ending == "topped"
        if ending in ENDINGS:
            cell.worst = min(cell.worst, ENDINGS.index(ending))

    def at(self, place: dict[str, Any]) -> Cell | None:
        """The cell at a value of each axis, or None if no run was there."""
        return self.cells.get(tuple(place[key] for key in self.axes))

    def mark(self, cell: Cell) -> str:
        """The worst of ``ENDINGS`` in a cell, or "". "unfinished" counts only if a run topped."""
        ending = (*ENDINGS, "")[cell.worst]
        return "" if ending == "unfinished" and not self._any_topped else ending
