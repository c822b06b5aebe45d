"""Where a wall's moving panels are, and how they move.

The engine's step takes a time that grows with the square of the number of jointed bodies. So on a
wall with many moving panels it holds only those near the climber. Panels touch nothing but the
climber, so each of the others is a single coordinate, which is integrated here as the engine would.
"""

import math
from typing import NamedTuple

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
from climber.physics.wall_bodies import Hit, WallBodies
from climber.wall.contact_site import ContactSite
from climber.wall.model import Wall
from climber.wall.motion import driven_travel, moving_panels
from climber.wall.placed import Placed
from climber.wall.queries.solids import Solids, move_panel, panel_distance, panel_entry

HINGE_DRAG = 0.4  # 1/s: a hanging panel's bearings take this share of its own spin
FEW = 16  # moving panels. With no more, the engine holds them all, all the time.
REACH = 2.0  # m from the trunk's origin, which no part of the tallest body passes
LOOK_AHEAD = 3 * TICK  # s for which the climber and a panel may close in before the next check
HYSTERESIS = 1.0  # m further that a panel must be to leave the engine again


class PanelState(NamedTuple):
    """All that changes in the moving panels."""

    travel_and_rate: Array
    time: float


class MovingPanels(Struct):
    """Arrays with a row for each carrier: 0 is the still world, and i is ``panels[i - 1]``."""

    solids: Solids = pointer(Solids)
    wall_indices: Indices = ints(ANY)
    pivots: Array = floats(ANY, 3)
    twists: Array = floats(ANY, 6)
    state: Array = floats(ANY, 2)  # its travel, and its rate
    stepped: Array = floats(ANY, 2)  # the same, as the engine has them after a step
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

    def __init__(self, wall: Wall, solids: Solids, bodies: WallBodies) -> None:
        self.panels = moving_panels(wall)
        self.solids = solids
        self._bodies = bodies
        self._carriers = {moving.panel.id: i for i, moving in enumerate(self.panels, start=1)}
        count = len(self.panels) + 1
        self.wall_indices = np.array([-1, *(moving.index for moving in self.panels)])
        self.pivots = np.array([ZERO, *(moving.pivot for moving in self.panels)])
        self.twists = np.array([np.zeros(6), *(moving.twist for moving in self.panels)])
        self.state = self.stepped = np.zeros((count, 2))
        self.carried = np.zeros((count, 6))
        self.rotations = self.last_rotations = np.tile(np.eye(3), (count, 1, 1))
        self.shifts = self.last_shifts = np.zeros((count, 3))
        self.driven = np.array([False, *(moving.driven for moving in self.panels)])
        self.timings = np.array([ZERO, *(moving.timing for moving in self.panels)])
        self.falls = np.array([(0.0, 0.0), *(moving.gravity_terms for moving in self.panels)])
        self.levers = np.array([0.0, *(moving.speed_bound for moving in self.panels)])
        self.coming = np.zeros(count)
        self.in_engine = self.needed = np.zeros(count, bool)
        self._loaded: list[int] = []  # the carriers that are in the engine
        self._many = len(self.panels) > FEW
        self.placed = Placed.at_rest(wall)  # replaced when it changes, so a frame can keep it
        self._of_panels = np.array([self._carriers.get(p.id, 0) for p in wall.panels], np.int64)
        if not self._many:
            for carrier in range(1, count):
                self._load(carrier)

    def carrier_of_panel(self, index: int) -> int:
        """The carrier of a panel's index in the wall. -1 is the ground or rock."""
        return self._of_panels.item(index) if index >= 0 else 0

    def carrier(self, site: ContactSite) -> int:
        return self._carriers.get(site.panel, 0)

    def transform(self, carrier: int) -> tuple[Array, Array]:
        """The rotation and the shift that take a point on a carrier from rest to where it is."""
        return self.rotations[carrier].copy(), self.shifts[carrier].copy()

    def save(self) -> PanelState:
        return PanelState(self.state.copy(), self.time)

    def restore(self, state: PanelState) -> None:
        """Go back to a saved state. Nothing may be pinned, and the climber must be placed next."""
        self.state[:], self.time = state
        if not self.panels:
            return
        if self._many:  # so that the order of the engine's bodies does not depend on the past
            for carrier in self._loaded.copy():
                self._unload(carrier)
        for carrier in self._loaded:
            self._bodies.place(carrier, *self.state[carrier].tolist())
        self.update_transforms()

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

    def cast_unloaded(self, start: Array, direction: Array, length: float) -> Hit | None:
        """The first panel along a unit direction, of those that are not in the engine."""
        if not self._many:
            return None
        self.ray[0], self.ray[1] = start, direction
        if not (carrier := _cast_outside_engine(self, length)):
            return None
        distance = float(self.hit[0])
        normal = self.hit[1:].copy()
        return Hit(distance, start + distance * direction, normal, self.wall_indices.item(carrier))

    def update_transforms(self) -> None:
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
        self.time = time = self.time + seconds * self.started
        for carrier in self._loaded:
            moving = self.panels[carrier - 1]
            if moving.driven:
                way = moving.travel_at(time) - self.state.item(carrier, 0)
                self._bodies.drive(carrier, way / seconds)
            else:
                torque = 0.0 if couples is None else float(couples[carrier].dot(moving.axis))
                drag = HINGE_DRAG * moving.inertia * self.state.item(carrier, 1)
                self._bodies.apply_torque(carrier, torque - drag)

    def read(self, seconds: float) -> None:
        """Take in the step that has just been taken, and fill in ``carried``."""
        for carrier in self._loaded:
            self.stepped[carrier] = self._bodies.read(carrier)
        _record_step(self, seconds)

    def _load(self, carrier: int) -> None:
        self._bodies.add_moving(carrier, self.panels[carrier - 1])
        self._bodies.place(carrier, *self.state[carrier].tolist())
        self._loaded.append(carrier)
        self.in_engine[carrier] = True

    def _unload(self, carrier: int) -> None:
        self._bodies.remove_moving(carrier)
        self._loaded.remove(carrier)
        self.in_engine[carrier] = False


