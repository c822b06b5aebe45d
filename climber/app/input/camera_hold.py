"""Decides when the camera must hold still, so that the wall stays put under the cursor."""

import math

from climber.app.input.cursor import Pick
from climber.base.terms import HANDS
from climber.sim.frame import Frame
from climber.wall.parts.holds import Hold

POINTING_SECONDS = 0.3  # after the pointer last moved, for which it counts as on its way
RESTING_SECONDS = 5.0  # the same, for a pointer that was left on a new hold
JITTER = 3.0  # pixels


class CameraHold:
    """The camera catches up only while a hand is travelling, and the player is not pointing."""

    def __init__(self) -> None:
        self._mouse = (math.inf, math.inf)
        self._since_pointing = 0.0  # s
        self._pointed: Hold | None = None  # and not one that the camera brought under the pointer

    def holds_still(
        self, frame: Frame, mouse: tuple[float, float], cursor: Pick, seconds: float
    ) -> bool:
        """Call it once for each picture."""
        self._since_pointing += seconds
        if math.dist(mouse, self._mouse) > JITTER:
            self._mouse = mouse
            self._since_pointing = 0.0
        if self._since_pointing < POINTING_SECONDS:
            self._pointed = cursor.hold
        if frame.state != "climb" or frame.dyno:
            return False
        is_new = self._pointed and self._pointed.id not in (*frame.holds, *frame.aimed_holds)
        if self._since_pointing < (RESTING_SECONDS if is_new else POINTING_SECONDS):
            return True
        return all(frame.aims[hand] is None for hand in HANDS)
