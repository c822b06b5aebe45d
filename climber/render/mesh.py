"""Coloured triangle meshes, and the primitives from which all the art is made."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from climber.base.terms import Array, Indices
from climber.render.materials.palette import WHITE, Colour

TILE = 12.0  # m, the longest side of a tile in a sheet
MOST_TILES = 12  # along a side

# Transparent, unlit, two-sided triangles: (m, 3 corners, 7), where
# a corner is X, Y, Z, red, green, blue and opacity.
TransparentMesh: TypeAlias = Array


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles, wound anticlockwise from outside. Each vertex is skinned to one bone."""

    positions: Array  # (n, 3)
    normals: Array  # (n, 3); zero where the surface is unlit
    colours: Array  # (n, 3)
    uvs: Array  # (n, 2), in repeats of the texture
    bones: Indices  # (n,)
    triangles: Indices  # (m, 3)

    def placed(self, origin: ArrayLike, axes: Array | None = None) -> "Mesh":
        """This mesh moved to an origin, with its X, Y and Z along the rows of ``axes``."""
        turn = np.eye(3) if axes is None else axes
        return replace(
            self, positions=self.positions @ turn + np.asarray(origin), normals=self.normals @ turn
        )

    def posed(self, bones: Array) -> "Mesh":
        """This mesh with each vertex moved by its bone's (3, 4) matrix."""
        turns = bones[self.bones, :, :3]
        places = bones[self.bones, :, 3]
        normals = np.einsum("nij,nj->ni", turns, self.normals)
        return replace(
            self,
            positions=np.einsum("nij,nj->ni", turns, self.positions) + places,
            normals=normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-12),
        )

    def faceted(self) -> "Mesh":
        """This mesh with flat shading: each triangle has its own vertices and normal."""
        corners = self.triangles.ravel()
        triangles = np.arange(len(corners)).reshape(-1, 3)
        return surface(self.positions[corners], triangles, self.colours[corners])


def surface(
    positions: Array,
    triangles: Indices,
    colours: ArrayLike,
    bones: ArrayLike = 0,
    uvs: ArrayLike = 0.0,
) -> Mesh:
    """A mesh with its normals computed, smooth wherever its triangles share vertices."""
    a, b, c = positions[triangles.T]
    normals = np.zeros_like(positions)
    np.add.at(normals, triangles, np.cross(b - a, c - a)[:, None])
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    count = len(positions)
    return Mesh(
        positions,
        normals,
        np.full((count, 3), colours, dtype=np.float64),
        np.full((count, 2), uvs, dtype=np.float64),
        np.full(count, bones, dtype=np.int64),
        triangles,
    )


def glowing(positions: Array, triangles: Indices, colours: Array) -> Mesh:
    """An unlit mesh, whose colours are drawn as they are."""
    count = len(positions)
    bones = np.zeros(count, np.int64)
    return Mesh(positions, np.zeros((count, 3)), colours, np.zeros((count, 2)), bones, triangles)


def merge(meshes: Iterable[Mesh]) -> Mesh:
    """Many meshes as one, to be drawn in one call."""
    parts = list(meshes)
    starts = np.cumsum([0] + [len(part.positions) for part in parts[:-1]])
    return Mesh(
        np.concatenate([part.positions for part in parts]),
        np.concatenate([part.normals for part in parts]),
        np.concatenate([part.colours for part in parts]),
        np.concatenate([part.uvs for part in parts]),
        np.concatenate([part.bones for part in parts]),
        np.concatenate([part.triangles + at for part, at in zip(parts, starts, strict=True)]),
    )


def sheet(corner: ArrayLike, across: Array, up: Array, colour: ArrayLike, uvs: ArrayLike) -> Mesh:
    """A rectangle from a corner. It is cut into tiles, since light and haze are per vertex.

    ``uvs`` are those of that corner and of the opposite one.
    """
    columns, rows = (min(int(np.linalg.norm(side) / TILE), MOST_TILES) + 2 for side in (across, up))
    shares = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(0, 1, rows)), -1)
    shares = shares.reshape(-1, 2)
    firsts = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).reshape(-1, 1)
    triangles = firsts + np.array([0, 1, columns + 1, 0, columns + 1, columns])
    low, high = np.full((2, 2), uvs, dtype=np.float64)
    points = np.asarray(corner) + shares @ np.array([across, up])
    return surface(points, triangles.reshape(-1, 3), colour, uvs=low + shares * (high - low))


