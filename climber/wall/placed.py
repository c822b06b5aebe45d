"""A wall as it stands at one moment, and what there is to hold on it."""

from typing import NamedTuple, Self

import numpy as np

from climber.terms import Array
from climber.wall.model import GRAB_RADIUS, Hold, Wall
from climber.wall.purchase import Purchase, on_face, on_hold


class Placed(NamedTuple):
    """A point at rest on panel i is now at ``rotations[i] @ point + shifts[i]``."""

    wall: Wall
    rotations: Array
    shifts: Array

    @classmethod
    def at_rest(cls, wall: Wall) -> Self:
        count = len(wall.panels)
        return cls(wall, np.tile(np.eye(3), (count, 1, 1)), np.zeros((count, 3)))

    def now(self, purchase: Purchase) -> Purchase:
        """A purchase where its panel has taken it."""
        index = self.wall.panel_indices.get(purchase.panel)
        if index is None or self.wall.panels[index].motion is None:
            return purchase
        return purchase.moved(self.rotations[index], self.shifts[index])

    @property
    def grip_points(self) -> Array:
        """Every hold's, in the wall's order."""
        if not self.wall.moves:
            return self.wall.grip_points
        panels = self.wall.hold_panels
        turned = self.rotations[panels] @ self.wall.grip_points[:, :, None]
        return np.asarray(turned[:, :, 0] + self.shifts[panels])

    def holds_near(self, point: Array, radius: float) -> list[Hold]:
        """The holds whose grip points are within a radius of a point, nearest first."""
        distances = np.linalg.norm(self.grip_points - point, axis=1)
        within = np.flatnonzero(distances <= radius)
        nearest_first = within[np.argsort(distances[within], kind="stable")]
        return [self.wall.holds_in_order[i] for i in nearest_first]

    def purchase_near(self, point: Array, foot: bool, hooked: bool = False) -> Purchase | None:
        """What a limb takes at a point: a hold, or else rock, or else a bare face. As at rest."""
        if holds := self.holds_near(point, GRAB_RADIUS):
            return on_hold(holds[0], stood_on=foot and not hooked)
        for rock in self.wall.rocks:
            if purchase := rock.purchase(point, foot):
                return purchase
        nearest, least = None, GRAB_RADIUS
        for panel, rotation, shift in zip(self.wall.panels, *self[1:], strict=True):
            at_rest = (point - shift) @ rotation
            face = on_face(panel, at_rest)
            if (distance := float(np.linalg.norm(face.point - at_rest))) <= least:
                nearest, least = face, distance
        return nearest
