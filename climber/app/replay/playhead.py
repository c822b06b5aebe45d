"""Where a replay is being watched, and how fast."""

import math
from collections.abc import Sequence

from climber.base.terms import TICKS_PER_SECOND

SPEEDS = (0.02, 0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
LONGEST_FRAME = 0.25  # s. A longer stall skips nothing.


class Playhead:
    """A take, counted from 0, and a tick in it that need not be whole."""

    def __init__(self, last_ticks: Sequence[int], take: int, tick: float, speed: float) -> None:
        self._last_ticks = last_ticks
        self.take = take
        self.tick = tick
        self.speed = speed
        self.playing = True

    @property
    def last_tick(self) -> int:
        return self._last_ticks[self.take]

    def advance(self, seconds: float) -> None:
        """Play on, from one take into the next, and stop at the very end."""
        if not self.playing:
            return
        if self.tick < self.last_tick:
            self.seek(self.tick + min(seconds, LONGEST_FRAME) * self.speed * TICKS_PER_SECOND)
        elif self.take + 1 < len(self._last_ticks):
            self.change_take(1)
        else:
            self.playing = False

    def toggle(self) -> None:
        """Pause, or play: from the beginning, if it is all over."""
        self.playing = not self.playing
        if not self.playing:
            self.seek(math.ceil(self.tick))  # the figures on the screen are this tick's
        elif self.tick == self.last_tick and self.take + 1 == len(self._last_ticks):
            self.take = 0
            self.tick = 0.0

    def seek(self, tick: float) -> None:
        self.tick = min(max(tick, 0), self.last_tick)

    def step(self, ticks: int) -> None:
        """Pause, and move by whole ticks."""
        self.playing = False
        self.seek(math.ceil(self.tick) + ticks)

    def change_take(self, direction: int) -> None:
        """Go to the start of the next take or the previous one, wrapping round at the ends."""
        self.take = (self.take + direction) % len(self._last_ticks)
        self.tick = 0.0

    def change_speed(self, direction: int) -> None:
        beyond = [speed for speed in SPEEDS[::direction] if (speed - self.speed) * direction > 0]
        self.speed = beyond[0] if beyond else self.speed
