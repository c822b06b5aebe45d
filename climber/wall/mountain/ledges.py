"""The small ledges of a pitch: those that make its lines go, and others scattered between."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from climber.base.terms import Array
from climber.wall.mountain.plan import HALF_WIDTH, Line, Pitch, Section

LOWEST = 0.3  # m above the foot of a pitch
HIGHEST = 0.45  # m under its top, above which each line has only a break to mantle from
BREAK = (0.22, 1.0, 0.06, 40.0)  # m under the top, its width and its depth; and its incut
STEP = (0.8, 1.2, 0.035, 15.0)  # the same, of the ledge that the feet press from
CLEAR_OF_STEP = 0.17  # m above and under that, with no other ledge in a toe's way
SHALLOW = (1.9, 0.055)  # m under the top, and the most depth there, which leaves the knees room
WANDER = (0.4, 9.0)  # m that a line on open rock strays to each side, and its wavelength
JITTER = (0.07, 0.05)  # m, sideways and up
SCATTERED = 1.3  # to a square metre
KEPT_CLEAR = 0.85  # m to each side of a line, in which none are scattered
EDGE = 0.6  # m at each side of the face, with none
POOR = (0.012, 0.05)  # m of depth, of a scattered one


class Ledge(NamedTuple):
    x: float
    z: float
    width: float  # m
    depth: float  # m
    incut: float  # degrees


class _Row(NamedTuple):
    """Ledges that lie to the left and the right of a line in turn."""

    step: float  # m along the rock from one to the next
    aside: float  # m
    width: tuple[float, float]  # each range is sampled uniformly
    depth: tuple[float, float]
    incut: tuple[float, float]


_FOOTHOLDS = _Row(0.45, 0.46, (0.2, 0.3), (0.022, 0.035), (0, 10))
_JUGS = _Row(0.27, 0.25, (0.34, 0.46), (0.075, 0.095), (35, 45))
_ROWS = {
    "wall": (_Row(0.27, 0.23, (0.3, 0.46), (0.042, 0.075), (15, 35)), _FOOTHOLDS),
    "slab": (_Row(0.3, 0.22, (0.28, 0.4), (0.04, 0.05), (12, 22)), _FOOTHOLDS),
    "corner": (
        _Row(0.34, 0.27, (0.22, 0.3), (0.045, 0.06), (15, 30)),
        _Row(0.3, 0.56, (0.22, 0.3), (0.025, 0.04), (0, 10)),
    ),
    "crack": (_Row(0.4, 0.3, (0.2, 0.26), (0.014, 0.02), (0, 10)),),
    "roof": (_JUGS,),
    "headwall": (_JUGS,),
}


def line_x(line: Line, section: Section, z: float) -> float:
    """Where a line is at a height. A corner, a crack and the way to a ledge are straight."""
    if section.kind not in ("wall", "slab") or section is line.sections[-1]:
        return line.x
    reach, wavelength = WANDER
    height = section.high - section.low
    share = (z - section.low) / height
    waves = max(1, round(2 * height / wavelength))
    swing = math.sin(math.pi * waves * share) * min(1.0, 2 * height / wavelength) ** 2
    return line.x + reach * math.copysign(1, math.sin(7 * section.low + line.x)) * swing


def ledges_of(seed: int, pitch: Pitch) -> Array:
    """A row for each ledge, with the columns of ``Ledge``."""
    random = RandomState([seed, 1, pitch.number])
    found = [
        ledge
        for line in pitch.lines
        for section in line.sections
        for row in _ROWS[section.kind]
        for ledge in _along(random, line, section, row)
    ]
    ledges = np.vstack([found, _scattered(random, pitch)])
    heights = ledges[:, 1]
    is_kept = (heights > pitch.low + LOWEST) & (heights < pitch.high - HIGHEST)
    is_kept &= np.abs(pitch.high - STEP[0] - heights) > CLEAR_OF_STEP
    is_high = heights > pitch.high - SHALLOW[0]
    ledges[is_high, 3] = np.minimum(ledges[is_high, 3], SHALLOW[1])
    exits = [
        Ledge(line.x, pitch.high - under, *shape)
        for line in pitch.lines
        for under, *shape in (STEP, BREAK)
    ]
    return np.vstack([ledges[is_kept], exits])


def _along(random: RandomState, line: Line, section: Section, row: _Row) -> Iterator[Ledge]:
    rise = row.step * math.cos(math.radians(section.overhang))
    count = 2 * math.ceil((section.high - section.low) / rise / 2)
    rise = (section.high - section.low) / count
    for index in range(count):
        sideways, up = random.uniform(-1, 1, 2) * JITTER
        z = section.low + rise * (index + 0.5) + up * rise / row.step
        x = line_x(line, section, z) + row.aside * (-1) ** index + sideways
        width, depth, incut = (random.uniform(*span) for span in (row.width, row.depth, row.incut))
        yield Ledge(x, z, width, depth, incut)


def _scattered(random: RandomState, pitch: Pitch) -> Array:
    count = round(SCATTERED * 2 * HALF_WIDTH * (pitch.high - pitch.low))
    low = Ledge(EDGE - HALF_WIDTH, pitch.low, 0.25, POOR[0], -15)
    high = Ledge(HALF_WIDTH - EDGE, pitch.high, 0.8, POOR[1], 25)
    ledges = random.uniform(low, high, (count, len(low)))
    gaps = np.abs(ledges[:, :1] - [line.x for line in pitch.lines]).min(axis=1)
    return np.asarray(ledges[gaps > KEPT_CLEAR + ledges[:, 2] / 2])
