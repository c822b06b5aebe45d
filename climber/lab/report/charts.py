"""The report's plots. All have one time axis in one place, so that a cursor can cross them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from climber.base.terms import HANDS, KEYJOINTS, LIMBS, TICK, Array
from climber.lab.plot_style import COLOURS, FAINT, INK, PAGE_WIDTH, figure_bytes, paper_style
from climber.lab.report.log import RunLog

LEFT, RIGHT = 0.085, 0.985  # of a figure's width: where time starts and ends
ABOVE = 0.3  # inches, for a legend
BELOW = 0.42  # inches, for the time axis
BETWEEN = 0.3  # inches, for a title
MOST_POINTS = 1500  # in a line. A longer run is drawn in bins of several ticks.
LIMB_COLOURS = (COLOURS[0], COLOURS[4], COLOURS[2], COLOURS[3])


class Chart(NamedTuple):
    name: str
    title: str
    caption: str
    svg: bytes


def time_span(log: RunLog) -> float:
    """The seconds across a chart."""
    return max(log.last.t, TICK)


def bin_ticks(log: RunLog) -> int:
    """How many ticks one plotted point stands for."""
    return math.ceil(log.ticks / MOST_POINTS)


def charts(log: RunLog) -> list[Chart]:
    """Every chart of a run. One that was all on foot gets only the energy account."""
    with paper_style():
        if not (log.series("forces").any() or log.series("budget").any()):
            return [_account(log)]
        return [_joules(log), _account(log), _loads(log), _forearms(log), _muscles(log)]


def _joules(log: RunLog) -> Chart:
    figure, rows = _figure(log, [0.62] * len(KEYJOINTS))
    t, budget, cancel, pursue = (
        _binned(log, log.series(name)) for name in ("t", "budget", "cancel", "pursue")
    )
    for i, (axes, name) in enumerate(zip(rows, KEYJOINTS, strict=True)):
        labels = ("cancel", "pursue")
        colours = (COLOURS[1], COLOURS[5])
        axes.stackplot(t[:, 0], cancel[:, i], pursue[:, i], labels=labels, colors=colours, lw=0)
        axes.plot(t, budget[:, i], color=INK, linewidth=0.7, label="budget")
        axes.set(title=name.replace("_", " ").capitalize(), ylabel="J a tick")
        axes.set_ylim(0, 1.08 * max(budget.max(), (cancel + pursue).max(), 1e-3))
    caption = (
        "What each keyjoint had after grip, fatigue and lending, and what it spent on cancelling "
        "its motion and on pursuing its target."
    )
    return _chart("joules", "Each keyjoint's joules", caption, figure)


def _account(log: RunLog) -> Chart:
    figure, (totals, rest) = _figure(log, [1.5, 0.5])
    t = _binned(log, log.series("t"))
    potential = log.energy("potential")
    kinetic = log.energy("kinetic")
    lines = {
        "muscle work": log.energy("muscle_work"),
        "dissipated": log.energy("dissipated"),
        "potential gained": potential - potential[0],
        "kinetic gained": kinetic - kinetic[0],
        "external work": log.energy("external_work"),
    }
    for label, joules in lines.items():
        totals.plot(t, _binned(log, joules), label=label)
    totals.set(ylabel="J")
    rest.plot(t, _binned(log, log.energy("residual")), color=INK, linewidth=0.9)
    rest.set(title="Residual", ylabel="J")
    caption = (
        "Totals since the start, each measured by itself. The residual is the part of the change "
        "in kinetic and potential energy that the others do not explain."
    )
    return _chart("account", "The energy account", caption, figure)


def _loads(log: RunLog) -> Chart:
    figure, (hands, feet, shares) = _figure(log, [0.8, 0.8, 1.0])
    t = _binned(log, log.series("t"))
    forces, loads = (_binned(log, log.series(name), np.max) for name in ("forces", "loads"))
    for limb, colour in enumerate(LIMB_COLOURS):
        (hands if limb in HANDS else feet).plot(t, forces[:, limb], color=colour, linewidth=0.8)
        label = LIMBS[limb].replace("_", " ")
        shares.plot(t, loads[:, limb], color=colour, linewidth=0.9, label=label)
    for axes, title in ((hands, "Hands"), (feet, "Feet")):
        axes.set(title=title, ylabel="N", ylim=(0, 1.05 * max(forces.max(), 1.0)))
    shares.axhline(1, color=FAINT, linewidth=0.8, linestyle="--")
    shares.set(title="Load over capacity", ylim=(0, 1.25))
    for at, event in log.events:
        if event.kind == "slip":
            shares.plot(at, 1.15, "x", color=LIMB_COLOURS[LIMBS.index(event.limb)], clip_on=False)
    caption = (
        "The force of each hold on its limb; and that, smoothed, over what the grip bears in its "
        "direction. A limb that stays past the dashed line slips, which a cross marks."
    )
    return _chart("loads", "Hold loads", caption, figure)


def _forearms(log: RunLog) -> Chart:
    figure, (axes,) = _figure(log, [1.15])
    t, reserves, chalk = (_binned(log, log.series(name)) for name in ("t", "reserves", "chalk"))
    for shares, what, style in ((reserves, "reserve", "-"), (chalk, "chalk", ":")):
        for hand in HANDS:
            label = f"{LIMBS[hand].partition('_')[0]} {what}"
            width = (2.2, 1.1)[hand]  # or the right would hide the left
            axes.plot(t, 100 * shares[:, hand], style, c=LIMB_COLOURS[hand], lw=width, label=label)
    axes.set(ylabel="%", ylim=(0, 104))
    return _chart("forearms", "Forearm reserve", "What each hand has left.", figure)


def _muscles(log: RunLog) -> Chart:
    figure, (axes, turn) = _figure(log, [1.15, 0.7])
    t, reserves, trunk, twist = (
        _binned(log, log.series(name))
        for name in ("t", "keyjoint_reserves", "trunk_reserve", "hip_twist")
    )
    for k, (name, colour) in enumerate(zip(KEYJOINTS, LIMB_COLOURS, strict=True)):
        width = (2.2, 1.1)[k % 2]  # or the right would hide the left
        axes.plot(t, 100 * reserves[:, k], c=colour, lw=width, label=name.replace("_", " "))
    axes.plot(t, 100 * trunk, "--", c=INK, lw=0.9, label="trunk")
    # A short climb uses a tenth of a reserve, and on a whole scale its five lines would be one.
    span = min(max(110 * (1 - min(reserves.min(), trunk.min())), 5.0), 100.0)
    axes.set(ylabel="%", ylim=(100 - span, 100 + 0.04 * span))
    turn.axhline(0, color=FAINT, linewidth=0.8)
    turn.plot(t, twist, color=INK, linewidth=0.9)
    most = max(1.05 * float(np.abs(twist).max()), 45.0)
    turn.set(title="The hips' turn", ylabel="degrees", ylim=(-most, most))
    caption = (
        "What the muscles of each shoulder and hip, and of the trunk, have left. A positive turn "
        "has the right hip to the wall."
    )
    return _chart("muscles", "Muscle reserve and turning", caption, figure)


def _figure(log: RunLog, heights: list[float]) -> tuple[Figure, list[Axes]]:
    """A figure with a row of axes for each height, in inches, all on one time axis."""
    total = sum(heights) + ABOVE + BELOW + BETWEEN * (len(heights) - 1)
    figure = Figure((PAGE_WIDTH, total))
    top = total - ABOVE
    rows = []
    figure.set_layout_engine("none")
    for height in heights:
        axes = figure.add_axes((LEFT, (top - height) / total, RIGHT - LEFT, height / total))
        axes.set_xlim(0, time_span(log))
        axes.tick_params(labelbottom=False)
        rows.append(axes)
        top -= height + BETWEEN
    rows[-1].tick_params(labelbottom=True)
    rows[-1].set_xlabel("time (s)")
    return figure, rows


def _chart(name: str, title: str, caption: str, figure: Figure) -> Chart:
    keys = max((axes.get_legend_handles_labels() for axes in figure.axes), key=lambda k: len(k[0]))
    figure.axes[0].legend(*keys, loc="lower right", bbox_to_anchor=(1, 1), ncols=5, borderaxespad=0)
    return Chart(name, title, caption, figure_bytes(figure, "svg"))


def _binned(log: RunLog, values: Array, reduce: Callable[..., Array] = np.mean) -> Array:
    """Reduce each ``bin_ticks`` rows to one. The last bin is filled up with its last row."""
    size = bin_ticks(log)
    filled = np.concatenate([values, np.repeat(values[-1:], -len(values) % size, axis=0)])
    return reduce(filled.reshape(-1, size, *values.shape[1:]), axis=1)