def tube_triangles(rings: int, sides: int) -> Indices:
    """The triangles between anticlockwise rings, facing outward if the rings ascend."""
    here = np.arange((rings - 1) * sides).reshape(-1, sides)
    after = np.roll(here, -1, axis=1)
    return np.stack([here, after, after + sides, here, after + sides, here + sides], -1).reshape(
        -1, 3
    )


class Ring(NamedTuple):
    """A cross-section of a loft. A colour or a bone left out is that of the ring before."""

    z: float
    half_x: float
    half_y: float
    y: float = 0.0
    colour: Colour | None = None
    bone: int | None = None


def loft(rings: Sequence[Ring], sides: int = 12, squareness: float = 2.0) -> Mesh:
    """A surface through cross-sections along Z: ellipses at squareness 2, and boxier above."""
    angles = np.arange(sides) * 2 * np.pi / sides
    circle = np.stack([np.cos(angles), np.sin(angles)], 1)
    outline = np.sign(circle) * np.abs(circle) ** (2 / squareness)
    colour = WHITE
    bone = 0
    points = []
    colours = []
    bones = []
    for ring in rings:
        colour = ring.colour or colour
        bone = bone if ring.bone is None else ring.bone
        flat = outline * (ring.half_x, ring.half_y) + (0.0, ring.y)
        points.append(np.column_stack([flat, np.full(sides, ring.z)]))
        colours += [colour] * sides
        bones += [bone] * sides
    triangles = tube_triangles(len(rings), sides)
    if rings[-1].z < rings[0].z:
        triangles = triangles[:, ::-1]
    return surface(np.concatenate(points), triangles, colours, bones)


def ellipsoid(
    centre: ArrayLike, radii: Sequence[float], colour: Colour, bone: int = 0, sides: int = 10
) -> Mesh:
    """An ellipsoid with these radii along X, Y and Z."""
    x, y, z = radii
    latitudes = np.linspace(0.02, np.pi - 0.02, sides // 2 + 2)
    rings = [
        Ring(-z * np.cos(a), x * np.sin(a), y * np.sin(a), 0.0, colour, bone) for a in latitudes
    ]
    return loft(rings, sides).placed(centre)


def quad(corners: ArrayLike, colour: ArrayLike, uvs: ArrayLike = 0.0) -> Mesh:
    """A flat face with four corners, anticlockwise from its front."""
    points = np.asarray(corners, dtype=np.float64)
    return surface(points, np.array([[0, 1, 2], [0, 2, 3]]), colour, uvs=uvs)


def convex_face(corners: Array, colour: ArrayLike, uvs: ArrayLike = 0.0) -> Mesh:
    """A flat convex face with any number of corners, anticlockwise from its front."""
    later = np.arange(2, len(corners))
    mesh = surface(corners, np.column_stack([0 * later, later - 1, later]), colour, uvs=uvs)
    # Only the first corner is sure to be in a triangle with an area, which a normal needs.
    return replace(mesh, normals=np.tile(mesh.normals[0], (len(corners), 1)))


def clipped_polygon(corners: Array, heights: Array) -> Array:
    """The part of a convex polygon that is over a plane, given each corner's height over that."""
    kept = []
    for index, (corner, now) in enumerate(zip(corners, heights.tolist(), strict=True)):
        last, was = corners[index - 1], heights[index - 1]
        if was * now < 0:
            kept.append(last + (corner - last) * was / (was - now))
        if now >= 0:
            kept.append(corner)
    return np.reshape(kept, (-1, corners.shape[1]))


def box(low: ArrayLike, high: ArrayLike, colour: Colour, *, lid: bool = True) -> Mesh:
    """A box between two corners. Without a lid it is open toward +Z."""
    ends = np.array([low, high], dtype=np.float64)
    corners = np.array([[ends[i & 1, 0], ends[i >> 1 & 1, 1], ends[i >> 2, 2]] for i in range(8)])
    faces = [[0, 2, 3, 1], [0, 1, 5, 4], [1, 3, 7, 5], [3, 2, 6, 7], [2, 0, 4, 6], [4, 5, 7, 6]]
    return merge(quad(corners[face], colour) for face in (faces if lid else faces[:-1]))
