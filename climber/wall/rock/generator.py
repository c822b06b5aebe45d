"""Makes a crag from a seed: a closed block of rock with facets, bulges, cracks and ledges.

The block is a stack of rings. Ledges lie along the rings and cracks across them, so that both have
clean edges; the whole stack is then warped, and neither looks ruled.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.random import RandomState  # unlike Generator, promised never to change its stream

from climber.base.terms import Array, Indices, Vector
from climber.wall.rock.mesh import TriangleMesh, normalized

CELL = 0.025  # m between vertices
MOST_TRIANGLES = 1_500_000  # a crag that would need more gets larger cells
BURIED = 0.3  # m below the ground
ROOTED = 1.0  # m over which the warp dies out toward its flat underside
SQUARENESS = 5.0  # of its plan: 2 is an ellipse
SHOULDER = 0.3  # m, the radius of its top edge
DOME = 0.08  # the rise of its top, over the top's half-width
TAPER = 0.07  # how much narrower it is at the top
CAP_SPACING = 1.5  # cells between the rings of its top, where they are furthest apart

WAVES = 12  # in one field of noise
# Each noise is its wavelength and its standard deviation, in metres.
SWELL = (4.5, 0.09)
BULGE = (1.6, 0.04)
GRAIN = ((0.45, 0.005), (0.16, 0.0018))
BEDDING = ((3.5, 0.06), (0.9, 0.012))  # up and down: the waves in the ledges
WANDER = ((2.5, 0.07), (0.5, 0.014))  # sideways: the waves in the cracks
SKYLINE = (3.0, 0.1)

FACET_SIZE = (1.1, 1.1, 0.8)  # m
FACET_STEP = 0.022  # m, the standard deviation of how far one stands out
FACET_TILT = 0.085  # and of its slope
FACET_EDGE = 0.028  # how blurred its border is, as a share of its size
FACETS_MEETING = 7  # that are blended at a point; fewer leave seams

# Each range is sampled uniformly. Metres, unless marked.
CRACK_WIDTH = (0.03, 0.06)
CRACK_DEPTH = (0.09, 0.16)
CRACK_LENGTH = (0.4, 1.3)  # of the crag's height
LEDGE_WIDTH = (0.45, 1.2)
LEDGE_DEPTH = (0.035, 0.085)
LEDGE_INCUT = (0.0, 35.0)  # degrees
LEDGE_DROP = (0.14, 0.3)  # over which it fades into the face below
LEDGE_ASPECT = 2.0  # how much further apart ledges are sideways than upward
LEDGE_SCATTER = 0.38  # of their spacing
LIP = 0.1  # how far down the face an incut lip is drawn up from
SLOPER_SHARE = 0.2
SLOPER_ROUND = 0.11  # over which its top curves back to the face


@dataclass(frozen=True)
class Crag:
    """The parameters of a generated crag. Like a panel, its front is near y = 0 and faces -Y."""

    seed: int = 0
    size: Vector = (4.5, 3.0, 4.5)  # m: width, depth and height
    overhang: float = 0.0  # degrees that its front leans past vertical
    ledges: float = 3.0  # to a square metre
    cracks: float = 0.6  # to a metre round it
    bulges: float = 1.0  # their height, as a multiple of the usual

    @property
    def triangles(self) -> int:
        """About how many triangles it has with cells of the usual size."""
        width, depth, height = self.size
        girth = _outline(width, depth, CELL)[1]
        length = height + BURIED + SHOULDER / 2 + max(width, depth) / 2 / CAP_SPACING
        return round(2 * girth * length / CELL**2)


def generate(crag: Crag, triangles: int | None = None) -> TriangleMesh:
    """Make a crag's mesh, which is always the same. ``triangles`` asks for about that many."""
    wanted = triangles or min(crag.triangles, MOST_TRIANGLES)
    cell = CELL * math.sqrt(crag.triangles / wanted)
    width, depth, height = crag.size
    # Each has its own random stream, so that more ledges leave the cracks where they were.
    shape, facets, cracks, ledges = (RandomState([crag.seed, i]) for i in range(4))

    outline, girth = _outline(width, depth, cell)
    tangents = normalized(np.roll(outline, -1, axis=0) - np.roll(outline, 1, axis=0))
    outward = np.cross(tangents, (0.0, 0.0, 1.0))
    points, normals, sides = _block(outline, outward, height, cell)
    around = np.arange(len(outline)) * girth / len(outline)
    heights = points[:, 0, 2]

    relief = _facets(facets, points) + noise(shape, points, *GRAIN)
    relief += crag.bulges * noise(shape, points, BULGE) + noise(shape, points, SWELL)
    shelves, lips = _ledges(ledges, crag.ledges, around, girth, heights[sides == 1])
    relief[: len(shelves)] += shelves
    clefts = _cracks(cracks, crag.cracks, around, girth, heights)
    relief -= clefts * sides[:, None]

    moved = points + normals * relief[..., None]
    moved += tangents * (noise(shape, points, *WANDER) * sides[:, None])[..., None]
    moved[: len(lips), :, 2] += lips
    rise = np.clip(points[..., 2] / height, 0, 1)
    moved[..., 2] += (
        noise(shape, points, *BEDDING) * np.minimum((heights + BURIED) / ROOTED, 1)[:, None]
    )
    moved[..., 2] += (
        rise * noise(shape, points * (1, 1, 0), SKYLINE) * min(1, height / Crag.size[2])
    )
    moved[..., 0] *= 1 - TAPER * rise
    # An overhang draws out the front alone. A slab takes the back with it, or they would cross.
    front = np.clip(0.5 - points[..., 1] / depth, 0, 1) if crag.overhang > 0 else 1.0
    moved[..., 1] += depth / 2 - front * moved[..., 2] * math.tan(math.radians(crag.overhang))
    return stitch(moved)


