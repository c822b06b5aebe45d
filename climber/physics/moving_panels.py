"""Where a wall's moving panels are, and how they move.

The engine's step takes a time that grows with the square of the number of jointed bodies. So on a
wall with many moving panels it holds only those near the climber. Panels touch nothing but the
climber, so each of the others is a single coordinate, which is integrated here as the engine would.
"""

import math

import numpy as np

from climber.base.algebra import (
    ZERO,
    copy_scaled,
    put_row,
    put_slice3,
    rotate,
    row,
    slice3,
    sub,
    times,
    to_axes,
    unit_axis,
)
from climber.base.compiled import ANY, Struct, bools, entry_point, floats, ints, jitable, pointer
from climber.base.terms import TICK, Array, Flags, Indices
from climber.physics.rays import Hit, cast
from climber.physics.world import World
from climber.wall.contact_site import ContactSite
from climber.wall.model import Wall
from climber.wall.motion import driven_travel, moving_panels
from climber.wall.placed import Placed
from climber.wall.queries.solids import Solids, box_distance, box_entry, move_box

HINGE_DRAG = 0.4  # 1/s: a hanging panel's bearings take this share of its own spin
FEW = 16  # moving panels. With no more, the engine holds them all, all the time.
REACH = 2.0  # m from the trunk's origin, which no part of the tallest body passes
LOOK_AHEAD = 3 * TICK  # s for which the climber and a panel may close in before the next check
HYSTERESIS = 1.0  # m further that a panel must be to leave the engine again


