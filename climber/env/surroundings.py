"""What an agent senses of the wall: the places that each limb could take, and range rays."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.algebra import add_scaled
from climber.base.terms import CARRIED, FEET, HANDS, LIMBS, Array, Flags, Vector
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

_PROBES = np.array([[(*at, 1.0) for at in each] for each in (HAND_PROBES, FOOT_PROBES)])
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
        holds = wall.holds_in_order
        self._ups = np.reshape([hold.axes[1] for hold in holds], (-1, 3))
        self._sizes = [hold.depth / USUAL_SIZES["jug"] for hold in holds]
        self._ids = list(wall.holds)

    def places(self, frame: Frame) -> list[list[Place]]:
        """For each limb: the holds nearest its tip, highest first, then bare places."""
        self._geometry.move(frame.panel_rotations, frame.panel_shifts)
        wall = self._wall
        points = Placed(wall, frame.panel_rotations, frame.panel_shifts).grip_points
        ups = self._ups
        if wall.moves:
            ups = (frame.panel_rotations[wall.hold_panels] @ ups[:, :, None])[:, :, 0]
        axes = egocentric_axes(frame)
        finish = wall.route.finish
        ids = self._ids
        found: list[list[Place]] = []
        for limb, holds in enumerate(self._holds(frame, points, axes[1])):
            if LIMBS[limb] in frame.missing:
                found.append([])
                continue
            places = [
                Place(ids[i], points[i], ups[i], self._sizes[i], ids[i] in finish) for i in holds
            ]
            found.append(places + self._bare(frame, limb, axes, self._slots - len(places)))
        return found

    def ranges(self, frame: Frame) -> Array:
        """Metres along each level ray, then the drop at each distance in ``AHEAD``."""
        self._geometry.move(frame.panel_rotations, frame.panel_shifts)
        angles = math.radians(frame.look[0]) + np.arange(LEVEL_RAYS) * math.tau / LEVEL_RAYS
        directions = np.column_stack([-np.sin(angles), np.cos(angles), np.zeros(LEVEL_RAYS)])
        around = [self._geometry.cast(frame.com, direction).distance for direction in directions]
        starts = frame.com + np.outer(AHEAD, directions[0])
        drops = [
            min(hit.distance, frame.com[2]) for hit in self._geometry.cast_parallel(starts, _DOWN)
        ]
        return np.minimum([*around, *drops], MAX_RANGE)

    def _holds(self, frame: Frame, points: Array, up: Array) -> list[list[int]]:
        """Each limb's allowed holds, one to a slot: those within a lean, then those for a dyno."""
        marked = frame.marked_holds
        allowed = np.array([self._allowed.of(limb, marked) for limb in range(4)])
        for limb, held in enumerate(marked):
            if held:
                allowed[limb, self._indices[held]] = False
        from_keyjoints, from_tips = _distances(np.array([frame.keyjoints, frame.tips]), points)
        beyond = from_keyjoints - frame.reach[:, None]
        heights = points @ up
        # Rounded, so that holds at one height stay nearest first however the face is turned.
        depths = (-heights.round(3)).tolist()

        def nearest(usable: Flags, moves: Array) -> list[int]:
            (near,) = usable.nonzero()
            near = near[moves[near].argsort(kind="stable")[: self._slots]]
            return sorted(near.tolist(), key=depths.__getitem__)

        found = list(map(nearest, allowed & (beyond <= LEAN), from_tips))
        for hand in HANDS if self._every_move else ():
            if room := self._slots - len(found[hand]):
                leaps = allowed[hand] & (beyond[hand] > LEAN) & (beyond[hand] <= LEAP)
                leaps &= heights > frame.keyjoints[hand] @ up
                found[hand] += nearest(leaps, from_tips[hand])[:room]
        return found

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
        if not most or not (takes_panels or self._wall.rocks):
            return places
        keyjoint = vector(frame.keyjoints[limb])
        reach = frame.reach.item(limb)
        height = self._wall.route.finish_height
        # From behind the body, as rock may bulge out over it.
        starts = frame.keyjoints[limb] + reach * _PROBES[int(limb in FEET)] @ axes
        inward = vector(-axes[2])
        hits = self._geometry.cast_parallel(starts, -axes[2])
        for start, (distance, normal, surface) in zip(starts.tolist(), hits, strict=True):
            if surface == "rock" or (surface and takes_panels):
                goal = add_scaled(start, inward, distance)
                point = np.array(goal)
                if math.dist(goal, keyjoint) <= reach + LEAN and self._allows(frame, limb, point):
                    finish = height is not None and goal[2] >= height
                    places.append(Place(goal, point, normal, 0.0, finish))
                    if len(places) == most:
                        break
        return places


def _distances(origins: Array, points: Array) -> Array:
    """From each origin to each point, with the points along the last axis."""
    ways = points - origins[..., None, :]
    return np.asarray(np.sqrt(np.einsum("...i,...i", ways, ways)))
