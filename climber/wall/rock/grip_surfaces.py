"""Finds the bearing surfaces under a hand or a shoe on rock, in the terms of a marked hold."""

import math
from typing import NamedTuple

import numpy as np

from climber.base.algebra import cross
from climber.base.terms import Array
from climber.base.vectors import vector
from climber.wall.rock.bvh import Bvh, closest_points, surface_patch
from climber.wall.rock.mesh import normalized

BODY_RADIUS = 0.6  # m of rock that the body lines up with
BODY_PIECE = 0.2  # m, the longest triangle when that rock is sampled
SEARCH_RADIUS = 0.11  # m of rock that is searched for a limb, including where it may slide to
SEARCH_PIECE = 0.02  # m, the longest triangle in that search. Halving it costs four times as much.
HAND_WIDTH = 0.08  # m, across four fingers
TOE_WIDTH = 0.05  # m
SETTLE = 0.05  # m that a limb slides to a better surface; the weight falls to 0 at twice this
COVER = 0.03  # m that a limb covers either side of its place; the weight falls to 0 at twice this
FINGER = 0.01  # m, a fingertip's radius. Rock that a fingertip cannot reach is ignored.
FINGER_SQUEEZE = 0.7  # the share of that radius which a fingertip can be squeezed to
LEAST_DEPTH = 0.004  # m
MOST_BEARINGS = 3
DISTINCT = math.cos(math.radians(55))  # the normals of two bearings differ by more than this
MIN_SCORE = 0.15  # of the best bearing's score, for another to count

# A bearing is the rock that faces one of twelve directions along the wall, and is tipped out of
# the wall by more than one of these angles. 90° is a flat edge.
_DIRECTIONS = np.radians(np.arange(0, 360, 30))
_DIRECTION_SPREAD = math.cos(math.radians(35))
_TILTS = np.cos(np.radians([25, 50, 75, 100]))
_FLOOR = 1 - 1e-9  # the upward part of the normal of what has been made level
_BEHIND = math.cos(math.radians(150))  # fingers do not curl further than this

# These only rank the bearings. The grip model decides how much force one holds.
_DEPTHS = (0.0, 0.01, 0.02, 0.06)
_DEPTH_SCORES = (0.0, 0.7, 1.0, 1.4)
UPWARD_BONUS = 0.4  # the share added to the score of a surface facing up, or taken if down

# The places tried for a knuckle or a toe: metres out from the rock, and how far that offset
# leans from the wall's normal to the bearing's. Straight out is best: it clears a ledge's lip.
_STEPS = np.arange(0.02, 0.125, 0.005)
_LEANS = np.array([0.15, 0.5, 0.85])
LEAN_COST = 0.1  # m of distance that cost as much as a lean of 1


class SettledGrip(NamedTuple):
    """Where a limb settles, and the bearing surfaces there."""

    place: Array  # on the rock
    bearings: tuple[tuple[Array, float], ...]  # the normal and the depth of each, best first


class _Pieces(NamedTuple):
    """The triangles that protrude from the wall, in the wall's axes."""

    middles: Array
    moments: Array  # for each: area times 1, normal, middle, and mean square distance out
    directions: Array  # (directions, pieces): 1 where it faces that direction
    tilts: Array  # (tilts, pieces): 1 where it is tipped further than that


def wall_axes(bvh: Bvh, place: Array, normal: Array) -> Array:
    """The right, up and out axes of the rock round a place, averaged at the scale of a body."""
    pieces = surface_patch(bvh, vector(place), BODY_RADIUS, BODY_PIECE)
    normals = pieces[:, 3:6]
    gaps = pieces[:, :3] - place
    weights = pieces[:, 6] * (1 - (gaps * gaps).sum(axis=1) / BODY_RADIUS**2)
    # The body lines up with a wall, and not with its flat top. A slot's floor has a roof to cancel.
    weights *= (normals[:, 2] < _FLOOR) | (normals[:, 2] < -_FLOOR).any()
    # Faces that point away are left out, or the far side of a fin would cancel the near side. This
    # is done twice: the first normal may be of one wall of a crack, and the other wall must count.
    out = normal
    for _ in range(2):
        out = normalized((weights * (normals @ out > _BEHIND)) @ normals + FINGER**2 * normal)
    level = math.hypot(out[0], out[1])
    right = (-out[1] / level, out[0] / level, 0.0) if level > 1e-6 else (1.0, 0.0, 0.0)
    return np.array([right, cross(vector(out), right), out])


