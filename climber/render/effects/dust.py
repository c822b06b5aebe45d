"""Particles of chalk and dust, which drift and fade by the simulation's clock."""

import math
from typing import NamedTuple, TypeAlias

import numpy as np

from climber.base.terms import Array
from climber.render.materials.palette import Colour, rgb
from climber.render.mesh import TransparentMesh

# Soft discs that face the eye: (n, 8), each X, Y, Z, radius, red, green, blue and opacity.
Puffs: TypeAlias = Array

MOST_PUFFS = 40
SLOWING = 0.3  # s, the time constant in which the air stops a puff
SINKING = 0.12  # m/s
CARRIED = 0.25  # of the wind's speed
FIRST_SIZE = 0.3  # of a puff's final radius
SIDES = 7

_RIM = np.array([(math.cos(a), math.sin(a)) for a in np.linspace(0, math.tau, SIDES + 1)])
_FAN = np.stack([np.zeros((SIDES, 2)), _RIM[:-1], _RIM[1:]], 1).reshape(-1, 2)


class Cloud(NamedTuple):
    """A kind of cloud."""

    puffs: int
    colour: Colour
    opacity: float
    radius: float  # m, of a puff at its end
    speeds: tuple[float, float]  # m/s at which the puffs scatter: level, and up or down
    seconds: float


CHALK, EARTH = rgb(0xFFFFFF), rgb(0xD8CDB8)
SLAP = Cloud(6, CHALK, 0.75, 0.11, (0.3, 0.25), 1.0)
CHALKING = Cloud(7, CHALK, 0.7, 0.14, (0.25, 0.3), 1.4)
SCUFF = Cloud(3, EARTH, 0.5, 0.14, (0.35, 0.1), 0.55)
LANDING = Cloud(12, EARTH, 0.6, 0.36, (1.7, 0.25), 1.1)


class Dust:
    """The particle system that holds every puff in the air."""

    def __init__(self) -> None:
        self._random = np.random.default_rng(6)
        self._rows = np.empty((0, 13))  # each puff as it starts; its velocity, birth and life

    def emit(self, cloud: Cloud, at: Array, t: float, thickness: float = 1.0) -> None:
        """Add a cloud's puffs at a place and a time. ``thickness`` scales their opacity."""
        rows = np.empty((cloud.puffs, 13))
        level, upward = cloud.speeds
        rows[:] = *at, cloud.radius, *cloud.colour, cloud.opacity * thickness, 0, 0, 0, t, 0
        rows[:, 8:11] = self._random.normal(0, (level, level, upward), (cloud.puffs, 3))
        rows[:, 12] = cloud.seconds * self._random.uniform(0.6, 1.0, cloud.puffs)
        self._rows = np.concatenate([self._rows, rows])[-MOST_PUFFS:]

    def puffs(self, t: float, wind: Array) -> Puffs | None:
        """The puffs at a time. Those that have ended by then, or not yet begun, are discarded."""
        if not len(self._rows):
            return None
        ages = t - self._rows[:, 11]
        alive = (ages >= 0) & (ages < self._rows[:, 12])
        self._rows = rows = self._rows[alive]
        ages = ages[alive, None]
        puffs = rows[:, :8].copy()
        spent = ages[:, 0] / rows[:, 12]
        puffs[:, :3] += rows[:, 8:11] * (SLOWING * (1 - np.exp(-ages / SLOWING)))
        puffs[:, :3] += ages * (CARRIED * wind - (0, 0, SINKING))
        puffs[:, 3] *= FIRST_SIZE + (1 - FIRST_SIZE) * np.sqrt(spent)
        puffs[:, 7] *= (1 - spent) ** 1.5
        return puffs if len(puffs) else None


def discs(puffs: Puffs, axes: Array) -> TransparentMesh:
    """The puffs as billboards that fade to their rims, facing a view with these axes."""
    corners = np.empty((len(puffs), len(_FAN), 7))
    # Each stands forward by half its radius, so that a wall behind it cuts off little.
    corners[:, :, :3] = puffs[:, None, :3] + puffs[:, None, 3:4] * (_FAN @ axes[:2] - axes[2] / 2)
    corners[:, :, 3:6] = puffs[:, None, 4:7]
    corners[:, :, 6] = 0.0
    corners[:, ::3, 6] = puffs[:, 7:]
    return corners.reshape(-1, 3, 7)
