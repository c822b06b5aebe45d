"""Converts the finger strength that a climb takes to its grade."""

import math

from climber.sim.settings import Settings
from climber.wall.grades import FONT, step

REFERENCE = "elite_male"  # the profile that grades are given for
# The line of least squares through 92 of the MoonBoard's benchmarks.
AT_7A = 1.01  # the fingers that it takes, in body weights
STEPS = 14.7  # of the Font scale, over which that strength grows by a factor of e


def reference_settings() -> Settings:
    """The climber that grades are given for."""
    return Settings().override({"body.profile": REFERENCE})


def steps_of(fingers: float) -> float:
    """The place of a strength on the Font scale, which may lie between grades or past the ends."""
    return step("7A") + STEPS * math.log(fingers / AT_7A)


def grade_of(fingers: float) -> str:
    """The Font grade nearest to a finger strength in body weights."""
    return FONT[min(max(round(steps_of(fingers)), 0), len(FONT) - 1)]