def settle_grip(bvh: Bvh, place: Array, axes: Array, foot: bool) -> SettledGrip:
    """Slide from a place on the rock to the best surface near it, and find the bearings there."""
    width = TOE_WIDTH if foot else HAND_WIDTH
    rock = surface_patch(bvh, vector(place), SEARCH_RADIUS, SEARCH_PIECE)
    pieces = _protrusions(bvh, rock, place, axes)
    scores, normals, depths, middles = _candidates(pieces, np.zeros(3), width, SETTLE)
    if scores.any():
        centre = middles[np.argmax(scores * (1 + UPWARD_BONUS * normals @ axes[:, 2]))]
        scores, normals, depths, _ = _candidates(pieces, centre, width, COVER)
    if not scores.any():
        under = np.linalg.norm(rock[:, :3] - place, axis=1) < width / 2
        shown = np.maximum(rock[:, 3:6] @ axes[2], 0)
        mean = (rock[:, 6] * under * shown) @ rock[:, 3:6] + FINGER**2 * axes[2]
        return SettledGrip(place, ((normalized(mean), math.inf),))
    bearings: list[tuple[Array, float]] = []
    least = MIN_SCORE * scores.max()
    scores = scores * (1 + UPWARD_BONUS * normals @ axes[:, 2]) * (scores > least)
    while len(bearings) < MOST_BEARINGS and scores.any():
        best = np.argmax(scores)
        bearings.append((normals[best] @ axes, float(depths[best])))
        scores[normals @ normals[best] > DISTINCT] = 0
    return SettledGrip(place + centre @ axes, tuple(bearings))


def clear_point(bvh: Bvh, found: SettledGrip, out: Array, standoff: float) -> Array:
    """The nearest point to a grip that is ``standoff`` clear of the rock, or else the clearest."""
    normal, _ = found.bearings[0]
    directions = normalized(out + _LEANS[:, None] * (normal - out))
    points = (found.place + directions[:, None] * _STEPS[:, None]).reshape(-1, 3)
    which, distances, _, _ = closest_points(bvh, points, standoff)
    lacking = np.zeros(len(points))
    lacking[which] = np.round(standoff - distances, 3)
    costs = (LEAN_COST * _LEANS[:, None] + _STEPS).ravel()
    point: Array = points[np.lexsort((costs, lacking))[0]]
    return point


def _protrusions(bvh: Bvh, rock: Array, place: Array, axes: Array) -> _Pieces:
    """The triangles of a ``surface_patch`` that tilt out of the wall and that a finger reaches."""
    out = axes[2]
    facing = rock[:, 3:6] @ out
    rock = rock[(facing < _TILTS[0]) & (facing > _BEHIND)]
    # A fingertip also reaches into the corner at the back of an edge, so it is tried further out.
    normals = rock[:, 3:6]
    outward = normalized(out - normals * (normals @ out)[:, None])
    room = FINGER_SQUEEZE * FINGER
    cramped, _, _, _ = closest_points(bvh, rock[:, :3] + FINGER * normals + room * outward, room)
    rock = np.delete(rock, cramped, axis=0)

    middles = (rock[:, :3] - place) @ axes.T
    normals = rock[:, 3:6] @ axes.T
    squares = middles[:, 2] ** 2 + ((rock[:, 7:].reshape(-1, 3, 3) @ out) ** 2).sum(axis=1) / 12
    moments = rock[:, 6:7] * np.column_stack([np.ones(len(rock)), normals, middles, squares])
    directions = (
        np.column_stack([np.cos(_DIRECTIONS), np.sin(_DIRECTIONS)]) @ normalized(normals[:, :2]).T
        > _DIRECTION_SPREAD
    )
    return _Pieces(middles, moments, 1.0 * directions, 1.0 * (normals[:, 2] < _TILTS[:, None]))


def _candidates(
    pieces: _Pieces, centre: Array, width: float, span: float
) -> tuple[Array, Array, Array, Array]:
    """The score, normal, depth and centre of a candidate bearing for each direction and tilt."""
    right, up, _ = (pieces.middles - centre).T
    cos, sin = np.cos(_DIRECTIONS)[:, None], np.sin(_DIRECTIONS)[:, None]
    across = np.clip(0.5 + (width / 2 - np.abs(cos * up - sin * right)) / SEARCH_PIECE, 0, 1)
    ahead = np.clip(2 - np.abs(cos * right + sin * up) / span, 0, 1)
    weights = (pieces.directions * across * ahead)[:, None] * pieces.tilts
    totals = weights.reshape(len(_DIRECTIONS) * len(_TILTS), -1) @ pieces.moments
    areas = totals[:, 0]
    means = totals / np.maximum(areas, np.finfo(float).tiny)[:, None]
    normals = normalized(means[:, 1:4])
    middles = means[:, 4:7]
    # Many small ripples have the area of an edge, but not its height. A strip's height is √12
    # standard deviations.
    heights = np.sqrt(12 * np.maximum(means[:, 7] - middles[:, 2] ** 2, 0))
    depths = np.minimum(areas / width, heights / np.sqrt(1 - normals[:, 2] ** 2))
    depths = depths * (np.minimum(depths, heights) >= LEAST_DEPTH)
    scores = np.interp(depths, _DEPTHS, _DEPTH_SCORES) * (1 - normals[:, 2]) ** 2
    return scores, normals, depths, middles
