"""The part of an observation that says how much each place holds, and in which directions."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain

import numpy as np

from climber.base.terms import FEET, Array, Vector
from climber.base.vectors import vector
from climber.body.grip import GRIP_FACES, HOOKS
from climber.body.grip_model import Grips
from climber.env.observations import filled_slots
from climber.env.surroundings import Place, egocentric_axes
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

    def parts(
        self, frame: Frame, places: Sequence[Sequence[Place]], slots: int
    ) -> dict[str, Array]:
        """``GRIP_SIZE`` numbers for what each limb is on, and for each slot. None is zeros."""
        count = len(places)
        held = [(limb, goal) for limb in range(count) if (goal := frame.place_of(limb))]
        offered = [(limb, place.goal) for limb, found in enumerate(places) for place in found]
        rows = [count * slots + limb for limb, _ in held] + filled_slots(places, slots)
        points = [frame.tips[limb] for limb, _ in held] + [p.point for p in chain(*places)]
        numbers = np.zeros((count * slots + count, GRIP_SIZE))
        if rows:
            numbers[rows] = self._capacities(frame, held + offered, np.array(points))
        in_slots = numbers[:-count].reshape(count, slots, GRIP_SIZE)
        return {"held_grips": numbers[-count:], "grips": in_slots}

    def _capacities(
        self, frame: Frame, goals: list[tuple[int, str | Vector]], points: Array
    ) -> Array:
        """Along ``DIRECTIONS``, as the body would load each now, and the same for each hook."""
        limbs = np.array([limb for limb, _ in goals])
        if self._wall.moves:
            loads = np.array([self._moved_loads(frame, *each) for each in goals])
        else:
            loads = np.array([self._loads(limb, _rounded(goal)) for limb, goal in goals])
        pulls = frame.keyjoints[limbs] - points
        pulls /= np.sqrt(np.einsum("ij,ij->i", pulls, pulls)).clip(1e-9)[:, None]
        fixed = loads[:, 0] @ (DIRECTIONS @ egocentric_axes(frame)).T
        own = np.einsum("iufj,ij->ifu", loads, pulls)
        own[limbs >= FEET[0], :, 0] *= -1  # a foot that stands pushes
        worst = np.concatenate([fixed, own], axis=2).max(axis=1)
        return np.asarray(np.divide(1, worst, out=np.zeros_like(worst), where=worst > 0))

    def _moved_loads(self, frame: Frame, limb: int, goal: str | Vector) -> Array:
        """``_find_loads`` of a place whose panel may have moved."""
        wall = self._wall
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
    x, y, z = (round(part / CELL) * CELL for part in goal)
    return x, y, z
