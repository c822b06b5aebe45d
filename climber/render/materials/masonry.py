"""The textures of a course. Those for cover and clinging differ in pattern, not only colour."""

from collections.abc import Callable
from functools import cache

import numpy as np

from climber.base.terms import Array
from climber.render.materials.patterns import line_distances, noise

SIZE = 512  # texels a side
# The metres that each covers.
FACADE_REPEAT = 6.0  # two bays of two storeys
BRICK_REPEAT = 3.0
SLAB_REPEAT = 4.0
SANDBAG_REPEAT = 1.14
CHEVRON_REPEAT = 1.2
PLATE_REPEAT = 1.0
BRICK = (0.3, 0.125)  # m, with its mortar
WINDOW = (0.55, 0.6, 2.1)  # m: half its width, and its bottom and top over its storey's floor

_SHARES = (np.arange(SIZE) + 0.5) / SIZE
_U, _V = _SHARES[None, :], _SHARES[:, None]


@cache
def _grit() -> Array:
    return noise(SIZE, 170, 170, 20)


@cache
def _stains() -> Array:
    return noise(SIZE, 7, 7, 21) + 0.5 * noise(SIZE, 28, 28, 22)


def _grey(shade: Array) -> Array:
    return np.repeat(shade[..., None], 3, axis=2)


def _bond(columns: int, rows: int, seed: int) -> tuple[Array, Array, Array]:
    """Staggered bricks: each texel's place across and up its brick, and the brick's shade."""
    row, up = np.divmod(_V * rows, 1)
    column, across = np.divmod(_U * columns + row % 2 / 2, 1)
    shades = np.random.default_rng(seed).standard_normal((rows, columns))
    return 2 * across - 1, 2 * up - 1, shades[row.astype(int), column.astype(int) % columns]


def _bricks(repeat: float) -> Array:
    across, up, shades = _bond(round(repeat / BRICK[0]), round(repeat / BRICK[1]), 23)
    mortar = np.clip(np.maximum(14 * np.abs(across) - 12.4, 5 * np.abs(up) - 3.6), 0, 1)
    face = 0.84 + 0.04 * shades + 0.015 * _stains() + 0.012 * _grit()
    return _grey(face + mortar * (0.68 - face))


def _facade() -> Array:
    wall = _bricks(FACADE_REPEAT)
    half, bottom, top = WINDOW
    storey = FACADE_REPEAT / 2
    x = np.abs(_U * FACADE_REPEAT % storey - storey / 2)
    y = _V * FACADE_REPEAT % storey
    inside = np.minimum(half - x, np.minimum(y - bottom, top - y))
    sheen = (y - bottom) / (top - bottom) + 0.35 * np.sin(9 * (_U + _V))
    glass = np.array([0.16, 0.27, 0.42]) + sheen[..., None] * (0.1, 0.2, 0.3)
    blind = (y > top - 0.6) & ((_U < 0.5) == (_V < 0.5))
    glass = np.where(blind[..., None], (0.8, 0.86, 0.9), glass)
    glass *= np.where(y > top - 0.16, 0.6, 1.0)[..., None]
    bars = (inside < 0.06) | (x < 0.025) | (np.abs(y - top + 0.6) < 0.02)
    sill = (x < half + 0.1) & (np.abs(y - bottom + 0.05) < 0.05)
    under = (x < half + 0.1) & (np.abs(y - bottom + 0.13) < 0.04)
    wall = np.where(sill[..., None], 1.0, wall * np.where(under, 0.65, 1.0)[..., None])
    return np.where((inside > 0)[..., None], np.where(bars[..., None], 1.0, glass), wall)


def _slabs() -> Array:
    joint = line_distances(SIZE, SLAB_REPEAT, SLAB_REPEAT / 4)
    from_joint = np.minimum(joint[:, None], joint)
    shades = np.random.default_rng(24).standard_normal((4, 4))
    own = shades[(_V * 4).astype(int), (_U * 4).astype(int)]
    face = 0.88 + 0.018 * own + 0.013 * _stains() + 0.018 * _grit()
    return _grey(face - 0.2 * np.exp(-from_joint / 0.012))


