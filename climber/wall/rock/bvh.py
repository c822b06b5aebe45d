"""A bounding volume hierarchy (BVH) over a mesh, and the compiled queries that search it."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.algebra import (
    ZERO,
    add_scaled,
    clip,
    cross,
    dot,
    norm,
    put_row,
    row,
    sub,
    times,
    unit,
)
from climber.base.compiled import inline, kernel
from climber.base.terms import Array, Flags, Indices, Vector
from climber.wall.rock.mesh import TriangleMesh, area_vectors, group_sums, normalized, open_edges

LEAF_FACES = 4  # at most
STACK_SIZE = 128  # nodes, in a traversal's stack
CREASE = math.cos(math.radians(30))  # normals are not smoothed over a sharper bend than this
BLEND = 0.02  # m. Nearer than this, the smoothed normal outweighs the direction to the point.
TIE = 1e-9  # m: faces whose distances differ by less share the nearest edge or corner
VOTING_RAYS = 7  # rays that check a point which seems to be inside
VOTING_SPREAD = 1.5  # the tangent of their angle from the direction to the surface
MIN_VOTING_DEPTH = 1e-3  # m: a shallower point counts as on the surface, and is not checked
MAX_PIECES = 20_000  # in one patch, which bounds its cost on a crumpled scan


class Bvh(NamedTuple):
    """A complete binary tree of axis-aligned boxes.

    Node 1 is the root, node i has children 2i and 2i + 1, and the second half are leaves.
    """

    boxes: Array  # (nodes, 6): the low corner, then the high
    starts: Indices  # where each leaf's faces begin, and where the last one's end
    corners: Array  # (faces, 3, 3)
    normals: Array  # (faces, 3)
    corner_normals: Array  # (faces, 3, 3)
    on_rim: Flags  # whether the face touches an open edge


def build_bvh(mesh: TriangleMesh) -> Bvh:
    """Build the tree, by median splits along each node's longest side."""
    vectors = area_vectors(mesh)
    has_area = vectors.any(axis=1)
    faces = mesh.faces[has_area]
    vectors = vectors[has_area]
    levels = max(0, math.ceil(math.log2(len(faces) / LEAF_FACES)))
    order = np.arange(len(faces))
    centres = mesh.vertices[faces].mean(axis=1)
    for level in range(levels):
        starts = _node_starts(len(faces), level)
        points = centres[order]
        low = np.minimum.reduceat(points, starts[:-1])
        sides = np.maximum.reduceat(points, starts[:-1]) - low
        node = np.repeat(np.arange(len(low)), np.diff(starts))
        axis = sides.argmax(axis=1)[node]
        across = (points[np.arange(len(node)), axis] - low[node, axis]) / (sides.max() + 1)
        order = order[np.argsort(node + across, kind="stable")]
    faces = faces[order]
    vectors = vectors[order]
    starts = _node_starts(len(faces), levels)

    corners = mesh.vertices[faces]
    normals = normalized(vectors)
    low = np.minimum.reduceat(corners.min(axis=1), starts[:-1])
    high = np.maximum.reduceat(corners.max(axis=1), starts[:-1])
    boxes = np.zeros((2 * len(low), 6))
    while len(low):
        boxes[len(low) : 2 * len(low)] = np.hstack([low, high])
        low, high = np.minimum(low[:-1:2], low[1::2]), np.maximum(high[:-1:2], high[1::2])

    # Weighted by angle, a vertex's normal tells inside from out however sharp it is.
    onward = normalized(np.roll(corners, -1, axis=1) - corners)
    angles = np.arccos(np.clip(-(onward * np.roll(onward, 1, axis=1)).sum(axis=2), -1, 1))
    shares = (angles[..., None] * normals[:, None]).reshape(-1, 3)
    corner_normals = normalized(group_sums(faces.ravel(), shares, len(mesh.vertices)))[faces]
    on_rim = np.isin(faces, open_edges(mesh)).sum(axis=1) > 0
    return Bvh(boxes, starts, corners, normals, corner_normals, on_rim)


def _node_starts(count: int, level: int) -> Indices:
    """Where the faces of each node on a level begin, and where the last node's end."""
    return np.arange(0, (count << level) + 1, count, dtype=np.int64) >> level


@inline
def _squared_gap(boxes: Array, node: int, point: Vector) -> float:
    """The squared distance from a point to a node's box."""
    x = max(boxes[node, 0] - point[0], point[0] - boxes[node, 3], 0.0)
    y = max(boxes[node, 1] - point[1], point[1] - boxes[node, 4], 0.0)
    z = max(boxes[node, 2] - point[2], point[2] - boxes[node, 5], 0.0)
    return float(x * x + y * y + z * z)


