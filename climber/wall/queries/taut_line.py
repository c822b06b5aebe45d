"""The path of a taut line, such as a rope, over whatever is between its ends."""

import math

import numpy as np

from climber.base.terms import Array, Vector
from climber.base.vectors import UP, length, unit, vector
from climber.wall.queries.geometry import WallGeometry

CLEARANCE = 0.02  # m by which a bend stands off what it goes round
MOST_BENDS = 8
SWINGS = np.radians([2, 6, 15, 30, 50, 75, 100]).tolist()  # that are tried, to get past a solid
HALVINGS = 5  # of the last of those steps
SHORTEST = 0.05  # m: a shorter stretch is taken to be clear


def bends_between(
    geometry: WallGeometry, start: Vector, end: Vector, before: tuple[Vector, ...] = ()
) -> tuple[Vector, ...]:
    """Where a line bends. It stays at those bends from ``before`` that it still presses on."""
    bends = list(before)
    while bends and _is_clear(geometry, [start, *bends][-2], end):
        bends.pop()
    while len(bends) < MOST_BENDS:
        bend = _next_bend(geometry, np.array([start, *bends][-1]), np.array(end))
        if bend is None:
            break
        bends.append(vector(bend))
    return tuple(bends)


def _is_clear(geometry: WallGeometry, start: Vector, end: Vector) -> bool:
    span = math.dist(start, end)
    way = np.subtract(end, start)
    return span < SHORTEST or geometry.cast(np.array(start), way / span, span).distance > span


def _next_bend(geometry: WallGeometry, start: Array, end: Array) -> Array | None:
    """Where a ray from the start last touches a solid, as it swings aside to clear it."""
    span = length(end - start)
    if span < SHORTEST:
        return None
    ahead = (end - start) / span
    entry = geometry.cast(start, ahead, span)
    if entry.distance > span:
        return None
    # The way round an edge or a bulge lies between the normals where the line goes in and out.
    aside = entry.normal + geometry.cast(end, -ahead, span).normal + 1e-3 * UP
    aside = unit(aside - ahead * (aside @ ahead))

    def swung(angle: float) -> Array:
        return np.asarray(math.cos(angle) * ahead + math.sin(angle) * aside)

    def free_length(angle: float) -> float:
        return geometry.cast(start, swung(angle), span).distance

    blocked = 0.0
    touch = entry.distance
    for clear in SWINGS:
        if (distance := free_length(clear)) > span:
            break
        blocked, touch = clear, distance
    else:
        return None
    for _ in range(HALVINGS):
        middle = (blocked + clear) / 2
        if (distance := free_length(middle)) > span:
            clear = middle
        else:
            blocked, touch = middle, distance
    past = max(touch, SHORTEST) + CLEARANCE
    return np.asarray(start + past * swung(clear) + CLEARANCE * swung(clear + math.pi / 2))
