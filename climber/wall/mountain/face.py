"""The mountain's face as a grid of points, any part of which can be worked out alone.

Its columns run across it, and its rows up it and back over each ledge.
"""

import math
from functools import cache, partial

import numpy as np
from numpy.random import RandomState

from climber.base.terms import Array, Indices
from climber.base.vectors import UP
from climber.wall.mountain.ledges import Ledge, ledges_of
from climber.wall.mountain.plan import (
    CELL,
    HALF_WIDTH,
    LEDGE_DEPTH,
    LINE_OFFSET,
    PITCH_HEIGHT,
    PITCHES,
    SUMMIT_DEPTH,
    Line,
    Mountain,
    Pitch,
)
from climber.wall.rock.generator import noise, plateau
from climber.wall.rock.mesh import normalized

COLUMNS = round(2 * HALF_WIDTH / CELL) + 1
LEDGE_ROWS = 5  # from a ledge's lip to its back, without those two
BURIED_ROWS = 4
BETWEEN_LINES = 1.8  # m to each side of the middle, over which one line's shape becomes the other's
CLEAN_TOP = 2.0  # m under a ledge, in which the rock does not change with height

# Each noise is its wavelength and its standard deviation, in metres.
SWELL = ((7.0, 0.1), (2.2, 0.025))
CREASES = (3.2, 0.06)  # whose size alone counts, which leaves sharp valleys
GRAIN = ((0.6, 0.005), (0.25, 0.002))
WARP = ((3.0, 0.04), (0.7, 0.008))  # sideways

CORNER = (1.2, 0.95, 3.0)  # m: half its width, how far its walls stand out, and their outer fall
CORNER_FADE = 3.0  # m over which they grow and die away
CRACK = (0.04, 0.13)  # m: half its width, and its depth
CRACK_FADE = 0.4
CHOCK_ROWS = 5  # from one place where a crack closes to the next
CHOCK_DEPTH = 0.1  # of the crack's, at such a place
UNDERSIDE = np.array([0.12, 0.45, 1.0])  # of a ledge's depth, in the rows up to its lip
LIFTS = np.array([0.0, 0.3, 1.0])  # and of the lift that brings its lip level with the row above
PADDING = 4  # rows and columns, that a ledge's shape and the normals draw on


class Face:
    """The grid of one mountain."""

    def __init__(self, mountain: Mountain) -> None:
        self.mountain = mountain
        self._ledges = cache(partial(ledges_of, mountain.seed))
        rows = np.concatenate([_rows(pitch) for pitch in mountain.pitches], axis=1)
        buried = np.repeat(rows[:, :1], BURIED_ROWS, axis=1)
        buried[:2] = CELL * np.arange(-BURIED_ROWS, 0)
        table = np.hstack([buried, rows])
        self.heights: Array = table[0]
        self._noise_heights = table[1]
        self._lines = table[2:].reshape(2, 3, -1)  # y, and how much of a corner and a crack it is
        self.xs: Array = CELL * np.arange(COLUMNS) - HALF_WIDTH

    def outline(self, rows: Indices, xs: Array) -> Array:
        """The points of some rows at some places across, without the ledges and the cracks."""
        (left, *_), (right, *_) = lines = self._lines[:, :, rows, None]
        share = np.clip(0.5 + xs / (2 * BETWEEN_LINES), 0, 1)
        y = left + (right - left) * share**2 * (3 - 2 * share)
        half, out, fall = CORNER
        for middle, (_, corner, _) in zip((-LINE_OFFSET, LINE_OFFSET), lines, strict=True):
            y = y - corner * np.interp(np.abs(xs - middle), (0, half, half + fall), (0, out, 0))
        flat = np.stack(np.broadcast_arrays(xs, 0.0, self._noise_heights[rows, None]), axis=-1)
        random = RandomState([self.mountain.seed, 2])
        y = y + noise(random, flat, *SWELL, *GRAIN) - np.abs(noise(random, flat, CREASES))
        x = xs + noise(random, flat, *WARP)
        return np.stack(np.broadcast_arrays(x, y, self.heights[rows, None]), axis=-1)

    def points(self, rows: range, columns: range) -> Array:
        """The finished points of a part of the grid."""
        first_row, first_column = max(rows.start - PADDING, 0), max(columns.start - PADDING, 0)
        padded = np.arange(first_row, min(rows.stop + PADDING, len(self.heights)))
        xs = self.xs[first_column : columns.stop + PADDING]
        points = self.outline(padded, xs)
        upward = np.diff(points, axis=0, append=points[-1:] + CELL * UP)
        normals = normalized(np.cross(np.gradient(points, axis=1), upward))
        points += self._ledge_offsets(padded, xs, normalized(upward), normals, upward)
        for x, (_, _, crack) in zip((-LINE_OFFSET, LINE_OFFSET), self._lines, strict=True):
            _cut_crack(points, upward, padded, round((x - xs[0]) / CELL), crack[padded])
        top, left = rows.start - first_row, columns.start - first_column
        return points[top : top + len(rows), left : left + len(columns)]

    def _ledge_offsets(
        self, rows: Indices, xs: Array, up: Array, normals: Array, to_next_row: Array
    ) -> Array:
        heights = self.heights[rows]
        pitches = dict.fromkeys(map(self.mountain.pitch_at, heights[[0, -1]].tolist()))
        ledges = np.vstack([self._ledges(pitch) for pitch in pitches])
        x, z, width = ledges.T[:3]
        is_here = (z > heights[2]) & (z <= heights[-1]) & (x + width > xs[0]) & (x - width < xs[-1])
        out, level, tip = np.zeros((3, len(rows), len(xs)))
        for ledge in map(Ledge._make, ledges[is_here].tolist()):
            lip = int(heights.searchsorted(ledge.z)) - 1
            taper = plateau((xs - ledge.x) / (ledge.width / 2))
            span = slice(lip - 2, lip + 1)
            out[span] = np.maximum(out[span], ledge.depth * UNDERSIDE[:, None] * taper)
            level[span] = np.maximum(level[span], LIFTS[:, None] * np.sqrt(taper))
            tip[span] += LIFTS[:, None] * taper * ledge.depth * math.tan(math.radians(ledge.incut))
        offsets = out[..., None] * normals + level[..., None] * to_next_row + tip[..., None] * up
        return np.asarray(offsets)


