"""A wall's solid parts as boxes, and how far a point is from them."""

from typing import NamedTuple

import numpy as np

from climber.algebra import ZERO, along, clip, dot, norm, put, row, sub, times
from climber.compiled import kernel
from climber.terms import Array, Indices
from climber.wall.model import PANEL_DEPTH, Wall

MOST_SURFACES = 96  # near the whole body at once; any more are left to the engine's contacts


class Boxes(NamedTuple):
    centres: Array  # (n, 3)
    axes: Array  # (n, 3, 3), an axis a row
    halves: Array  # (n, 3) half the size along each axis


class Surfaces(NamedTuple):
    """The surfaces near some points, one row for each pair."""

    points: Indices
    distances: Array
    normals: Array


def boxes(wall: Wall) -> Boxes:
    return Boxes(
        np.array([panel.point(0, panel.size[1] / 2, -PANEL_DEPTH / 2) for panel in wall.panels]),
        np.array([panel.axes for panel in wall.panels]),
        np.array([(*panel.size, PANEL_DEPTH) for panel in wall.panels]) / 2,
    )


@kernel
def surfaces_near(solids: Boxes, points: Array, within: float) -> Surfaces:
    """The ground and the boxes within a distance of each point. Inside, distances are negative."""
    which = np.empty(MOST_SURFACES, np.int64)
    distances, normals = np.empty(MOST_SURFACES), np.empty((MOST_SURFACES, 3))
    count = 0
    for i in range(len(points)):
        point = row(points, i)
        for box in range(-1, len(solids.centres)):
            distance, normal = point[2], (0.0, 0.0, 1.0)
            if box >= 0:
                offset, axes = sub(point, row(solids.centres, box)), solids.axes[box]
                outside, distance = ZERO, -np.inf
                for j in range(3):
                    side, half = dot(offset, row(axes, j)), solids.halves[box, j]
                    outside = along(outside, row(axes, j), side - clip(side, -half, half))
                    if abs(side) - half > distance:
                        distance = abs(side) - half
                        normal = times(row(axes, j), 1.0 if side >= 0 else -1.0)
                if distance > 0:
                    distance = norm(outside)
                    normal = times(outside, 1 / distance)
            if distance < within and count < MOST_SURFACES:
                which[count], distances[count] = i, distance
                put(normals, count, normal)
                count += 1
    return Surfaces(which[:count], distances[:count], normals[:count])
