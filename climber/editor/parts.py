"""The things on a wall that can be selected, and what all changes to them share."""

import math
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from climber.base.terms import Vector
from climber.wall.model import Hold, Panel, Wall

DIGITS = 3  # a file gets its lengths to the millimetre


class Part(NamedTuple):
    """Names one thing on a wall, from one change to the next."""

    kind: Literal["hold", "panel", "block", "spawn", "goal"]
    id: str = ""

    @classmethod
    def of(cls, thing: Hold | Panel) -> "Part":
        if isinstance(thing, Hold):
            return cls("hold", thing.id)
        return cls("block" if thing.is_block else "panel", thing.id)

    @property
    def is_solid(self) -> bool:
        return self.kind in ("panel", "block")

    def is_on(self, wall: Wall) -> bool:
        """Whether a wall has it."""
        if self.kind == "hold":
            return self.id in wall.holds
        return self.id in wall.panel_indices if self.is_solid else bool(getattr(wall, self.kind))


def panel_of(wall: Wall, id: str) -> Panel:
    """A panel or a block."""
    return wall.panels[wall.panel_indices[id]]


def new_id(stem: str, walls: Iterable[Wall]) -> str:
    """The stem, and a number above all that it has on these walls."""
    pattern = re.compile(rf"{stem}(\d{{1,9}})", re.IGNORECASE)
    ids = (
        id
        for wall in walls
        for id in (*wall.holds, *wall.panel_indices, *(rock.id for rock in wall.rocks))
    )
    numbers = [int(match[1]) for id in ids if (match := pattern.fullmatch(id))]
    return f"{stem}{max(numbers, default=0) + 1}"


def rounded(value: float) -> float:
    """Short enough to read in a file."""
    return round(float(value), DIGITS) + 0.0


def rounded_point(point: ArrayLike) -> Vector:
    x, y, z = map(rounded, np.asarray(point).tolist())
    return x, y, z


def snapped(value: float, step: float) -> float:
    """The nearest multiple of a step."""
    return rounded(round(value / step) * step)


def within_a_turn(degrees: float) -> float:
    """Above -180, and up to 180."""
    angle = rounded(math.remainder(degrees, 360))
    return 180.0 if angle == -180 else angle


def clamped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
