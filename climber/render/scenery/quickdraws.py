"""The mesh of the quickdraw on each bolt."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import UP, basis, length, unit
from climber.render.materials.palette import Colour, rgb
from climber.render.mesh import Mesh, box, ellipsoid, merge, surface, tube_triangles
from climber.wall.model import Wall
from climber.wall.parts.bolts import Bolt
from climber.wall.parts.panels import Panel

STEEL, ANODISED, SLING = rgb(0xD5DAE0), rgb(0xE8B020), rgb(0x1F7FD6)
DRAW = 0.2  # m from a bolt down to the rope
CARABINER = (0.022, 0.04, 0.0055)  # m: half its width and its length, and its stock's radius
SIDES = 4  # of a carabiner's cross-section

_ROUND = np.array([(math.cos(a), math.sin(a)) for a in np.arange(SIDES) * math.tau / SIDES])


def quickdraws(wall: Wall) -> Iterator[Mesh]:
    """A quickdraw for each bolt."""
    for bolt in wall.bolts:
        if bolt.panel:
            yield _on_panel(bolt, bolt.panel)
        else:
            yield quickdraw(bolt.point, *hanger_on_rock(wall, bolt.point))


def quickdraw(point: Array, hanger: Array, out: Array, sling: Colour = SLING) -> Mesh:
    """A hanger, two carabiners and the sling between them. The rope runs through ``point``."""
    wide, tall, _ = CARABINER
    span = length(hanger - point)
    parts = [
        ellipsoid((0.0, 0.0, span), (0.022, 0.012, 0.028), STEEL, sides=6),
        _carabiner(STEEL).placed((0.0, 0.008, span - tall)),
        box((-wide / 2, -0.005, 1.4 * tall), (wide / 2, 0.012, span - 1.8 * tall), sling),
        _carabiner(ANODISED).placed((0.0, 0.0, 0.6 * tall)),
    ]
    return merge(parts).placed(point, basis(unit(hanger - point), out).T)


@lru_cache
def _on_panel(bolt: Bolt, panel: Panel) -> Mesh:
    return quickdraw(bolt.point, panel.point(bolt.at[0], bolt.at[1] + DRAW, 0.012), panel.axes[2])


def hanger_on_rock(wall: Wall, point: Array) -> tuple[Array, Array]:
    """The place on the rock from which a carabiner at a point hangs, and the way out from there."""
    above = point + DRAW * UP
    places = [rock.closest(above) for rock in wall.rocks]
    place = min(places, key=lambda place: math.dist(place, above), default=above)
    if not 1e-3 < math.dist(place, above) < 2 * DRAW:
        return above, np.array([0.0, -1.0, 0.0])
    return place + 0.012 * unit(above - place), unit(above - place)


def _carabiner(colour: Colour) -> Mesh:
    wide, tall, stock = CARABINER
    angles = np.linspace(0, math.tau, 9)
    outward = np.column_stack([np.cos(angles), 0 * angles, np.sin(angles)])
    rings = _ROUND[:, :1] * outward[:, None] + _ROUND[:, 1:] * (0.0, 1.0, 0.0)
    points = (outward * (wide, 0, tall))[:, None] + stock * rings
    return surface(points.reshape(-1, 3), tube_triangles(len(angles), SIDES), colour)
