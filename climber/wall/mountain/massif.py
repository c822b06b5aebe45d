"""The whole mountain as one coarse mesh: the face as it is seen from afar, the flanks, the back."""

import math

import numpy as np
from numpy.random import RandomState

from climber.base.terms import Array, Indices
from climber.wall.mountain.face import BURIED_ROWS, Face
from climber.wall.mountain.plan import HALF_WIDTH, HEIGHT, SUMMIT_DEPTH
from climber.wall.rock.generator import noise, stitch
from climber.wall.rock.mesh import TriangleMesh, normalized

COARSE_COLUMNS = 8  # of the face's grid, in one of this mesh
COARSE_ROWS = 24
SUNK = (0.35, 0.08)  # m behind the face and under its ledges, so that the true rock hides it
FLANK_COLUMNS = 15  # on each side
SPREAD = (0.42, 0.45)  # m wider to each side, and further to the back, for each metre down
RIDGES = ((60.0, 3.2), (17.0, 1.3), (6.0, 0.35))  # wavelengths and standard deviations, in metres
RIDGE_STRETCH = 0.35  # of their variation with height, so that they run down the mountain
RIDGE_ONSET = 22.0  # m from the face, over which they grow


def massif(face: Face) -> TriangleMesh:
    rows = _coarse_rows(face)
    front = face.outline(rows, face.xs[::COARSE_COLUMNS])
    front[:, 1:-1] += (0.0, SUNK[0], -SUNK[1])
    left, right = (_flank(face, front[:, end], side) for end, side in ((0, -1), (-1, 1)))
    return stitch(np.concatenate([left[:, :0:-1], front, right[:, 1:-1]], axis=1))


def _coarse_rows(face: Face) -> Indices:
    """Every so many rows, with both edges of each ledge and the ends of each section."""
    ends = [
        end
        for pitch in face.mountain.pitches
        for line in pitch.lines
        for section in line.sections
        for end in (section.low, section.high)
    ]
    lips = face.heights.searchsorted(np.subtract(ends, 1e-6))
    backs = face.heights.searchsorted(np.add(ends, 1e-6)) - 1
    even = np.arange(BURIED_ROWS, len(face.heights), COARSE_ROWS)
    return np.unique(np.concatenate([[0], even, lips, backs]))


def _flank(face: Face, edge: Array, side: int) -> Array:
    """The rings from one edge of the face round to the middle of the back."""
    pitches = face.mountain.pitches
    below = HEIGHT - edge[:, 2:]
    back = pitches[-1].ledge_y + SUMMIT_DEPTH + 1 + SPREAD[1] * below
    steady = np.interp(edge[:, 2:], (0, HEIGHT), (0, pitches[-1].ledge_y))
    turn = math.pi * np.linspace(0, 1, FLANK_COLUMNS + 1) ** 1.7
    behind = (1 - np.cos(turn)) / 2
    x = edge[:, :1] * (1 - behind**3) + side * (1.5 + SPREAD[0] * below) * np.sin(turn)
    away = np.abs(x) - HALF_WIDTH + behind * (back - steady)
    grown = np.clip(away / RIDGE_ONSET, 0, 1)
    front = edge[:, 1:2] + grown * (steady - edge[:, 1:2])
    points = np.stack(np.broadcast_arrays(x, front + behind * (back - front), edge[:, 2:]), axis=-1)
    random = RandomState([face.mountain.seed, 3])
    stretched = points * (1, 1, RIDGE_STRETCH)
    relief = sum(
        size - 1.6 * np.abs(noise(random, stretched, (wave, size))) for wave, size in RIDGES
    )
    outward = normalized(np.column_stack([side * np.sin(turn), -np.cos(turn), 0 * turn]))
    return np.asarray(points + (grown * relief * np.minimum(below / 30, 1))[..., None] * outward)
