"""A measured quantity, its target, and the table that shows them."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Metric:
    """The samples of one quantity. Its target is an upper or a lower bound on their median."""

    key: str
    title: str
    unit: str
    samples: Sequence[float]
    most: float | None = None  # the target, if there is one
    least: float | None = None

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    @property
    def quartiles(self) -> tuple[float, float]:
        if len(self.samples) < 2:
            return self.median, self.median
        low, _, high = statistics.quantiles(self.samples, method="inclusive")
        return low, high

    @property
    def met(self) -> bool | None:
        """Whether the median meets the target, or None if there is no target."""
        if self.most is not None:
            return self.median <= self.most
        return None if self.least is None else self.median >= self.least

    def as_json(self) -> dict[str, object]:
        return {
            "title": self.title,
            "unit": self.unit,
            "median": self.median,
            "quartiles": self.quartiles,
            "samples": len(self.samples),
            "most": self.most,
            "least": self.least,
            "met": self.met,
        }


def table(metrics: Sequence[Metric]) -> str:
    """The metrics as aligned text."""
    rows = [("measure", "median", "unit", "quartiles", "target"), *map(_row, metrics)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _row(metric: Metric) -> tuple[str, ...]:
    spread = " to ".join(map(_number, metric.quartiles)) if len(metric.samples) > 1 else ""
    target = ""
    if metric.met is not None:
        bound = f"<= {metric.most:g}" if metric.least is None else f">= {metric.least:g}"
        target = f"{bound}, {'met' if metric.met else 'MISSED'}"
    return metric.title, _number(metric.median), metric.unit, spread, target


def _number(value: float) -> str:
    return f"{value:.{0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2}f}"
