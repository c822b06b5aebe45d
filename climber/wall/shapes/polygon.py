"""Simple polygons in a plane. Corners are rows of two numbers, anticlockwise unless it is said."""

import numpy as np
from numpy.typing import ArrayLike

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.wall.rock.formats.polygons import triangulated

LEAST_GAP = 0.001  # m from a corner to any edge that it is not an end of
STRAIGHT = 1e-9  # m², the cross product of two edges that counts as no turn
PUSHES = 8  # at most, to get a point clear of the edges that meet in a corner


def signed_area(corners: Array) -> float:
    """The area, which is negative if the corners run clockwise."""
    return float(_cross(corners, _following(corners)).sum() / 2)


def centroid(corners: Array) -> Array:
    after = _following(corners)
    return np.asarray(_cross(corners, after) @ (corners + after) / (6 * signed_area(corners)))


def second_moments(corners: Array) -> Array:
    """The means of x², xy and y² over the area, from the centroid, as a symmetric matrix."""
    here = corners - centroid(corners)
    after = _following(here)
    weights = _cross(here, after)[:, None]
    total = sum((weights * each).T @ each for each in (here, after, here + after))
    return np.asarray(total / (24 * signed_area(corners)))


def turns(corners: Array) -> Array:
    """The cross product of the two edges at each corner. It is positive for a turn to the left."""
    edges = _following(corners) - corners
    return _cross(np.roll(edges, 1, axis=0), edges)


def outward_normals(corners: Array) -> Array:
    """The unit normal of the edge that starts at each corner."""
    edges = _following(corners) - corners
    return np.asarray(edges[:, ::-1] * (1, -1) / np.linalg.norm(edges, axis=1, keepdims=True))


def nearest_on_edges(corners: Array, points: Array) -> Array:
    """For each (point, edge), the nearest place on that edge."""
    edges = _following(corners) - corners
    shares = ((points[:, None] - corners) * edges).sum(2) / (edges**2).sum(1)
    return np.asarray(corners + shares.clip(0, 1)[..., None] * edges)


def signed_distances(corners: Array, points: ArrayLike) -> Array:
    """Each point's distance from the outline, which is negative inside."""
    places = np.reshape(points, (-1, 2))
    gaps = np.linalg.norm(nearest_on_edges(corners, places) - places[:, None], axis=2).min(1)
    start = corners - places[:, None]
    end = np.roll(start, -1, axis=1)
    rises = end[..., 1] > 0
    passes_right = ((start[..., 1] > 0) != rises) & ((_cross(start, end) > 0) == rises)
    return np.asarray(np.where(passes_right.sum(1) % 2, -gaps, gaps))


def nearest_inside(corners: Array, point: ArrayLike, border: float = 0.0) -> Array:
    """The nearest place on the polygon, moved in until it is ``border`` from every edge.

    Where the polygon is too narrow for that, it is moved in less.
    """
    place = np.array(point, dtype=float)
    for _ in range(PUSHES):
        depth = -signed_distances(corners, place)[0]
        if depth >= border - STRAIGHT:
            break
        feet = nearest_on_edges(corners, place[None])[0]
        edge = int(np.linalg.norm(feet - place, axis=1).argmin())
        is_on_edge = abs(depth) < STRAIGHT
        inward = -outward_normals(corners)[edge] if is_on_edge else (place - feet[edge]) / depth
        place = feet[edge] + border * inward
        if signed_distances(corners, place)[0] > STRAIGHT:
            return np.asarray(feet[edge])
    return place


def check_simple(corners: Array) -> None:
    """Refuse an outline, in either direction, that encloses nothing or meets itself."""
    count = len(corners)
    if count < 3:
        raise InputError(f"needs at least 3 corners, not {count}")

    def edge(index: int) -> str:
        return f"the edge from corner {index + 1} to {(index + 1) % count + 1}"

    edges = _following(corners) - corners
    if (lengths := np.linalg.norm(edges, axis=1)).min() < LEAST_GAP:
        raise InputError(f"{edge(int(lengths.argmin()))} has no length")
    sides = _cross(edges, corners[:, None] - corners) / lengths  # of each (corner, edge)
    if np.abs(sides[:, lengths.argmax()]).max() < LEAST_GAP:
        raise InputError("its corners are all in one line")
    straddles = sides * np.roll(sides, -1, axis=0) < -STRAIGHT
    for first, second in np.argwhere(straddles & straddles.T).tolist():
        raise InputError(
            f"{edge(first)} crosses {edge(second)}; the corners must go in order round the panel"
        )
    gaps = np.linalg.norm(nearest_on_edges(corners, corners) - corners[:, None], axis=2)
    is_end = np.eye(count, dtype=bool) | np.roll(np.eye(count, dtype=bool), 1, axis=0)
    for corner, touched in np.argwhere((gaps < LEAST_GAP) & ~is_end).tolist():
        raise InputError(f"corner {corner + 1} touches {edge(touched)}")


def convex_parts(corners: Array) -> list[Array]:
    """Convex polygons that tile a simple one: its triangles, merged as Hertel and Mehlhorn do."""
    corners = corners[np.abs(turns(corners)) > STRAIGHT]
    if (turns(corners) > 0).all():
        return [corners]
    count = len(corners)
    flat = np.column_stack([corners, np.zeros(count)])
    triangles = triangulated(flat, np.arange(count), np.array([count])).tolist()
    parts = [each for each in triangles if signed_area(corners[each]) > STRAIGHT]
    for start, end in [pair for part in parts for pair in _edge_ends(part) if pair[0] < pair[1]]:
        one = next(part for part in parts if (start, end) in _edge_ends(part))
        other = next((part for part in parts if (end, start) in _edge_ends(part)), None)
        if other:
            merged = _starting_at(one, end)[:-1] + _starting_at(other, start)[:-1]
            if (turns(corners[merged]) > -STRAIGHT).all():
                parts = [*(part for part in parts if part not in (one, other)), merged]
    return [corners[part] for part in parts]


def _edge_ends(part: list[int]) -> list[tuple[int, int]]:
    return list(zip(part, part[1:] + part[:1], strict=True))


def _starting_at(part: list[int], corner: int) -> list[int]:
    first = part.index(corner)
    return part[first:] + part[:first]


def _following(corners: Array) -> Array:
    return np.roll(corners, -1, axis=0)


def _cross(first: Array, second: Array) -> Array:
    return np.asarray(first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0])
