"""The delays and the errors of a model player. The figures are our estimates."""

import numpy as np

from climber.base.terms import TICKS_PER_SECOND, Array

# Median seconds from the end of one move to the next order.
KEY_DELAY = 0.3
CLICK_DELAY = 0.55  # the cursor has to get there too
REACTION = 0.22  # to something that was expected
DELAY_SPREAD = 0.3  # the standard deviation of a delay's logarithm
# Standard deviations.
AIM_ERROR = 0.03  # m, on each axis
TURN_ERROR = 8.0  # degrees of the hips
LOOK_ERROR = 1.0  # degrees of the view
TIMING_ERROR = 0.05  # s, of a press whose moment can be seen coming


class HumanErrors:
    """Draws one player's delays and errors from a seed."""

    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)

    def delay(self, median: float) -> int:
        """In ticks."""
        return round(median * self._random.lognormal(0, DELAY_SPREAD) * TICKS_PER_SECOND)

    def mistiming(self) -> int:
        """In ticks. Negative is early."""
        return round(self._random.normal(0, TIMING_ERROR) * TICKS_PER_SECOND)

    def aim(self, axes: Array) -> Array:
        """A miss along each row of ``axes``."""
        return np.asarray(self._random.normal(0, AIM_ERROR, len(axes)) @ axes)

    def turn(self) -> float:
        return self._random.normal(0, TURN_ERROR)

    def look(self) -> float:
        return self._random.normal(0, LOOK_ERROR)