@inline
def _triangle(corners: Array, i: int) -> tuple[Vector, Vector, Vector]:
    return (
        (corners[i, 0, 0], corners[i, 0, 1], corners[i, 0, 2]),
        (corners[i, 1, 0], corners[i, 1, 1], corners[i, 1, 2]),
        (corners[i, 2, 0], corners[i, 2, 1], corners[i, 2, 2]),
    )


@inline
def _closest_barycentric(ab: Vector, ac: Vector, offset: Vector) -> tuple[float, float, bool]:
    """The closest point of triangle abc to a + offset, as a + u ab + v ac.

    Returns u, v, and whether that point is inside the triangle and not on an edge.
    """
    bb, bc, cc, b, c = dot(ab, ab), dot(ab, ac), dot(ac, ac), dot(offset, ab), dot(offset, ac)
    u, v, whole = cc * b - bc * c, bb * c - bc * b, bb * cc - bc * bc
    if u > 0 and v > 0 and u + v < whole:
        return u / whole, v / whole, True
    u, v = clip(b / bb, 0.0, 1.0), clip(c / cc, 0.0, 1.0)
    far = bb - 2 * bc + cc
    across = c - b - bc + bb
    w = clip(across / far, 0.0, 1.0)
    # Squared distances to the three sides, without the term that they all share.
    to_ab, to_ac = u * (u * bb - 2 * b), v * (v * cc - 2 * c)
    to_bc = bb - 2 * b + w * (w * far - 2 * across)
    if to_bc < min(to_ab, to_ac):
        return 1 - w, w, False
    return (u, 0.0, False) if to_ab < to_ac else (0.0, v, False)


@kernel
def closest_points(bvh: Bvh, points: Array, within: float) -> tuple[Indices, Array, Array, Array]:
    """Find the closest place on the mesh for each point that is ``within`` a distance of it.

    Returns the indices of those points, their signed distances (negative inside), the outward
    normals and the closest places.
    """
    boxes, starts, corners, face_normals, corner_normals, on_rim = bvh
    which = np.empty(len(points), np.int64)
    distances = np.empty(len(points))
    normals = np.empty((len(points), 3))
    places = np.empty((len(points), 3))
    stack = np.empty(STACK_SIZE, np.int64)
    leaves = len(boxes) // 2
    count = 0
    for i in range(len(points)):
        point = row(points, i)
        best = -1
        least = within
        height = 0.0
        away = point
        shares = (0.0, 0.0, False)
        stack[0] = 1
        top = 1
        while top:
            top -= 1
            node = stack[top]
            if not _squared_gap(boxes, node, point) <= (least + TIE) ** 2:
                continue
            if node < leaves:
                swap = int(
                    _squared_gap(boxes, 2 * node, point) < _squared_gap(boxes, 2 * node + 1, point)
                )
                stack[top], stack[top + 1] = 2 * node + swap, 2 * node + 1 - swap
                top += 2
                continue
            for face in range(starts[node - leaves], starts[node - leaves + 1]):
                a, b, c = _triangle(corners, face)
                ab, ac, offset = sub(b, a), sub(c, a), sub(point, a)
                above = dot(offset, row(face_normals, face))
                if abs(above) > least + TIE:
                    continue
                u, v, inner = _closest_barycentric(ab, ac, offset)
                gap = add_scaled(add_scaled(offset, ab, -u), ac, -v)
                distance = norm(gap)
                # At a sharp edge, only the face most square to the point tells inside from out.
                if distance < least - TIE or (distance < least + TIE and abs(above) > abs(height)):
                    best = face
                    least = distance
                    height = above
                    away = gap
                    shares = (u, v, inner)
        if best < 0:
            continue
        u, v, inner = shares
        a, b, c = _triangle(corner_normals, best)
        past_rim = on_rim[best] and not inner and least > abs(height) + TIE
        flat = row(face_normals, best)
        smooth = ZERO
        for normal, share in ((a, 1 - u - v), (b, u), (c, v)):
            smooth = add_scaled(smooth, normal if dot(normal, flat) > CREASE else flat, share)
            if share == 1:
                height = dot(away, normal)
        side = -1.0 if height < 0 and not past_rim else 1.0
        if (
            side < 0
            and least > MIN_VOTING_DEPTH
            and _is_outside_by_vote(bvh, point, times(away, -1 / least))
        ):
            side = 1.0
            smooth = ZERO
        which[count] = i
        distances[count] = side * least
        put_row(
            normals,
            count,
            unit(add_scaled(times(smooth, min(BLEND, BLEND**2 / (least + TIE))), away, side)),
        )
        put_row(places, count, sub(point, away))
        count += 1
    return which[:count], distances[:count], normals[:count], places[:count]


