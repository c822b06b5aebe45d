"""Where an environment's walls come from: one wall, a list, a function or the route setter."""

import os
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from climber.base.errors import InputError
from climber.base.values import show
from climber.wall.catalog import load_wall
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import wall_text
from climber.wall.model import Wall

OneWall: TypeAlias = Wall | str | os.PathLike[str]
WallFunction: TypeAlias = Callable[[np.random.Generator], OneWall]
Walls: TypeAlias = OneWall | Sequence[OneWall] | WallFunction


def as_wall(wall: object) -> Wall:
    if isinstance(wall, Wall):
        return wall
    if not isinstance(wall, str | os.PathLike):
        raise InputError(f"wall: must be a wall, its name or its path, not {show(wall)}")
    return load_wall(wall)


class WallSource:
    """``known`` has every wall of a list, or a first one of a function's."""

    def __init__(self, walls: Walls) -> None:
        self._function = walls if callable(walls) else None
        if self._function:
            self.known = [self.draw(np.random.default_rng(0))]
            return
        self.known = list(map(as_wall, walls if isinstance(walls, list | tuple) else [walls]))
        if not self.known:
            raise InputError("wall: the list is empty")

    def draw(self, random: np.random.Generator) -> Wall:
        """A single wall takes no random number."""
        if self._function:
            return as_wall(self._function(random))
        return self.known[int(random.integers(len(self.known))) if len(self.known) > 1 else 0]

    def __deepcopy__(self, memo: object) -> "WallSource":
        return self  # walls never change, and can be large


class RoutesAt:
    """A function for ``wall=``: a new route of the route setter's each time, at a Font grade.

    The planning model grades each. None is proved in the simulation, which takes seconds.
    """

    def __init__(self, grade: str, overhang: float | None = None) -> None:
        from climber.solver.setting.set_to_grade import angle_for, wanted_level

        self._level = wanted_level(grade)
        self._overhang = angle_for(self._level, overhang)

    def __call__(self, random: np.random.Generator) -> Wall:
        from climber.solver.grading.reference import reference_settings
        from climber.solver.setting.set_to_grade import planned_routes

        seed = int(random.integers(2**31))
        route = next(planned_routes(seed, self._overhang, self._level, reference_settings().body))
        return parse_wall(wall_text(route))  # with its file's text, so that it can be recorded
