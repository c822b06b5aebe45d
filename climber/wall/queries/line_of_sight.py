"""Lines of sight against a wall: what a ray meets, and which way the wall faces nearby."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import UP, unit
from climber.wall.model import Wall
from climber.wall.queries.boxes import Boxes
from climber.wall.rock.mesh import Mesh, area_vectors, sums

NEARBY = 0.9  # m within which panels have about an equal say in which way the wall faces
PATCHES_ACROSS = 14  # the longest side of a rock, when it is summed up for the same purpose
PUSHES = 3  # one for each face of a corner
ROCK_SAY = 0.4  # of a panel's, for each square metre


class Hit(NamedTuple):
    """Where a ray ends."""

    distance: float = math.inf
    normal: Array = UP  # of the rock, a panel's face or a block's side
    surface: str | None = None  # face or rock


class Sight:
    """A wall's panels and blocks as boxes and its rocks as they are drawn."""

    def __init__(self, wall: Wall) -> None:
        self._wall, panels = wall, wall.panels
        self.boxes = self._at_rest = Boxes(
            np.array([panel.centre for panel in panels]).reshape(-1, 3),
            np.array([panel.axes for panel in panels]).reshape(-1, 3, 3),
            np.array([panel.extent / 2 for panel in panels]).reshape(-1, 3),
        )
        self._blocks = np.flatnonzero([panel.is_block for panel in panels])
        self._patches = [_patches(rock.collision) for rock in wall.rocks]

    def move(self, rotations: Array, shifts: Array) -> None:
        """Put the panels where a frame has them."""
        if self._wall.moves:
            centres, axes, halves = self._at_rest
            centres = (rotations @ centres[:, :, None])[:, :, 0] + shifts
            self.boxes = Boxes(centres, axes @ rotations.transpose(0, 2, 1), halves)

    def cast(self, start: Array, direction: Array) -> Hit:
        """The first panel, block or rock that a ray enters."""
        hit = self._cast_at_boxes(start, direction) if self._wall.panels else Hit()
        for rock in self._wall.rocks:
            if (found := rock.cast(start, direction)) and found[0] < hit.distance:
                hit = Hit(*found, "rock")
        return hit

    def _cast_at_boxes(self, start: Array, direction: Array) -> Hit:
        distances, sides = self.boxes.crossings(start, direction[None])
        nearest = int(distances.argmin())
        if (distance := float(distances[nearest, 0])) == math.inf:
            return Hit()
        if not self._wall.panels[nearest].is_block:
            return Hit(distance, self.boxes.axes[nearest, 2], "face")
        normal = self.boxes.axes[nearest, sides[nearest].argmax()]
        return Hit(distance, -normal if normal @ direction > 0 else normal, "face")

    def room(self, points: Array, within: float) -> Array:
        """How far each point of a row is from the ground and all that is solid, up to a limit."""
        boxes = self.boxes.near(points[0], math.dist(points[0], points[-1]) + within)
        gaps: Array = np.minimum(boxes.gaps(points).min(0, initial=within), points[:, 2])
        for rock in self._wall.rocks:
            near, heights, _ = rock.near(points, within)
            gaps[near] = np.minimum(gaps[near], heights)
        return gaps

    def cleared(self, point: Array, room: float) -> Array:
        """A point, pushed out to have this much room where it can."""
        x, y, z = point.tolist()
        point = np.array([x, y, max(z, room)])
        for _ in range(PUSHES if self._wall.panels else 0):
            local = self.boxes.local(point)
            if (np.abs(local) - self.boxes.halves).max(1).min() >= room:  # a quick lower bound
                break
            gaps = self.boxes.gaps(point[None])[:, 0]
            box = int(gaps.argmin())
            if gaps[box] > room - 1e-6:
                break
            point += (room - gaps[box]) * self.boxes.way_out(box, local[box])
        for rock in self._wall.rocks:
            _, heights, ways = rock.near(point[None], room)
            point += (room - heights) @ ways
        return point

    def _faces(self, point: Array) -> tuple[Array, Array, Array]:
        """For each box: its squared distance, the side that faces a point, and the way off that."""
        (_, axes, halves), local = self.boxes, self.boxes.local(point)
        excess = local - np.minimum(np.maximum(local, -halves), halves)
        normals, heights = axes[:, 2], local[:, 2] - halves[:, 2]
        if len(blocks := self._blocks):  # a block is climbed on any side, but not on its top
            aside = excess[blocks] * (1, 0, 1)
            gaps = np.sqrt((aside**2).sum(1))
            normals = normals.copy()
            normals[blocks] = (aside[:, None] @ axes[blocks])[:, 0] / (gaps[:, None] + 1e-12)
            heights[blocks] = np.where(gaps > 0, gaps, -math.inf)
        return (excess**2).sum(1), normals, heights

    def plane_near(self, point: Array) -> tuple[Array, Array]:
        """A place on the nearest face or rock, and the way out from there; or else the ground."""
        planes = [(math.inf, np.zeros(3), UP)]
        gaps, normals, heights = self._faces(point)
        if len(facing := np.flatnonzero(np.isfinite(heights))):
            at = facing[gaps[facing].argmin()]
            planes.append((float(gaps[at]), point - heights[at] * normals[at], normals[at]))
        for rock in self._wall.rocks:
            place = rock.closest(point)
            planes.append((math.dist(place, point) ** 2, place, self.outward(point)))
        return min(planes, key=lambda plane: plane[0])[1:]

    def outward(self, point: Array) -> Array:
        """The way out from the wall near a point. It turns smoothly through a corner."""
        gaps, normals, heights = self._faces(point)
        weights = _in_front(heights) / (gaps + NEARBY**2) ** 2
        total, say = weights @ normals, weights.sum()
        for middles, normals, areas in self._patches:
            offsets = point - middles
            in_front = _in_front((offsets * normals).sum(1))
            weights = ROCK_SAY * areas * in_front / ((offsets**2).sum(1) + NEARBY**2) ** 2
            total, say = total + weights @ normals, say + weights.sum()
        return unit(total / say) if say else UP


def _in_front(heights: Array) -> Array:
    return np.minimum(np.maximum(1 + heights / NEARBY, 1e-3), 1)


def _patches(rock: Mesh) -> tuple[Array, Array, Array]:
    """A rock in a few hundred pieces: the middle, mean normal and area of each."""
    vectors, middles = area_vectors(rock), rock.vertices[rock.faces].mean(1)
    cells = (middles - middles.min(0)) // (np.ptp(rock.vertices, axis=0).max() / PATCHES_ACROSS)
    keys, groups = np.unique(cells @ (PATCHES_ACROSS + 1) ** np.arange(3), return_inverse=True)
    areas = np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12
    totals = sums(groups, np.hstack([middles * areas, vectors, areas]), len(keys))
    return totals[:, :3] / totals[:, 6:], totals[:, 3:6] / totals[:, 6:], totals[:, 6]
