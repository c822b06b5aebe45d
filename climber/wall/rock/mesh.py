"""A triangle mesh with no colours or normals, and basic operations on one."""

from typing import NamedTuple

import numpy as np

from climber.base.terms import Array, Indices


class TriangleMesh(NamedTuple):
    vertices: Array  # (n, 3)
    faces: Indices  # (m, 3), anticlockwise seen from outside


def area_vectors(mesh: TriangleMesh) -> Array:
    """Each face's normal times its area."""
    a, b, c = (mesh.vertices[corner] for corner in mesh.faces.T)
    return np.cross(b - a, c - a) / 2


def area(mesh: TriangleMesh) -> float:
    return float(np.linalg.norm(area_vectors(mesh), axis=1).sum())


def normalized(vectors: Array) -> Array:
    """Each row scaled to unit length. A row of zeros stays zero."""
    lengths = np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True))
    directions: Array = vectors / np.maximum(lengths, np.finfo(float).tiny)
    return directions


def group_sums(groups: Indices, rows: Array, count: int) -> Array:
    """The sum of the rows in each of ``count`` groups."""
    return np.column_stack([np.bincount(groups, column, count) for column in rows.T])


def edges(mesh: TriangleMesh) -> tuple[Indices, Indices]:
    """Every face's three edges as pairs of vertices, and for each a key that ignores direction."""
    pairs = mesh.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2)
    start, end = pairs.T.astype(np.int64, copy=False)  # on Windows, NumPy 1 counts in 32 bits
    return pairs, np.minimum(start, end) * len(mesh.vertices) + np.maximum(start, end)


def open_edges(mesh: TriangleMesh) -> Indices:
    """The boundary edges, which have a face on one side only, directed as that face has them."""
    pairs, keys = edges(mesh)
    _, first, counts = np.unique(keys, return_index=True, return_counts=True)
    lone: Indices = pairs[first[counts == 1]]
    return lone


def compact(mesh: TriangleMesh) -> TriangleMesh:
    """The mesh without the vertices that no face uses."""
    used = np.zeros(len(mesh.vertices), bool)
    used[mesh.faces] = True
    return TriangleMesh(mesh.vertices[used], (np.cumsum(used, dtype=np.int64) - 1)[mesh.faces])
