"""The direction that a wall faces near a point: a weighted mean of the normals around it."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array, Indices
from climber.base.vectors import UP, unit
from climber.wall.queries.boxes import Boxes
from climber.wall.rock.mesh import TriangleMesh, area_vectors, group_sums

NEARBY = 0.9  # m within which all panels have about the same weight
PATCHES_ACROSS = 14  # along the longest side of a rock
ROCK_WEIGHT = 0.4  # of a square metre of rock, where a panel has 1


class Faces(NamedTuple):
    """For each box, the climbable side that is turned toward some point."""

    squared_distances: Array  # from the point to the box
    normals: Array
    heights: Array  # of the point over that side; minus infinity if no such side faces it


class Patches(NamedTuple):
    """A rock's triangles, merged into a few hundred cells of a grid."""

    centres: Array
    normals: Array  # the mean over each cell's area
    areas: Array


def faces_toward(point: Array, boxes: Boxes, blocks: Indices) -> Faces:
    """A panel has one climbable side. The boxes listed in ``blocks`` have their four sides."""
    _, axes, halves, shapes = boxes
    local = boxes.local(point)
    excess = local - np.minimum(np.maximum(local, -halves), halves)
    normals = axes[:, 2]
    heights = local[:, 2] - halves[:, 2]
    if len(blocks):
        aside = excess[blocks] * (1, 0, 1)
        gaps = np.sqrt((aside**2).sum(1))
        normals = normals.copy()
        normals[blocks] = (aside[:, None] @ axes[blocks])[:, 0] / (gaps[:, None] + 1e-12)
        heights[blocks] = np.where(gaps > 0, gaps, -math.inf)
    squares = (excess**2).sum(1)
    for box, shape in shapes.items():
        squares[box] = max(shape.distances(local[box, None])[0][0], 0.0) ** 2
    return Faces(squares, normals, heights)


def rock_patches(rock: TriangleMesh) -> Patches:
    vectors = area_vectors(rock)
    centres = rock.vertices[rock.faces].mean(1)
    cells = (centres - centres.min(0)) // (np.ptp(rock.vertices, axis=0).max() / PATCHES_ACROSS)
    keys, groups = np.unique(cells @ (PATCHES_ACROSS + 1) ** np.arange(3), return_inverse=True)
    areas = np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12
    totals = group_sums(groups, np.hstack([centres * areas, vectors, areas]), len(keys))
    return Patches(totals[:, :3] / totals[:, 6:], totals[:, 3:6] / totals[:, 6:], totals[:, 6])


def mean_normal(point: Array, faces: Faces, rocks: list[Patches]) -> Array:
    """The unit mean of the normals, in which near surfaces that face the point weigh most."""
    weights = _in_front(faces.heights) / (faces.squared_distances + NEARBY**2) ** 2
    total = weights @ faces.normals
    total_weight = weights.sum()
    for centres, normals, areas in rocks:
        offsets = point - centres
        in_front = _in_front((offsets * normals).sum(1))
        weights = ROCK_WEIGHT * areas * in_front / ((offsets**2).sum(1) + NEARBY**2) ** 2
        total = total + weights @ normals
        total_weight += weights.sum()
    return unit(total / total_weight) if total_weight else UP


def _in_front(heights: Array) -> Array:
    """1 for a point in front of a surface, falling to nearly 0 at ``NEARBY`` behind it."""
    return np.minimum(np.maximum(1 + heights / NEARBY, 1e-3), 1)
