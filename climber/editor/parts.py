"""The selectable parts of a wall, new ids, and the rounding that all changes share."""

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
    """Identifies one selectable thing on a wall. It stays valid as the wall changes."""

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
        """Whether a wall has this part."""
        if self.kind == "hold":
            return self.id in wall.holds
        return self.id in wall.panel_indices if self.is_solid else bool(getattr(wall, self.kind))


def panel_of(wall: Wall, id: str) -> Panel:
    """The panel or the block with an id."""
    return wall.panels[wall.panel_indices[id]]


def new_id(stem: str, walls: Iterable[Wall]) -> str:
    """The stem followed by a number above any that follows it in an id on these walls."""
    pattern = re.compile(rf"{stem}(\d{{1,9}})", re.IGNORECASE)
    ids = (
        id
        for wall in walls
        for id in (*wall.holds, *wall.panel_indices, *(rock.id for rock in wall.rocks))
    )
    numbers = [int(match[1]) for id in ids if (match := pattern.fullmatch(id))]
    return f"{stem}{max(numbers, default=0) + 1}"


def rounded(value: float) -> float:
    """A number rounded to ``DIGITS`` decimals, and never -0.0."""
    return round(float(value), DIGITS) + 0.0


def rounded_point(point: ArrayLike) -> Vector:
    x, y, z = map(rounded, np.asarray(point).tolist())
    return x, y, z


def snapped(value: float, step: float) -> float:
    """The nearest multiple of a step."""
    return rounded(round(value / step) * step)


def wrap_degrees(degrees: float) -> float:
    """An angle wrapped to above -180 and at most 180 degrees."""
    angle = rounded(math.remainder(degrees, 360))
    return 180.0 if angle == -180 else angle


def clamped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
