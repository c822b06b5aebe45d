"""Tiling textures of plywood, stone, grass and so on, which multiply a surface's colour."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
import platformdirs
from numpy.typing import NDArray

from climber.base.errors import InputError
from climber.base.files.writing import open_atomically
from climber.base.source_digest import source_digest
from climber.base.terms import Array
from climber.render.materials import masonry
from climber.render.materials.patterns import line_distances, noise

Pixels: TypeAlias = NDArray[np.uint8]

PLYWOOD_REPEAT = 2.4  # m: two sheets side by side
BOLT_SPACING = 0.2  # m
NUT_RADII = (0.0085, 0.0048)  # m, of a T-nut's steel barrel and of its hole
MAT_REPEAT = 1.6  # m: one pad
GRASS_REPEAT = 7.0  # m
GRASS_SHADE = 0.86  # its mean
STONE_REPEAT = 2.6  # m


def _plywood(size: int = 1024) -> Array:
    pixel = PLYWOOD_REPEAT / size
    rings = np.sin(7 * noise(size, 7, 1.4, 1))
    grain = 0.018 * rings + 0.013 * noise(size, 260, 9, 2)
    grain[:, size // 2 :] = grain[::-1, size // 2 :] - 0.03
    shade = grain[..., None] * (0.8, 1.1, 1.6)
    shade += 0.94
    from_bolts = line_distances(size, PLYWOOD_REPEAT, BOLT_SPACING, BOLT_SPACING / 2)
    near = np.flatnonzero(from_bolts < NUT_RADII[0] + pixel)
    from_nuts = np.hypot(from_bolts[near, None], from_bolts[near])[..., None]
    barrel, thread = (np.clip((r - from_nuts) / pixel + 0.5, 0, 1) for r in NUT_RADII)
    shade[np.ix_(near, near)] *= (1 - barrel * (0.36, 0.27, 0.1)) * (1 - 0.7 * thread)
    shade[line_distances(size, PLYWOOD_REPEAT, PLYWOOD_REPEAT) < pixel] *= 0.7
    shade[:, line_distances(size, PLYWOOD_REPEAT, PLYWOOD_REPEAT / 2) < pixel] *= 0.7
    return np.asarray(shade)


def _mat(size: int = 256) -> Array:
    edge = line_distances(size, MAT_REPEAT, MAT_REPEAT)
    from_seam = np.minimum(edge[:, None], edge)
    puffed = 0.93 - 0.1 * np.exp(-from_seam / 0.08) - 0.3 * np.exp(-from_seam / 0.012)
    scuffed: Array = puffed + 0.012 * noise(size, 6, 6, 3) + 0.008 * noise(size, 90, 90, 4)
    return np.repeat(scuffed[..., None], 3, axis=2)


def _grass(size: int = 512) -> Array:
    patches = 0.025 * noise(size, 5, 5, 5)[..., None] * (1.5, 0.8, 0.6)
    blades: Array = GRASS_SHADE + patches + 0.035 * noise(size, 150, 150, 6)[..., None]
    return blades


def _stone(size: int = 1024) -> Array:
    """Mottled and gritty, with hairline seams too faint to be taken for cracks."""
    mottle = 0.02 * noise(size, 14, 22, 10) + 0.02 * noise(size, 60, 80, 11)
    weathered = noise(size, 22, 34, 12) + 0.3 * noise(size, 90, 110, 17)
    weathered = np.tanh(6 * np.sin(1.6 * weathered)) + 2 * weathered  # flakes, with sharp rims
    lit_from_above = 0.07 * (weathered - np.roll(weathered, -1, axis=0))
    grit = 0.032 * noise(size, 300, 300, 13)
    seam = np.abs(noise(size, 3, 8, 14) + 0.08 * noise(size, 60, 60, 15))
    seams = 0.13 * np.exp(-seam / 0.025) * np.clip(noise(size, 5, 5, 16), 0, 1)
    shade: Array = 0.88 + (mottle + lit_from_above + grit - seams)[..., None] * (0.95, 1.0, 1.05)
    return shade


def _chequer(size: int = 64) -> Array:
    halves = np.arange(size) < size // 2
    return np.where((halves[:, None] ^ halves)[..., None], 0.1, np.ones(3))


_GENERATORS: dict[str, Callable[[], Array]] = {
    "plywood": _plywood,
    "stone": _stone,
    "chequer": _chequer,
    "mat": _mat,
    "grass": _grass,
    **masonry.GENERATORS,
}


@cache
def texture(name: str) -> Pixels:
    """A texture by name, as a square of RGB whose rows ascend with V. It is cached on disk."""
    path = (
        platformdirs.user_cache_path("climber", False) / "textures" / f"{name}-{_code_digest()}.npy"
    )
    with suppress(OSError, ValueError, EOFError):  # a failing cache only slows the start
        return np.asarray(np.load(path), dtype=np.uint8)
    shades = _GENERATORS[name]()
    shades *= 255
    pixels = np.asarray(np.clip(shades, 0, 255, out=shades), dtype=np.uint8)
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        for stale in path.parent.glob(f"{name}-*.npy"):
            stale.unlink()
        with open_atomically(path) as draft:
            np.save(draft, pixels)
    return pixels


@cache
def _code_digest() -> str:
    """Changes with any of the code that could shape a texture."""
    return source_digest(Path(__file__).parent)
