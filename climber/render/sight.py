"""Lines of sight against a wall: what a ray meets, and which way the wall faces nearby."""

import math
from typing import NamedTuple

import numpy as np

from climber.render.vectors import UP, unit
from climber.terms import Array
from climber.wall.model import PANEL_DEPTH, Wall
from climber.wall.rock.mesh import Mesh, area_vectors, sums

NEARBY = 0.9  # m within which panels have about an equal say in which way the wall faces
PATCHES_ACROSS = 14  # the longest side of a rock, when it is summed up for the same purpose
ROCK_SAY = 0.4  # of a panel's, for each square metre


class Hit(NamedTuple):
    """Where a ray ends."""

    distance: float = math.inf
    normal: Array = UP  # of the rock, or of the panel's face
    surface: str | None = None  # face or rock


class Sight:
    """A wall's panels as boxes and its rocks as they are drawn, for the camera and the cursor."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._origins = np.array([panel.origin for panel in wall.panels], float).reshape(-1, 3)
        self._axes = np.array([panel.axes for panel in wall.panels]).reshape(-1, 3, 3)
        self._at_rest = self._origins, self._axes
        sizes = [panel.size for panel in wall.panels]
        self._low = np.array([(-width / 2, 0.0, -PANEL_DEPTH) for width, _ in sizes]).reshape(-1, 3)
        self._high = np.array([(width / 2, length, 0.0) for width, length in sizes]).reshape(-1, 3)
        self._patches = [_patches(rock.collision) for rock in wall.rocks]

    def move(self, rotations: Array, shifts: Array) -> None:
        """Put the panels where a frame has them."""
        if self._wall.moves:
            origins, axes = self._at_rest
            self._origins = (rotations @ origins[:, :, None])[:, :, 0] + shifts
            self._axes = axes @ rotations.transpose(0, 2, 1)

    def _local(self, point: Array) -> Array:
        local: Array = (self._axes @ (point - self._origins)[:, :, None])[:, :, 0]
        return local

    def _gaps(self, local: Array) -> Array:
        gaps: Array = ((local - np.clip(local, self._low, self._high)) ** 2).sum(1)
        return gaps

    def cast(self, start: Array, direction: Array) -> Hit:
        """The first panel or rock that a ray enters."""
        hit = self._cast_at_panels(start, direction) if self._wall.panels else Hit()
        for rock in self._wall.rocks:
            if (found := rock.cast(start, direction)) and found[0] < hit.distance:
                hit = Hit(*found, "rock")
        return hit

    def _cast_at_panels(self, start: Array, direction: Array) -> Hit:
        local, step = self._local(start), self._axes @ direction
        step[step == 0] = 1e-12
        first, second = (self._low - local) / step, (self._high - local) / step
        enter, leave = np.minimum(first, second).max(1), np.maximum(first, second).min(1)
        enter[(enter > leave) | (enter < 0)] = math.inf
        nearest = int(enter.argmin())
        distance = float(enter[nearest])
        return Hit(distance, self._axes[nearest, 2], "face") if distance < math.inf else Hit()

    def plane_near(self, point: Array) -> tuple[Array, Array]:
        """A place on the nearest face or rock, and the way out from there."""
        planes = []
        if self._wall.panels:
            gaps = self._gaps(self._local(point))
            index = int(gaps.argmin())
            planes.append((float(gaps[index]), self._origins[index], self._axes[index, 2]))
        for rock in self._wall.rocks:
            place = rock.closest(point)
            planes.append((math.dist(place, point) ** 2, place, self.outward(point)))
        return min(planes, key=lambda plane: plane[0])[1:]

    def outward(self, point: Array) -> Array:
        """The way out from the wall near a point. It turns smoothly through a corner."""
        local = self._local(point)
        in_front = np.clip(1 + local[:, 2] / NEARBY, 1e-3, 1)
        weights = in_front / (self._gaps(local) + NEARBY**2) ** 2
        total, say = weights @ self._axes[:, 2], weights.sum()
        for middles, normals, areas in self._patches:
            offsets = point - middles
            in_front = np.clip(1 + (offsets * normals).sum(1) / NEARBY, 1e-3, 1)
            weights = ROCK_SAY * areas * in_front / ((offsets**2).sum(1) + NEARBY**2) ** 2
            total, say = total + weights @ normals, say + weights.sum()
        return unit(total / say)


def _patches(rock: Mesh) -> tuple[Array, Array, Array]:
    """A rock in a few hundred pieces: the middle, mean normal and area of each."""
    vectors, middles = area_vectors(rock), rock.vertices[rock.faces].mean(1)
    cells = (middles - middles.min(0)) // (np.ptp(rock.vertices, axis=0).max() / PATCHES_ACROSS)
    keys, groups = np.unique(cells @ (PATCHES_ACROSS + 1) ** np.arange(3), return_inverse=True)
    areas = np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12
    totals = sums(groups, np.hstack([middles * areas, vectors, areas]), len(keys))
    return totals[:, :3] / totals[:, 6:], totals[:, 3:6] / totals[:, 6:], totals[:, 6]
