"""What the mouse points at."""

from typing import NamedTuple

import numpy as np

from climber.render.camera import NEAR, View
from climber.render.sight import Sight
from climber.render.vectors import length, unit
from climber.terms import Array
from climber.wall.model import GRIP_STANDOFF, Hold, Wall

HOLD_RADIUS = 0.115  # m round a hold's middle that count as on it: a little over the largest hold
CHIP_RADIUS = 0.06  # m, the same for a foot chip, so that it steals no click from a neighbour
SMALLEST_RADIUS = 10.0  # pixels, however far away it is
HOLD_DROP = 0.025  # m from a hold's grip point down to the middle of what is drawn
HIDDEN_BY = 0.15  # m that a panel must be in front of a hold to hide it
PAST_THE_FOCUS = 2.0  # m: how deep an aim may go beside the wall


class Pick(NamedTuple):
    """A place to aim a limb at, and the hold there, if any."""

    point: Array
    hold: Hold | None = None


def middle_of(hold: Hold) -> Array:
    """The middle of a hold as it is seen."""
    middle: Array = hold.grip_point - HOLD_DROP * hold.axes[1]
    return middle


class Picker:
    """Finds the hold or the place on a wall that lies under a pixel."""

    def __init__(self, wall: Wall) -> None:
        self._sight = Sight(wall)
        self._holds = tuple(wall.holds.values())
        self.handholds = np.array([hold.kind != "foot" for hold in self._holds], dtype=bool)
        self._radii = np.where(self.handholds, HOLD_RADIUS, CHIP_RADIUS)
        self.middles = np.array([middle_of(hold) for hold in self._holds]).reshape(-1, 3)

    def pick(self, view: View, x: float, y: float) -> Pick:
        """The hold under a pixel, or else the point that a knuckle could be at there."""
        if hold := self._hold_at(view, x, y):
            return Pick(hold.grip_point, hold)
        ray = view.ray(x, y)
        distance, panel = self._sight.cast(view.eye, ray)
        # Beside the wall, aim in the plane of the nearest face, so that the limb does not jump.
        face = panel or self._sight.nearest(view.focus)
        out = face.axes[2]
        height, closing = float((view.eye - face.origin) @ out) - GRIP_STANDOFF, -float(ray @ out)
        if height > 0 and closing > 0:
            distance = min(distance, height / closing)
        if panel is None:
            distance = min(distance, length(view.focus - view.eye) + PAST_THE_FOCUS)
        point = view.eye + distance * ray
        point[2] = max(point[2], GRIP_STANDOFF)
        return Pick(point)

    def is_seen(self, view: View, hold: Hold) -> bool:
        """Whether no panel stands between the eye and a hold."""
        sight = hold.grip_point - view.eye
        if sight @ hold.axes[2] > 0:
            return False
        return self._sight.cast(view.eye, unit(sight))[0] > length(sight) - HIDDEN_BY

    def _hold_at(self, view: View, x: float, y: float) -> Hold | None:
        across, up, depths = view.project(self.middles).T
        radii = self._radii * view.focal_length / np.maximum(depths, NEAR)
        misses = np.hypot(across - x, up - y) / np.maximum(radii, SMALLEST_RADIUS)
        under = np.flatnonzero((misses <= 1) & (depths > NEAR))
        nearest_first = (self._holds[index] for index in under[np.argsort(misses[under])])
        return next((hold for hold in nearest_first if self.is_seen(view, hold)), None)
