"""A wall's wind, and the air's velocity from tick to tick."""

import math
from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import TICK, Array, Vector

CROSSWIND = 0.4  # the size of gusts across the wind, as a share of those along it
ONSET = 0.25  # the share of a gust's duration in which it builds up
SHEAR = 0.35  # the power of the height by which a wind grows, over rough ground


@dataclass(frozen=True)
class Wind:
    """The wind at a wall: a steady mean, and random gusts."""

    velocity: Vector  # m/s, the mean
    gusts: float = 0.0  # the standard deviation of the gusts, as a share of the mean speed
    gust_seconds: float = 2.0  # how long one lasts
    # The metres up at which it has that mean, if it grows with height.
    height: float | None = field(default=None, metadata={"optional": True})


class GustyWind:
    """The wind's velocity. Gusts are white noise filtered twice, so it has no jumps."""

    def __init__(self, wind: Wind) -> None:
        self._wind = wind
        self._mean = np.array(wind.velocity, dtype=float)
        self._gust = np.zeros(3)
        self._smoothed = np.zeros(3)
        self.velocity: Array = self._mean * self._share(0.0)

    def step(self, random: np.random.Generator, height: float = 0.0) -> None:
        """Advance by one tick, for a climber at some height."""
        wind = self._wind
        speed = math.hypot(*wind.velocity)
        if not (wind.gusts and speed):
            self.velocity = self._mean * self._share(height)
            return
        kept = math.exp(-TICK / wind.gust_seconds)
        self._gust = kept * self._gust + math.sqrt(1 - kept**2) * random.standard_normal(3)
        self._smoothed += (self._gust - self._smoothed) * (1 - kept ** (1 / ONSET))
        along = self._mean * (self._smoothed @ self._mean) / speed**2
        size = wind.gusts * speed * math.sqrt(1 + ONSET)  # makes up for the second filter's loss
        gust = size * (along + CROSSWIND * (self._smoothed - along))
        self.velocity = (self._mean + gust) * self._share(height)

    def _share(self, height: float) -> float:
        full = self._wind.height
        return 1.0 if full is None else float((max(height, 1.0) / full) ** SHEAR)