def _rows(pitch: Pitch) -> Array:
    """For each row of a pitch and its ledge: two heights, and three numbers for each line."""
    climbed = np.linspace(pitch.low, pitch.high, round(PITCH_HEIGHT / CELL) + 1)
    heights = np.append(climbed, np.full(LEDGE_ROWS, pitch.high))
    back = pitch.ledge_y + (SUMMIT_DEPTH if pitch.number == PITCHES else LEDGE_DEPTH)
    over = np.arange(LEDGE_ROWS) / LEDGE_ROWS
    table = [heights, np.minimum(heights, pitch.high - CLEAN_TOP)]
    for line in pitch.lines:
        ends = [pitch.low, *(section.high for section in line.sections)]
        counts = range(len(ends))
        ys = [pitch.y + line._replace(sections=line.sections[:n]).recession for n in counts]
        table.append(
            np.append(np.interp(climbed, ends, ys), ys[-1] + CELL + over * (back - ys[-1]))
        )
        table.append(_share(line, "corner", heights, CORNER_FADE))
        table.append(_share(line, "crack", heights, CRACK_FADE))
    return np.array(table)


def _share(line: Line, kind: str, heights: Array, fade: float) -> Array:
    """1 within a line's sections of one kind, falling to 0 at their ends."""
    share = np.zeros(len(heights))
    for each, low, high, _ in line.sections:
        if each == kind:
            share += np.interp(heights, (low, low + fade, high - fade, high), (0, 1, 1, 0))
    return share


def _cut_crack(points: Array, upward: Array, rows: Indices, column: int, share: Array) -> None:
    """Sink two columns, and draw in the two beside them, so that the walls are parallel.

    Every few rows the crack closes, and has a level floor for a hand or a toe.
    """
    half, depth = CRACK
    is_chock = rows % CHOCK_ROWS == 0
    sunk = depth * share * np.where(is_chock, CHOCK_DEPTH, 1.0)
    for step, side in enumerate((-1, -1, 1, 1), start=-1):
        if 0 <= column + step < points.shape[1]:
            own = points[:, column + step]
            own[:, 0] += share * (side * half - (step - 0.5) * CELL)
            if step in (0, 1):
                own += (share * is_chock)[:, None] * 1.2 * upward[:, column + step]
                own[:, 1] += sunk
