"""The part of an observation that says how much each place holds, and in which directions."""

import math
from functools import lru_cache

import numpy as np

from climber.base.algebra import dot, row, times, unit
from climber.base.compiled import kernel
from climber.base.terms import FEET, Array, Indices, Vector
from climber.base.vectors import vector
from climber.body.grip import GRIP_FACES, HOOKS
from climber.body.grip_model import Grips
from climber.env.places import POINT, Places
from climber.env.surroundings import egocentric_axes
from climber.sim.frame import Frame
from climber.sim.limb_commands import site_at
from climber.wall.model import Wall
from climber.wall.placed import Placed

# Round the face from the right, anticlockwise; then back from the face, and into it.
_ROUND = [(math.cos(k * math.pi / 4), math.sin(k * math.pi / 4), 0.0) for k in range(8)]
DIRECTIONS = np.array([*_ROUND, (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)])
USES = ("edge", *HOOKS)
GRIP_SIZE = len(DIRECTIONS) + len(USES)
KEPT_GRIPS = 8192
CELL = 0.04  # m. The bare places in a cube of this size count as one.


class GripSense:
    """The grips of fresh, chalked limbs on one wall, in body weights."""

    def __init__(self, wall: Wall, grips: Grips) -> None:
        self._wall = wall
        self._grips = grips
        self._at_rest = Placed.at_rest(wall)
        self._loads = lru_cache(KEPT_GRIPS)(self._find_loads)

    def parts(self, frame: Frame, places: Places) -> dict[str, Array]:
        """``GRIP_SIZE`` numbers for what each limb is on, and for each slot. None is zeros."""
        # What a limb is on goes in one more slot, the last.
        points = np.concatenate([places.table[..., POINT], frame.tips[:, None]], axis=1)
        limbs, slots, _ = points.shape
        cells = []
        loads = []
        for limb, goals in enumerate(places.goals):
            held = [(slots - 1, goal)] if (goal := frame.place_of(limb)) else []
            for slot, goal in (*enumerate(goals), *held):
                cells.append(limb * slots + slot)
                loads.append(self._loads_now(frame, limb, goal))
        numbers = np.zeros((limbs, slots, GRIP_SIZE))
        if cells:
            pulls = frame.keyjoints[:, None] - points
            directions = DIRECTIONS @ egocentric_axes(frame)
            _find_capacities(np.array(cells), np.array(loads), pulls, directions, numbers)
        return {"held_grips": numbers[:, -1], "grips": numbers[:, :-1]}

    def _loads_now(self, frame: Frame, limb: int, goal: str | Vector) -> Array:
        """``_find_loads`` of a place whose panel may have moved."""
        wall = self._wall
        if not wall.moves:
            return self._loads(limb, _rounded(goal))
        panel = ""
        if isinstance(goal, str):
            panel = wall.holds[goal].panel.id
        elif site := site_at(Placed(wall, frame.panel_rotations, frame.panel_shifts), goal, limb):
            panel, goal = site.panel, vector(site.point) if site.panel else goal
        loads = self._loads(limb, _rounded(goal))
        return loads @ frame.panel_rotations[wall.panel_indices[panel]].T if panel else loads

    def _find_loads(self, limb: int, goal: str | Vector) -> Array:
        """The load over capacity that a unit force puts on each face of each use's grip, at rest.

        It is (uses, GRIP_FACES, 3), with zeros for a use that the limb cannot make of the place.
        """
        loads = np.zeros((len(USES), GRIP_FACES, 3))
        can_hook = limb in FEET and isinstance(goal, str)
        for index, use in enumerate(USES if can_hook else USES[:1]):
            if site := site_at(self._at_rest, goal, limb, use):
                grip = self._grips.on(limb, site, use)
                loads[index] = grip.directions / grip.limits[:, None]
        return loads


def _rounded(goal: str | Vector) -> str | Vector:
    if isinstance(goal, str):
        return goal
    x, y, z = goal
    return round(x / CELL) * CELL, round(y / CELL) * CELL, round(z / CELL) * CELL


@kernel
def _find_capacities(
    cells: Indices, loads: Array, pulls: Array, directions: Array, numbers: Array
) -> None:
    """Fill in some cells: along each direction, and then for each use as the body would load it."""
    for place, cell in enumerate(cells):
        limb, slot = divmod(cell, numbers.shape[1])
        pull = unit(row(pulls[limb], slot))
        for column in range(GRIP_SIZE):
            use = max(0, column - len(directions))
            way = row(directions, column) if column < len(directions) else pull
            if column == len(directions) and limb >= FEET[0]:  # a foot that stands pushes
                way = times(pull, -1.0)
            worst = 0.0
            for face in range(GRIP_FACES):
                worst = max(worst, dot(row(loads[place, use], face), way))
            numbers[limb, slot, column] = 1 / worst if worst > 0 else 0.0