def _roofing() -> Array:
    """Gritted felt, in overlapping strips."""
    across, up, shades = _bond(1, 4, 25)
    seams = 0.16 * (up > 0.95) + 0.12 * (np.abs(across) > 0.99) - 0.06 * (up < -0.9)
    return _grey(0.84 + 0.02 * shades + 0.022 * _stains() + 0.03 * _grit() - seams)


def _crate() -> Array:
    """One whole side: planks, in a frame with a brace."""
    edge = np.minimum(np.minimum(_U, 1 - _U), np.minimum(_V, 1 - _V))
    grain = noise(SIZE, 5, 130, 26)
    planks = 0.76 + 0.03 * grain - 0.3 * (_V * 6 % 1 < 0.05) + 0.03 * np.sin(5 * (_V * 6 // 1))
    brace = np.abs(_U - _V) - 0.08
    off_timber = np.minimum(edge - 0.12, brace)
    timber = 0.95 + 0.02 * np.where(np.minimum(_U, 1 - _U) < 0.12, grain.T, grain)
    shade = np.where(off_timber < 0, timber, planks - 0.3 * np.exp(-np.abs(off_timber) / 0.015))
    nail = np.hypot(np.abs(_U - 0.5) - 0.44, np.abs(_V - 0.5) - 0.44) < 0.012
    return _grey(shade - 0.5 * nail - 0.2 * (np.abs(edge - 0.12) < 0.004))


def _sandbags() -> Array:
    across, up, shades = _bond(2, 6, 27)
    out = (np.abs(across) ** 4.5 + np.abs(up + 0.13 * np.sin(3 * across + 2 * shades)) ** 3) ** 0.5
    bag = 0.86 + 0.035 * shades + 0.1 * up - 0.22 * out**2 + 0.02 * _grit() + 0.012 * _stains()
    return _grey(bag + np.clip(8 * out - 7.4, 0, 1) * (0.3 - bag))


def _chevrons() -> Array:
    """Raised ribs that point up, on rubber."""
    rise = (2 * _V + 1.1 * np.abs(_U - 0.5)) % 1
    rib = np.clip((0.13 - np.abs(rise - 0.5)) * 90, 0, 1) * (np.abs(_U - 0.5) < 0.4)
    below = np.clip((0.04 - np.abs(rise - 0.34)) * 40, 0, 1) * (np.abs(_U - 0.5) < 0.4)
    rubber = (1 + 0.04 * _grit() - 0.4 * below - 0.3 * (np.abs(_U - 0.5) > 0.492))[..., None]
    rubber = rubber * (0.07, 0.56, 0.66)
    return np.asarray(rubber + rib[..., None] * (0.98 - rubber))


def _plate() -> Array:
    """Steel tread plate."""
    (column, x), (row, y) = np.divmod(_U * 8, 1), np.divmod(_V * 8, 1)
    x, y = x - 0.5, np.where((column + row) % 2, y - 0.5, 0.5 - y)
    tread = np.clip(4 - 4 * np.hypot((x + y) / 0.62, (x - y) / 0.15), 0, 1)
    return _grey(0.76 + 0.015 * _stains() + 0.2 * tread - 0.2 * np.roll(tread, -3, 0) * (1 - tread))


def _hazard() -> Array:
    stripes = ((_U + _V) * 2 % 1 < 0.5)[..., None]
    return np.where(stripes, (0.97, 0.74, 0.1), (0.13, 0.13, 0.15))


GENERATORS: dict[str, Callable[[], Array]] = {
    "facade": _facade,
    "brick": lambda: _bricks(BRICK_REPEAT),
    "slabs": _slabs,
    "roofing": _roofing,
    "crate": _crate,
    "sandbags": _sandbags,
    "chevrons": _chevrons,
    "plate": _plate,
    "hazard": _hazard,
}
