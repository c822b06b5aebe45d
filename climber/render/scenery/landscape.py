"""What stands round every wall: a meadow with trees, bushes and boulders."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from climber.base.terms import Array
from climber.render.materials.palette import Colour, rgb
from climber.render.materials.textures import GRASS_REPEAT, GRASS_SHADE
from climber.render.mesh import Mesh, Ring, ellipsoid, loft, merge, surface, tube_triangles
from climber.render.scenery.daylight import Daylight

GROUND_LEVEL = -0.03  # m. The mats' top is the simulation's ground, and they stand above this.
MEADOW = 200.0  # m beyond the clearing, to the forest's edge
SIDES = 24
MOTTLE = 0.07  # of the ground's colour, from one vertex to the next
PINES = 84
BROADLEAVES = 14
BUSHES = 16
BOULDERS = 18
TREE_DISTANCES = (14.0, 95.0)  # m beyond the clearing, so that the camera never meets one
LOW_DISTANCES = (12.5, 26.0)
COPSES = 11
NEEDLES, BARK, BUSH, GRANITE = rgb(0x2F6B47), rgb(0x5E4631), rgb(0x4F8A42), rgb(0xA09C96)


def ground(shadowed: float, edge: float, colour: Colour, *, grassy: bool) -> tuple[Mesh, Mesh]:
    """A disc out to where shadows fall; and a ring from there to the edge, with no texture.

    Both are in rings so that haze, which is worked out at vertices, thickens smoothly.
    """
    radii = np.concatenate([np.geomspace(edge, shadowed, 7), shadowed * np.array([0.6, 0.3, 0.0])])
    angles = np.arange(SIDES) * math.tau / SIDES
    x, y = np.outer(radii, np.cos(angles)), np.outer(radii, np.sin(angles))
    points = np.stack([x, y, np.full_like(x, GROUND_LEVEL)], -1).reshape(-1, 3)
    patches = np.random.default_rng(4).normal(0, MOTTLE if grassy else 0.01, (len(points), 1))
    patches[-SIDES:] = 0
    colours = np.array(colour) * (1 + patches * (1.3, 0.7, 0.5))
    uvs = points[6 * SIDES :, :2] / GRASS_REPEAT
    plain = GRASS_SHADE if grassy else 1.0
    return (
        surface(points[6 * SIDES :], tube_triangles(4, SIDES), colours[6 * SIDES :], uvs=uvs),
        surface(points[: 7 * SIDES], tube_triangles(7, SIDES), plain * colours[: 7 * SIDES]),
    )


@lru_cache(8)
def vegetation(clearing: int, light: Daylight) -> Mesh:
    """The trees, bushes and boulders outside a clearing of this radius, each with a blob shadow."""
    random = np.random.default_rng(8)
    shade = _shade(light.grass)
    kinds = (
        (_pine(), PINES, TREE_DISTANCES, (4.5, 9.5)),
        (_broadleaf(light.leaves), BROADLEAVES, (15.0, 45.0), (4.0, 6.5)),
        (_lump(BUSH, 1), BUSHES, LOW_DISTANCES, (0.5, 1.1)),
        (_lump(GRANITE, 2), BOULDERS, LOW_DISTANCES, (0.3, 1.2)),
    )
    copses = np.arange(COPSES) * math.tau / COPSES
    placed = []
    for shape, count, (near, far), sizes in kinds:
        spread = 1.25 * float(np.abs(shape.positions[:, :2]).max())
        whole = merge([shape, replace(shade, positions=shade.positions * spread)])
        for index in range(count):
            angle = copses[index % COPSES] + random.normal(0, 0.17)
            distance = clearing + near + (far - near) * random.uniform() ** 1.6
            x, y = math.cos(angle), math.sin(angle)
            one = replace(whole, positions=whole.positions * random.uniform(*sizes))
            axes = np.array([(x, y, 0), (-y, x, 0), (0, 0, 1)])
            placed.append(one.placed((distance * x, distance * y, GROUND_LEVEL), axes))
    return merge(placed)


def _shade(grass: Colour) -> Mesh:
    angles = np.arange(6) * math.tau / 6
    points = np.column_stack([np.cos(angles), np.sin(angles), np.full(6, 0.02)])
    triangles = np.array([(0, 1, 2), (0, 2, 3), (0, 3, 4), (0, 4, 5)])
    return surface(points, triangles, np.array(grass) * (0.56, 0.62, 0.68))


def _pine() -> Mesh:
    """A pine of three cones, each dark where the next one shades it."""
    angles = np.arange(6) * math.tau / 6
    tiers = []
    triangles = np.array([(k, (k + 1) % 6, 6) for k in range(6)])
    for turn, (base, width, tip) in enumerate(
        ((0.12, 0.23, 0.6), (0.36, 0.18, 0.8), (0.6, 0.12, 1))
    ):
        rim = width * np.cos(angles + turn), width * np.sin(angles + turn), np.full(6, base)
        points = np.vstack([np.column_stack(rim), (0, 0, tip)])
        shades = np.array([1.1] * 6 + [1.3 if tip == 1 else 0.45])[:, None]
        tiers.append(surface(points, triangles, shades * NEEDLES).faceted())
    return merge([*tiers, _trunk(0.2)])


def _trunk(height: float) -> Mesh:
    return loft([Ring(0.0, 0.032, 0.032, 0.0, BARK), Ring(height, 0.022, 0.022)], 3)


def _broadleaf(leaves: Colour) -> Mesh:
    crown = _lump(leaves, 3)
    heaps: list[tuple[float, Array]] = [
        (0.3, np.array([0.0, 0.04, 0.62])),
        (0.22, np.array([-0.08, -0.17, 0.46])),
    ]
    scaled = (replace(crown, positions=crown.positions * k * (1, 1, 1.4) + at) for k, at in heaps)
    return merge([*scaled, _trunk(0.5)])


def _lump(colour: Colour, seed: int) -> Mesh:
    ball = ellipsoid((0.0, 0.0, 0.25), (1.0, 0.85, 0.7), colour, sides=5)
    rough = np.random.default_rng(seed).normal(0, 0.1, ball.positions.shape)
    rough[:5] = rough[-5:] = 0  # the poles stay closed
    colours = ball.colours * (0.85 + 0.3 * ball.positions[:, 2:])
    return replace(ball, positions=ball.positions + rough, colours=colours).faceted()
