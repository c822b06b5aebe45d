"""The meshes of plywood: panels of any outline with their frames and legs, and volumes."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import about_z
from climber.render.materials.palette import WHITE, Colour, rgb
from climber.render.materials.textures import PLYWOOD_REPEAT
from climber.render.mesh import Mesh, box, clipped_polygon, convex_face, quad
from climber.render.scenery.blocks import TexturedMesh
from climber.render.scenery.landscape import GROUND_LEVEL
from climber.render.scenery.route_marks import TAPE_LIFT
from climber.wall.parts.panels import PANEL_DEPTH, Panel, Volume
from climber.wall.shapes.polygon import convex_parts, nearest_inside, outward_normals
from climber.wall.shapes.volumes import VOLUME_SHAPES

BIRCH, STRIPE = rgb(0xF2D6A8), rgb(0xFAF6EE)
# A wall has one of these. All are duller than any hold.
PAINTS = tuple(map(rgb, (0x8DBCCB, 0x74A8A4, 0xA9BFA0, 0x8E99AD, 0xDDE2E4)))
VOLUME_PAINT = rgb(0x788699)
EDGING = rgb(0x8A6F4C)
FRAME, MOVING_FRAME = rgb(0x3B4350), rgb(0xF2B21B)
# Each band's colour, or None for the paint; and where its top meets the left and right edges, as
# shares of the length.
BANDS = ((BIRCH, 0.5, 0.72), (STRIPE, 0.515, 0.735), (None, 0.7, 0.86), (BIRCH, 1.0, 1.0))
TRIM = 0.03  # m of frame round a face
VENEER = TRIM + 0.002  # m from a face back to its frame, so that a neighbour covers the trim
POST = 0.06  # m, half the thickness of a leg
HIGHEST_ON_LEGS = 0.6  # m. A higher panel's legs would stand in front of those below it.
MID_SHEET = (0.25, 0.5)  # the place in the plywood texture that is furthest from its seams
JOINT = 0.007  # m of dark line round a face, by which a crease between two can be seen


def panel_meshes(
    panel: Panel, index: int, paint: Colour, photo: str | None = None
) -> Iterator[TexturedMesh]:
    """``photo`` names a texture that covers the panel's bounds, in place of its paint."""
    frame = _outline_frame(panel) if panel.outline else _rectangle_frame(panel)
    for mesh in (*frame, *_edging(panel, EDGING)):
        yield None, mesh.placed(panel.origin, panel.axes)
    for leg in _legs(panel):
        yield None, leg
    for mesh in _photo_face(panel) if photo else _painted_face(panel, index, paint):
        yield photo or "plywood", mesh.placed(panel.origin, panel.axes)


def volume_meshes(volume: Volume) -> Iterator[TexturedMesh]:
    for face in volume.faces.values():
        sheet = _plywood(face.corners, VOLUME_PAINT)
        seamless = replace(sheet, uvs=sheet.uvs + MID_SHEET)
        yield "plywood", seamless.placed(face.origin, face.axes)
        yield from ((None, mesh.placed(face.origin, face.axes)) for mesh in _edging(face, FRAME))
    # Its base shows where it stands out past the panel's edge.
    yield None, convex_face(volume.vertices[list(VOLUME_SHAPES[volume.shape].base)], FRAME)


def is_on_legs(panel: Panel) -> bool:
    """Whether its foot is near enough to the ground."""
    return bool(panel.point_by_shares(0.5, 0)[2] <= HIGHEST_ON_LEGS)


def _painted_face(panel: Panel, index: int, paint: Colour) -> Iterator[Mesh]:
    """Painted bands, which slope the other way on every second panel so that neighbours' meet."""
    way = -1 if index % 2 else 1

    def over(corners: Array, line: list[float]) -> Array:
        left, right = line[::way]
        across, up = ((corners - panel.bounds[0]) / panel.size).T
        return np.asarray(up - left - across * (right - left))

    for part in convex_parts(panel.corners):
        for (_, *below), (colour, *above) in pairwise([(BIRCH, 0.0, 0.0), *BANDS]):
            band = clipped_polygon(part, over(part, below))
            band = clipped_polygon(band, -over(band, above))
            if len(band) > 2:
                yield _plywood(band, colour or paint)


def _photo_face(panel: Panel) -> Iterator[Mesh]:
    """It is unlit, since a photo has its own light and an overhang's shade would hide its holds."""
    for part in convex_parts(panel.corners):
        mesh = convex_face(_in_plane(part), WHITE, (part - panel.bounds[0]) / panel.size)
        yield replace(mesh, normals=np.zeros_like(mesh.normals))


def _plywood(corners: Array, colour: Colour) -> Mesh:
    return convex_face(_in_plane(corners), colour, corners / PLYWOOD_REPEAT)


def _edging(panel: Panel, colour: Colour) -> Iterator[Mesh]:
    corners = panel.corners
    ends = np.roll(corners, -1, axis=0)
    for start, end, (x, y) in zip(corners, ends, JOINT * outward_normals(corners), strict=True):
        strip = np.array([start, end, end - (x - y, y + x), start - (x + y, y - x)])
        yield quad(_in_plane(strip, TAPE_LIFT), colour)


def _rectangle_frame(panel: Panel) -> Iterator[Mesh]:
    """The solid behind a face."""
    half = panel.size[0] / 2
    length = panel.size[1]
    paint = MOVING_FRAME if panel.motion else FRAME
    wide = half + TRIM
    yield box((-wide, 0, -PANEL_DEPTH), (wide, length + TRIM, -VENEER), paint, lid=False)
    # Its front is only a rim, as a software driver would pay for all that the face hides.
    for left, right, low in ((-wide, -half, 0.0), (half, wide, 0.0), (-half, half, length)):
        rim = [(left, low), (right, low), (right, length + TRIM), (left, length + TRIM)]
        yield quad(_in_plane(np.array(rim), -VENEER), paint)
    yield box((-half, 0, -VENEER), (half, length, 0.0), BIRCH, lid=False)


def _outline_frame(panel: Panel) -> Iterator[Mesh]:
    """The same with no trim, which would stand far out from a sharp corner."""
    paint = MOVING_FRAME if panel.motion else FRAME
    for part in convex_parts(panel.corners):
        yield convex_face(_in_plane(part[::-1], -PANEL_DEPTH), paint)
    for edge in np.stack([panel.corners, np.roll(panel.corners, -1, axis=0)], 1):
        for back, front, colour in ((-PANEL_DEPTH, -VENEER, paint), (-VENEER, 0.0, BIRCH)):
            yield quad([*_in_plane(edge, back), *_in_plane(edge[::-1], front)], colour)


def _legs(panel: Panel) -> Iterator[Mesh]:
    """An overhang's legs stand under its foot and a slab's under its top: both are behind it."""
    if panel.motion or not is_on_legs(panel):
        return
    (left, bottom), (right, _) = panel.bounds
    up = bottom + (0.9 * panel.size[1] if panel.overhang <= 0 else 0.0)
    for at in ((left + POST, up), (right - POST, up)):
        across, along = nearest_inside(panel.corners, at, 2 * POST) if panel.outline else at
        x, y, z = panel.point(across, along, -PANEL_DEPTH - POST)
        leg = box((-POST, -POST, GROUND_LEVEL), (POST, POST, max(z, 0.0)), FRAME)
        yield leg.placed((x, y, 0.0), about_z(-math.radians(panel.heading)))


def _in_plane(corners: Array, out: float = 0.0) -> Array:
    return np.column_stack([corners, np.full(len(corners), out)])
