"""A sentry's patrol. Nothing disturbs it, so its pose depends on the time alone."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from climber.base.terms import Vector

EYE_HEIGHT = 1.65  # m
TURNING = 90.0  # degrees a second


class SentryPose(NamedTuple):
    """Where a sentry's feet are, and its heading in degrees."""

    x: float
    y: float
    z: float
    heading: float


@dataclass(frozen=True)
class Sentry:
    """A sentry as a wall file gives it: the path that it walks, and its cone of view."""

    path: tuple[Vector, ...]  # walked in a loop; with one point it stands there
    speed: float = 1.2  # m/s
    pause: float = 1.0  # s at each point, before it turns for the next
    heading: float = 0.0  # degrees, for one whose path is a single point
    range: float = 10.0  # m
    angle: float = 70.0  # degrees from side to side of its cone of view

    @cached_property
    def _patrol(self) -> list[tuple[float, SentryPose, SentryPose]]:
        """One lap, as each walk, pause and turn with its seconds, start and end."""
        ends = zip(self.path, (*self.path[1:], self.path[0]), strict=True)
        legs = [(a, b) for a, b in ends if a[:2] != b[:2]]
        headings = [math.degrees(math.atan2(a[0] - b[0], b[1] - a[1])) for a, b in legs]
        stretches = []
        for i, (start, end) in enumerate(legs):
            arrived = SentryPose(*end, headings[i])
            turn = math.remainder(headings[(i + 1) % len(legs)] - headings[i], 360)
            stretches += [
                (math.dist(start, end) / self.speed, SentryPose(*start, headings[i]), arrived),
                (self.pause, arrived, arrived),
                (abs(turn) / TURNING, arrived, SentryPose(*end, headings[i] + turn)),
            ]
        return stretches

    def pose_at(self, t: float) -> SentryPose:
        """Its position and heading at a time."""
        if self._patrol:
            t %= sum(stretch[0] for stretch in self._patrol)
        for seconds, start, end in self._patrol:
            if t < seconds:
                return SentryPose(
                    *(a + (b - a) * t / seconds for a, b in zip(start, end, strict=True))
                )
            t -= seconds
        return self._patrol[0][1] if self._patrol else SentryPose(*self.path[0], self.heading)
