"""Draws one panel of a sweep's figure: a heat map, lines or dots."""

import math
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import QuadMesh
from matplotlib.colors import LogNorm, Normalize
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from climber.lab.axes import value_text
from climber.lab.labels import case_label
from climber.lab.plot_style import COLOURS, INK, MARKERS, safe_label
from climber.lab.sweeps.grid import ENDINGS, Cell, Grid

LOG_FROM = 20  # the ratio of the greatest value to the least
FINEST_SCALE = 1e-4  # of any unit: a smaller spread is rounding, and must not fill the plot
MOST_TICKS = 7
MOST_MARKERS = 25  # on a line; and the most cells across a heat map whose marks are full size
MARK_SIZE = 4.5  # points
EMPTY = "#E4E4E4"
DARK = 0.6  # of the colour scale, below which a mark is white
DODGE = 0.5  # of a row of dots, shared among the series

_MARKS = {  # a marker, and what the key calls it
    "error": ("$!$", "error"),
    "fell": ("x", "fell"),
    "unfinished": ("o", "did not top"),
    "never": ("x", "never passes"),
    "always": ("o", "always passes"),
}


def colour_scale(grid: Grid) -> Normalize:
    """The heat maps' shared scale, which is logarithmic for widely spread values."""
    least, most = _extent(grid)
    if _suits_log([least, most]):
        return LogNorm(least, most)
    return Normalize(least, max(most, least + FINEST_SCALE))


def draw_heat(
    axes: Axes, grid: Grid, place: dict[str, Any], x: str, y: str, scale: Normalize
) -> QuadMesh:
    """Draw a heat map with equal cells, however the values of ``x`` and ``y`` are spaced."""
    across, up = grid.axes[x], grid.axes[y]
    cells = [[grid.at(place | {x: a, y: b}) or Cell() for a in across] for b in up]
    means = np.array([[cell.mean for cell in row] for row in cells])
    edges = [np.arange(len(values) + 1) - 0.5 for values in (across, up)]
    colours = matplotlib.colormaps["viridis"].with_extremes(bad=EMPTY)
    mesh = axes.pcolormesh(*edges, means, norm=scale, cmap=colours, edgecolors="face", lw=0.1)
    marked = defaultdict(list)
    dark = means < scale.inverse(DARK)
    for j, i in np.ndindex(means.shape):
        marked[grid.mark(cells[j][i]), "white" if dark[j, i] else INK].append((i, j))
    size = MARK_SIZE * min(1.0, MOST_MARKERS / max(means.shape))
    for (ending, ink), places in marked.items():
        if ending:
            axes.plot(*zip(*places, strict=True), **_mark(ending, ink, "none", size))
    for axis, values in ((axes.xaxis, across), (axes.yaxis, up)):
        shown = range(0, len(values), math.ceil(len(values) / MOST_TICKS))
        axis.set_ticks(shown, _tick_labels([values[i] for i in shown]))
    axes.grid(False)
    axes.spines[:].set_visible(False)
    return mesh


def draw_lines(axes: Axes, grid: Grid, place: dict[str, Any], x: str, series: str | None) -> None:
    """Draw each series' mean over the seeds, in a band from the least to the most."""
    for value, colour, marker in _styles(grid, series):
        found = {at: grid.at(place | value | {x: at}) for at in grid.axes[x]}
        cells = {at: cell for at, cell in found.items() if cell}
        axes.plot(list(cells), [cell.mean for cell in cells.values()], color=colour)
        if grid.seeds > 1:
            axes.fill_between(list(cells), *_bounds(cells.values()), color=colour, alpha=0.18, lw=0)
        points = [(at, cell.mean, grid.mark(cell)) for at, cell in cells.items()]
        _draw_points(axes, points, colour, marker if len(cells) <= MOST_MARKERS else "")
    # A run with no figure still has its place on the axis.
    axes.update_datalim([(grid.axes[x][0], 1), (grid.axes[x][-1], 1)], updatey=False)
    axes.set_xscale("log" if _suits_log(grid.axes[x]) else "linear")
    axes.set_yscale("log" if _suits_log(_extent(grid)) else "linear")
    _widen_flat_range(axes.set_ylim, grid)
    use_plain_numbers(axes.xaxis)
    use_plain_numbers(axes.yaxis)


