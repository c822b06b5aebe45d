"""What the sentries see."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import UP, length, level_direction
from climber.movement.headings import ahead
from climber.movement.sensing.probes import Probes
from climber.wall.sentry import EYE_HEIGHT, Sentry, SentryPose

NOTICING = 0.3  # s in view, until the climber is seen
FORGETTING = 1.5  # s out of it, until a sentry is calm again


@dataclass
class SentryAlarms:
    """How near each sentry is to seeing the climber. Plain data, for a snapshot to copy."""

    alarms: list[float]  # 0 to 1
    seen: bool = False

    def look(self, probes: Probes, sentries: tuple[Sentry, ...], t: float, parts: Array) -> bool:
        """Take in one tick. Say whether the climber was first seen in it."""
        for i, sentry in enumerate(sentries):
            post = sentry.pose_at(t)
            in_view = any(_sees(probes, sentry, post, part) for part in parts)
            alarm = self.alarms[i] + (TICK / NOTICING if in_view else -TICK / FORGETTING)
            self.alarms[i] = min(1.0, max(0.0, alarm))
        seen = self.seen
        self.seen = self.seen or max(self.alarms) >= 1
        return self.seen and not seen

    def posts(self, sentries: tuple[Sentry, ...], t: float) -> Array:
        rows = [
            (*each.pose_at(t), alarm) for each, alarm in zip(sentries, self.alarms, strict=True)
        ]
        return np.array(rows).reshape(-1, 5)


def _sees(probes: Probes, sentry: Sentry, post: SentryPose, point: Array) -> bool:
    eye = np.array(post[:3]) + EYE_HEIGHT * UP
    distance = max(length(point - eye), 1e-6)
    squareness = level_direction(point - eye) @ ahead(math.radians(post.heading))
    if distance > sentry.range or squareness < math.cos(math.radians(sentry.angle / 2)):
        return False
    return probes.ray(eye, (point - eye) / distance, distance) is None
