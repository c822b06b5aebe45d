"""A rock placed in the world, with its distance, ray and grip queries. Importing it loads Numba."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from climber.base.terms import Array, Indices
from climber.base.vectors import vector
from climber.wall.rock.bvh import Bvh, build_bvh, closest_points, first_hit, surface_patch
from climber.wall.rock.grip_surfaces import clear_point, settle_grip, wall_axes
from climber.wall.rock.mesh import TriangleMesh, normalized

LEVEL = 0.8  # the least upward part of the normal of a ledge


class RockGrip(NamedTuple):
    """Where a hand or a foot settles on a rock, and the surfaces that it presses on there."""

    point: Array  # where the knuckle or the toe goes
    axes: Array  # rows: right, up and out, of the rock averaged round that point
    bearings: tuple[tuple[Array, float], ...]  # normal and depth; a bare face's depth is infinite


@dataclass(frozen=True)
class Rock:
    """A rock's two meshes, in world metres and wound outward. Equality compares their shapes."""

    id: str
    drawn: TriangleMesh = field(compare=False, repr=False)  # what is seen, pointed at and gripped
    collision: TriangleMesh = field(compare=False, repr=False)  # what the body bumps into
    friction: float = 1.0  # as a multiple of usual rock's
    source: str = field(default="", compare=False)  # the file it came from, if any
    note: str = field(default="", compare=False)  # a new or doubtful scan's size and upward axis
    digest: str = field(init=False)  # of the shape

    def __post_init__(self) -> None:
        digest = hashlib.sha256()
        for array in (*self.drawn, *self.collision):
            digest.update(array.tobytes())
        object.__setattr__(self, "digest", digest.hexdigest()[:16])

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle it without its BVHs, which are rebuilt on demand."""
        return Rock, (self.id, self.drawn, self.collision, self.friction, self.source, self.note)

    def near(self, points: Array, within: float) -> tuple[Indices, Array, Array]:
        """The indices, signed distances and normals of the points near the collision mesh."""
        return closest_points(
            self._collision_bvh, np.ascontiguousarray(points, float), float(within)
        )[:3]

    def closest(self, point: Array) -> Array:
        """The nearest place on the drawn surface, at any distance."""
        place: Array = closest_points(self._drawn_bvh, np.array([point], float), np.inf)[3][0]
        return place

    def cast(
        self, origin: Array, direction: Array, within: float = np.inf
    ) -> tuple[float, Array] | None:
        """The distance along a ray to either side of the surface, and the outward normal there."""
        start = np.asarray(origin, float)
        way = normalized(np.asarray(direction, float))
        face, distance = first_hit(self._drawn_bvh, vector(start), vector(way))
        return (
            None
            if face < 0 or distance > within
            else (distance, self._drawn_bvh.normals[face].copy())
        )

    def grip_near(self, near: Array, foot: bool, within: float, standoff: float) -> RockGrip | None:
        """The best grip close to a point, or None if the rock is not ``within`` metres of it.

        The grip's point is ``standoff`` metres clear of the rock, where there is room for that.
        """
        found, _, normals, places = closest_points(self._drawn_bvh, np.array([near], float), within)
        if not len(found):
            return None
        axes = wall_axes(self._collision_bvh, places[0], normals[0])
        settled = settle_grip(self._drawn_bvh, places[0], axes, foot)
        return RockGrip(
            clear_point(self._collision_bvh, settled, axes[2], standoff), axes, settled.bearings
        )

    def around(self, point: Array) -> "Rock":
        """The rock whose meshes have the full detail round a point."""
        return self

    def ledges_near(self, point: Array, radius: float) -> Array:
        """Places on the level rock within a radius of a point, the nearest first."""
        pieces = surface_patch(self.around(point)._drawn_bvh, vector(point), radius, radius)
        places = pieces[pieces[:, 5] > LEVEL, :3]
        return np.asarray(places[((places - point) ** 2).sum(axis=1).argsort()])

    @property
    def is_prepared(self) -> bool:
        return "_drawn_bvh" in vars(self)

    def prepare(self) -> None:
        """Do now the work that the first query would do."""
        _ = self._drawn_bvh, self._collision_bvh

    @cached_property
    def _drawn_bvh(self) -> Bvh:
        return build_bvh(self.drawn)

    @cached_property
    def _collision_bvh(self) -> Bvh:
        return self._drawn_bvh if self.collision is self.drawn else build_bvh(self.collision)
