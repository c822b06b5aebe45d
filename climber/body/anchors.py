"""Which limb is on what, and how near each is to slipping."""

import numpy as np

from climber.body.grip import GRIP_FACES, Grip
from climber.terms import TICK, Array
from climber.wall.purchase import Purchase

# A grip answers to its load smoothed over this many seconds, as flesh and rubber ride out a jolt.
LOAD_SMOOTHING = 0.12
WARNING_SECONDS = 0.4  # from just past capacity to the slip; a quarter of that at twice the load
REGAINING_SECONDS = 0.5  # to settle again once the load is off
MOST_UNASKED = (
    60.0  # N. More than this is the skeleton's doing, or a jolt, and not worth planning for.
)
# Where a limb may sit on a hold, in metres from its middle toward that limb's own side.
SEATS = (0.03, 0.09, -0.03, -0.09)
SEAT_WIDTH = 0.045


class Anchors:
    """Plain data, so that a snapshot can copy it. The ragdoll keeps the engine's pins in step."""

    def __init__(self) -> None:
        self.purchases: list[Purchase | None] = [None] * 4  # each with its point at the limb's tip
        self.held = np.zeros(4, dtype=np.bool_)
        self.points = np.zeros((4, 3))
        self.faces = np.zeros((4, 3, 3))  # the wall's axes at each
        self.directions = np.zeros((4, GRIP_FACES, 3))
        self.fresh_limits = np.ones((4, GRIP_FACES))  # N
        self.holding = np.ones(4)  # N: the most that each limb's own muscles hold there, fresh
        self.best = np.zeros((4, 3))  # the direction that each is made to be loaded in
        self.strengths = np.ones(4)  # the share of those that fatigue has left
        self.forces = np.zeros((4, 3))  # N on each hold, smoothed
        self.asked = np.zeros((4, 3))  # N that the muscles meant to put on each hold in this tick
        self.unasked = np.zeros((4, 3))  # N more that each got, smoothed: mostly the limb's weight
        self.loads = np.zeros(4)  # over capacity
        self.slipping = np.zeros(4)  # how much of the warning has run out
        self._rest_directions = self.directions.copy()
        self._rest_best = self.best.copy()

    @property
    def holds(self) -> list[str | None]:
        return [purchase.id if purchase else None for purchase in self.purchases]

    @property
    def limits(self) -> Array:
        return self.fresh_limits * self.strengths[:, None]

    def attach(self, limb: int, purchase: Purchase, grip: Grip, weight: float) -> None:
        """Both are as the wall stands at rest; ``carry`` moves them on from there."""
        self.purchases[limb], self.held[limb] = purchase, True
        self._rest_directions[limb], self.fresh_limits[limb] = grip.directions, grip.limits * weight
        self.holding[limb], self._rest_best[limb] = grip.strength * weight, grip.best
        self.carry(limb, np.eye(3), np.zeros(3))

    def carry(self, limb: int, rotation: Array, shift: Array) -> None:
        if purchase := self.purchases[limb]:
            self.points[limb] = rotation @ purchase.point + shift
            self.faces[limb] = purchase.axes @ rotation.T
            self.directions[limb] = self._rest_directions[limb] @ rotation.T
            self.best[limb] = rotation @ self._rest_best[limb]

    def detach(self, limb: int) -> None:
        self.purchases[limb], self.held[limb] = None, False
        self.forces[limb] = self.unasked[limb] = self.loads[limb] = self.slipping[limb] = 0.0

    def weigh(self, hold_forces: Array) -> None:
        """Take in one tick's forces of the holds on the limbs."""
        self.forces -= (hold_forces + self.forces) * (TICK / LOAD_SMOOTHING)
        surprise = np.clip(-hold_forces - self.asked, -MOST_UNASKED, MOST_UNASKED)
        self.unasked += (surprise - self.unasked) * (TICK / LOAD_SMOOTHING)
        along_faces = (self.directions @ self.forces[:, :, None])[:, :, 0]
        self.loads = (along_faces / self.limits).max(axis=1)
        rates = np.where(self.loads > 1, self.loads**2 / WARNING_SECONDS, -1 / REGAINING_SECONDS)
        self.slipping = np.maximum(0.0, self.slipping + rates * TICK)


def seat(purchase: Purchase, limb: int, taken: list[Array], scale: float) -> Array:
    """The place for a limb's tip, beside the points that other limbs have taken."""
    side = purchase.axes[0] * (scale if limb % 2 else -scale)
    offsets = SEATS if purchase.marked else (0.0, *SEATS)
    places: list[Array] = [purchase.point + offset * side for offset in offsets]
    for place in places:
        if all(np.linalg.norm(point - place) > SEAT_WIDTH * scale for point in taken):
            return place
    return places[0]
