"""How much of its joule budget each keyjoint is using, for the screen and the sound."""

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import easing
from climber.sim.frame import Frame

SMOOTHING_SECONDS = 0.2  # time constant; a tick or two at the limit is nothing to a climber
RUNS_OUT, RECOVERS = 0.9, 0.7  # smoothed shares of the budget


def budget_shares(frame: Frame) -> Array:
    """The share of its budget that each keyjoint spent in a tick. A free limb's counts as 0."""
    held = [hold is not None for hold in frame.holds]
    shares = (frame.cancel + frame.pursue) / np.maximum(frame.budget, 1e-6)
    return np.asarray(np.clip(shares, 0.0, 1.0) * held)


class BudgetUse:
    """Follows the frames of one run, in order. Frames may be skipped."""

    def __init__(self) -> None:
        self.shares = np.zeros(4)  # smoothed
        self.run_out = np.zeros(4, bool)

    def update(self, frame: Frame, seconds: float) -> None:
        self.shares += easing(seconds, SMOOTHING_SECONDS) * (budget_shares(frame) - self.shares)
        self.run_out = self.shares > np.where(self.run_out, RECOVERS, RUNS_OUT)
