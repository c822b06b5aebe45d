"""A wall: panels, the holds on them and a route."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from climber.terms import Array, Vector

HOLD_KINDS = ("jug", "edge", "crimp", "sloper", "pinch", "pocket", "foot")
PANEL_DEPTH = 0.2  # m of solid behind a face. Thinner, and a fast hand passes through.
GRIP_STANDOFF = 0.045  # m from the face to the point of a hold that a knuckle or a toe sits on


@dataclass(frozen=True)
class Panel:
    """A flat rectangle of wall."""

    id: str
    origin: Vector  # the middle of the bottom edge
    size: tuple[float, float]  # width, and length up the face
    overhang: float = 0.0  # degrees past vertical
    heading: float = 0.0  # degrees, anticlockwise from above

    @cached_property
    def axes(self) -> Array:
        """Rows: right along the face, up the face, and out of the face toward the climber."""
        lean, turn = math.radians(self.overhang), math.radians(self.heading)
        right = np.array([math.cos(turn), math.sin(turn), 0.0])
        inward = np.array([-math.sin(turn), math.cos(turn), 0.0])
        up = -math.sin(lean) * inward + np.array([0.0, 0.0, math.cos(lean)])
        return np.array([right, up, np.cross(right, up)])

    def point(self, right: float, up: float, out: float = 0.0) -> Array:
        """The world position of a place given on the face."""
        place: Array = np.array(self.origin) + np.array([right, up, out]) @ self.axes
        return place


@dataclass(frozen=True)
class Hold:
    """Something to grab or stand on."""

    id: str
    panel: Panel
    at: tuple[float, float]  # right of the panel's middle, and up its face
    kind: str
    rotation: float = 0.0  # degrees, anticlockwise as the climber sees it; 180 is an undercling

    @cached_property
    def axes(self) -> Array:
        """The panel's axes, turned with the hold. It takes a pull along minus the second row."""
        right, up, out = self.panel.axes
        cos, sin = math.cos(math.radians(self.rotation)), math.sin(math.radians(self.rotation))
        return np.array([cos * right + sin * up, cos * up - sin * right, out])

    @cached_property
    def grip_point(self) -> Array:
        """Where a hand or a foot takes it."""
        return self.panel.point(*self.at, GRIP_STANDOFF)


@dataclass(frozen=True)
class Route:
    """Where a climb starts and ends."""

    start: Mapping[str, str]  # limb -> hold id; a limb left out starts free
    finish: tuple[str, ...]
    finish_seconds: float = 0.5  # how long both hands must stay on the finish


@dataclass(frozen=True)
class Wall:
    """Everything that can be climbed in one scene."""

    name: str
    panels: tuple[Panel, ...]
    holds: Mapping[str, Hold]  # by id, in the file's order
    route: Route
    description: str = ""
    source: str = field(default="", compare=False)  # the file it came from, for messages

    @cached_property
    def grip_points(self) -> Array:
        """Every hold's grip point, in the order of ``holds``."""
        return np.array([hold.grip_point for hold in self.holds.values()]).reshape(-1, 3)

    @cached_property
    def _in_order(self) -> tuple[Hold, ...]:
        return tuple(self.holds.values())

    def holds_near(self, point: Array, radius: float) -> list[Hold]:
        """The holds whose grip points are within a radius of a point, nearest first."""
        distances = np.linalg.norm(self.grip_points - point, axis=1)
        within = np.flatnonzero(distances <= radius)
        return [self._in_order[i] for i in within[np.argsort(distances[within], kind="stable")]]
