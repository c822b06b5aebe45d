"""Convex solids, from which every shape that is not a box is put together."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from climber.base.terms import Array, Flags
from climber.wall.shapes.polygon import convex_parts, outward_normals

ON_FACE = 1e-9  # m past its other planes that a point of a face may be, by rounding


class Convex(NamedTuple):
    """The points that are behind all of some planes."""

    vertices: Array
    normals: Array  # of the planes, outward
    offsets: Array  # of the planes along their normals
    seams: Flags  # for each plane, whether another part of the same shape is in front of it
    edges: Array  # (n, 2 ends, 3)

    @classmethod
    def of_faces(cls, vertices: Array, faces: Iterable[Sequence[int]]) -> Self:
        """Each face lists its vertices anticlockwise, as seen from outside."""
        loops = [list(face) for face in faces]
        a, b, c = vertices[np.array([loop[:3] for loop in loops]).T]
        normals = np.cross(b - a, c - a)
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)
        pairs = [(loop[k - 1], loop[k]) for loop in loops for k in range(len(loop))]
        edges = vertices[np.array([pair for pair in pairs if pair[0] < pair[1]])]
        return cls(vertices, normals, (normals * a).sum(1), np.zeros(len(loops), bool), edges)

    def distances(self, points: Array) -> tuple[Array, Array]:
        """Each point's signed distance, and the way in which that grows fastest."""
        heights = points @ self.normals.T - self.offsets
        is_outside = heights.max(1) > 0
        plane = np.where(self.seams & ~is_outside[:, None], -np.inf, heights).argmax(1)
        gaps = heights[np.arange(len(points)), plane]
        ways = self.normals[plane]
        feet = points - gaps[:, None] * ways
        past_face = is_outside & ((feet @ self.normals.T - self.offsets).max(1) > ON_FACE)
        if past_face.any():
            along = self.edges[:, 1] - self.edges[:, 0]
            offsets = points[past_face, None] - self.edges[:, 0]
            offsets -= ((offsets * along).sum(2) / (along**2).sum(1)).clip(0, 1)[..., None] * along
            shortest = offsets[np.arange(len(offsets)), (offsets**2).sum(2).argmin(1)]
            gaps[past_face] = np.linalg.norm(shortest, axis=1)
            ways[past_face] = shortest / gaps[past_face, None]
        return gaps, ways

    def entries(self, start: Array, directions: Array) -> tuple[Array, Array]:
        """How far each ray goes to enter, and the normal there. A miss is infinitely far."""
        slopes = directions @ self.normals.T
        slopes[slopes == 0] = 1e-30
        crossings = (self.offsets - self.normals @ start) / slopes
        inward = np.where(slopes < 0, crossings, -np.inf)
        plane = inward.argmax(1)
        enter = inward.max(1)
        leave = np.where(slopes > 0, crossings, np.inf).min(1)
        enter[(enter < 0) | (enter > leave) | self.seams[plane]] = np.inf
        return enter, self.normals[plane]


class Shape(NamedTuple):
    """A solid made of convex parts, about the centre of its bounding box and in that box's axes."""

    parts: tuple[Convex, ...]

    @classmethod
    def prism(cls, corners: Array, depth: float) -> Self:
        """A polygon, made solid for half of ``depth`` to each side of its plane."""
        tiles = convex_parts(corners)
        rims = [np.hstack([tile, np.roll(tile, -1, axis=0)]).tolist() for tile in tiles]
        reverses = {(*edge[2:], *edge[:2]) for rim in rims for edge in rim}
        return cls(
            tuple(
                _prism(tile, depth / 2, [tuple(edge) in reverses for edge in rim])
                for tile, rim in zip(tiles, rims, strict=True)
            )
        )

    def distances(self, points: Array) -> tuple[Array, Array]:
        """As for one convex part."""
        return _least([part.distances(points) for part in self.parts])

    def entries(self, start: Array, directions: Array) -> tuple[Array, Array]:
        """As for one convex part."""
        return _least([part.entries(start, directions) for part in self.parts])


def _prism(corners: Array, half: float, seams: list[bool]) -> Convex:
    count = len(corners)
    back, front = (np.column_stack([corners, np.full(count, z)]) for z in (-half, half))
    sides = outward_normals(corners)
    rims = [np.stack([ring, np.roll(ring, -1, axis=0)], 1) for ring in (back, front)]
    return Convex(
        np.vstack([back, front]),
        np.vstack([(0, 0, 1), (0, 0, -1), np.column_stack([sides, np.zeros(count)])]),
        np.array([half, half, *(sides * corners).sum(1)]),
        np.array([False, False, *seams]),
        np.concatenate([*rims, np.stack([back, front], 1)]),
    )


def _least(results: list[tuple[Array, Array]]) -> tuple[Array, Array]:
    """Of several parts' distances and normals, those of the nearest part in each row."""
    if len(results) == 1:
        return results[0]
    distances, normals = map(np.array, zip(*results, strict=True))
    nearest = distances.argmin(0), np.arange(distances.shape[1])
    return distances[nearest], normals[nearest]
