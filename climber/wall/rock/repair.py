"""Repairs a scanned mesh: unjoined vertices, mixed winding, holes and loose specks."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from climber.base.terms import Array, Indices
from climber.wall.rock.mesh import (
    TriangleMesh,
    area_vectors,
    compact,
    edges,
    group_sums,
    open_edges,
)

WELD = 1e-4  # m: vertices in one cell of this size are one vertex
SPECK = 0.1  # m: a loose piece smaller than this is a scanner's noise
WIDEST_HOLE = 1.0  # m. A wider gap is the edge of the scan, and a lid on it would be invented rock.
HOLE_SHARE = 0.5  # of its piece's size. A loop any larger is that piece's outline.
# A piece is a sheet, with no inside to tell its outside by, if this share of its area is left over
# when the faces that look opposite ways along the ground cancel.
SHEET = 0.2


def weld_vertices(mesh: TriangleMesh) -> TriangleMesh:
    """Join coincident vertices, and drop repeated or collapsed faces."""
    cells = np.round((mesh.vertices - mesh.vertices.min(axis=0)) / WELD).astype(np.int64)
    first, joined = _distinct(cells)
    faces = joined[mesh.faces]
    faces = faces[(faces != np.roll(faces, 1, axis=1)).all(axis=1)]
    once, _ = _distinct(np.sort(faces, axis=1))
    return compact(TriangleMesh(mesh.vertices[first], faces[np.sort(once)]))


def remove_specks(mesh: TriangleMesh) -> TriangleMesh:
    """Drop the connected pieces that are smaller than ``SPECK``."""
    return compact(
        TriangleMesh(mesh.vertices, mesh.faces[_piece_sizes(mesh)[mesh.faces[:, 0]] >= SPECK])
    )


def unify_winding(mesh: TriangleMesh) -> TriangleMesh:
    """Wind every face like its neighbours, the way that most of their area already is."""
    pairs, keys = edges(mesh)
    order = np.argsort(keys, kind="stable")
    same = np.concatenate([[False], np.diff(keys[order]) == 0, [False]])
    # Where three faces or more meet, no pair of them says anything about the others.
    shared = np.flatnonzero(same[1:-1] & ~same[:-2] & ~same[2:])
    one, other = order[shared], order[shared + 1]
    clash = pairs[one, 0] == pairs[other, 0]
    if not clash.any():
        return mesh
    # Each face is two nodes, as it is and turned over. A link joins two that agree.
    count = len(mesh.faces)
    sides = _components(
        np.concatenate([one // 3, one // 3 + count]),
        np.concatenate([other // 3 + count * clash, other // 3 + count * ~clash]),
        2 * count,
    )
    kept, turned = sides[:count], sides[count:]
    votes = np.bincount(kept, np.linalg.norm(area_vectors(mesh), axis=1), 2 * count)
    wrong = (votes[turned] > votes[kept]) | ((votes[turned] == votes[kept]) & (turned < kept))
    return TriangleMesh(mesh.vertices, np.where(wrong[:, None], mesh.faces[:, ::-1], mesh.faces))


def fill_holes(mesh: TriangleMesh) -> TriangleMesh:
    """Close each small hole with a fan of triangles."""
    rim = open_edges(mesh)
    if not len(rim):
        return mesh
    start, end = rim.T
    _, loops = np.unique(_components(start, end, len(mesh.vertices))[start], return_inverse=True)
    count = int(loops.max()) + 1
    centres = group_sums(loops, mesh.vertices[start], count) / np.bincount(loops)[:, None]
    widest = np.minimum(WIDEST_HOLE, HOLE_SHARE * _piece_sizes(mesh)[start])
    small = _sizes(loops, mesh.vertices[start])[loops] < widest
    fans = np.column_stack([end, start, len(mesh.vertices) + loops])[small]
    return compact(TriangleMesh(np.vstack([mesh.vertices, centres]), np.vstack([mesh.faces, fans])))


def orient_outward(mesh: TriangleMesh) -> TriangleMesh:
    """Turn each piece that encloses a volume right side out. A piece may lack an underside."""
    pieces = _pieces(mesh)
    count = int(pieces.max()) + 1
    piece = pieces[mesh.faces[:, 0]]
    floors = group_sums(pieces, mesh.vertices, count) / np.bincount(pieces)[:, None]
    np.minimum.at(floors[:, 2], pieces, mesh.vertices[:, 2])
    vectors = area_vectors(mesh)
    cones = ((mesh.vertices[mesh.faces[:, 0]] - floors[piece]) * vectors).sum(axis=1)
    areas = np.bincount(piece, np.linalg.norm(vectors, axis=1), count)
    is_sheet = np.linalg.norm(group_sums(piece, vectors, count)[:, :2], axis=1) > SHEET * areas
    wrong = (~is_sheet & (np.bincount(piece, cones, count) < 0))[piece]
    return TriangleMesh(mesh.vertices, np.where(wrong[:, None], mesh.faces[:, ::-1], mesh.faces))


def _distinct(rows: Indices) -> tuple[Indices, Indices]:
    """The first of each distinct row, and which of those each row is. Faster than np.unique."""
    order = np.lexsort(rows.T)
    new = np.ones(len(rows), bool)
    new[1:] = np.diff(rows[order], axis=0).any(axis=1)
    which = np.empty(len(rows), np.int64)
    which[order] = np.cumsum(new) - 1
    return order[new], which


def _components(starts: Indices, ends: Indices, count: int) -> Indices:
    """The connected component of each of ``count`` nodes, given the two ends of each link."""
    links = coo_array((np.ones(len(starts), bool), (starts, ends)), shape=(count, count))
    return np.asarray(connected_components(links, directed=False)[1], np.int64)


def _pieces(mesh: TriangleMesh) -> Indices:
    """The connected piece that each vertex is in."""
    return _components(mesh.faces[:, :2].ravel(), mesh.faces[:, 1:].ravel(), len(mesh.vertices))


def _piece_sizes(mesh: TriangleMesh) -> Array:
    """For each vertex, the longest side of the box round its connected piece."""
    pieces = _pieces(mesh)
    return _sizes(pieces, mesh.vertices)[pieces]


def _sizes(groups: Indices, points: Array) -> Array:
    """The longest side of the box round each group of points."""
    low = np.full((3, groups.max() + 1), np.inf)
    high = -low
    for axis in range(3):
        np.minimum.at(low[axis], groups, points[:, axis])
        np.maximum.at(high[axis], groups, points[:, axis])
    sizes: Array = (high - low).max(axis=0)
    return sizes
