"""The backdrop: forest, hills, peaks, clouds and sky, as flat, unlit layers.

A software driver pays even for hidden pixels, so each layer ends just behind the one before it.
"""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from climber.base.terms import Array, Indices
from climber.render.materials.palette import WHITE, rgb
from climber.render.materials.patterns import noise
from climber.render.mesh import Mesh, glowing, merge, tube_triangles
from climber.render.scenery.daylight import Daylight

# Distances are in radii of the meadow, and heights are over the distance.
FOREST = (1.0, 0.022, 360)  # distance, height and treetops
HILLS = ((1.1, 0.042, 0.42), (1.2, 0.07, 0.62))  # distance, height and haziness
HILL_SIDES = 96
PEAKS = 30
PEAK_DISTANCES = (1.3, 1.5)
PEAK_HEIGHTS = (0.11, 0.24)
PEAK_FOOT = 0.03
SNOW_LINE = 0.135
CLOUD_DISTANCE = 1.6
CLOUD_HEIGHTS = (0.17, 0.62)
SKY_DISTANCE = 1.9
SKY_SIDES = 16
SKY_RINGS = ((2.0, 0.0), (7.0, 0.2), (14.0, 0.52), (24.0, 0.8), (45.0, 1.0), (89.9, 1.0))  # °, blue
PINEWOOD = rgb(0x2C5A45)


@lru_cache(8)
def horizon(light: Daylight) -> Mesh:
    """The backdrop round a meadow of radius 1, with the nearest layer first."""
    return merge([_forest(light), *_hills(light), *_peaks(light), *_clouds(light), _sky(light)])


def _mix(
    first: Array | tuple[float, ...], second: Array | tuple[float, ...], share: float
) -> Array:
    return np.asarray(np.array(first) * (1 - share) + np.array(second) * share)


def _painted(distance: float, places: Array, triangles: Indices, colours: Array) -> Mesh:
    """Unlit triangles of (bearing, height) pairs at a distance, wound to face the middle."""
    bearings, heights = places.T
    a, b, c = places[triangles.T]
    (u, v), (x, y) = (b - a).T, (c - a).T
    facing = np.where((u * y > v * x)[:, None], triangles[:, ::-1], triangles)
    points = distance * np.column_stack([np.cos(bearings), np.sin(bearings), heights])
    return glowing(points, facing, colours)


def _strip(distance: float, bearings: Array, rows: list[tuple[Array | float, Array]]) -> Mesh:
    """A band through rows of heights, each of one colour."""
    count = len(bearings)
    places = np.concatenate([np.column_stack([bearings, np.full(count, z)]) for z, _ in rows])
    firsts = (np.arange(len(rows) - 1)[:, None] * count + np.arange(count - 1)).reshape(-1, 1)
    triangles = (firsts + np.array([0, 1, count + 1, 0, count + 1, count])).reshape(-1, 3)
    return _painted(distance, places, triangles, np.repeat([c for _, c in rows], count, axis=0))


def _forest(light: Daylight) -> Mesh:
    distance, height, count = FOREST
    random = np.random.default_rng(3)
    bearings = (np.arange(count) + random.uniform(-0.4, 0.4, count)) * math.tau / count
    tops = height * random.uniform(0.8, 1.6, count)
    places = np.zeros((count, 3, 2))
    places[:, :, 0] = bearings[:, None] + np.array([-1.0, 0.0, 1.0]) * 0.016
    places[:, :, 1] = tops[:, None] * (-0.4, 1.0, -0.4)
    shades = np.array([_mix(PINEWOOD, light.haze, share) for share in (0.5, 0.26, 0.5)])
    triangles = np.arange(3 * count).reshape(-1, 3)
    return _painted(distance, places.reshape(-1, 2), triangles, np.tile(shades, (count, 1)))


def _hills(light: Daylight) -> Iterator[Mesh]:
    bearings = np.linspace(0, math.tau, HILL_SIDES + 1)
    foot = -0.06
    for seed, (distance, height, haziness) in enumerate(HILLS):
        outline = height * (1 + 0.25 * np.tanh(noise(HILL_SIDES, 16, 16, seed)[0]))
        top = _mix(_mix(PINEWOOD, light.peaks, haziness), light.haze, 0.55 * haziness)
        closed = np.append(outline, outline[0])
        yield _strip(distance, bearings, [(foot, _mix(top, light.haze, 0.6)), (closed, top)])
        foot = 0.3 * height


