"""Streaks and leaves that the wind carries past the climber."""

import math
from dataclasses import replace

import numpy as np

from climber.base.vectors import basis, length, unit
from climber.render.materials.palette import rgb
from climber.render.mesh import Mesh, surface
from climber.sim.frame import Frame

STREAKS = 80
LEAVES = 70
VOLUME = np.array([8.0, 4.0, 5.0])  # m: the box round the climber, in which they wrap round
FADING = 0.6  # m from its sides, within which they shrink to nothing
SPEED_SHARE = (0.3, 0.55)  # of the wind's. At its full speed they would pass unseen.
STREAK_SECONDS = 0.045  # a streak is as long as the wind goes in this time
STREAK_RADIUS = 0.0075  # m
LEAF = (0.05, 0.027)  # m, half its length and half its width
FLUTTER = (0.07, 4.0)  # m and radians a second, of a leaf's wandering
TUMBLE = (5.0, 13.0)  # radians a second
CALM = 3.0  # m/s, below which they all shrink
AIR = rgb(0xF7FBFF)
FOLIAGE = tuple(map(rgb, (0xE0922B, 0xC8502A, 0x7FA63A, 0xE8C440)))

# A streak is a three-sided spindle along Z; a leaf is a diamond with two faces.
_SPINDLE = np.array([(0, 0, 0.3), (1, 0, 0), (-0.5, 0.87, 0), (-0.5, -0.87, 0), (0, 0, -0.7)])
_SPINDLE_FACES = np.array([(0, 1, 2), (0, 2, 3), (0, 3, 1), (4, 2, 1), (4, 3, 2), (4, 1, 3)])
_DIAMOND = np.array([(1, 0), (-0.2, 1), (-1, 0), (-0.2, -1)]) * LEAF
_DIAMOND_FACES = np.array([(0, 1, 2), (0, 2, 3), (2, 1, 0), (3, 2, 0)])


class WindStreaks:
    """The particles. They move by the simulation's clock, so they stop when the game does."""

    def __init__(self) -> None:
        random = np.random.default_rng(11)
        count = STREAKS + LEAVES
        self._origins = random.uniform(0, 1, (count, 3)) * VOLUME
        self._speed_shares = random.uniform(*SPEED_SHARE, (count, 1))
        self._phases = random.uniform(0, math.tau, (LEAVES, 3))
        self._tumbles = random.uniform(*TUMBLE, (LEAVES, 1))
        self._blown = np.zeros(3)
        self._t = 0.0
        first_leaf = len(_SPINDLE) * STREAKS
        faces = [_SPINDLE_FACES + len(_SPINDLE) * k for k in range(STREAKS)]
        faces += [_DIAMOND_FACES + first_leaf + len(_DIAMOND) * k for k in range(LEAVES)]
        colours = [AIR] * first_leaf
        colours += [FOLIAGE[k % len(FOLIAGE)] for k in range(LEAVES) for _ in _DIAMOND]
        # Triangles of no size get zero normals, which makes them unlit.
        self._mesh = surface(np.zeros((len(colours), 3)), np.concatenate(faces), colours)

    def mesh(self, frame: Frame) -> Mesh:
        """Everything in the air at a frame's time. Only the positions ever change."""
        self._blown = self._blown + frame.wind * (frame.t - self._t)
        self._t = frame.t
        speed = length(frame.wind)
        offsets = (
            self._origins + self._speed_shares * self._blown - frame.com
        ) % VOLUME - VOLUME / 2
        sizes = np.minimum((VOLUME / 2 - np.abs(offsets)).min(1) / FADING, min(speed / CALM, 1.0))
        centres = (frame.com + offsets)[:, None]
        sizes = sizes[:, None, None]

        spindle = _SPINDLE * (STREAK_RADIUS, STREAK_RADIUS, speed * STREAK_SECONDS)
        spindle = spindle @ basis(unit(frame.wind), np.array([0.1, 0.2, 1.0])).T
        angles = self._phases + self._tumbles * frame.t
        spans = np.stack([np.sin(angles), np.cos(angles[:, ::-1])], 1)
        wander = FLUTTER[0] * np.sin(self._phases + FLUTTER[1] * frame.t)[:, None]
        streaks = centres[:STREAKS] + sizes[:STREAKS] * spindle
        leaves = centres[STREAKS:] + wander + sizes[STREAKS:] * (_DIAMOND @ spans)
        positions = np.concatenate([streaks.reshape(-1, 3), leaves.reshape(-1, 3)])
        return replace(self._mesh, positions=positions)