class Structures(Struct):
    """A row for each carrier. The first is the still world, and carrier i is mover i - 1."""

    solids: Solids = pointer(Solids)
    panels: Indices = ints(ANY)
    pivots: Array = floats(ANY, 3)
    twists: Array = floats(ANY, 6)
    state: Array = floats(ANY, 2)  # its travel, and its rate
    carried: Array = floats(ANY, 6)  # its movement in the last step, as a twist
    # What takes a point on it from rest to where it is, and to where it was a tick ago.
    rotations: Array = floats(ANY, 3, 3)
    shifts: Array = floats(ANY, 3)
    last_rotations: Array = floats(ANY, 3, 3)
    last_shifts: Array = floats(ANY, 3)
    time: float = floats()
    started: bool = bools()  # driven panels wait while the climber settles on
    driven: Flags = bools(ANY)
    timings: Array = floats(ANY, 3)
    falls: Array = floats(ANY, 2)  # a hanging panel's acceleration at rest and at a right angle
    levers: Array = floats(ANY)  # the speed of its fastest point at unit rate
    coming: Array = floats(ANY)  # its rate at the end of this tick
    in_engine: Flags = bools(ANY)
    # A check of which panels the engine needs.
    climber: Array = floats(3)
    needed: Flags = bools(ANY)
    # A ray against the panels that are not in the engine.
    ray: Array = floats(2, 3)  # its start and its direction
    hit: Array = floats(4)  # the distance, then the normal

    def __init__(self, wall: Wall, solids: Solids, world: World) -> None:
        self.movers, self.solids, self._world = moving_panels(wall), solids, world
        self._carriers = {mover.panel.id: i for i, mover in enumerate(self.movers, start=1)}
        count = len(self.movers) + 1
        self.panels = np.array([-1, *(mover.index for mover in self.movers)])
        self.pivots = np.array([ZERO, *(mover.pivot for mover in self.movers)])
        self.twists = np.array([np.zeros(6), *(mover.twist for mover in self.movers)])
        self.state, self.carried = np.zeros((count, 2)), np.zeros((count, 6))
        self.rotations = self.last_rotations = np.tile(np.eye(3), (count, 1, 1))
        self.shifts = self.last_shifts = np.zeros((count, 3))
        self.driven = np.array([False, *(mover.driven for mover in self.movers)])
        self.timings = np.array([ZERO, *(mover.timing for mover in self.movers)])
        self.falls = np.array([(0.0, 0.0), *(mover.falls for mover in self.movers)])
        self.levers = np.array([0.0, *(mover.lever for mover in self.movers)])
        self.coming = np.zeros(count)
        self.in_engine = self.needed = np.zeros(count, bool)
        self._loaded: list[int] = []  # the carriers that are in the engine
        self._many = len(self.movers) > FEW
        self.placed = Placed.at_rest(wall)  # replaced when it changes, so a frame can keep it
        self._of_panels = np.array([self._carriers.get(p.id, 0) for p in wall.panels], np.int64)
        if not self._many:
            for carrier in range(1, count):
                self._load(carrier)

    def carrier(self, site: ContactSite) -> int:
        return self._carriers.get(site.panel, 0)

    def carriage(self, carrier: int) -> tuple[Array, Array]:
        """The rotation and the shift that take a point on a carrier from rest to where it is."""
        return self.rotations[carrier].copy(), self.shifts[carrier].copy()

    def place(self, state: Array, time: float) -> None:
        """Start from a state. The climber must be placed next."""
        self.state[:], self.time = state, time
        if self._many:  # so that the order of the engine's bodies does not depend on the past
            self._world.pin([])
            for carrier in self._loaded.copy():
                self._unload(carrier)
        for carrier in self._loaded:
            self._world.place_mover(carrier - 1, *state[carrier].tolist())
        self.locate()

    def load_near(self, pose: Array, velocity: Array) -> None:
        """Give the engine the panels that a body in this state could touch in the next tick."""
        if not self._many:
            return
        self.climber = pose[:3]
        if _find_needed(self, math.hypot(*velocity[:3].tolist())):
            for carrier in np.flatnonzero(self.needed != self.in_engine).tolist():
                if self.needed[carrier]:
                    self._load(carrier)
                else:
                    self._unload(carrier)

    def cast(self, start: Array, direction: Array, length: float) -> Hit | None:
        """The first solid along a unit direction. One that the ray starts inside does not count."""
        hit = cast(self._world, start, direction, length)
        if self._many:
            self.ray[0], self.ray[1] = start, direction
            if carrier := _cast_outside_engine(self, hit.distance if hit else length):
                distance, normal = float(self.hit[0]), self.hit[1:].copy()
                return Hit(
                    distance, start + distance * direction, normal, self.panels.item(carrier)
                )
        return hit

    def locate(self) -> None:
        """Bring the panels' places up to date with their travel."""
        _locate(self)
        rotations, shifts = (a.take(self._of_panels, 0) for a in (self.rotations, self.shifts))
        self.placed = Placed(self.placed.wall, rotations, shifts)

    def coming_rates(self) -> Array:
        """Each carrier's rate at the end of this tick, as far as it is known."""
        _find_coming(self)
        return self.coming.copy()

    def drive(self, seconds: float, couples: Array | None) -> None:
        """Set the panels going for one physics step. ``couples`` act on each carrier."""
        self.time += seconds * self.started
        for carrier in self._loaded:
            mover = self.movers[carrier - 1]
            travel, rate = self.state[carrier].tolist()
            if mover.driven:
                self._world.drive_mover(carrier - 1, (mover.course(self.time) - travel) / seconds)
            else:
                torque = 0.0 if couples is None else float(couples[carrier] @ mover.axis)
                self._world.twist_mover(carrier - 1, torque - HINGE_DRAG * mover.inertia * rate)

    def read(self, seconds: float) -> Array:
        """Take in the step, and return each carrier's movement in it, as a twist."""
        for carrier in self._loaded:
            _take_in(self, carrier, *self._world.read_mover(carrier - 1), seconds)
        if self._many:
            _step_outside_engine(self, seconds)
        return self.carried

    def _load(self, carrier: int) -> None:
        self._world.add_mover(carrier - 1, self.movers[carrier - 1])
        self._world.place_mover(carrier - 1, *self.state[carrier].tolist())
        self._loaded.append(carrier)
        self.in_engine[carrier] = True

    def _unload(self, carrier: int) -> None:
        self._world.remove_mover(carrier - 1)
        self._loaded.remove(carrier)
        self.in_engine[carrier] = False


