"""Everything that stands still, merged into one mesh for each material."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from climber.render import landscape
from climber.render.holds import TAPE_LIFT, hold_mesh, route_tape
from climber.render.lighting import Sun
from climber.render.mesh import Mesh, box, merge, quad
from climber.render.palette import rgb
from climber.render.textures import MAT_REPEAT, PLYWOOD_REPEAT
from climber.render.vectors import about_z
from climber.wall.model import PANEL_DEPTH, Panel, Wall

BIRCH, PAINT, STRIPE = rgb(0xF2D6A8), rgb(0x9FC3CF), rgb(0xFAF6EE)
EDGING = rgb(0x8A6F4C)
FRAME, MAT, MAT_SIDE = rgb(0x3B4350), rgb(0x46699E), rgb(0xD9622B)
# Each band's colour, and where its top meets the left and right edges, as shares of the length.
BANDS = ((BIRCH, 0.5, 0.72), (STRIPE, 0.515, 0.735), (PAINT, 0.7, 0.86), (BIRCH, 1.0, 1.0))
TRIM = 0.03  # m of frame round a face
POST = 0.06  # m, half the thickness of a leg
HIGHEST_ON_LEGS = 0.6  # m. A higher panel's legs would stand in front of those below it.
JOINT = 0.007  # m of dark line round a face, by which a crease between two can be seen
LANDING = 2.2  # m of mat in front of a wall


class Part(NamedTuple):
    """What is drawn in one call."""

    mesh: Mesh
    texture: str | None = None
    near: bool = False  # part of the wall: it casts shadows and shows a limb's reach
    shaded: bool = True  # shadows fall on it


@dataclass(frozen=True, eq=False)
class Scenery:
    """A wall and its surroundings, ordered so that few hidden pixels are shaded."""

    parts: tuple[Part, ...]
    sun: Sun

    @classmethod
    def of(cls, wall: Wall) -> "Scenery":
        """Build the scenery round a wall."""
        fittings = [hold_mesh(hold) for hold in wall.holds.values()]
        fittings += route_tape(wall)
        faces: list[Mesh] = []
        for index, panel in enumerate(wall.panels):
            fittings += [*_frame(panel), *_edging(panel)]
            faces += _face(panel, index)
        mat_top, mat_sides = _mats(wall)
        centre = mat_top.positions.mean(0)
        clearing = float(np.linalg.norm(mat_top.positions - centre, axis=1).max())
        distant = [landscape.pines(clearing), landscape.mountains(clearing), landscape.sky()]
        parts = (
            Part(merge(faces), "plywood", near=True),
            Part(merge([*fittings, mat_sides]), near=True),
            Part(mat_top, "mat"),
            Part(landscape.meadow(clearing).placed(centre), "grass"),
            Part(merge(distant).placed(centre), shaded=False),
        )
        return cls(parts, Sun.over(wall))


def _face(panel: Panel, index: int) -> Iterator[Mesh]:
    """Painted bands, which slope the other way on every second panel so that neighbours' meet."""
    half, length = panel.size[0] / 2, panel.size[1]
    way = -1 if index % 2 else 1
    for (_, *below), (colour, *above) in pairwise([(BIRCH, 0.0, 0.0), *BANDS]):
        heights = np.array([*below[::way], *above[::-way]]) * length
        corners = np.column_stack([(-half, half, half, -half), heights, np.zeros(4)])
        band = quad(corners, colour, corners[:, :2] / PLYWOOD_REPEAT)
        yield band.placed(panel.origin, panel.axes)


def _edging(panel: Panel) -> Iterator[Mesh]:
    half, length = panel.size[0] / 2, panel.size[1]
    outer = np.array([(-half, 0, 0), (half, 0, 0), (half, length, 0), (-half, length, 0)])
    inner = outer + JOINT * np.array([(1, 1, 0), (-1, 1, 0), (-1, -1, 0), (1, -1, 0)])
    for k in range(4):
        strip = quad([outer[k - 1], outer[k], inner[k], inner[k - 1]], EDGING)
        yield strip.placed(panel.point(0.0, 0.0, TAPE_LIFT), panel.axes)


def _frame(panel: Panel) -> Iterator[Mesh]:
    """The solid behind a face, and the legs that hold it up."""
    half, length = panel.size[0] / 2, panel.size[1]
    # Just behind the face, so that a neighbouring panel's face always covers the trim.
    solid = box((-half - TRIM, 0, -PANEL_DEPTH), (half + TRIM, length + TRIM, -TRIM - 0.002), FRAME)
    yield solid.placed(panel.origin, panel.axes)
    veneer = box((-half, 0, -TRIM - 0.002), (half, length, 0.0), BIRCH, lid=False)
    yield veneer.placed(panel.origin, panel.axes)
    if panel.origin[2] > HIGHEST_ON_LEGS:
        return
    # An overhang's legs stand under its foot and a slab's under its top: both are behind it.
    up = length * 0.9 if panel.overhang <= 0 else 0.0
    for side in (-1, 1):
        x, y, z = panel.point(side * (half - POST), up, -PANEL_DEPTH - POST)
        leg = box((-POST, -POST, landscape.GROUND_LEVEL), (POST, POST, max(z, 0.0)), FRAME)
        yield leg.placed((x, y, 0.0), about_z(-math.radians(panel.heading)))


def _mats(wall: Wall) -> tuple[Mesh, Mesh]:
    """The top and the sides of a bed of whole pads under every panel."""
    axes = about_z(-math.radians(wall.panels[0].heading))
    reached = [
        panel.point(side * (panel.size[0] / 2 + 0.4), up) + out * ahead
        for panel in wall.panels
        for ahead in [about_z(math.radians(panel.heading)) @ (0.0, -1.0, 0.0)]
        for side in (-1, 1)
        for up in (0.0, panel.size[1])
        for out in (-PANEL_DEPTH, LANDING)
    ]
    flat = (np.array(reached) @ axes.T)[:, :2]
    middle = (flat.min(0) + flat.max(0)) / 2
    pads = np.ceil(np.ptp(flat, axis=0) / MAT_REPEAT)
    low, high = middle - pads * MAT_REPEAT / 2, middle + pads * MAT_REPEAT / 2
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * pads
    top = quad(np.column_stack([low + uvs * MAT_REPEAT, np.zeros(4)]), MAT, uvs)
    sides = box((*low, landscape.GROUND_LEVEL), (*high, 0.0), MAT_SIDE, lid=False)
    return top.placed(0.0, axes), sides.placed(0.0, axes)
