"""Finds the part and the surface under the editor's mouse."""

import math
from typing import NamedTuple

import numpy as np

from climber.app.input.cursor import HoldPicker
from climber.base.terms import Array
from climber.base.vectors import UP
from climber.editor.parts import Part
from climber.render.camera.view import NEAR, View
from climber.wall.model import Wall
from climber.wall.parts.panels import Panel, Volume
from climber.wall.queries.geometry import WallGeometry

FURTHEST = 300.0  # m, beyond which the ground counts as the horizon
MARK_RADIUS = 16.0  # units round the foot of the spawn or the goal
GRAZING = 0.02  # the least sine of a ray's angle to a plane that it can be said to meet


class Pointer(NamedTuple):
    """The mouse's position in a view."""

    view: View
    x: float
    y: float

    @property
    def ray(self) -> Array:
        return self.view.ray(self.x, self.y)

    def on_plane(self, point: Array, normal: Array) -> Array | None:
        """Where the mouse's ray meets a plane, or None if it misses or only grazes it."""
        ray = self.ray
        eye = self.view.eye
        if abs(closing := float(ray @ normal)) < GRAZING:
            return None
        distance = float((point - eye) @ normal) / closing
        return eye + distance * ray if 0 < distance < FURTHEST else None

    def gap(self, point: Array) -> float:
        """The distance on the screen from the mouse to a point of the world."""
        x, y, depth = self.view.pixel(point)
        return math.hypot(x - self.x, y - self.y) if depth > NEAR else math.inf


class Surface(NamedTuple):
    """The point of a panel, a volume, a rock or the ground that a ray hits."""

    point: Array
    normal: Array
    panel: Panel | None = None  # or a volume's face; None on rock and on the ground
    is_rock: bool = False

    @property
    def is_face(self) -> bool:
        """Whether it is the front of a panel or a face of a volume, where holds can go."""
        return self.panel is not None and float(self.normal @ self.panel.axes[2]) > 0.99

    @property
    def is_floor(self) -> bool:
        return float(self.normal[2]) > 0.7


class PartPicker:
    """Picks on one wall, with its moving panels at rest."""

    def __init__(self, wall: Wall) -> None:
        self.wall = wall
        self._picker = HoldPicker(wall)
        self._geometry = WallGeometry(wall)

    def part(self, pointer: Pointer) -> Part | None:
        """The smallest thing under the mouse."""
        wall = self.wall
        for part, place in ((Part("spawn"), wall.spawn), (Part("goal"), wall.goal)):
            if place and pointer.gap(np.array(place.at)) < MARK_RADIUS:
                return part
        if wall.holds and (hold := self._picker.pick(*pointer).hold):
            return Part.of(hold)
        surface = self.surface(pointer)
        return Part.of(surface.panel) if surface and surface.panel else None

    def surface(self, pointer: Pointer) -> Surface | None:
        """The first solid thing under the mouse."""
        eye = pointer.view.eye
        ray = pointer.ray
        hits = []
        if (point := pointer.on_plane(np.zeros(3), UP)) is not None:
            hits.append(Surface(point * (1, 1, 0), UP))
        for rock in self.wall.rocks:
            if found := rock.cast(eye, ray):
                hits.append(Surface(eye + found[0] * ray, found[1], is_rock=True))
        if hit := self._geometry.boxes.first_hit(eye, ray):
            solid = self.wall.solids[hit.box]
            if isinstance(solid, Volume):
                solid = max(solid.faces.values(), key=lambda face: face.axes[2] @ hit.normal)
            hits.append(Surface(eye + hit.distance * ray, hit.normal, solid))
        return min(hits, key=lambda hit: math.dist(hit.point, eye), default=None)
