"""The measures that sum up one run. docs/lab.md defines each."""

import math
import statistics
from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import GRAVITY, TICKS_PER_SECOND, Array, Flags
from climber.energy.ledger import MET
from climber.lab.trajectory import Trajectory
from climber.sim.command import Command
from climber.sim.setting_groups.body import BodySettings

ARRIVED = 0.015  # m from its target, within which a keyjoint is there
RECOVERED = 0.005  # m from where it was before a shove
RESTING_SHARE = 1 / 3  # the end of a step's time, in which the body should be still

Figures: TypeAlias = dict[str, float | str | None]


class Measure(NamedTuple):
    """How a measure is labelled in plots, and the type of its column."""

    label: str
    unit: str = ""
    kind: type = float


MEASURES = {
    "outcome": Measure("Outcome", kind=str),
    "topped": Measure("Share of runs that top", kind=int),
    "seconds": Measure("Length of the run", "s"),
    "time_to_top": Measure("Time to the top", "s"),
    "height_gained": Measure("Height gained at the end", "m"),
    "highest": Measure("Greatest height gained", "m"),
    "distance": Measure("Distance travelled", "m"),
    "top_speed": Measure("Top speed", "m/s"),
    "grabs": Measure("Grabs", kind=int),
    "slips": Measure("Slips", kind=int),
    "peak_hand_load": Measure("Peak load on a hand", "N"),
    "least_reserve": Measure("Least forearm reserve"),
    "carried": Measure("Share of the weight on holds and ground"),
    "lag": Measure("Mean lag behind targets", "m"),
    "arrival": Measure("Time to arrive", "s"),
    "arrived": Measure("Share of steps that arrive"),
    "overshoot": Measure("Overshoot", "m"),
    "jitter": Measure("Jitter", "m"),
    "sag": Measure("Sag", "m"),
    "tilt": Measure("Tilt", "°"),
    "shove": Measure("Give under a shove", "m"),
    "recovery": Measure("Time to recover from a shove", "s"),
    "spent": Measure("Budget spent", "J"),
    "cancel": Measure("Spent on cancelling", "J"),
    "pursue": Measure("Spent on pursuing", "J"),
    "muscle_work": Measure("Net muscle work", "J"),
    "gross_muscle_work": Measure("Gross muscle work", "J"),
    "external_work": Measure("External work", "J"),
    "dissipated": Measure("Dissipated", "J"),
    "residual": Measure("Residual", "J"),
    "metabolic": Measure("Metabolic energy", "J"),
    "mets": Measure("Metabolic rate", "METs"),
    "cause": Measure("Why it ended badly", kind=str),
}


class CommandSpan(NamedTuple):
    """A command, and the rows of a trajectory from just before it until the next command."""

    command: Command
    start: int
    end: int


def measure(trajectory: Trajectory, body: BodySettings) -> Figures:
    """A run's value for each of ``MEASURES``, or None where it has none."""
    if not np.isfinite(trajectory.com).all():
        raise InputError("the simulation blew up: the body's position is no longer a number")
    last = trajectory.last
    rise = trajectory.com[:, 2] - trajectory.com[0, 2]
    on = trajectory.climbing
    topped = last.outcome == "topped"
    weight = body.loaded_mass * GRAVITY
    metabolic = last.energy.whole_metabolic
    found: Figures = {
        "outcome": last.outcome,
        "topped": int(topped),
        "seconds": last.t,
        "time_to_top": trajectory.decided if topped else None,
        "height_gained": rise[-1],
        "highest": rise.max(),
        "distance": _lengths(np.diff(trajectory.com, axis=0)).sum(),
        "top_speed": _lengths(trajectory.com_velocity).max(),
        "grabs": trajectory.events["grab"],
        "slips": trajectory.events["slip"],
        "peak_hand_load": _lengths(trajectory.hold_forces[:, :2]).max(),
        "least_reserve": trajectory.reserves.min(),
        "carried": trajectory.support[1:].mean() / weight if last.tick else None,
        "lag": _lengths(trajectory.target_errors[on]).mean() if on.any() else None,
        "cancel": trajectory.cancel.sum(),
        "pursue": trajectory.pursue.sum(),
        **last.energy._asdict(),
        "metabolic": metabolic,
        "mets": metabolic / (MET * body.mass * last.t) if metabolic else None,
        "cause": trajectory.cause,
    }
    spans = list(command_spans(trajectory))
    steps = [_step(trajectory, span) for span in spans if any(span.command.shift)]
    if steps:
        found["arrived"] = statistics.fmean(step["arrival"] < math.inf for step in steps)
    elif last.tick:
        steps = [_rest(trajectory, 0, last.tick)]
    for trials in (steps, [_shove(trajectory, span) for span in spans if any(span.command.push)]):
        for name in {name for trial in trials for name in trial}:
            middle = statistics.median(trial[name] for trial in trials if name in trial)
            found[name] = middle if middle < math.inf else None
    return {
        name: None if found.get(name) is None else each.kind(found[name])
        for name, each in MEASURES.items()
    }