def _peaks(light: Daylight) -> Iterator[Mesh]:
    """Mountains, each a lit side and a shaded one that meet at a crooked ridge."""
    random = np.random.default_rng(5)
    rock = _mix(light.peaks, light.cloud, 0.36), np.array(light.peaks)
    snow = np.array(light.cloud), _mix(light.peaks, WHITE, 0.55)
    for rank, place in enumerate(random.permutation(PEAKS).tolist()):
        far = rank / PEAKS
        height = float(np.interp(0.5 * far + random.uniform(0, 0.5), (0, 1), PEAK_HEIGHTS))
        levels = np.linspace(height, PEAK_FOOT, 6)
        drops = height - levels
        middle = (place + random.uniform(-0.3, 0.3)) * math.tau / PEAKS
        spine = middle + drops * 0.2 + random.uniform(-0.022, 0.022, 6) * (drops > 0)
        snowy = int((levels > SNOW_LINE).sum()) if height > 1.15 * SNOW_LINE else 0
        for side, way in enumerate((1, -1)):
            edge = middle + way * np.cumsum(np.diff(drops, prepend=0) * random.uniform(0.7, 2.2, 6))
            gully = levels - random.uniform(0.0, 0.9, 6) * drops[1] * (drops > 0)
            rows = np.array([[spine, levels], [(spine + edge) / 2, gully], [edge, levels]])
            places = rows.transpose(2, 0, 1).reshape(-1, 2)
            firsts = (3 * np.arange(5)[:, None] + (0, 1)).reshape(-1, 1)
            corners = (firsts + np.array([0, 3, 4, 0, 4, 1])).ravel()
            paints = np.where((np.arange(60) // 12 < snowy - 1)[:, None], snow[side], rock[side])
            paints *= np.repeat(random.uniform(0.975, 1.02, 20), 3)[:, None]
            mist = np.interp(places[corners, 1:], (PEAK_FOOT, 0.17), (0.8, 0.1 + 0.15 * far))
            yield _painted(
                float(np.interp(far, (0, 1), PEAK_DISTANCES)),
                places[corners],
                np.arange(60).reshape(-1, 3),
                paints + mist * (np.array(light.haze) - paints),
            )


def _clouds(light: Daylight) -> Iterator[Mesh]:
    """Cumulus clouds, whose flat bases fade into the sky."""
    random = np.random.default_rng(12)
    along = np.linspace(-1, 1, 29)
    for index in range(light.clouds):
        level = float(np.interp((index * 0.618 % 1) ** 1.6, (0, 1), CLOUD_HEIGHTS))
        width = random.uniform(0.06, 0.11) + 0.14 * level
        middles = np.linspace(-0.78, 0.78, 5) + random.uniform(-0.08, 0.08, 5) * (0, 1, 1, 1, 0)
        radii = np.array([0.22, 0.34, 0.42, 0.34, 0.22]) * random.uniform(0.85, 1.0, 5)
        heaps = np.sqrt(np.maximum(radii**2 - (along[:, None] - middles) ** 2, 0))
        outline = (heaps * random.uniform(0.6, 1.2, 5)).max(1)
        sky = _sky_at(light, math.degrees(math.atan(level)))
        rows = [
            (level, _mix(sky, light.cloud, 0.45)),
            (level + width * outline, _mix(sky, light.cloud, 0.97)),
        ]
        bearing = (index + random.uniform(-0.3, 0.3)) * math.tau / light.clouds
        yield _strip(CLOUD_DISTANCE + 0.001 * index, bearing + width * along, rows)


def _sky_at(light: Daylight, degrees: float) -> Array:
    return _mix(light.haze, light.zenith, float(np.interp(degrees, *np.array(SKY_RINGS).T)))


def _sky(light: Daylight) -> Mesh:
    bearings = np.arange(SKY_SIDES) * math.tau / SKY_SIDES
    rises = np.radians(np.array(SKY_RINGS)[:, :1])
    ways = np.cos(rises) * np.cos(bearings), np.cos(rises) * np.sin(bearings), np.sin(rises)
    points = SKY_DISTANCE * np.stack(np.broadcast_arrays(*ways), -1).reshape(-1, 3)
    colours = np.repeat([_sky_at(light, degrees) for degrees, _ in SKY_RINGS], SKY_SIDES, axis=0)
    return glowing(points, tube_triangles(len(SKY_RINGS), SKY_SIDES)[:, ::-1], colours)
