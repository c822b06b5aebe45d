"""The places that each limb is offered, one to a slot."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.algebra import distance, dot, row, slice3
from climber.base.compiled import inline, kernel
from climber.base.terms import FEET, LIMBS, Array, Flags, Indices, Vector
from climber.base.vectors import vector
from climber.env.surroundings import egocentric_axes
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

# The columns of a place.
FILLED = 0  # 1, or 0 for an empty slot
POINT = slice(1, 4)
UP = slice(4, 7)  # a hold is pulled against this; of a bare surface, its normal
SIZE = 7  # a hold's depth over a jug's; 0 for a bare surface
FINISH = 8
PLACE_SIZE = 9

# They start behind the body, as rock may bulge out over it.
_PROBES = np.array(
    [[(*at, 1.0) for at in (FOOT_PROBES if limb in FEET else HAND_PROBES)] for limb in range(4)]
)
_FIRST_OF_POINT = POINT.start

Goals = list[list[str | Vector]]  # for each limb, as a command names them


class Places(NamedTuple):
    goals: Goals
    table: Array  # (4, slots, PLACE_SIZE), with zeros for an empty slot


class PlaceFinder:
    """Finds them on one wall, with its panels as they are in a frame."""

    def __init__(self, wall: Wall, slots: int, *, every_move: bool = False) -> None:
        """With ``every_move`` the hands are also offered bare panels, and holds for a dyno."""
        self._every_move = every_move
        self._wall = wall
        self._slots = slots
        self.geometry = WallGeometry(wall)
        self._allowed = AllowedHolds(wall)
        self._ids = list(wall.holds)
        self._indices = {name: index for index, name in enumerate(wall.holds)}
        holds = wall.holds_in_order
        self._at_rest = np.ones((len(holds), PLACE_SIZE))
        self._at_rest[:, POINT] = wall.grip_points
        self._at_rest[:, UP] = np.reshape([hold.axes[1] for hold in holds], (-1, 3))
        self._at_rest[:, SIZE] = [hold.depth / USUAL_SIZES["jug"] for hold in holds]
        self._at_rest[:, FINISH] = [name in wall.route.finish for name in self._ids]

    def find(self, frame: Frame) -> Places:
        """For each limb: the holds nearest its tip, highest first, then bare places."""
        axes = egocentric_axes(frame)
        table = np.zeros((len(LIMBS), self._slots, PLACE_SIZE))
        chosen = np.full(table.shape[:2], -1)
        body = np.array([frame.keyjoints, frame.tips])
        up = vector(axes[1])
        holds = self._holds_now(frame)
        allowed = self._allowed_now(frame)
        _choose_holds(holds, allowed, body, frame.reach, up, self._every_move, chosen, table)
        goals: Goals = [[self._ids[i] for i in found if i >= 0] for found in chosen.tolist()]
        places = Places(goals, table)
        self._add_bare(places, frame, axes)
        return places

    def _holds_now(self, frame: Frame) -> Array:
        wall = self._wall
        if not wall.moves:
            return self._at_rest
        holds = self._at_rest.copy()
        holds[:, POINT] = Placed(wall, frame.panel_rotations, frame.panel_shifts).grip_points
        holds[:, UP] = (frame.panel_rotations[wall.hold_panels] @ holds[:, UP, None])[:, :, 0]
        return holds

    def _allowed_now(self, frame: Frame) -> Flags:
        """For each limb and each hold, whether the one may go to the other."""
        marked = frame.marked_holds
        allowed = np.array([self._allowed.of(limb, marked) for limb in range(4)])
        for limb, held in enumerate(marked):
            if held:
                allowed[limb, self._indices[held]] = False
        for name in frame.missing:
            allowed[LIMBS.index(name)] = False
        return allowed

    def _add_bare(self, places: Places, frame: Frame, axes: Array) -> None:
        """Fill empty slots with unmarked places: rock, or a panel for some limbs."""
        limbs = [
            limb
            for limb in frame.present(range(4) if self._every_move or self._wall.rocks else FEET)
            if len(places.goals[limb]) < self._slots
        ]
        if not limbs:
            return
        for limb, found, on_rock in zip(limbs, *self._probe(frame, limbs, axes), strict=True):
            goals = places.goals[limb]
            points = list(map(tuple, found[:, POINT].tolist()))
            is_usable = found[:, FILLED] if limb in FEET or self._every_move else on_rock
            rays = self._rays_for(frame, limb, points, is_usable)[: self._slots - len(goals)]
            places.table[limb, len(goals) : len(goals) + len(rays)] = found.take(rays, axis=0)
            goals += [points[ray] for ray in rays]

    def _probe(self, frame: Frame, limbs: list[int], axes: Array) -> tuple[Array, Flags]:
        """For each of some limbs and each of its rays: the place hit, and whether it is rock."""
        self.geometry.move(frame.panel_rotations, frame.panel_shifts)
        starts = frame.keyjoints[:, None] + frame.reach[:, None, None] * _PROBES @ axes
        starts = starts.take(limbs, axis=0).reshape(-1, 3)
        distances, normals, on_rock = self.geometry.cast_parallel(starts, -axes[2])
        found = np.zeros((len(starts), PLACE_SIZE))
        found[:, FILLED] = is_hit = distances < np.inf
        found[:, POINT] = points = starts - np.where(is_hit, distances, 0.0)[:, None] * axes[2]
        found[:, UP] = normals
        if (height := self._wall.route.finish_height) is not None:
            found[:, FINISH] = points[:, 2] >= height
        return found.reshape(len(limbs), -1, PLACE_SIZE), on_rock.reshape(len(limbs), -1)

    def _rays_for(
        self, frame: Frame, limb: int, points: list[Vector], is_usable: Array | Flags
    ) -> list[int]:
        """Those of a limb's usable rays whose points it can reach, and may take."""
        keyjoint = vector(frame.keyjoints[limb])
        most = frame.reach.item(limb) + LEAN
        (usable,) = is_usable.nonzero()
        rays = [ray for ray in usable.tolist() if math.dist(points[ray], keyjoint) <= most]
        if limb in FEET and (self._wall.route.footless or self._wall.route.feet_on):
            return [ray for ray in rays if self._suits_a_foot(frame, np.array(points[ray]))]
        return rays

    def _suits_a_foot(self, frame: Frame, point: Array) -> bool:
        """Whether the route's rules let a foot take the bare surface at a point."""
        placed = Placed(self._wall, frame.panel_rotations, frame.panel_shifts)
        site = placed.site_near(point, foot=True)
        return site is not None and not foot_refusal(self._wall.route, site.panel)


