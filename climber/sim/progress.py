"""Judges a climb: topped, fell or still going."""

from dataclasses import dataclass

from climber.body.anchors import Anchors
from climber.body.ragdoll import Ragdoll
from climber.body.skeleton import BEND, FIRST_HINGE
from climber.terms import FEET, HANDS, TICKS_PER_SECOND
from climber.wall.model import Route

LYING_TICKS = 30  # at rest with no hold, as on a ledge, that count as a fall
LYING_SPEED = 0.1  # m/s
# The links above the knees. A climber who is still on the wall may brush the ground with the rest.
_UPPER_LINKS = [0, *range(1, FIRST_HINGE[2] + 1), *(FIRST_HINGE[foot] + BEND for foot in FEET)]


def _finishes(route: Route, anchors: Anchors, hand: int) -> bool:
    if (purchase := anchors.purchases[hand]) is None:
        return False
    if route.finish_height is not None and anchors.points[hand, 2] >= route.finish_height:
        return True
    return purchase.marked and purchase.id in route.finish


@dataclass
class Progress:
    outcome: str = "unfinished"
    ticks_on_finish: int = 0
    ticks_lying: int = 0

    def finish_share(self, route: Route) -> float:
        if self.outcome == "topped":
            return 1.0
        return self.ticks_on_finish / max(1, round(route.finish_seconds * TICKS_PER_SECOND))

    def judge(self, route: Route, ragdoll: Ragdoll) -> bool:
        """Take in one tick. Say whether it decided the outcome, which then never changes."""
        if self.outcome != "unfinished":
            return False
        holds, grounded = ragdoll.anchors.holds, ragdoll.readings.grounded
        on_finish = all(_finishes(route, ragdoll.anchors, hand) for hand in HANDS)
        self.ticks_on_finish = self.ticks_on_finish + 1 if on_finish else 0
        if self.finish_share(route) >= 1:
            self.outcome = "topped"
        elif not any(holds):
            still = abs(ragdoll.body.velocity[:3]).max() < LYING_SPEED
            self.ticks_lying = self.ticks_lying + 1 if still else 0
            if grounded.any() or self.ticks_lying >= LYING_TICKS:
                self.outcome = "fell"
        elif not any(holds[hand] for hand in HANDS) and grounded[_UPPER_LINKS].any():
            self.outcome = "fell"
        return self.outcome != "unfinished"
