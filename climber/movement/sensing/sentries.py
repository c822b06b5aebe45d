"""What the sentries see."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.body.ragdoll import Ragdoll
from climber.movement.headings import UP, ahead, flat, length
from climber.movement.sensing.probes import Senses
from climber.wall.sentry import EYE_HEIGHT, Post, Sentry

NOTICING = 0.3  # s in view, until the climber is seen
FORGETTING = 1.5  # s out of it, until a sentry is calm again


@dataclass
class Watch:
    """Plain data, so that a snapshot can copy it."""

    alarms: list[float]  # 0 to 1
    seen: bool = False

    def look(self, senses: Senses, sentries: tuple[Sentry, ...], t: float, parts: Array) -> bool:
        """Take in one tick. Say whether the climber was first seen in it."""
        for i, sentry in enumerate(sentries):
            post = sentry.post(t)
            in_view = any(_sees(senses, sentry, post, part) for part in parts)
            alarm = self.alarms[i] + (TICK / NOTICING if in_view else -TICK / FORGETTING)
            self.alarms[i] = min(1.0, max(0.0, alarm))
        seen, self.seen = self.seen, self.seen or max(self.alarms) >= 1
        return self.seen and not seen

    def posts(self, sentries: tuple[Sentry, ...], t: float) -> Array:
        rows = [(*each.post(t), alarm) for each, alarm in zip(sentries, self.alarms, strict=True)]
        return np.array(rows).reshape(-1, 5)


def head_centre(ragdoll: Ragdoll) -> Array:
    """The head is the trunk's last shape."""
    shape = int(np.flatnonzero(ragdoll.bones.shape_links == 0)[-1])
    return np.asarray(ragdoll.body.shape_ends[2 * shape])


def _sees(senses: Senses, sentry: Sentry, post: Post, point: Array) -> bool:
    eye = np.array(post[:3]) + EYE_HEIGHT * UP
    distance = max(length(point - eye), 1e-6)
    squareness = flat(point - eye) @ ahead(math.radians(post.heading))
    if distance > sentry.range or squareness < math.cos(math.radians(sentry.angle / 2)):
        return False
    return senses.ray(eye, (point - eye) / distance, distance) is None
