"""From the strength that a climb takes to its grade."""

import math

from climber.sim.settings import Settings
from climber.wall.grades import FONT, step

REFERENCE = "elite_male"  # the profile that grades are given for
# The line of least squares through 92 of the MoonBoard's benchmarks.
AT_7A = 1.01  # the fingers that it takes, in body weights
STEPS = 14.7  # of the Font scale, in which that grows e times


def reference_settings() -> Settings:
    """The climber that grades are given for."""
    return Settings().override({"body.profile": REFERENCE})


def steps_of(fingers: float) -> float:
    """A place on the Font scale, which may lie between two grades or past its ends."""
    return step("7A") + STEPS * math.log(fingers / AT_7A)


def grade_of(fingers: float) -> str:
    return FONT[min(max(round(steps_of(fingers)), 0), len(FONT) - 1)]
