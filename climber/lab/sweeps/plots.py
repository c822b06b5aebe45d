"""Lays out a sweep's figure: what goes on the axes, what makes the lines, and what the panels."""

import itertools
import math
import textwrap
from pathlib import Path
from typing import Any, TypeAlias

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from climber.lab.labels import case_label, setting_label
from climber.lab.plot_style import (
    COLOURS,
    COLUMN_WIDTH,
    PAGE_WIDTH,
    paper_style,
    safe_label,
    save_figure,
)
from climber.lab.sweeps.grid import Grid
from climber.lab.sweeps.panels import (
    colour_scale,
    draw_dots,
    draw_heat,
    draw_lines,
    mark_legend,
    series_legend,
    use_plain_numbers,
)

MOST_PANELS = 24
MOST_DOTS = 60  # rows in one panel
PANELS_ACROSS = 3
LABEL_LETTERS = 30  # that fit beside a panel
PANEL_HEIGHT = 1.9  # inches, as are the rest
MARGIN = 0.5
ROW_HEIGHT = 0.2  # of dots
KEY_HEIGHT = 0.18  # of a line of the legend
LETTER_WIDTH = 0.062  # of the legend's text
KEY_WIDTH = 0.55  # of a legend's entry, besides its text

_Panels: TypeAlias = list[tuple[Axes, dict[str, Any]]]


class UnplottableError(Exception):
    """A grid cannot be plotted. The message says why."""


def plot_grid(grid: Grid, folder: Path, lines: bool) -> list[Path]:
    """Write a grid's figure: a heat map for two numeric axes, lines for one, dots for none."""
    if not any(cell.count for cell in grid.cells.values()):
        raise UnplottableError("no run gave one")
    numeric = [key for key, values in grid.axes.items() if isinstance(values[0], float)]
    with paper_style():
        if len(numeric) > 1 and not lines and not grid.along:
            figure = _heat_maps(grid, *numeric[:2])
        else:
            figure = _series(grid, numeric[0] if numeric else next(iter(grid.axes)), bool(numeric))
        return save_figure(figure, folder, grid.measure)


def _heat_maps(grid: Grid, x: str, y: str) -> Figure:
    figure, panels = _panels(grid, (x, y), PANEL_HEIGHT)
    scale = colour_scale(grid)
    for axes, place in panels:
        mesh = draw_heat(axes, grid, place, x, y, scale)
    bar = figure.colorbar(mesh, ax=[axes for axes, _ in panels], label=_label(grid), pad=0.02)
    bar.ax.spines[:].set_visible(False)
    use_plain_numbers(bar.ax.yaxis)
    _finish(figure, panels, setting_label(x), setting_label(y), mark_legend(grid, bare=True))
    return figure


def _series(grid: Grid, x: str, is_numeric: bool) -> Figure:
    fitting = (
        key
        for key, values in grid.axes.items()
        if key != x and len(values) > 1
        if len(values) <= len(COLOURS) or (is_numeric and isinstance(values[0], float))
    )
    series = next(fitting, None)
    if not is_numeric and len(grid.axes[x]) > MOST_DOTS:
        raise UnplottableError(f"it would have over {MOST_DOTS} rows")
    height = PANEL_HEIGHT if is_numeric else ROW_HEIGHT * (len(grid.axes[x]) + 2)
    figure, panels = _panels(grid, (x, series), height)
    for axes, place in panels:
        (draw_lines if is_numeric else draw_dots)(axes, grid, place, x, series)
    labels = (setting_label(x), _label(grid)) if is_numeric else (_label(grid), "")
    _finish(
        figure,
        panels,
        *labels,
        series_legend(grid, series, is_numeric) + mark_legend(grid, bare=False),
    )
    return figure


def _panels(grid: Grid, used: tuple[str | None, ...], height: float) -> tuple[Figure, _Panels]:
    """A figure with a panel for each combination of the axes that are not in ``used``."""
    rest = {key: values for key, values in reversed(grid.axes.items()) if key not in used}
    if (count := math.prod(map(len, rest.values()))) > MOST_PANELS:
        raise UnplottableError(f"it would take {count} panels, and the limit is {MOST_PANELS}")
    across = _across(count)
    down = math.ceil(count / across)
    figure = Figure((PAGE_WIDTH if across > 1 else COLUMN_WIDTH, down * height + MARGIN))
    every = figure.subplots(down, across, sharex=True, sharey=True, squeeze=False).ravel()
    for spare in range(count, len(every)):
        every[spare].remove()
        every[spare - across].tick_params(labelbottom=True)
    places = [dict(zip(rest, each, strict=True)) for each in itertools.product(*rest.values())]
    for axes, place in zip(every, places, strict=False):
        axes.set_title(safe_label(case_label(place)))
    return figure, list(zip(every, places, strict=False))


def _across(panels: int) -> int:
    return 2 if panels == 4 else min(panels, PANELS_ACROSS)


def _finish(figure: Figure, panels: _Panels, x: str, y: str, keys: list[Any]) -> None:
    """Label the outer panels' axes, and add the legend below them."""
    across = _across(len(panels))
    for number, (axes, _) in enumerate(panels):
        axes.set_xlabel(x if number >= len(panels) - across else "")
        axes.set_ylabel("" if number % across else y)
    if keys:
        widest = KEY_WIDTH + LETTER_WIDTH * max(len(key.get_label()) for key in keys)
        rows = math.ceil(len(keys) / max(1, figure.get_figwidth() // widest))
        figure.set_figheight(figure.get_figheight() + KEY_HEIGHT * rows)
        figure.legend(handles=keys, loc="outside lower center", ncols=math.ceil(len(keys) / rows))


def _label(grid: Grid) -> str:
    lines = [part for line in grid.label.split("\n") for part in textwrap.wrap(line, LABEL_LETTERS)]
    return "\n".join(lines + [f"mean of {grid.seeds} seeds"] * (grid.seeds > 1))