@kernel
def _choose_holds(
    holds: Array,
    allowed: Flags,
    body: Array,
    reach: Array,
    up: Vector,
    with_leaps: bool,
    chosen: Indices,
    table: Array,
) -> None:
    """Give each limb's slots the holds within a lean, and then a hand's those for a dyno.

    ``body`` has the keyjoints and the tips. ``chosen`` gets the holds' numbers.
    """
    slots = chosen.shape[1]
    nearest = np.empty(slots, np.int64)
    keys = np.empty(slots)
    for limb in range(4):
        keyjoint = row(body[0], limb)
        filled = 0
        for leaping in range(2 if with_leaps and limb < 2 else 1):
            count = 0
            for hold in range(len(holds)):
                point = slice3(holds[hold], _FIRST_OF_POINT)
                beyond = distance(point, keyjoint) - reach[limb]
                is_leap = LEAN < beyond <= LEAP and dot(point, up) > dot(keyjoint, up)
                if allowed[limb, hold] and (is_leap if leaping else beyond <= LEAN):
                    move = distance(point, row(body[1], limb))
                    count = _insert(nearest[filled:], keys, count, hold, move)
            for rank in range(count):
                hold = nearest[filled + rank]
                # Rounded, so that holds at one height stay nearest first on any face.
                depth = -np.rint(1000 * dot(slice3(holds[hold], _FIRST_OF_POINT), up))
                _insert(chosen[limb, filled:], keys, rank, hold, depth)
            filled += count
        for slot in range(filled):
            for column in range(PLACE_SIZE):
                table[limb, slot, column] = holds[chosen[limb, slot], column]


@inline
def _insert(items: Indices, keys: Array, count: int, item: int, key: float) -> int:
    """Add to the ``count`` items that are sorted by key, dropping the last if there is no room."""
    at = count
    while at > 0 and keys[at - 1] > key:
        if at < len(items):
            items[at], keys[at] = items[at - 1], keys[at - 1]
        at -= 1
    if at < len(items):
        items[at], keys[at] = item, key
    return min(count + 1, len(items))
