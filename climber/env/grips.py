"""The part of an observation that says how much each place holds, and in which directions."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from climber.base.terms import FEET, HANDS, Array, Vector
from climber.body.grip import HOOKS, Grip
from climber.body.grip_model import Grips
from climber.env.surroundings import Place, egocentric_axes
from climber.sim.frame import Frame
from climber.sim.limb_commands import site_at
from climber.wall.model import Wall
from climber.wall.placed import Placed

# Round the face from the right, anticlockwise; then back from the face, and into it.
_ROUND = [(math.cos(k * math.pi / 4), math.sin(k * math.pi / 4), 0.0) for k in range(8)]
DIRECTIONS = np.array([*_ROUND, (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)])
GRIP_SIZE = len(DIRECTIONS) + 1 + len(HOOKS)
KEPT_GRIPS = 4096


class GripSense:
    """The grips of fresh, chalked limbs on one wall, in body weights."""

    def __init__(self, wall: Wall, grips: Grips) -> None:
        self._wall = wall
        self._grips = grips
        self._at_rest = Placed.at_rest(wall)
        self._grip = lru_cache(KEPT_GRIPS)(self._find_grip)

    def of_places(self, frame: Frame, places: Sequence[Sequence[Place]], slots: int) -> Array:
        """(4, slots, GRIP_SIZE). An empty slot is zeros."""
        part = np.zeros((len(places), slots, GRIP_SIZE))
        for limb, found in enumerate(places):
            for slot, place in enumerate(found):
                part[limb, slot] = self._numbers(frame, limb, place.goal, place.point)
        return part

    def of_held(self, frame: Frame) -> Array:
        """(4, GRIP_SIZE), of what each limb is on."""
        part = np.zeros((len(frame.holds), GRIP_SIZE))
        for limb, tip in enumerate(frame.tips):
            if goal := frame.place_of(limb):
                part[limb] = self._numbers(frame, limb, goal, tip)
        return part

    def _numbers(self, frame: Frame, limb: int, goal: str | Vector, point: Array) -> Array:
        """Along ``DIRECTIONS``, as the body would load it now, and the same for each hook."""
        numbers = np.zeros(GRIP_SIZE)
        panel, goal = self._place_at_rest(frame, limb, goal)
        turn = np.eye(3) if panel is None else frame.panel_rotations[panel]
        if grip := self._grip(limb, goal, "edge"):
            pull = frame.keyjoints[limb] - point
            pull /= max(math.hypot(*pull), 1e-9)
            ways = np.vstack(
                [DIRECTIONS @ egocentric_axes(frame), pull if limb in HANDS else -pull]
            )
            numbers[: len(ways)] = 1 / (ways @ turn @ grip.directions.T / grip.limits).max(axis=1)
            for index, use in enumerate(HOOKS if limb in FEET and isinstance(goal, str) else ()):
                if hook := self._grip(limb, goal, use):
                    numbers[len(ways) + index] = hook.capacity(pull @ turn)
        return numbers

    def _place_at_rest(
        self, frame: Frame, limb: int, goal: str | Vector
    ) -> tuple[int | None, str | Vector]:
        """A place's panel, if that may have moved, and the place at rest. Points are rounded."""
        wall = self._wall
        if isinstance(goal, str):
            return wall.panel_indices[wall.holds[goal].panel.id] if wall.moves else None, goal
        panel = None
        point = np.array(goal)
        if wall.moves:
            now = Placed(wall, frame.panel_rotations, frame.panel_shifts)
            if (site := site_at(now, goal, limb)) and site.panel:
                panel, point = wall.panel_indices[site.panel], site.point
        x, y, z = (np.round(point / 0.04) * 0.04).tolist()
        return panel, (x, y, z)

    def _find_grip(self, limb: int, goal: str | Vector, use: str) -> Grip | None:
        site = site_at(self._at_rest, goal, limb, use)
        return self._grips.on(limb, site, use) if site else None
