"""The body's collision capsules: the gaps between them, and rows of spheres that stand for them."""

import math

import numpy as np

from climber.base.algebra import (
    add,
    add_scaled,
    clip,
    dot,
    mat_vec,
    norm,
    put_row,
    row,
    sub,
    times,
    unit,
)
from climber.base.compiled import ANY, Struct, entry_point, floats, inline, ints
from climber.base.terms import Array, Indices, Vector
from climber.body.dynamics import BodyState, add_force
from climber.body.model import BodyModel
from climber.wall.queries.solids import Solids

SPACING = 1.2  # radii between the spheres of one capsule


class Spheres(Struct):
    """Queries of the solids take points, so each capsule is sampled along its axis."""

    shapes: Indices = ints(ANY)  # the capsule that each belongs to
    links: Indices = ints(ANY)
    offsets: Array = floats(ANY, 3)  # in its link
    radii: Array = floats(ANY)
    centres: Array = floats(ANY, 3)  # in the world, as last placed

    def __init__(self, model: BodyModel) -> None:
        capsules = zip(
            model.shape_ends[::2], model.shape_ends[1::2], model.shape_radii, strict=True
        )
        axes = [
            np.linspace(one, other, 1 + math.ceil(math.dist(one, other) / (SPACING * radius)))
            for one, other, radius in capsules
        ]
        self.shapes = np.repeat(np.arange(len(axes)), [len(axis) for axis in axes])
        self.links = model.shape_links[self.shapes]
        self.radii = model.shape_radii[self.shapes]
        self.offsets = self.centres = np.concatenate(axes)

    def depths(self, body: BodyState, solids: Solids) -> Array:
        """The metres by which each sphere is inside a solid, or else 0."""
        place_spheres(self, body)
        near = solids.near(self.centres, float(self.radii.max()))
        depths = np.zeros(len(self.radii))
        np.maximum.at(depths, near.points, self.radii[near.points] - near.distances)
        return depths

    def at_ends(self) -> Array:
        """Whether each sphere is the first or the last of its capsule."""
        changes = np.diff(self.shapes, prepend=-1, append=-1) != 0
        return np.asarray(changes[:-1] | changes[1:])


@inline
def sphere_centre(spheres: Spheres, body: BodyState, sphere: int) -> Vector:
    link = spheres.links[sphere]
    return add(row(body.origins, link), mat_vec(body.rotations, link, row(spheres.offsets, sphere)))


@entry_point
def place_spheres(spheres: Spheres, body: BodyState) -> None:
    for sphere in range(len(spheres.links)):
        put_row(spheres.centres, sphere, sphere_centre(spheres, body, sphere))


@inline
def _closest_on_axes(ends: Array, first: int, second: int) -> tuple[Vector, Vector]:
    p, q = row(ends, 2 * first), row(ends, 2 * second)
    u, v, w = sub(row(ends, 2 * first + 1), p), sub(row(ends, 2 * second + 1), q), sub(p, q)
    uu, vv, uv = dot(u, u) + 1e-9, dot(v, v) + 1e-9, dot(u, v)
    s = clip((uv * dot(v, w) - vv * dot(u, w)) / (uu * vv - uv * uv), 0.0, 1.0)
    t = clip((uv * s + dot(v, w)) / vv, 0.0, 1.0)
    s = clip((uv * t - dot(u, w)) / uu, 0.0, 1.0)
    return add_scaled(p, u, s), add_scaled(q, v, t)


@inline
def gap_of_pair(model: BodyModel, body: BodyState, pair: int) -> tuple[float, Vector, Vector]:
    """The metres between two capsules that can meet, and the nearest points of their axes."""
    first, second = model.shape_pairs[pair, 0], model.shape_pairs[pair, 1]
    here, there = _closest_on_axes(body.shape_ends, first, second)
    gap = norm(sub(here, there)) - model.shape_radii[first] - model.shape_radii[second]
    return gap, here, there


@inline
def gap_jacobian(
    model: BodyModel, body: BodyState, pair: int, here: Vector, there: Vector, line: Array
) -> None:
    """Add to ``line`` how fast a pair's gap opens with each degree of freedom."""
    apart = unit(sub(here, there))
    one = model.shape_links[model.shape_pairs[pair, 0]]
    other = model.shape_links[model.shape_pairs[pair, 1]]
    add_force(model, body, one, here, apart, line)
    add_force(model, body, other, here, times(apart, -1.0), line)
