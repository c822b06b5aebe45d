"""Ray casts, clearance and the direction that a wall faces, over its solids and its rocks."""

import math
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from climber.base.terms import Array, Flags
from climber.base.vectors import UP
from climber.wall.model import Wall
from climber.wall.parts.panels import Volume
from climber.wall.queries.boxes import Boxes
from climber.wall.queries.facing import Patches, faces_toward, mean_normal, rock_patches

if TYPE_CHECKING:  # importing it loads Numba
    from climber.wall.rock.solid import Rock

# Every camera and cursor asks for them, and a large wall's take half a second.
_PATCHES: WeakKeyDictionary["Rock", Patches] = WeakKeyDictionary()
PUSHES = 3  # at most, to get a point out of a corner: one for each of its faces


class Hit(NamedTuple):
    """Where a ray ends. The defaults describe a miss."""

    distance: float = math.inf
    normal: Array = UP  # of what is hit, but of a panel's face wherever that is hit
    surface: str | None = None  # "face" or "rock"


_MISS = Hit()


def _patches_of(rock: "Rock") -> Patches:
    if rock not in _PATCHES:
        _PATCHES[rock] = rock_patches(rock.collision)
    return _PATCHES[rock]


class WallGeometry:
    """Geometric queries on one wall. Its panels are at rest until ``move`` is called."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self.boxes = self._at_rest = Boxes.at_rest(wall)
        self._panels = self.boxes.only(np.arange(len(wall.panels)))  # no volume turns the wall
        self._blocks = np.flatnonzero([panel.is_block for panel in wall.panels])
        self._has_sides = np.array([isinstance(s, Volume) or s.is_block for s in wall.solids], bool)
        self._patches = [_patches_of(rock) for rock in wall.rocks if not wall.mountain]

    def move(self, rotations: Array, shifts: Array) -> None:
        """Pose the panels, given a frame's rotation and shift for each."""
        if self._wall.moves:
            hosts = self._wall.solid_panels
            self.boxes = self._panels = self._at_rest.moved(rotations[hosts], shifts[hosts])
            if self._wall.volumes:
                self._panels = self.boxes.only(np.arange(len(rotations)))

    def cast(self, start: Array, direction: Array, within: float = math.inf) -> Hit:
        """The first solid or rock along a ray of unit direction. The ground is ignored.

        What is further than ``within`` may be missed.
        """
        distances, normals, on_rock = self.cast_parallel(start[None], direction, within)
        if (distance := distances.item(0)) == math.inf:
            return _MISS
        return Hit(distance, normals[0], "rock" if on_rock[0] else "face")

    def cast_parallel(
        self, starts: Array, direction: Array, within: float = math.inf
    ) -> tuple[Array, Array, Flags]:
        """The same from several starts: the distances, the normals, and which are on rock."""
        boxes, distances, normals = self.boxes.first_hits(starts, direction)
        if len(self._has_sides):
            normals = np.where(self._has_sides[boxes, None], normals, self.boxes.axes[boxes, 2])
        on_rock = np.zeros(len(starts), bool)
        for rock in self._wall.rocks:
            for ray, start in enumerate(starts):
                if (found := rock.cast(start, direction, within)) and found[0] < distances[ray]:
                    distances[ray], normals[ray] = found
                    on_rock[ray] = True
        return distances, normals, on_rock

    def clearance(self, points: Array, within: float) -> Array:
        """Each point's signed distance from the nearest solid or the ground, up to ``within``."""
        spread = math.sqrt(((points - points[0]) ** 2).sum(1).max())
        boxes = self.boxes.near(points[0], spread + within)
        gaps: Array = np.minimum(boxes.distances(points).min(0, initial=within), points[:, 2])
        for rock in self._wall.rocks:
            near, heights, _ = rock.near(points, within)
            gaps[near] = np.minimum(gaps[near], heights)
        return gaps

    def pushed_clear(self, point: Array, margin: float) -> Array:
        """A point, moved until it is ``margin`` from the ground and every solid, if it can be."""
        x, y, z = point.tolist()
        point = np.array([x, y, max(z, margin)])
        for _ in range(PUSHES if self._wall.panels else 0):
            if self.boxes.lower_bounds(point).min() >= margin:
                break
            boxes = self.boxes.near(point, margin)
            gaps = boxes.distances(point[None])[:, 0]
            box = int(gaps.argmin())
            if gaps[box] > margin - 1e-6:
                break
            point += (margin - gaps[box]) * boxes.normal(box, point)
        for rock in self._wall.rocks:
            _, heights, normals = rock.near(point[None], margin)
            point += (margin - heights) @ normals
        return point

    def plane_near(self, point: Array) -> tuple[Array, Array]:
        """A point and the normal of the nearest climbable face or rock, or else of the ground."""
        planes = [(math.inf, np.zeros(3), UP)]
        squares, normals, heights = faces_toward(point, self._panels, self._blocks)
        if len(facing := np.flatnonzero(np.isfinite(heights))):
            at = facing[squares[facing].argmin()]
            planes.append((float(squares[at]), point - heights[at] * normals[at], normals[at]))
        for rock in self._wall.rocks:
            place = rock.closest(point)
            planes.append((math.dist(place, point) ** 2, place, self.outward(point)))
        return min(planes, key=lambda plane: plane[0])[1:]

    def outward(self, point: Array) -> Array:
        """The direction that the wall faces near a point. It turns smoothly through a corner."""
        if self._wall.mountain:  # its face is too narrow for the patches to show
            return np.array([0.0, -1.0, 0.0])
        return mean_normal(point, faces_toward(point, self._panels, self._blocks), self._patches)
