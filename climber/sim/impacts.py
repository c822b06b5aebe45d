"""Landings and footfalls, found by comparing frames. They raise dust, and they are heard."""

import math

from climber.base.terms import FEET
from climber.base.vectors import length
from climber.sim.frame import Frame

SOFTEST_LANDING = 2.0  # m/s
CHECKED = 0.3  # m/s of the fall that must be lost between two frames
TOUCHING = 50.0  # N
CRUMPLING = 0.4  # s after a landing, in which the rest of the body comes down
LONGEST_GAP = 0.5  # s between frames, past which they are not of one movement


class Impacts:
    """Takes the frames of one run in order. It may be given only some of them."""

    def __init__(self) -> None:
        self._last: Frame | None = None
        self._landed = -math.inf

    def detect(self, frame: Frame) -> tuple[float, list[int]]:
        """The speed of a landing since the last frame, or 0; and the feet that have come down."""
        last = self._last
        self._last = frame
        if last is None or not 0 < frame.t - last.t < LONGEST_GAP:
            return 0.0, []
        falling = -float(last.com_velocity[2])
        if (
            falling > SOFTEST_LANDING
            and falling + frame.com_velocity[2] > CHECKED
            and not 0 <= frame.t - self._landed < CRUMPLING
            and not any(frame.holds[:2])
            and (frame.state == "ground" or length(frame.contact_force) > TOUCHING)
        ):
            self._landed = frame.t
            return falling, []
        feet = zip(FEET, last.planted, frame.planted, strict=True)
        return 0.0, [foot for foot, was, now in feet if now and not was]
