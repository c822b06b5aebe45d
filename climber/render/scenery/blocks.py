"""Textures a block as what its shape and its tags suggest: a building, a wall, a crate, sandbags.

Nothing sticks out of the box, so the drawn shape is the one that the climber collides with.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, TypeAlias

import numpy as np

from climber.base.terms import Array
from climber.render.materials import masonry
from climber.render.materials.palette import WHITE, Colour, rgb
from climber.render.mesh import Mesh, sheet
from climber.wall.parts.panels import Panel

TexturedMesh: TypeAlias = tuple[str | None, Mesh]  # a texture's name, and a mesh

BUILDING = (2.5, 3.0)  # m: the least width and height
CRATE = (0.3, 2.2, 2.1)  # m, its least and its longest side; and the most that they differ by
LOWEST_WALL = 0.7  # m. Anything lower is a step or a slab.
COPING = 0.16  # m of pale stone along a top edge, so that a ledge shows from afar
HAZARD = 0.14  # m of stripes round the top of a moving block
SANDBAGS_UP_TO = 2.2  # m. A taller block for cover, or one for clinging too, has them at its foot.
SANDBAG_HEIGHT = 1.33  # m, of those
GRIME = (0.8, 0.72)  # m up from a block's foot, and how dark it is down there
INSET = 0.0008  # m. Blocks are drawn smaller by 0 to 3 of these, or overlapping faces flicker.

BRICKS = tuple(map(rgb, (0xD98E6C, 0xEBD3A9, 0xB3BFCB, 0xC9776A, 0xF0E6D6)))
CONCRETE, STONE, FELT = rgb(0xCFCDC6), rgb(0xF1EDE2), rgb(0xA5A5A8)
TIMBER, BURLAP, STEEL = rgb(0xE0A764), rgb(0xCDBF86), rgb(0xAEB9C6)


class Material(NamedTuple):
    """A texture, with its colour and its scale."""

    texture: str | None
    colour: Colour
    repeat: float = 1.0  # m
    fits: int = 0  # if not 0, it is stretched so that a side is a whole multiple of repeat / fits


class Style(NamedTuple):
    """The materials of a block's sides, top and trim."""

    sides: Material
    top: Material
    edge: Material | None = None  # along the top's edges
    edge_width: float = COPING
    foot: Material | None = None  # along the sides' lower part


SLABS = Material("slabs", CONCRETE, masonry.SLAB_REPEAT)
SANDBAGS = Material("sandbags", BURLAP, masonry.SANDBAG_REPEAT)
CHEVRONS = Material("chevrons", WHITE, masonry.CHEVRON_REPEAT, 1)
PALE = Material(None, STONE)


def is_building(block: Panel) -> bool:
    """Whether it is big enough to have rooms in it."""
    width, height, depth = block.extent.tolist()
    return bool(min(width, depth) >= BUILDING[0] and height >= BUILDING[1] and not block.motion)


def style_of(block: Panel, index: int) -> Style:
    """A block's style. Its tags decide the sides; then its motion does, and then its shape."""
    style = _by_shape(block, BRICKS[index % len(BRICKS)])
    if "cling" in block.tags:
        style = style._replace(sides=CHEVRONS)
    if "cover" not in block.tags:
        return style
    if "cling" in block.tags or block.size[1] > SANDBAGS_UP_TO:
        windows = style.sides.texture == "facade"
        bricks = Material("brick", style.sides.colour, masonry.BRICK_REPEAT)
        return style._replace(foot=SANDBAGS, sides=bricks if windows else style.sides)
    return style._replace(sides=SANDBAGS) if block.motion else Style(SANDBAGS, SANDBAGS)