def command_spans(trajectory: Trajectory) -> Iterator[CommandSpan]:
    """The span of each command that was given while the climber was on the holds."""
    ticks = list(trajectory.commands)
    for start, end in zip(ticks, [*ticks[1:], trajectory.last.tick], strict=False):
        if trajectory.climbing[start]:
            yield CommandSpan(trajectory.commands[start], start, end)


def shift_direction(trajectory: Trajectory, span: CommandSpan) -> Array:
    """The unit direction of a span's shift, in world axes."""
    way: Array = np.array(span.command.shift) @ trajectory.face[span.start]
    return way / math.hypot(*way)


def shove_displacement(trajectory: Trajectory, span: CommandSpan) -> Array:
    """For each row of a span, the metres that the trunk has moved along its push."""
    push = np.array(span.command.push)
    target_errors = trajectory.target_errors[span.start : span.end + 1]
    return np.asarray((target_errors - target_errors[0]).mean(axis=1) @ push / math.hypot(*push))


def _step(trajectory: Trajectory, span: CommandSpan) -> dict[str, float]:
    """The step response to a span's shift: arrival, overshoot and the measures of rest."""
    rows = slice(span.start + 1, span.end + 1)
    target_errors = trajectory.target_errors[rows]
    # The targets follow a body that has come off, which must not count as arriving.
    there = (_lengths(target_errors).max(axis=1) <= ARRIVED) & trajectory.climbing[rows]
    return {
        "arrival": _seconds_until(there),
        "overshoot": max(0.0, (target_errors @ shift_direction(trajectory, span)).max()),
        **_rest(trajectory, span.start, span.end),
    }


def _rest(trajectory: Trajectory, start: int, end: int) -> dict[str, float]:
    """Jitter, sag and tilt at the end of these rows. Empty if the climber came off by then."""
    rows = slice(end + 1 - math.ceil((end - start) * RESTING_SHARE), end + 1)
    if not trajectory.climbing[rows].all():
        return {}
    target_errors = trajectory.target_errors[rows]
    return {
        "jitter": _lengths(np.ptp(target_errors, axis=0)).max(),
        "sag": -target_errors[:, :, 2].mean(),
        "tilt": trajectory.tilts[rows].mean(),
    }


def _shove(trajectory: Trajectory, span: CommandSpan) -> dict[str, float]:
    """The peak displacement after a span's push, and the time to recover from it."""
    moved = np.abs(shove_displacement(trajectory, span))[1:]
    on = trajectory.climbing[span.start + 1 : span.end + 1]
    return {"shove": moved.max(), "recovery": _seconds_until((moved <= RECOVERED) & on)}


def _seconds_until(condition: Flags) -> float:
    """The time from which a condition stays true, given its value in each tick, or inf."""
    if not condition[-1]:
        return math.inf
    return 0.0 if condition.all() else float(np.flatnonzero(~condition)[-1] + 1) / TICKS_PER_SECOND


def _lengths(vectors: Array) -> Array:
    return np.asarray(np.linalg.norm(vectors, axis=-1))
