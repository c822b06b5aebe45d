"""What a run is scored by, and what earns a medal."""

import math
from typing import NamedTuple

from climber.sim.frame import Frame

MEDALS = ("gold", "silver", "bronze")
# Each medal's mark, as a multiple of par.
TIME_ALLOWED = (1.25, 2.5, 6.0)
JOULES_ALLOWED = (1.1, 1.6, 3.0)


class MedalMarks(NamedTuple):
    """The highest score that earns each medal."""

    gold: float
    silver: float
    bronze: float

    def medal(self, score: float) -> str | None:
        """The best medal that a score earns, or None."""
        return next((name for name, most in zip(MEDALS, self, strict=True) if score <= most), None)


class Medals(NamedTuple):
    """A run's two medals. Each is one of MEDALS, or None."""

    time: str | None
    joules: str | None


def time_marks(par: float) -> MedalMarks:
    """The marks for a par in seconds."""
    return MedalMarks(*(_rounded_up(par * share) for share in TIME_ALLOWED))


def joule_marks(par: float) -> MedalMarks:
    """The marks for a par in joules."""
    return MedalMarks(*(_rounded_up(par * share) for share in JOULES_ALLOWED))


def _rounded_up(mark: float) -> float:
    """Round up to two significant figures, and at least to a whole number."""
    step: int = 10 ** max(0, math.floor(math.log10(mark)) - 1)
    return float(math.ceil(round(mark / step, 9)) * step)  # as 3000 * 1.1 is a little over 3300


def joules(frame: Frame) -> float:
    """The work of the muscles and of the on-foot motor so far, without its sign.

    Unlike what the keyjoints spend, it does not grow while the climber stands and thinks.
    """
    return frame.energy.gross_muscle_work + frame.energy.gross_motor_work
