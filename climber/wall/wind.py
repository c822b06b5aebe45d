"""A wall's wind, and the air's velocity from tick to tick."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array, Vector

CROSSWIND = 0.4  # the size of gusts across the wind, as a share of those along it
ONSET = 0.25  # the share of a gust's duration in which it builds up


@dataclass(frozen=True)
class Wind:
    """The wind at a wall: a steady mean, and random gusts."""

    velocity: Vector  # m/s, the mean
    gusts: float = 0.0  # the standard deviation of the gusts, as a share of the mean speed
    gust_seconds: float = 2.0  # how long one lasts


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
