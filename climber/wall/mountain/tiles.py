"""The mountain as a rock whose face is made a tile at a time. Importing it loads Numba."""

import math
from collections import OrderedDict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array, Flags, Indices
from climber.wall.mountain.face import COLUMNS, Face
from climber.wall.mountain.massif import massif
from climber.wall.mountain.plan import CELL, HALF_WIDTH, HEIGHT, SUMMIT_DEPTH, Mountain
from climber.wall.rock.generator import grid_faces
from climber.wall.rock.mesh import TriangleMesh, compact, normalized
from climber.wall.rock.solid import Rock, RockGrip

TILE_CELLS = 32
TILE = TILE_CELLS * CELL  # m
MARGIN_CELLS = 12  # of its neighbours, so that one tile can answer for any point on it
WARPED = 0.15  # m by which a point of the grid may be off its place
MOST_WITHIN = 0.4  # m. A surface further than this from a point may be found in the wrong place.
ACROSS = (COLUMNS - 1) // TILE_CELLS
UPWARD = math.ceil(HEIGHT / TILE + 1e-6)
KEPT = 64  # tiles, of 1.5 MB each
RAY_STEP = 0.6  # m between the places at which a ray looks for the tile that it is over
RAY_RANGE = 40.0  # m

Key = tuple[int, int]  # across and up


class Tile(NamedTuple):
    rock: Rock  # with its margin
    is_own: Flags  # for each triangle, whether it is not of the margin

    @property
    def mesh(self) -> TriangleMesh:
        """Its own triangles."""
        vertices, faces = self.rock.drawn
        return compact(TriangleMesh(vertices, faces[self.is_own]))