def _outline(width: float, depth: float, cell: float) -> tuple[Array, float]:
    """Evenly spaced points round the plan, anticlockwise from the back, and its perimeter."""
    turns = np.linspace(0, 2 * math.pi, 2001) + math.pi / 2
    circle = np.column_stack([np.cos(turns), np.sin(turns), np.zeros_like(turns)])
    plan = circle / np.linalg.norm(circle, SQUARENESS, axis=1, keepdims=True)
    plan *= (width / 2, depth / 2, 0)
    lengths = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(plan, axis=0), axis=1))])
    even = np.linspace(0, lengths[-1], round(lengths[-1] / cell), endpoint=False)
    return np.column_stack([np.interp(even, lengths, axis) for axis in plan.T]), float(lengths[-1])


def _block(
    outline: Array, outward: Array, height: float, cell: float
) -> tuple[Array, Array, Array]:
    """The smooth block as rings of points, their normals, and weights: 1 for side, 0 for top."""
    up = np.array([0.0, 0.0, 1.0])
    levels = np.arange(-BURIED, height - SHOULDER, cell)
    bends = np.linspace(0, math.pi / 2, round(SHOULDER * math.pi / 2 / cell) + 2)[1:]
    cap_rings = round(np.abs(outline).max() / (CAP_SPACING * cell))
    shrinks = np.linspace(1, 0, cap_rings + 2)[1:-1, None, None]
    tips = np.concatenate([np.zeros(len(levels)), bends, np.full(cap_rings, math.pi / 2)])
    normals = np.cos(tips)[:, None, None] * outward + np.sin(tips)[:, None, None] * up

    side = outline + levels[:, None, None] * up
    inset = outline * (1 - SHOULDER / np.abs(outline[:, :2]).max(axis=0)[[0, 1, 1]])
    bent = bends[:, None, None]
    shoulder = (
        inset + (outline - inset) * np.cos(bent) + (levels[-1] + SHOULDER * np.sin(bent)) * up
    )
    dome = DOME * np.abs(inset[:, :2]).max(axis=0).min() * (1 - shrinks**2)
    cap = inset * shrinks + (levels[-1] + SHOULDER + dome) * up
    return np.concatenate([side, shoulder, cap]), normals, np.cos(tips)


def noise(random: RandomState, points: Array, *scales: tuple[float, float]) -> Array:
    """A sum of random plane waves. Each scale is a wavelength and a standard deviation."""
    total = np.zeros(points.shape[:-1])
    for wavelength, deviation in scales:
        for _ in range(WAVES):
            wave = normalized(random.normal(size=3)) * 2 * math.pi / wavelength
            phases = points @ wave * 2 ** random.uniform(-0.5, 0.5) + random.uniform(0, 2 * math.pi)
            total += deviation * math.sqrt(2 / WAVES) * np.sin(phases)
    return total