def draw_dots(axes: Axes, grid: Grid, place: dict[str, Any], y: str, series: str | None) -> None:
    """Draw a row for each value of a non-numeric axis: the seeds' mean and their range."""
    styles = _styles(grid, series)
    for number, (value, colour, marker) in enumerate(styles):
        cells = [grid.at(place | value | {y: at}) or Cell() for at in grid.axes[y]]
        rows = np.arange(len(cells)) + DODGE * ((number + 0.5) / len(styles) - 0.5)
        axes.hlines(rows, *_bounds(cells), color=colour, lw=1)
        points = [(cell.mean, row, grid.mark(cell)) for row, cell in zip(rows, cells, strict=True)]
        _draw_points(axes, points, colour, marker)
        for row, cell in zip(rows, cells, strict=True):
            if not cell.count:
                why = _MARKS[ending][1] if (ending := grid.mark(cell)) else "none"
                axes.text(
                    0.01,
                    row,
                    why,
                    color=colour,
                    size=6,
                    va="center",
                    transform=axes.get_yaxis_transform(),
                )
    axes.set_yticks(range(len(cells)), [safe_label(case_label({y: at})) for at in grid.axes[y]])
    axes.set_ylim(len(cells) - 0.5, -0.5)
    _widen_flat_range(axes.set_xlim, grid)


def series_legend(grid: Grid, series: str | None, joined: bool) -> list[Line2D]:
    """The legend's entries for the series, thinned to at most one for each colour."""
    styles = _styles(grid, series) if series else []
    return [
        # A legend would drop a label that starts with an underscore.
        Line2D(
            [],
            [],
            color=colour,
            marker=marker,
            ls="-" if joined else "",
            label=re.sub("^_", " _", safe_label(case_label(value))),
        )
        for value, colour, marker in styles[:: math.ceil(len(styles) / len(COLOURS)) or 1]
    ]


def mark_legend(grid: Grid, bare: bool) -> list[Line2D]:
    """The legend's entries for how runs ended. ``bare`` includes cells with no value."""
    seen = {grid.mark(cell) for cell in grid.cells.values() if bare or cell.count}
    return [
        Line2D([], [], label=_MARKS[ending][1], **_mark(ending, INK, "white"))
        for ending in ENDINGS
        if ending in seen
    ]


def use_plain_numbers(axis: Axis) -> None:
    """Label a logarithmic axis with plain numbers, in place of powers of ten."""
    if axis.get_scale() == "log":
        low, high = sorted(axis.get_view_interval())
        axis.set_major_locator(LogLocator(subs=(1.0, 2.0, 5.0) if high / low < 300 else (1.0,)))
        axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axis.set_minor_formatter(NullFormatter())


def _styles(grid: Grid, series: str | None) -> list[tuple[dict[str, Any], Any, str]]:
    """Each line's own value, its colour and its marker."""
    if series is None:
        return [({}, COLOURS[0], MARKERS[0])]
    values = grid.axes[series]
    colours: Any = COLOURS
    if isinstance(values[0], float):
        colours = matplotlib.colormaps["viridis"](np.linspace(0, 0.85, len(values)))
    return [({series: at}, colours[i], MARKERS[i % len(MARKERS)]) for i, at in enumerate(values)]


def _draw_points(
    axes: Axes, points: list[tuple[float, float, str]], colour: Any, marker: str
) -> None:
    for ending in ("", *ENDINGS):
        if places := [(x, y) for x, y, mark in points if mark == ending]:
            usual = {"marker": marker, "color": colour, "ls": "", "ms": 3.5}
            style = _mark(ending, colour, "white") if ending else usual
            axes.plot(*zip(*places, strict=True), **style)


def _mark(ending: str, ink: Any, fill: str, size: float = MARK_SIZE) -> dict[str, Any]:
    return {"marker": _MARKS[ending][0], "mec": ink, "mfc": fill, "mew": 0.9, "ms": size, "ls": ""}


def _bounds(cells: Iterable[Cell]) -> tuple[list[float], list[float]]:
    pairs = [(cell.least, cell.most) if cell.count else (math.nan, math.nan) for cell in cells]
    return [least for least, _ in pairs], [most for _, most in pairs]


def _extent(grid: Grid) -> tuple[float, float]:
    means = [cell.mean for cell in grid.cells.values() if cell.count]
    return min(means), max(means)


def _suits_log(values: Sequence[float]) -> bool:
    """Whether sorted values span a wide ratio, and are nearer to even on a logarithmic scale."""
    if values[0] < FINEST_SCALE or values[-1] < LOG_FROM * values[0]:
        return False
    return len(values) < 3 or float(np.median(values)) < 0.4 * (values[0] + values[-1])


def _widen_flat_range(set_limits: Callable[[float, float], object], grid: Grid) -> None:
    """If the values differ only by rounding, set limits that show them as equal."""
    cells = [cell for cell in grid.cells.values() if cell.count]
    least, most = min(cell.least for cell in cells), max(cell.most for cell in cells)
    if most - least < FINEST_SCALE:
        half = max(10 * FINEST_SCALE, 0.05 * abs(most))
        set_limits(least - half, most + half)


def _tick_labels(values: list[float]) -> list[str]:
    """The values as text, with as few digits as keep them distinct."""
    choices = ([value_text(value, digits) for value in values] for digits in range(3, 13))
    return next(
        (texts for texts in choices if len(set(texts)) == len(texts)), list(map(str, values))
    )
