"""How the drawn figure differs from one build to another."""

from typing import NamedTuple

import numpy as np

from climber.base.terms import Array

TRUNK_LEVELS = (-0.085, 0.0, 0.11, 0.22, 0.4, 0.5)  # m over the hips
BUST_HEIGHT, BUST_SPREAD = 0.405, 0.06  # m


class Appearance(NamedTuple):
    """Each width is a factor on the modelled one."""

    trunk_widths: tuple[float, ...]  # at each of TRUNK_LEVELS
    bust: float  # m
    arms: float
    neck: float
    jaw: float
    long_hair: bool

    def trunk(self, points: Array) -> Array:
        """Points of the modelled trunk, in this build's shape."""
        x, y, z = points.T
        width = np.interp(z, TRUNK_LEVELS, self.trunk_widths)
        bust = self.bust * np.exp(-(((z - BUST_HEIGHT) / BUST_SPREAD) ** 2))
        return np.column_stack([x * width, y + bust * np.clip(y / 0.09, 0, 1), z])


APPEARANCES = {
    "male": Appearance((1.0, 0.98, 1.0, 1.1, 1.06, 1.0), 0.0, 1.08, 1.14, 1.14, long_hair=False),
    "female": Appearance((1.0, 1.07, 1.0, 0.91, 0.93, 1.0), 0.03, 0.92, 0.94, 0.97, long_hair=True),
}