def _facets(random: RandomState, points: Array) -> Array:
    """The relief that breaks the surface into Voronoi cells, each a plane of its own."""
    from scipy.spatial import KDTree

    scaled = points.reshape(-1, 3) / FACET_SIZE
    # The bounds are whole cells, so they do not move with the spacing of the points.
    spans = zip(np.floor(scaled.min(axis=0)), np.ceil(scaled.max(axis=0)), strict=True)
    grid = np.stack(np.meshgrid(*(np.arange(low - 1, high + 1) for low, high in spans)), axis=-1)
    seeds = grid.reshape(-1, 3) + random.uniform(size=(grid.size // 3, 3))
    steps = random.normal(0, FACET_STEP, len(seeds))
    tilts = random.normal(0, FACET_TILT, seeds.shape)
    distances, cells = KDTree(seeds).query(scaled, FACETS_MEETING)
    weights = np.exp((distances[:, :1] - distances) / FACET_EDGE)
    planes = steps[cells] + ((scaled[:, None] - seeds[cells]) * tilts[cells]).sum(axis=2)
    relief: Array = (planes * weights).sum(axis=1) / weights.sum(axis=1)
    return relief.reshape(points.shape[:-1])


def _cracks(
    random: RandomState, density: float, around: Array, girth: float, heights: Array
) -> Array:
    """How deep the cracks cut, for each height and each place round the block."""
    depths = np.zeros((len(heights), len(around)))
    count = round(density * girth)
    height = heights.max()
    for i in range(count):
        across = _wrapped_offset(around, (i + random.uniform()) * girth / count, girth)
        middle = random.uniform(0, height)
        length = random.uniform(*CRACK_LENGTH) * height
        opening = plateau((heights - middle) / (length / 2))[:, None]
        slot = plateau(across / random.uniform(*CRACK_WIDTH))
        depths = np.maximum(depths, random.uniform(*CRACK_DEPTH) * opening * slot)
    return depths


def _ledges(
    random: RandomState, density: float, around: Array, girth: float, heights: Array
) -> tuple[Array, Array]:
    """How far each point of the sides is pushed out by a ledge, and drawn up into its lip."""
    shelves, lips = np.zeros((2, len(heights), len(around)))
    if not density:
        return shelves, lips
    cell = heights[1] - heights[0]
    rise = math.sqrt(1 / (density * LEDGE_ASPECT))
    count = max(1, round(girth / (rise * LEDGE_ASPECT)))
    for course, level in enumerate(np.arange(rise, heights[-1], rise)):
        for i in range(count):
            sideways, upward = random.uniform(-LEDGE_SCATTER, LEDGE_SCATTER, 2)
            across = _wrapped_offset(around, (i + course / 2 + sideways) * girth / count, girth)
            width, depth, incut, drop = (
                random.uniform(*limits)
                for limits in (LEDGE_WIDTH, LEDGE_DEPTH, LEDGE_INCUT, LEDGE_DROP)
            )
            columns = np.flatnonzero(np.abs(across) < width / 2)
            taper = plateau(across[columns] / (width / 2))
            top = heights[np.abs(heights[:-1] - level - upward * rise).argmin()]
            below = (top - heights)[:, None]
            profile = np.clip(1 - below / drop, 0, 1) ** 1.5 * (below >= 0)
            if random.uniform() < SLOPER_SHARE:
                taper = np.cos(math.pi * across[columns] / width) ** 2
                span = np.where(below < 0, SLOPER_ROUND, drop)
                profile = np.clip(1 - (below / span) ** 2, 0, 1) ** 2
            else:
                lift = cell * np.sqrt(taper) + taper * depth * math.tan(math.radians(incut))
                lip = lift * np.clip(1 - below / LIP, 0, 1) * (below >= 0)
                lips[:, columns] = np.maximum(lips[:, columns], lip)
            shelves[:, columns] += depth * taper * profile
    return shelves, lips


def _wrapped_offset(around: Array, place: float, girth: float) -> Array:
    """The signed distance from a place, the short way round the block."""
    return (around - place + girth / 2) % girth - girth / 2


def plateau(x: Array) -> Array:
    """1 near 0, falling to 0 at ±1."""
    return np.clip(1 - x**4, 0, 1) ** 2


def grid_faces(points: Array) -> Indices:
    """Two triangles for each cell of a grid, whose rows run left to right and go up.

    The first of every cell come before the second of any.
    """
    index = np.arange(points[..., 0].size, dtype=np.int64).reshape(points.shape[:2])
    here, ahead = index[:, :-1], index[:, 1:]
    # Each cell is cut along its shorter diagonal, or a slanting step would come out as a saw.
    rising, falling = points[1:, 1:] - points[:-1, :-1], points[:-1, 1:] - points[1:, :-1]
    rises = (rising * rising).sum(axis=2) < (falling * falling).sum(axis=2)
    strips = (
        (here[:-1], ahead[:-1], np.where(rises, ahead[1:], here[1:])),
        (np.where(rises, here[:-1], ahead[:-1]), ahead[1:], here[1:]),
    )
    return np.vstack([np.stack(strip, axis=-1).reshape(-1, 3) for strip in strips])


def stitch(rings: Array) -> TriangleMesh:
    """Join the rings, and close each end with a fan."""
    count, around, _ = rings.shape
    here = np.arange(count * around, dtype=np.int64).reshape(count, around)
    ahead = np.roll(here, -1, axis=1)
    closed = np.hstack([here, here[:, :1]]).ravel()
    sides = closed[grid_faces(np.concatenate([rings, rings[:, :1]], axis=1))]
    bottom = np.column_stack([ahead[0], here[0], np.full(around, here.size)])
    top = np.column_stack([here[-1], ahead[-1], np.full(around, here.size + 1)])
    return TriangleMesh(
        np.vstack([rings.reshape(-1, 3), rings[0].mean(axis=0), rings[-1].mean(axis=0)]),
        np.vstack([sides, bottom, top]),
    )
