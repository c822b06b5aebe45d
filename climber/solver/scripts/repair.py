"""Repairs a waiting script by small random changes to its shifts, where a climber fails."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array
from climber.solver.scripts.ensemble import Checkpoint, Ensemble, EnsembleError, next_wait
from climber.solver.scripts.writer import ScriptLine

MOST_TRIES = 40  # at one failure
TRIES_PER_STEP_BACK = 6  # after which a change may be made one move earlier
SPREAD = 0.08  # m, the standard deviation of a change on each axis
OVERSHOOT = 0.08  # m further than a limb missed by, that the body is shifted
PAUSE = 0.1  # s before a new shift
MOVES_AHEAD = 2  # that a change must also get through, so that it does not just put a failure off


class Repair(NamedTuple):
    """The outcome of one pass through a script."""

    lines: list[ScriptLine]
    changes: int
    checkpoints: list[Checkpoint]  # from the start, as far as every climber got
    failure: str  # that no change mended; empty if every climber topped


def repair(ensemble: Ensemble, lines: Sequence[ScriptLine], random: np.random.Generator) -> Repair:
    """Play a script for every climber, a move at a time, and change it where one fails.

    Only a pass with no changes is an unbroken run from the start, and so proves the script.
    """
    lines = list(lines)
    checkpoints = [ensemble.start]
    changes = 0
    while checkpoints[-1].line_count < len(lines):
        end = next_wait(lines, checkpoints[-1].line_count)
        try:
            checkpoints.append(_play(ensemble, checkpoints[-1], lines, end))
        except EnsembleError as error:
            mended = _mend(ensemble, checkpoints, lines, error.gap, random)
            if mended is None:
                return Repair(lines, changes, checkpoints, f"Line {end + 1}: {error}")
            lines, checkpoints = mended
            changes += 1
    return Repair(lines, changes, checkpoints, "" if lines else "The script has no lines.")


def _play(ensemble: Ensemble, start: Checkpoint, lines: list[ScriptLine], end: int) -> Checkpoint:
    return ensemble.play(start, lines[:end], to_top=end == len(lines))


def _mend(
    ensemble: Ensemble,
    checkpoints: list[Checkpoint],
    lines: list[ScriptLine],
    gap: Array | None,
    random: np.random.Generator,
) -> tuple[list[ScriptLine], list[Checkpoint]] | None:
    """Lines that get past the move after the last checkpoint, and their checkpoints."""
    end = next_wait(lines, checkpoints[-1].line_count)
    for attempt in range(MOST_TRIES):
        steps_back = int(random.integers(attempt // TRIES_PER_STEP_BACK + 1))
        kept = checkpoints[: max(1, len(checkpoints) - steps_back)]
        by = random.normal(0, SPREAD * bool(attempt or gap is None), 3)
        if gap is not None and random.random() < (0.6 if attempt else 1):
            by += gap * (1 + OVERSHOOT / math.hypot(*gap))
        changed = _with_shift(lines, kept[-1].line_count, by)
        goal = end + len(changed) - len(lines)
        for _ in range(MOVES_AHEAD if attempt < MOST_TRIES // 2 else 0):
            goal = next_wait(changed, goal)
        try:
            while kept[-1].line_count < goal:
                kept.append(
                    _play(ensemble, kept[-1], changed, next_wait(changed, kept[-1].line_count))
                )
        except EnsembleError:
            continue
        return changed, kept
    return None


def _with_shift(lines: list[ScriptLine], index: int, by: Array) -> list[ScriptLine]:
    """The lines with some more shift at an index: added to that line's own, or in a new line."""
    line = lines[index]
    if "shift" not in line:
        return [*lines[:index], {"wait": PAUSE, "shift": _rounded(by)}, *lines[index:]]
    total = by + np.pad(line["shift"], (0, 3 - len(line["shift"])))
    return [*lines[:index], line | {"shift": _rounded(total)}, *lines[index + 1 :]]


def _rounded(shift: Array) -> list[float]:
    return [round(metres, 2) + 0.0 for metres in shift.tolist()]