def _by_shape(block: Panel, brick: Colour) -> Style:
    sizes = block.extent
    if block.motion:
        plate = Material("plate", STEEL, masonry.PLATE_REPEAT)
        return Style(plate, plate, Material("hazard", WHITE, 4 * HAZARD), HAZARD)
    if is_building(block):
        facade = Material("facade", brick, masonry.FACADE_REPEAT, 2)
        return Style(facade, Material("roofing", FELT, masonry.SLAB_REPEAT), PALE)
    if CRATE[0] <= sizes.min() and sizes.max() <= min(CRATE[1], CRATE[2] * sizes.min()):
        side = Material("crate", TIMBER, float(sizes.min()), 1)
        return Style(side, side)
    if sizes[1] >= LOWEST_WALL and not block.overhang:
        return Style(Material("brick", brick, masonry.BRICK_REPEAT), SLABS, PALE)
    return Style(SLABS, SLABS, PALE, COPING / 2)


def block_meshes(block: Panel, index: int, *, climbed: bool = False) -> Iterator[TexturedMesh]:
    """The meshes of all six sides. A ``climbed`` face is left plain, so that its holds show."""
    style = style_of(block, index)
    right, up, out = block.axes
    width, height, depth = (block.extent - 2 * INSET * (index % 4)).tolist()
    edge = min(style.edge_width, height / 2) if style.edge else 0.0
    foot = block.centre - height / 2 * up
    for side, (across, wide, deep) in enumerate(
        ((right, width, depth), (-out, depth, width), (-right, width, depth), (out, depth, width))
    ):
        corner = foot + deep / 2 * np.cross(across, up) - wide / 2 * across
        material = SLABS if climbed and side == 0 and not block.tags else style.sides
        bands = [(material, height - edge), *([(style.edge, height)] if style.edge else [])]
        if style.foot:
            bands.insert(0, (style.foot, min(SANDBAG_HEIGHT, (height - edge) * 0.6)))
        low = 0.0
        for paint, high in bands:
            piece = corner + low * up, wide * across, (high - low) * up
            yield from _band(paint, *piece, grimy=low == 0 and high > GRIME[0])
            low = high
    corner = foot - width / 2 * right + depth / 2 * out
    yield _textured(SLABS, corner - depth * out, width * right, depth * out)
    yield from _top(style, corner + height * up, width * right, -depth * out)


def _band(
    material: Material, corner: Array, across: Array, up: Array, *, grimy: bool
) -> Iterator[TexturedMesh]:
    """A strip of a side, darkened at its foot if it is ``grimy``."""
    if not grimy:
        yield _textured(material, corner, across, up)
        return
    share = GRIME[0] / float(np.linalg.norm(up))
    (left, bottom), (right, top) = _uvs(material, across, up)
    middle = bottom + share * (top - bottom)
    foot = sheet(corner, across, share * up, material.colour, [(left, bottom), (right, middle)])
    lowest = np.isclose(foot.uvs[:, 1:], bottom)
    yield material.texture, replace(foot, colours=foot.colours * np.where(lowest, GRIME[1], 1.0))
    uvs = [(left, middle), (right, top)]
    yield (
        material.texture,
        sheet(corner + share * up, across, (1 - share) * up, material.colour, uvs),
    )


def _top(style: Style, corner: Array, across: Array, back: Array) -> Iterator[TexturedMesh]:
    if style.edge is None:
        yield _textured(style.top, corner, across, back)
        return
    x, y = (side * style.edge_width / np.linalg.norm(side) for side in (across, back))
    if min(np.linalg.norm(across), np.linalg.norm(back)) < 3.5 * style.edge_width:
        yield _textured(style.edge, corner, across, back)
        return
    yield _textured(style.top, corner + x + y, across - 2 * x, back - 2 * y)
    for start in (corner, corner + back - y):
        yield _textured(style.edge, start, across, y)
    for start in (corner + y, corner + y + across - x):
        yield _textured(style.edge, start, x, back - 2 * y)


def _textured(material: Material, corner: Array, across: Array, up: Array) -> TexturedMesh:
    return material.texture, sheet(corner, across, up, material.colour, _uvs(material, across, up))


def _uvs(material: Material, across: Array, up: Array) -> Array:
    """The UVs of a rectangle's two corners. A repeat ends at the top, so no window is cut there."""
    repeats = np.linalg.norm([across, up], axis=1) / material.repeat
    if material.fits:
        repeats = np.maximum(np.round(repeats * material.fits), 1) / material.fits
    return np.array([(0.0, -repeats[1]), (repeats[0], 0.0)])
