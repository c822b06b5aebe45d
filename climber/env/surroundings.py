"""What an agent senses of the wall: the places that each limb could take, and range rays."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.terms import CARRIED, FEET, LIMBS, Array, Vector
from climber.base.vectors import vector
from climber.sim.frame import Frame
from climber.wall.model import Wall
from climber.wall.parts.holds import USUAL_SIZES
from climber.wall.placed import Placed
from climber.wall.queries.geometry import WallGeometry
from climber.wall.rules import AllowedHolds, foot_refusal

LEAN = 0.35  # m past a limb's reach that leaning usually makes up
LEAP = 1.3  # m past a hand's reach, up to which a hold above takes a dyno
# Where rays look for unmarked places: right and up from the limb's keyjoint, in reaches.
HAND_PROBES = tuple((right, up) for up in (0.9, 0.6, 0.3, 0.0) for right in (0.0, -0.4, 0.4))
FOOT_PROBES = tuple((right, up) for up in (-0.3, -0.45, -0.6, -0.75) for right in (0, -0.3, 0.3))
LEVEL_RAYS = 12  # level rays round the body
AHEAD = (1.0, 2.0, 3.0, 4.0)  # m along the view, at which the drop is measured
MAX_RANGE = 10.0  # m that a ray reports

_DOWN = np.array([0.0, 0.0, -1.0])


class Place(NamedTuple):
    """Something that a limb could reach for."""

    goal: str | Vector  # as a command names it
    point: Array
    up: Array  # a hold is pulled against this; of a bare surface, its normal
    size: float  # a hold's depth over a jug's; 0 for a bare surface
    finish: bool


def egocentric_axes(frame: Frame) -> Array:
    """Unit rows right, up and back: of the face while climbing, and of the view on foot."""
    if frame.state not in CARRIED:
        return frame.face
    cos, sin = math.cos(math.radians(frame.look[0])), math.sin(math.radians(frame.look[0]))
    return np.array([[cos, sin, 0.0], [0.0, 0.0, 1.0], [sin, -cos, 0.0]])


class Surroundings:
    """Queries the wall around the climber, with its panels as they are in a frame."""

    def __init__(self, wall: Wall, slots: int, *, every_move: bool = False) -> None:
        """With ``every_move`` the hands are also offered bare panels, and holds for a dyno."""
        self._every_move = every_move
        self._wall = wall
        self._slots = slots
        self._geometry = WallGeometry(wall)
        self._allowed = AllowedHolds(wall)
        self._indices = {name: index for index, name in enumerate(wall.holds)}

    def places(self, frame: Frame) -> list[list[Place]]:
        """For each limb: the holds nearest its tip, highest first, then bare places."""
        self._geometry.move(frame.panel_rotations, frame.panel_shifts)
        points = Placed(self._wall, frame.panel_rotations, frame.panel_shifts).grip_points
        axes = egocentric_axes(frame)
        found: list[list[Place]] = []
        for limb in range(4):
            if LIMBS[limb] in frame.missing:
                found.append([])
                continue
            places = self._holds(frame, limb, points, axes)
            if self._every_move and limb not in FEET:
                leaps = self._holds(frame, limb, points, axes, by_dyno=True)
                places += leaps[: self._slots - len(places)]
            found.append(places + self._bare(frame, limb, axes, self._slots - len(places)))
        return found

    def ranges(self, frame: Frame) -> Array:
        """Metres along each level ray, then the drop at each distance in ``AHEAD``."""
        self._geometry.move(frame.panel_rotations, frame.panel_shifts)
        angles = math.radians(frame.look[0]) + np.arange(LEVEL_RAYS) * math.tau / LEVEL_RAYS
        directions = np.column_stack([-np.sin(angles), np.cos(angles), np.zeros(LEVEL_RAYS)])
        around = [self._geometry.cast(frame.com, direction).distance for direction in directions]
        drops = [
            min(
                self._geometry.cast(frame.com + metres * directions[0], _DOWN).distance,
                frame.com[2],
            )
            for metres in AHEAD
        ]
        return np.minimum([*around, *drops], MAX_RANGE)

    def _holds(
        self, frame: Frame, limb: int, points: Array, axes: Array, *, by_dyno: bool = False
    ) -> list[Place]:
        """The allowed holds that a limb gets to by a lean, or only by a dyno; one to a slot."""
        wall = self._wall
        offsets = points - frame.keyjoints[limb]
        distances = np.linalg.norm(offsets, axis=1)
        usable = distances <= frame.reach[limb] + LEAN
        if by_dyno:
            usable = ~usable & (distances <= frame.reach[limb] + LEAP) & (offsets @ axes[1] > 0)
        marked = frame.marked_holds
        usable &= self._allowed.of(limb, marked)
        if held := marked[limb]:
            usable[self._indices[held]] = False
        near = np.flatnonzero(usable)
        moves = np.linalg.norm(points[near] - frame.tips[limb], axis=1)
        near = near[np.argsort(moves, kind="stable")[: self._slots]]
        # Rounded, so that holds at one height stay nearest first however the face is turned.
        near = near[np.argsort(-(points[near] @ axes[1]).round(3), kind="stable")]
        places = []
        for index in near.tolist():
            hold = wall.holds_in_order[index]
            up = frame.panel_rotations[wall.hold_panels[index]] @ hold.axes[1]
            size = hold.depth / USUAL_SIZES["jug"]
            finish = hold.id in wall.route.finish
            places.append(Place(hold.id, points[index], up, size, finish))
        return places

    def _allows(self, frame: Frame, limb: int, point: Array) -> bool:
        """Whether the route's rules let a limb take the bare surface at a point."""
        route = self._wall.route
        if limb not in FEET or not (route.footless or route.feet_on):
            return True
        placed = Placed(self._wall, frame.panel_rotations, frame.panel_shifts)
        site = placed.site_near(point, foot=True)
        return site is not None and not foot_refusal(route, site.panel)

    def _bare(self, frame: Frame, limb: int, axes: Array, most: int) -> list[Place]:
        """Up to ``most`` unmarked places, found by rays: rock, or for a foot also a panel."""
        places: list[Place] = []
        takes_panels = limb in FEET or self._every_move
        if not (takes_panels or self._wall.rocks):
            return places
        keyjoint = frame.keyjoints[limb]
        reach = float(frame.reach[limb])
        height = self._wall.route.finish_height
        for probe in FOOT_PROBES if limb in FEET else HAND_PROBES:
            if len(places) >= most:
                break
            # From behind the body, as rock may bulge out over it.
            start = keyjoint + reach * np.array([*probe, 1.0]) @ axes
            distance, normal, surface = self._geometry.cast(start, -axes[2])
            if surface == "rock" or (surface and takes_panels):
                point = start - distance * axes[2]
                if math.dist(point, keyjoint) <= reach + LEAN and self._allows(frame, limb, point):
                    finish = height is not None and point[2] >= height
                    places.append(Place(vector(point), point, normal, 0.0, bool(finish)))
        return places
