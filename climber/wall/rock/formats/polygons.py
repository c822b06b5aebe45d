"""Cutting polygons into triangles."""

from itertools import pairwise

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array, Flags, Indices
from climber.wall.rock.mesh import normalized

MAX_CONCAVE_CORNERS = 2000  # of one face; the time to cut it grows as the square of this
STRAIGHT = 1e-6  # the sine of a turn that counts as none


def triangulated(vertices: Array, corners: Indices, sizes: Indices) -> Indices:
    """The triangles of polygons whose corners are listed one polygon after another."""
    if len(corners) and not 0 <= corners.min() <= corners.max() < len(vertices):
        raise InputError("a face uses a vertex that is not there")
    firsts = np.cumsum(sizes) - sizes
    triangles = [np.zeros((0, 3), np.int64)]
    for size in np.unique(sizes[sizes >= 3]).tolist():
        polygons = corners[firsts[sizes == size, None] + np.arange(size)]
        concave = is_concave(vertices, polygons)
        fan = np.column_stack([np.zeros(size - 2, int), np.arange(1, size - 1), np.arange(2, size)])
        triangles.append(polygons[~concave][:, fan].reshape(-1, 3))
        triangles += [clip_ears(vertices, polygon) for polygon in polygons[concave]]
    return np.vstack(triangles)


def is_concave(vertices: Array, polygons: Indices) -> Flags:
    """For polygons of one size: whether a fan from the first corner would cover the wrong area."""
    if polygons.shape[1] == 3:
        return np.zeros(len(polygons), bool)
    with np.errstate(all="ignore"):
        spokes = vertices[polygons[:, 1:]] - vertices[polygons[:, :1]]
        blades = np.cross(spokes[:, :-1], spokes[:, 1:])
        whole = blades.sum(axis=1, keepdims=True)
        backward: Flags = (blades * whole).sum(axis=2) < -STRAIGHT * (whole * whole).sum(axis=2)
    return np.asarray(backward.any(axis=1))


def clip_ears(vertices: Array, polygon: Indices) -> Indices:
    """The triangles of one concave polygon, wound as it is."""
    if len(polygon) > MAX_CONCAVE_CORNERS:
        raise InputError(
            f"a concave face has {len(polygon):,} corners, and the limit is "
            f"{MAX_CONCAVE_CORNERS:,}; export it as triangles"
        )
    if len(polygon) == 4:
        return polygon.take([(1, 2, 3), (1, 3, 0)])  # along its other diagonal
    points = _flattened(vertices[polygon])
    left = list(range(len(polygon)))
    triangles = []
    at = misses = 0
    while len(left) > max(3, misses):
        at %= len(left)
        corners = [left[at - 1], left[at], left[(at + 1) % len(left)]]
        if _is_ear(points[corners], points[left]):
            triangles.append(corners)
            del left[at]
            misses = 0
        else:
            misses += 1
        at += 1
    # More than a triangle is left only of a polygon that crosses itself.
    triangles += [[left[0], one, other] for one, other in pairwise(left[1:])]
    return polygon.take(triangles)


def _flattened(points: Array) -> Array:
    """A polygon's corners in its own plane, running anticlockwise."""
    spokes = points - points[0]
    normal = normalized(np.cross(spokes[:-1], spokes[1:]).sum(axis=0))
    across = normalized(np.cross(normal, np.eye(3)[np.abs(normal).argmin()]))
    return np.column_stack([spokes @ across, spokes @ np.cross(normal, across)])


def _is_ear(triangle: Array, points: Array) -> bool:
    """Whether it runs anticlockwise and has no other corner in it or on its sides."""
    sides = np.roll(triangle, -1, axis=0) - triangle
    twice_area = sides[0, 0] * sides[1, 1] - sides[0, 1] * sides[1, 0]
    if twice_area <= 0:
        return False
    offsets = points[:, None] - triangle
    heights = sides[:, 0] * offsets[..., 1] - sides[:, 1] * offsets[..., 0]
    is_within = (heights >= -STRAIGHT * twice_area).all(axis=1)
    is_own = (offsets == 0).all(axis=2).any(axis=1)
    return not (is_within & ~is_own).any()
