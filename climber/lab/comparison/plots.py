"""A comparison's two figures: the motion over time, and the table as bars."""

import math
import textwrap
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from climber.base.terms import GRAVITY, TICK, Array
from climber.lab.comparison.case import Case
from climber.lab.comparison.columns import columns_for
from climber.lab.labels import with_unit
from climber.lab.plot_style import (
    COLOURS,
    FAINT,
    INK,
    PAGE_WIDTH,
    paper_style,
    safe_label,
    save_figure,
)
from climber.lab.scenario import Scenario

ROW_HEIGHT = 1.0  # inches
BAR_HEIGHT = 0.17  # inches
MARGIN = 0.45  # inches
BARS_ACROSS = 5
SMOOTHING_TICKS = 6  # of a force, whose spikes would otherwise set the scale
MOST_MARKED = 4  # the times of a run's commands are drawn if it has no more than this
TITLE_LETTERS = 85  # across the page
LABEL_LETTERS = 22  # beside a bar


class _Curve(NamedTuple):
    """A row of the motion figure: a quantity over time, and its target if it has one."""

    label: str
    least_span: float  # so that rounding never fills a panel
    of: Callable[[Case], Array]
    wanted: Callable[[Case], Array] | None = None


def plot_cases(scenario: Scenario, cases: list[Case], folder: Path) -> list[Path]:
    """Write the figures ``motion`` and ``measures``, and return their paths."""
    with paper_style():
        motion = save_figure(_motion(scenario, cases), folder, "motion")
        return motion + save_figure(_bars(cases), folder, "measures")


def _motion(scenario: Scenario, cases: list[Case]) -> Figure:
    """Curves over time, with a column for each case and a shared scale in each row."""
    curves = _ON_FOOT if scenario.wall.spawn else _CLIMBING
    figure = Figure((PAGE_WIDTH, ROW_HEIGHT * len(curves) + MARGIN))
    panels = figure.subplots(len(curves), len(cases), sharex=True, sharey="row", squeeze=False)
    end = max(TICK, *(case.trajectory.last.t for case in cases))
    for row, curve in zip(panels, curves, strict=True):
        for axes, case, colour in zip(row, cases, COLOURS, strict=False):
            times = np.arange(len(case.trajectory.com)) * TICK
            for tick in (
                case.trajectory.commands if len(case.trajectory.commands) <= MOST_MARKED else ()
            ):
                axes.axvline(tick * TICK, color=FAINT, lw=0.6, ls=":")
            axes.plot(times, curve.of(case), color=colour, lw=1.1)
            if curve.wanted:
                axes.plot(times, curve.wanted(case), color=INK, lw=0.6, ls="--")
            axes.grid(False, axis="x")
        low, high = row[0].get_ylim()
        extra = max(0.0, curve.least_span - (high - low)) / 2
        row[0].set(ylabel=curve.label, xlim=(0, end), ylim=(low - extra, high + extra))
    for top, bottom, case in zip(panels[0], panels[-1], cases, strict=True):
        top.set_title(_wrapped(case.label, TITLE_LETTERS // len(cases)))
        bottom.set_xlabel("Time (s)")
    figure.align_ylabels()
    return figure


def _bars(cases: list[Case]) -> Figure:
    """A panel for each column of the table, with a bar for each case."""
    shown = columns_for(cases)
    labels = [_wrapped(case.label, LABEL_LETTERS) for case in cases]
    down = math.ceil(len(shown) / (BARS_ACROSS - (max(map(len, labels)) > LABEL_LETTERS / 2)))
    bar = BAR_HEIGHT * max(label.count("\n") + 1 for label in labels)
    figure = Figure((PAGE_WIDTH, down * (bar * len(cases) + MARGIN)))
    panels = figure.subplots(down, math.ceil(len(shown) / down), sharey=True, squeeze=False).ravel()
    for spare in panels[len(shown) :]:
        spare.remove()
    for axes, each in zip(panels, shown, strict=False):
        values = [round(each.of(case) or 0.0, each.digits) for case in cases]
        axes.barh(range(len(cases)), values, height=0.7, color=list(COLOURS[: len(cases)]))
        for row, (case, value) in enumerate(zip(cases, values, strict=True)):
            text = each.text(case).replace("-", "−")
            axes.annotate(
                text, (max(value, 0), row), (3, 0), textcoords="offset points", va="center"
            )
        least, most = min(0, *values), max(10.0 ** (1 - each.digits), *values)
        axes.set(xlim=(least, most + 0.4 * (most - least)), xticks=[])
        axes.axvline(0, color=INK, lw=0.6, clip_on=False)
        axes.set_title(with_unit(each.title, each.unit.replace("deg", "°")), fontsize=8)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0)
        axes.grid(False)
    panels[0].set_yticks(range(len(cases)), labels)
    panels[0].invert_yaxis()
    return figure


def _wrapped(label: str, width: int) -> str:
    return "\n".join(map(safe_label, textwrap.wrap(label, width)))


def _rise(case: Case, points: Array) -> Array:
    return np.asarray((points - case.trajectory.keyjoints[0])[:, :, 2].mean(axis=1))


def _sideways(case: Case) -> Array:
    trajectory = case.trajectory
    return np.asarray(
        1e3 * (trajectory.target_errors.mean(axis=1) * trajectory.face[:, 0]).sum(axis=1)
    )


def _carried(case: Case) -> Array:
    share = 100 * case.trajectory.support / (case.settings.body.loaded_mass * GRAVITY)
    padded = np.pad(share, (SMOOTHING_TICKS - 1, 0), mode="edge")
    return np.convolve(padded, np.ones(SMOOTHING_TICKS) / SMOOTHING_TICKS, "valid")


_CLIMBING = (
    _Curve(
        "Rise (m);\ntarget dashed",
        0.02,
        lambda case: _rise(case, case.trajectory.keyjoints),
        lambda case: _rise(case, case.trajectory.targets),
    ),
    _Curve("Right of the\ntarget (mm)", 10, _sideways),
    _Curve("Tilt (°)", 2, lambda case: case.trajectory.tilts),
    _Curve("Weight on\nholds (%)", 20, _carried),
    _Curve("Budget\nspent (J)", 1, lambda case: case.trajectory.spent),
)
_ON_FOOT = (
    _Curve("Rise (m)", 0.1, lambda case: case.trajectory.com[:, 2] - case.trajectory.com[0, 2]),
    _Curve("Speed (m/s)", 0.1, lambda case: np.linalg.norm(case.trajectory.com_velocity, axis=1)),
    _Curve(
        "From the\nstart (m)",
        0.1,
        lambda case: np.linalg.norm(case.trajectory.com - case.trajectory.com[0], axis=1),
    ),
)
