"""Which limb is on which hold, and how hard each is loaded."""

import numpy as np

from climber.body.grip import GRIP_FACES, grip_on
from climber.terms import TICK, Array
from climber.wall.model import Hold

# A grip answers to its load smoothed over this many seconds, as flesh and rubber ride out a jolt.
LOAD_SMOOTHING = 0.12
# Where a limb may sit on a hold, in metres from its middle toward that limb's own side.
SEATS = (0.03, 0.09, -0.03, -0.09)
SEAT_WIDTH = 0.045


class Anchors:
    """Plain data, so that a snapshot can copy it. The ragdoll keeps the engine's pins in step."""

    def __init__(self) -> None:
        self.holds: list[str | None] = [None] * 4
        self.held = np.zeros(4, dtype=np.bool_)
        self.points = np.zeros((4, 3))
        self.faces = np.zeros((4, 3, 3))  # the axes of each hold's panel
        self.directions = np.zeros((4, GRIP_FACES, 3))
        self.limits = np.ones((4, GRIP_FACES))
        self.strengths = np.ones(4)
        self.loads = np.zeros(4)  # over capacity
        self._smoothed = np.zeros((4, 3))

    def attach(self, limb: int, hold: Hold, point: Array, mass: float) -> None:
        self.holds[limb], self.held[limb], self.points[limb] = hold.id, True, point
        self.faces[limb] = hold.panel.axes
        self.directions[limb], self.limits[limb], self.strengths[limb] = grip_on(hold, limb, mass)

    def detach(self, limb: int) -> None:
        self.holds[limb], self.held[limb] = None, False
        self._smoothed[limb] = self.loads[limb] = 0.0

    def weigh(self, hold_forces: Array) -> None:
        """Take in one tick's forces of the holds on the limbs."""
        self._smoothed -= (hold_forces + self._smoothed) * (TICK / LOAD_SMOOTHING)
        asked = (self.directions @ self._smoothed[:, :, None])[:, :, 0]
        self.loads = (asked / self.limits).max(axis=1)


def seat(hold: Hold, limb: int, taken: Array, scale: float) -> Array:
    """The place on a hold for a limb, beside the points that other limbs have taken."""
    side = hold.panel.axes[0] * (scale if limb % 2 else -scale)
    places = [hold.grip_point + offset * side for offset in SEATS]
    for place in places:
        if not len(taken) or np.linalg.norm(taken - place, axis=1).min() > SEAT_WIDTH * scale:
            return place
    return places[0]
