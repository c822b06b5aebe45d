"""Colours and textures a rock's triangles so that its shape can be read from the ground.

Hollows are darkened and edges are worn pale. A ledge is chalked, on its lip as well as its top, so
that it shows from below and in flat light.
"""

import math

import numpy as np
from scipy.sparse import csr_matrix

from climber.base.terms import Array
from climber.render.materials.palette import rgb
from climber.render.materials.textures import STONE_REPEAT
from climber.render.mesh import Mesh
from climber.wall.rock import mesh as geometry

CREASE = math.cos(math.radians(24))  # a face this far off its vertex's normal keeps its own
WARM, COOL, STAIN, LICHEN, DUST = map(rgb, (0xC9A372, 0x9E958A, 0x6E6258, 0x93A055, 0xFFFBF0))
# Wavelengths along X, Y and Z, in metres.
BEDS = (7.0, 7.0, 0.9)
STREAKS = (0.45, 0.45, 6.0)
PATCHES = (0.8, 0.8, 0.8)
WAVES = 14  # in each of those fields
STAINING, LICHENING = 0.4, 0.45  # the most that each covers
# For each scale of relief: rounds of smoothing, the metres below the smoothed surface that count as
# a full hollow, and how much that darkens. A bump lightens by a share of it.
RELIEF = ((2, 0.012, 0.42), (14, 0.05, 0.4))
PROUD = 0.4
DUSTED = (0.65, 0.92)  # the upward part of a normal, over which chalk comes in
DUSTING = 0.85
LIP_SHARE = 0.2  # of the area round a vertex that must be ledge, for it to be chalked in full
TOP_ROUNDS = 40  # of smoothing, after which only a top or a broad slab still faces up
BROAD_TOP = (0.45, 0.7)  # the upward part of such a normal, over which the chalk dies out
UNDERSIDE = 0.3  # how much darker a roof is


def rock_mesh(rock: geometry.TriangleMesh, coarseness: float = 1.0) -> Mesh:
    """A rock to draw with the ``stone`` texture. Its triangles keep their order.

    ``coarseness`` is their size over the usual. A coarse rock shows no ledges, so it has no chalk.
    """
    points, faces = rock
    areas = geometry.area_vectors(rock)
    flat = geometry.normalized(areas)
    corners = faces.ravel()
    smooth = geometry.normalized(
        geometry.group_sums(corners, np.repeat(areas, 3, axis=0), len(points))
    )
    smoothing = _smoothing(rock)

    # A vertex is split at a crease, and where the texture is laid on from another side.
    own = np.repeat(flat, 3, axis=0)
    sides = np.repeat(np.abs(flat).argmax(1), 3)
    sharp = (own * smooth[corners]).sum(1) < CREASE
    keys = np.where(sharp, -1 - np.arange(len(corners)), corners * 3 + sides)
    _, first, triangles = np.unique(keys, return_index=True, return_inverse=True)
    vertices = corners[first]
    sides = sides[first]
    normals = np.where(sharp[first, None], own[first], smooth[vertices])
    positions = points[vertices]
    across = np.where(sides == 0, positions[:, 1], positions[:, 0])
    along = np.where(sides == 2, positions[:, 1], positions[:, 2])

    sizes = np.repeat(np.linalg.norm(areas, axis=1), 3)
    broad = _smoothed(smooth, smoothing, TOP_ROUNDS)
    incut = np.maximum(-(own[:, :2] * broad[corners, :2]).sum(1), 0)  # which is as good as level
    upward = own[:, 2] + incut * (own[:, 2] > 0)
    level = np.bincount(corners, sizes * np.interp(upward, DUSTED, (0, 1)), len(points))
    ledge = level / np.maximum(np.bincount(corners, sizes, len(points)), 1e-12) / LIP_SHARE
    steep = np.interp(broad[:, 2], BROAD_TOP, (1, 0))
    dust = DUSTING * (coarseness <= 1) * (np.minimum(ledge, 1) * steep)[vertices]
    colours = _mix(_mineral(points)[vertices], DUST, dust)
    shade = _relief(points / coarseness, smooth, smoothing)[vertices]
    shade = shade + dust * np.maximum(1 - shade, 0) + UNDERSIDE * shade * normals[:, 2].clip(-1, 0)
    return Mesh(
        positions,
        normals,
        colours * shade[:, None],
        np.column_stack([across, along]) / STONE_REPEAT,
        np.zeros(len(positions), np.int64),
        triangles.reshape(-1, 3),
    )


def _smoothing(rock: geometry.TriangleMesh) -> csr_matrix:
    """The matrix that takes each vertex's value to the mean of its own and its neighbours'."""
    count = len(rock.vertices)
    start, end = geometry.edges(rock)[0].T
    rows, columns = np.append(start, np.arange(count)), np.append(end, np.arange(count))
    return csr_matrix((1 / np.bincount(rows)[rows], (rows, columns)), (count, count))


def _smoothed(values: Array, smoothing: csr_matrix, rounds: int) -> Array:
    for _ in range(rounds):
        values = smoothing @ values
    return values


def _relief(points: Array, normals: Array, smoothing: csr_matrix) -> Array:
    shade = np.ones(len(points))
    for rounds, full, darkening in RELIEF:
        sunk = ((_smoothed(points, smoothing, rounds) - points) * normals).sum(1) / full
        shade *= 1 - darkening * np.tanh(sunk) * np.where(sunk > 0, 1.0, PROUD)
    return shade


def _mineral(points: Array) -> Array:
    """Warm and cool beds, with water streaks down them and patches of lichen."""
    beds = _mix(np.array(WARM), COOL, (0.5 + 0.4 * _field(points, BEDS, 1)).clip(0, 1))
    stained = _mix(beds, STAIN, STAINING * (_field(points, STREAKS, 2) - 0.4).clip(0, 1))
    return _mix(stained, LICHEN, LICHENING * (2 * _field(points, PATCHES, 3) - 2.2).clip(0, 1))


def _field(points: Array, wavelengths: tuple[float, float, float], seed: int) -> Array:
    """Smooth noise of unit spread."""
    random = np.random.default_rng(seed)
    waves = random.normal(0, math.pi, (3, WAVES)) / np.array(wavelengths)[:, None]
    phases = points @ waves + random.uniform(0, math.tau, WAVES)
    return np.asarray(np.sin(phases).sum(1) * math.sqrt(2 / WAVES))


def _mix(colours: Array, other: tuple[float, float, float], shares: Array) -> Array:
    return np.asarray(colours + shares[:, None] * (np.array(other) - colours))
