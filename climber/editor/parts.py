"""The selectable parts of a wall, new ids, and the rounding that all changes share."""

import math
import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from climber.base.terms import Vector
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Outline, Panel, Volume, VolumeFace

DIGITS = 3  # a file gets its lengths to the millimetre


class Part(NamedTuple):
    """Identifies one selectable thing on a wall. It stays valid as the wall changes."""

    kind: Literal["hold", "panel", "block", "volume", "corner", "spawn", "goal"]
    id: str = ""  # for a corner, its panel's
    corner: int = 0  # its index in ``outline_of``

    @classmethod
    def of(cls, thing: Hold | Panel | Volume) -> "Part":
        if isinstance(thing, Hold):
            return cls("hold", thing.id)
        if isinstance(thing, Volume | VolumeFace):
            return cls("volume", thing.id if isinstance(thing, Volume) else thing.volume.id)
        return cls("block" if thing.is_block else "panel", thing.id)

    @property
    def is_solid(self) -> bool:
        return self.kind in ("panel", "block")

    def is_on(self, wall: Wall) -> bool:
        """Whether a wall has this part."""
        if self.kind == "hold":
            return self.id in wall.holds
        if self.kind in ("spawn", "goal"):
            return bool(getattr(wall, self.kind))
        if self.id not in wall.panel_indices:
            return False
        return self.kind != "corner" or self.corner < len(panel_of(wall, self.id).corners)


def panel_of(wall: Wall, id: str) -> Panel:
    """The panel or the block with an id."""
    return wall.panels[wall.panel_indices[id]]


def volume_of(wall: Wall, id: str) -> Volume:
    return next(volume for volume in wall.volumes if volume.id == id)


def outline_of(panel: Panel) -> Outline:
    """A panel's corners in the file's order, also if it is a rectangle."""
    return panel.outline or rounded_outline(panel.corners)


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


def rounded_outline(points: ArrayLike) -> Outline:
    return tuple((rounded(x), rounded(y)) for x, y in np.asarray(points).tolist())


def snapped(value: float, step: float) -> float:
    """The nearest multiple of a step."""
    return rounded(round(value / step) * step)


def wrap_degrees(degrees: float) -> float:
    """An angle wrapped to above -180 and at most 180 degrees."""
    angle = rounded(math.remainder(degrees, 360))
    return 180.0 if angle == -180 else angle


def clamped(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
