"""What each free limb is pointing at, and when it takes a hold."""

import numpy as np

from climber.body.anchors import seat
from climber.body.ragdoll import Ragdoll
from climber.terms import Array
from climber.wall.model import Hold, Wall

GRAB_RADIUS = 0.08  # m from an aim to the hold that it will take
TOUCH = 0.012  # m from a tip to its seat on the hold, at which it closes at once
# A tip that cannot get that near, being blocked or at full stretch, closes from further off.
LOOSE_TOUCH = 0.04
PATIENCE = 12  # ticks within LOOSE_TOUCH


class Aims:
    """Plain data, so that a snapshot can copy it."""

    def __init__(self) -> None:
        self.points: list[Array | None] = [None] * 4
        self.holds: list[str | None] = [None] * 4  # that each would take
        self.closing = [False] * 4  # whether it takes it on arrival
        self._waited = [0] * 4

    def clear(self, limb: int) -> None:
        self.points[limb] = self.holds[limb] = None
        self.closing[limb], self._waited[limb] = False, 0

    def point_at(self, limb: int, point: Array, wall: Wall) -> None:
        self.clear(limb)
        near = wall.holds_near(point, GRAB_RADIUS)
        self.points[limb], self.holds[limb] = point, near[0].id if near else None

    def reach_for(self, limb: int, hold: Hold, ragdoll: Ragdoll) -> None:
        others = [
            ragdoll.anchors.points[other] if ragdoll.anchors.held[other] else self.points[other]
            for other in range(4)
            if other != limb and (ragdoll.anchors.held[other] or self.closing[other])
        ]
        self.points[limb] = seat(hold, limb, np.array(others), ragdoll.skeleton.scale)
        self.holds[limb], self.closing[limb] = hold.id, True

    def arrived(self, limb: int, tip: Array) -> bool:
        """Whether a limb takes its hold now. Ask once a tick."""
        point = self.points[limb]
        if point is None or not self.closing[limb]:
            return False
        gap = float(np.linalg.norm(point - tip))
        self._waited[limb] = self._waited[limb] + 1 if gap < LOOSE_TOUCH else 0
        return gap < TOUCH or self._waited[limb] > PATIENCE