class MountainRock(Rock):
    """Its own meshes are the coarse massif. A query on the face goes to the tile there."""

    def __init__(self, mountain: Mountain) -> None:
        self.face = Face(mountain)
        coarse = massif(self.face)
        super().__init__("mountain", coarse, coarse)
        self._massif = Rock(self.id, coarse, coarse)
        self._tiles: OrderedDict[Key, Tile] = OrderedDict()
        self.back_y = mountain.pitches[-1].ledge_y + SUMMIT_DEPTH * 0.8  # where the tiles end

    def __reduce__(self) -> tuple[object, ...]:
        return mountain_rock, (self.face.mountain.seed,)

    def tile(self, key: Key) -> Tile:
        """A tile, which is made now if it is not at hand. Several threads may ask."""
        tile = self._tiles.pop(key, None) or self._make(key)
        self._tiles[key] = tile
        if len(self._tiles) > KEPT:
            self._tiles.popitem(last=False)
        return tile

    def has(self, key: Key) -> bool:
        """Whether a tile is at hand."""
        return key in self._tiles

    def work_on(self, key: Key) -> bool:
        """Take one step toward a tile that is ready for queries. Returns False if none is left."""
        if not self.has(key):
            self.tile(key)
        elif not (rock := self.tile(key).rock).is_prepared:
            rock.prepare()
        else:
            return False
        return True

    def keys_within(self, xs: tuple[float, float], heights: tuple[float, float]) -> list[Key]:
        """The tiles that overlap a rectangle of the face."""
        across = _overlapped(xs[0] + HALF_WIDTH, xs[1] + HALF_WIDTH, ACROSS)
        return [(i, j) for i in across for j in _overlapped(*heights, UPWARD)]

    def keys_near(self, point: Array, radius: float) -> list[Key]:
        """The tiles that come within a distance of a point, sideways and up: the nearest first."""
        x, _, z = point.tolist()
        keys = self.keys_within((x - radius, x + radius), (z - radius, z + radius))
        middle = (x + HALF_WIDTH) / TILE - 0.5, z / TILE - 0.5
        return sorted(keys, key=lambda key: math.dist(key, middle))

    def key_at(self, x: float, y: float, z: float) -> Key | None:
        """The tile that answers for a point, or None if that is not over the face."""
        if not (abs(x) < HALF_WIDTH and y < self.back_y):
            return None
        return int((x + HALF_WIDTH) / TILE), min(max(int(z // TILE), 0), UPWARD - 1)

    def around(self, point: Array) -> Rock:
        key = self.key_at(*np.asarray(point).tolist())
        return self.tile(key).rock if key else self._massif

    def near(self, points: Array, within: float) -> tuple[Indices, Array, Array]:
        """Points that no one tile covers are split in two, along their longer side."""
        if not len(points):
            return self._massif.near(points, within)
        xs, ys, zs = points.T.tolist()
        left, right, front, low, high = min(xs), max(xs), min(ys), min(zs), max(zs)
        key = self.key_at((left + right) / 2, front, (low + high) / 2)
        spare = MARGIN_CELLS * CELL - WARPED - min(within, MOST_WITHIN)
        size = max(right - left, high - low)
        if size <= 2 * spare or (key and _covers(key, (left, right), (low, high), spare)):
            return (self.tile(key).rock if key else self._massif).near(points, within)
        axis, middle = (0, (left + right) / 2) if size == right - left else (2, (low + high) / 2)
        is_first = points[:, axis] < middle
        found = []
        for own in (np.flatnonzero(is_first), np.flatnonzero(~is_first)):
            which, distances, normals = self.near(points[own], within)
            found.append((own[which], distances, normals))
        which, distances, normals = map(np.concatenate, zip(*found, strict=True))
        order = which.argsort()
        return which[order], distances[order], normals[order]

    def closest(self, point: Array) -> Array:
        return self.around(point).closest(point)

    def grip_near(self, near: Array, foot: bool, within: float, standoff: float) -> RockGrip | None:
        return self.around(near).grip_near(near, foot, within, standoff)

    def cast(
        self, origin: Array, direction: Array, within: float = math.inf
    ) -> tuple[float, Array] | None:
        """A ray with no limit makes no tile, and meets the massif where none is at hand."""
        way = normalized(np.asarray(direction, float))
        coarse = self._massif.cast(origin, way, within)
        length = min(coarse[0] if coarse else within, RAY_RANGE)
        for key, far in self._crossed(np.asarray(origin, float), way, length):
            if within < math.inf or self.has(key):
                hit = self.tile(key).rock.cast(origin, way, min(far + RAY_STEP, within))
                if hit:
                    return hit
        return coarse

    def _crossed(self, origin: Array, way: Array, length: float) -> Iterator[tuple[Key, float]]:
        """Each tile that a ray passes over, and the last distance at which it is seen there."""
        (x, y, z), (i, j, k) = origin.tolist(), way.tolist()
        last: Key | None = None
        for step in range(int(length / RAY_STEP) + 2):
            far = step * RAY_STEP
            key = self.key_at(x + far * i, y + far * j, z + far * k)
            if last and key != last:
                yield last, far - RAY_STEP
            last = key
        if last:
            yield last, length

    def _make(self, key: Key) -> Tile:
        heights = self.face.heights
        low, high = ((key[1] + end) * TILE - CELL / 2 for end in (0, 1))
        margin = MARGIN_CELLS * CELL
        first, last = heights.searchsorted([low - margin, high + margin]).tolist()
        left = key[0] * TILE_CELLS
        columns = range(
            max(left - MARGIN_CELLS, 0), min(left + TILE_CELLS + MARGIN_CELLS + 1, COLUMNS)
        )
        points = self.face.points(range(first, last), columns)
        mesh = TriangleMesh(points.reshape(-1, 3), grid_faces(points))
        own_rows = ((heights >= low) | (key[1] == 0)) & (heights < high)
        own_columns = (np.array(columns) >= left) & (np.array(columns) < left + TILE_CELLS)
        is_own = np.outer(own_rows[first : last - 1], own_columns[:-1]).ravel()
        return Tile(Rock(self.id, mesh, mesh), np.tile(is_own, 2))


def _covers(key: Key, xs: tuple[float, float], heights: tuple[float, float], spare: float) -> bool:
    """Whether a rectangle is within some distance of a tile's own part of the face."""
    left, low = key[0] * TILE - HALF_WIDTH - spare, key[1] * TILE - spare
    size = TILE + 2 * spare
    return left <= xs[0] and xs[1] <= left + size and low <= heights[0] and heights[1] <= low + size


def _overlapped(low: float, high: float, count: int) -> range:
    return range(max(int(low // TILE), 0), min(int(high // TILE) + 1, count))


@lru_cache(2)
def mountain_rock(seed: int) -> MountainRock:
    """One for each seed, so that a restart, a ghost and a search share their tiles."""
    return MountainRock(Mountain(seed))