@entry_point
def _take_in(
    structures: Structures, carrier: int, travel: float, rate: float, seconds: float
) -> None:
    _move_to(structures, carrier, travel, rate, seconds)


@jitable
def _move_to(
    structures: Structures, carrier: int, travel: float, rate: float, seconds: float
) -> None:
    state = structures.state[carrier]
    copy_scaled(
        structures.carried[carrier], structures.twists[carrier], (state[1] + rate) * seconds / 2
    )
    state[0], state[1] = travel, rate


@entry_point
def _step_outside_engine(structures: Structures, seconds: float) -> None:
    """Semi-implicit Euler, which is the engine's integrator."""
    for carrier in range(1, len(structures.state)):
        if structures.in_engine[carrier]:
            continue
        travel, rate = structures.state[carrier, 0], structures.state[carrier, 1]
        if structures.driven[carrier]:
            due = driven_travel(row(structures.timings, carrier), structures.time)
            rate = (due - travel) / seconds
        else:
            falls = structures.falls[carrier]
            fall = falls[0] * math.cos(travel) + falls[1] * math.sin(travel)
            rate += (fall - HINGE_DRAG * rate) * seconds
        _move_to(structures, carrier, travel + rate * seconds, rate, seconds)


@entry_point
def _find_coming(structures: Structures) -> None:
    for carrier in range(1, len(structures.state)):
        structures.coming[carrier] = structures.state[carrier, 1]
        if structures.started and structures.driven[carrier]:
            timing = row(structures.timings, carrier)
            end = driven_travel(timing, structures.time + TICK)
            before = driven_travel(timing, structures.time + 0.75 * TICK)
            structures.coming[carrier] = (end - before) / (0.25 * TICK)


@entry_point
def _find_needed(structures: Structures, speed: float) -> int:
    """It gives the number of panels that must enter or leave the engine."""
    climber, changes = slice3(structures.climber, 0), 0
    for carrier in range(1, len(structures.state)):
        rate = abs(structures.state[carrier, 1])
        within = REACH + LOOK_AHEAD * (speed + rate * structures.levers[carrier])
        within += HYSTERESIS * structures.in_engine[carrier]
        gap = box_distance(structures.solids, structures.panels[carrier], climber)
        structures.needed[carrier] = gap < within
        changes += structures.needed[carrier] != structures.in_engine[carrier]
    return changes


@entry_point
def _cast_outside_engine(structures: Structures, length: float) -> int:
    """It gives the carrier that the ray meets first, or 0."""
    start, direction, first = row(structures.ray, 0), row(structures.ray, 1), 0
    for carrier in range(1, len(structures.state)):
        if structures.in_engine[carrier]:
            continue
        far, normal = box_entry(structures.solids, structures.panels[carrier], start, direction)
        if far < length:
            first, length = carrier, far
            structures.hit[0] = far
            put_slice3(structures.hit, 1, normal)
    return first


@entry_point
def _locate(structures: Structures) -> None:
    for carrier in range(1, len(structures.state)):
        rotation, twist = structures.rotations[carrier], structures.twists[carrier]
        travel, pivot = structures.state[carrier, 0], row(structures.pivots, carrier)
        put_row(structures.last_shifts, carrier, row(structures.shifts, carrier))
        for j in range(3):
            put_row(structures.last_rotations[carrier], j, row(rotation, j))
            put_row(rotation, j, rotate(unit_axis(j), times(slice3(twist, 3), -travel)))
        slides = slice3(twist, 3) == ZERO
        shift = times(slice3(twist, 0), travel) if slides else sub(pivot, to_axes(rotation, pivot))
        put_row(structures.shifts, carrier, shift)
        move_box(structures.solids, structures.panels[carrier], rotation, shift)
