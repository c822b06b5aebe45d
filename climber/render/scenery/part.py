"""The unit in which scenery is drawn."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from climber.render.mesh import Mesh


class Part(NamedTuple):
    """A mesh that is drawn in one call, and how to draw it."""

    mesh: Mesh
    texture: str | None = None
    near: bool = False  # part of the wall: it casts shadows and shows a limb's reach
    shadowed: bool = True  # shadows fall on it
    panel: int | None = None  # the index of the moving panel that carries it
    depth_sorted: bool = False  # it hides much of itself, so its nearest triangles go first
    low_detail: Callable[[], Mesh] | None = None  # makes the mesh with fewer triangles

    def looks_like(self, other: "Part") -> bool:
        """Whether another is drawn just as this is."""
        if self._replace(mesh=other.mesh) != other:
            return False
        arrays = (vars(part.mesh).values() for part in (self, other))
        return all(map(np.array_equal, *arrays))
