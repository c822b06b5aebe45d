"""The air's velocity from tick to tick."""

import math

import numpy as np

from climber.base.terms import TICK, Array
from climber.wall.model import Wind

CROSSWIND = 0.4  # the size of gusts across the wind, as a share of those along it
ONSET = 0.25  # the share of a gust's duration in which it builds up


class GustyWind:
    """The wind's velocity. Gusts are white noise filtered twice, so it has no jumps."""

    def __init__(self, wind: Wind) -> None:
        self._wind = wind
        self._mean = np.array(wind.velocity, dtype=float)
        self._gust = np.zeros(3)
        self._smoothed = np.zeros(3)
        self.velocity: Array = self._mean.copy()

    def step(self, random: np.random.Generator) -> None:
        """Advance by one tick."""
        wind = self._wind
        speed = math.hypot(*self._mean)
        if not (wind.gusts and speed):
            return
        kept = math.exp(-TICK / wind.gust_seconds)
        self._gust = kept * self._gust + math.sqrt(1 - kept**2) * random.standard_normal(3)
        self._smoothed += (self._gust - self._smoothed) * (1 - kept ** (1 / ONSET))
        along = self._mean * (self._smoothed @ self._mean) / speed**2
        size = wind.gusts * speed * math.sqrt(1 + ONSET)  # makes up for the second filter's loss
        self.velocity = self._mean + size * (along + CROSSWIND * (self._smoothed - along))
