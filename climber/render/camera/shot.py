"""A shot: the pose that a camera wants, before obstacles are considered."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array


class Shot(NamedTuple):
    """The eye looks through a pivot from some distance. Angles are in radians."""

    pivot: Array
    heading: float
    pitch: float  # up is positive
    distance: float
    field: float  # of view
    roll: float = 0.0
    avoidance: float = 0.0  # 0 to 1: how early the arm shortens ahead of an obstacle

    @property
    def forward(self) -> Array:
        """The unit direction in which it looks."""
        level = math.cos(self.pitch)
        across, along = -math.sin(self.heading) * level, math.cos(self.heading) * level
        return np.array([across, along, math.sin(self.pitch)])

    def minus(self, other: "Shot") -> "Shot":
        """The difference from another, with the heading taken the short way round."""
        numbers = [a - b for a, b in zip(self[1:], other[1:], strict=True)]
        return Shot(self.pivot - other.pivot, math.remainder(numbers[0], math.tau), *numbers[1:])

    def plus(self, difference: "Shot", share: float) -> "Shot":
        """This, with a share of a difference added."""
        numbers = (a + share * b for a, b in zip(self[1:], difference[1:], strict=True))
        return Shot(self.pivot + share * difference.pivot, *numbers)
