"""Finds the hold or the place on the wall under the cursor."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import length, unit
from climber.render.camera.view import NEAR, View
from climber.render.hold_scale import hold_scale
from climber.wall.model import Wall
from climber.wall.parts.holds import GRIP_STANDOFF, Hold
from climber.wall.placed import Placed
from climber.wall.queries.geometry import WallGeometry
from climber.wall.rules import AllowedHolds

HOLD_RADIUS = 0.115  # m round a hold's middle that count as on it: a little over the largest kind
CHIP_RADIUS = 0.06  # m, the same for a foot chip, so that it steals no click from a neighbour
SMALLEST_RADIUS = 10.0  # pixels, however far away it is
HOLD_DROP = 0.025  # m from a hold's grip point down to the middle of what is drawn
KEPT_WITHIN = 0.4  # m that the view may carry a hold from a resting cursor, which still means it
HIDDEN_BY = 0.15  # m that a panel or rock must be in front of a hold to hide it
PAST_THE_FOCUS = 2.0  # m: how deep an aim may go beside the wall
ROCK_STANDOFF = 0.02  # m. From further out, the nearest rock may not be what is under the cursor.


class Pick(NamedTuple):
    """A place to aim a limb at, and what is there."""

    point: Array
    hold: Hold | None = None
    surface: str | None = None  # face or rock, where there is no hold


class HoldPicker:
    """Finds the hold or the place on a wall that lies under a pixel."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._geometry = WallGeometry(wall)
        self._holds = wall.holds_in_order
        self.indices = {name: index for index, name in enumerate(wall.holds)}
        self.allowed = AllowedHolds(wall)
        handholds = np.array([hold.is_handhold for hold in self._holds], dtype=bool)
        grown = np.array([max(*hold_scale(hold), 1.0) for hold in self._holds]) ** 0.5
        self._radii = np.where(handholds, HOLD_RADIUS, CHIP_RADIUS) * grown
        self._drops = HOLD_DROP * np.array([hold.axes[1] for hold in self._holds]).reshape(-1, 3)
        self.placed = Placed.at_rest(wall)
        self.grip_points = wall.grip_points
        self.middles: Array = self.grip_points - self._drops  # of each hold as it is seen

    def move(self, placed: Placed) -> None:
        """Put the panels where they are drawn."""
        if self._wall.moves:
            self._geometry.move(placed.rotations, placed.shifts)
            drops = placed.rotations[self._wall.hold_panels] @ self._drops[:, :, None]
            self.placed = placed
            self.grip_points = placed.grip_points
            self.middles = self.grip_points - drops[:, :, 0]

    def pick(self, view: View, x: float, y: float) -> Pick:
        """The hold under a pixel, or else the point that a knuckle could be at there."""
        if (index := self._hold_at(view, x, y)) is not None:
            return Pick(self.grip_points[index], self._holds[index])
        ray = view.ray(x, y)
        distance, out, surface = self._geometry.cast(view.eye, ray)
        if surface == "rock":
            return Pick(view.eye + distance * ray + ROCK_STANDOFF * out, surface=surface)
        if surface:
            place = view.eye + distance * ray
        else:  # beside the wall, aim in the plane of the nearest face, or the limb would jump
            place, out = self._geometry.plane_near(view.focus)
            distance = length(view.focus - view.eye) + PAST_THE_FOCUS
        height = float((view.eye - place) @ out) - GRIP_STANDOFF
        closing = -float(ray @ out)
        if height > 0 and closing > 0:
            distance = min(distance, height / closing)
        point = view.eye + distance * ray
        point[2] = max(point[2], GRIP_STANDOFF)
        return Pick(point, surface=surface)

    def is_near(self, view: View, hold: Hold, x: float, y: float) -> bool:
        """Whether a pixel is within ``KEPT_WITHIN`` of a hold."""
        across, up, depth = view.pixel(self.middles[self.indices[hold.id]])
        return math.hypot(across - x, up - y) * depth < KEPT_WITHIN * view.focal_length

    def _is_seen(self, view: View, index: int) -> bool:
        sight = self.grip_points[index] - view.eye
        at_rest = sight @ self.placed.rotations[self._wall.hold_panels[index]]
        # A hold stands out from a volume, so it may show though its own face is turned away.
        if at_rest @ self._holds[index].panel.host.axes[2] > 0:
            return False
        return self._geometry.cast(view.eye, unit(sight)).distance > length(sight) - HIDDEN_BY

    def _hold_at(self, view: View, x: float, y: float) -> int | None:
        right, up, depths = view.axes @ (self.middles - view.eye).T
        metres = depths / view.focal_length  # to a pixel, at each hold
        off = np.hypot(right - (x - view.width / 2) * metres, up - (y - view.height / 2) * metres)
        misses = off / np.maximum(self._radii, SMALLEST_RADIUS * metres)
        under = [index for index in (misses <= 1).nonzero()[0].tolist() if depths[index] > NEAR]
        nearest_first = sorted(under, key=lambda index: misses[index])
        return next((index for index in nearest_first if self._is_seen(view, index)), None)