@kernel
def first_hit(bvh: Bvh, origin: Vector, direction: Vector) -> tuple[int, float]:
    """The first face along a ray, or -1, and the distance to it in lengths of ``direction``."""
    boxes = bvh.boxes
    starts = bvh.starts
    corners = bvh.corners
    stack = np.empty(STACK_SIZE, np.int64)
    leaves = len(boxes) // 2
    best = -1
    least = np.inf
    stack[0] = 1
    top = 1
    while top:
        top -= 1
        node = stack[top]
        enter = 0.0
        leave = least
        for axis in range(3):
            low = (boxes[node, axis] - TIE - origin[axis]) / direction[axis]
            high = (boxes[node, axis + 3] + TIE - origin[axis]) / direction[axis]
            enter, leave = max(enter, min(low, high)), min(leave, max(low, high))
        if enter > leave:
            continue
        if node < leaves:
            stack[top], stack[top + 1] = 2 * node, 2 * node + 1
            top += 2
            continue
        for face in range(starts[node - leaves], starts[node - leaves + 1]):
            a, b, c = _triangle(corners, face)
            ab, ac, offset = sub(b, a), sub(c, a), sub(origin, a)
            p, q = cross(direction, ac), cross(offset, ab)
            scale = 1 / dot(ab, p)
            u, v, distance = scale * dot(offset, p), scale * dot(direction, q), scale * dot(ac, q)
            if u >= -TIE and v >= -TIE and u + v <= 1 + TIE and 0 <= distance < least:
                best = face
                least = distance
    return best, least


@kernel
def _is_outside_by_vote(bvh: Bvh, point: Vector, toward: Vector) -> bool:
    """Whether most rays in a cone round ``toward`` hit the front of a face.

    Simplifying can fold a face over, and then the nearest face alone gives the wrong side.
    """
    side = unit(cross(toward, (1.0, 0.0, 0.0) if abs(toward[0]) < 0.5 else (0.0, 1.0, 0.0)))
    other = cross(toward, side)
    votes = 0
    for i in range(VOTING_RAYS):
        turn = 2 * math.pi * i / VOTING_RAYS
        way = add_scaled(
            toward, add_scaled(times(side, math.cos(turn)), other, math.sin(turn)), VOTING_SPREAD
        )
        face, _ = first_hit(bvh, point, way)
        if face >= 0:
            votes += 1 if dot(row(bvh.normals, face), way) < 0 else -1
    return votes > 0


@kernel
def surface_patch(bvh: Bvh, centre: Vector, radius: float, side: float) -> Array:
    """The surface within a sphere, cut into triangles no longer than ``side``.

    Each row has a triangle's centroid, its normal, its area, and its three corners relative to the
    centroid.
    """
    boxes = bvh.boxes
    starts = bvh.starts
    corners = bvh.corners
    normals = bvh.normals
    stack = np.empty(STACK_SIZE, np.int64)
    leaves = len(boxes) // 2
    pieces = np.empty((MAX_PIECES, 16))
    count = 0
    uncut = [_triangle(corners, 0)]
    uncut.clear()
    stack[0] = 1
    top = 1
    while top:
        top -= 1
        node = stack[top]
        if _squared_gap(boxes, node, centre) > radius**2:
            continue
        if node < leaves:
            stack[top], stack[top + 1] = 2 * node, 2 * node + 1
            top += 2
            continue
        for face in range(starts[node - leaves], starts[node - leaves + 1]):
            uncut.append(_triangle(corners, face))
            while uncut:
                a, b, c = uncut.pop()
                for _ in range(2):  # until the longest side is from a to b
                    if dot(sub(b, a), sub(b, a)) < max(
                        dot(sub(c, b), sub(c, b)), dot(sub(a, c), sub(a, c))
                    ):
                        a, b, c = b, c, a
                ab, ac = sub(b, a), sub(c, a)
                middle = add_scaled(add_scaled(a, ab, 1 / 3), ac, 1 / 3)
                longest = norm(ab)
                distance = norm(sub(middle, centre))
                if longest > side and distance < radius + longest:
                    uncut.append((a, add_scaled(a, ab, 0.5), c))
                    uncut.append((add_scaled(a, ab, 0.5), b, c))
                elif distance < radius and count < MAX_PIECES:
                    values = (*middle, *row(normals, face), norm(cross(ab, ac)) / 2)
                    for j, value in enumerate(
                        (*values, *sub(a, middle), *sub(b, middle), *sub(c, middle))
                    ):
                        pieces[count, j] = value
                    count += 1
    return pieces[:count]