@entry_point
def _record_step(panels: MovingPanels, seconds: float) -> None:
    for carrier in range(1, len(panels.state)):
        if panels.in_engine[carrier]:
            travel, rate = panels.stepped[carrier, 0], panels.stepped[carrier, 1]
        else:
            travel, rate = _step_outside_engine(panels, carrier, seconds)
        state = panels.state[carrier]
        way = (state[1] + rate) * seconds / 2
        copy_scaled(panels.carried[carrier], panels.twists[carrier], way)
        state[0], state[1] = travel, rate


@jitable
def _step_outside_engine(panels: MovingPanels, carrier: int, seconds: float) -> tuple[float, float]:
    """A panel's travel and rate after a step of the engine's integrator, semi-implicit Euler."""
    travel = panels.state[carrier, 0]
    rate = panels.state[carrier, 1]
    if panels.driven[carrier]:
        rate = (driven_travel(row(panels.timings, carrier), panels.time) - travel) / seconds
    else:
        falls = panels.falls[carrier]
        fall = falls[0] * math.cos(travel) + falls[1] * math.sin(travel)
        rate += (fall - HINGE_DRAG * rate) * seconds
    return travel + rate * seconds, rate


@entry_point
def _find_coming(panels: MovingPanels) -> None:
    for carrier in range(1, len(panels.state)):
        panels.coming[carrier] = panels.state[carrier, 1]
        if panels.started and panels.driven[carrier]:
            timing = row(panels.timings, carrier)
            end = driven_travel(timing, panels.time + TICK)
            before = driven_travel(timing, panels.time + 0.75 * TICK)
            panels.coming[carrier] = (end - before) / (0.25 * TICK)


@entry_point
def _find_needed(panels: MovingPanels, speed: float) -> int:
    """Fill in ``needed``, and return the number of panels that must enter or leave the engine."""
    climber = slice3(panels.climber, 0)
    changes = 0
    for carrier in range(1, len(panels.state)):
        rate = abs(panels.state[carrier, 1])
        within = REACH + LOOK_AHEAD * (speed + rate * panels.levers[carrier])
        within += HYSTERESIS * panels.in_engine[carrier]
        gap = panel_distance(panels.solids, panels.wall_indices[carrier], climber)
        panels.needed[carrier] = gap < within
        changes += panels.needed[carrier] != panels.in_engine[carrier]
    return changes


@entry_point
def _cast_outside_engine(panels: MovingPanels, length: float) -> int:
    """Fill in ``hit``, and return the carrier that the ray meets first, or 0."""
    start = row(panels.ray, 0)
    direction = row(panels.ray, 1)
    first = 0
    for carrier in range(1, len(panels.state)):
        if panels.in_engine[carrier]:
            continue
        far, normal = panel_entry(panels.solids, panels.wall_indices[carrier], start, direction)
        if far < length:
            first = carrier
            length = far
            panels.hit[0] = far
            put_slice3(panels.hit, 1, normal)
    return first


@entry_point
def _locate(panels: MovingPanels) -> None:
    for carrier in range(1, len(panels.state)):
        rotation = panels.rotations[carrier]
        twist = panels.twists[carrier]
        travel = panels.state[carrier, 0]
        pivot = row(panels.pivots, carrier)
        put_row(panels.last_shifts, carrier, row(panels.shifts, carrier))
        for j in range(3):
            put_row(panels.last_rotations[carrier], j, row(rotation, j))
            put_row(rotation, j, rotate(unit_axis(j), times(slice3(twist, 3), -travel)))
        slides = slice3(twist, 3) == ZERO
        shift = times(slice3(twist, 0), travel) if slides else sub(pivot, to_axes(rotation, pivot))
        put_row(panels.shifts, carrier, shift)
        move_panel(panels.solids, panels.wall_indices[carrier], rotation, shift)
