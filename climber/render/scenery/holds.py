"""The shape of each kind of hold.

Shapes are in a hold's own axes: X right, Y up and Z out of the face. The edge that takes the
fingers lies near Y = 0, so most of a hold hangs below its grip point.
"""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from climber.render.hold_scale import hold_scale
from climber.render.materials.palette import HOLD_COLOURS, rgb
from climber.render.mesh import Mesh, Ring, ellipsoid, loft, merge, surface
from climber.wall.parts.holds import Hold
from climber.wall.rock.mesh import normalized

CHALK = 0.42  # how white the side that takes the pull has become
UNUSED = (rgb(0xB8B8B4), 0.85)  # a hold that is off the problem fades to this, by this share
BOLT = rgb(0x30343B)


class Shape(NamedTuple):
    """A hold as cross-sections rising from the face."""

    rings: tuple[Ring, ...]
    squareness: float
    arch: float  # 1/m: how fast its ends curve up
    bolt: tuple[float, float] | None  # the Y and Z of its bolt's head


SHAPES = {
    "jug": Shape(
        (
            Ring(0.0, 0.078, 0.036, -0.052),
            Ring(0.02, 0.084, 0.036, -0.044),
            Ring(0.04, 0.086, 0.036, -0.030),
            Ring(0.055, 0.078, 0.027, -0.017),
            Ring(0.064, 0.056, 0.015, -0.010),
            Ring(0.066, 0.001, 0.001, -0.009),
        ),
        2.4,
        4.2,
        (-0.052, 0.048),
    ),
    "edge": Shape(
        (
            Ring(0.0, 0.1, 0.027, -0.027),
            Ring(0.034, 0.094, 0.016, -0.016),
            Ring(0.042, 0.088, 0.011, -0.013),
            Ring(0.043, 0.001, 0.001, -0.013),
        ),
        7.0,
        0.0,
        (-0.014, 0.042),
    ),
    "crimp": Shape(
        (
            Ring(0.0, 0.066, 0.017, -0.013),
            Ring(0.017, 0.06, 0.01, -0.005),
            Ring(0.025, 0.05, 0.005, -0.001),
            Ring(0.026, 0.001, 0.001, -0.001),
        ),
        2.2,
        -4.5,
        None,
    ),
    "sloper": Shape(
        (
            Ring(0.0, 0.105, 0.092, -0.025),
            Ring(0.02, 0.098, 0.083, -0.03),
            Ring(0.04, 0.08, 0.065, -0.037),
            Ring(0.055, 0.053, 0.042, -0.043),
            Ring(0.062, 0.025, 0.02, -0.046),
            Ring(0.064, 0.001, 0.001, -0.047),
        ),
        2.0,
        0.0,
        (-0.047, 0.063),
    ),
    "pinch": Shape(
        (
            Ring(0.0, 0.038, 0.098, -0.03),
            Ring(0.02, 0.025, 0.088, -0.03),
            Ring(0.044, 0.023, 0.072, -0.03),
            Ring(0.057, 0.014, 0.05, -0.03),
            Ring(0.06, 0.001, 0.001, -0.03),
        ),
        2.3,
        0.0,
        (-0.04, 0.058),
    ),
    "pocket": Shape(
        (
            Ring(0.0, 0.074, 0.072, -0.004),
            Ring(0.024, 0.066, 0.062, -0.002),
            Ring(0.04, 0.05, 0.044, 0.004),
            Ring(0.042, 0.037, 0.028, 0.012),
            Ring(0.03, 0.031, 0.022, 0.013, rgb(0x5A2040)),
            Ring(0.006, 0.022, 0.015, 0.012, rgb(0x24101B)),
            Ring(0.005, 0.001, 0.001, 0.012),
        ),
        2.0,
        0.0,
        None,
    ),
    "foot": Shape(
        (
            Ring(0.0, 0.04, 0.028, -0.032),
            Ring(0.02, 0.033, 0.02, -0.024),
            Ring(0.034, 0.021, 0.01, -0.016),
            Ring(0.036, 0.001, 0.001, -0.016),
        ),
        1.5,
        -5.0,
        None,
    ),
}


@cache
def hold_shape(kind: str) -> Mesh:
    """A kind of hold, in its own axes."""
    shape = SHAPES[kind]
    first, *rest = shape.rings
    plain = loft([first._replace(colour=HOLD_COLOURS[kind]), *rest], 16, shape.squareness)
    points = plain.positions.copy()
    points[:, 1] += shape.arch * points[:, 0] ** 2
    body = surface(points, plain.triangles, plain.colours)
    chalk = CHALK * np.clip(body.normals[:, 1:2], 0, 1) ** 2 * (points[:, 2:] > 0.01)
    body = replace(body, colours=body.colours * (1 + chalk) + chalk * 0.3)
    if shape.bolt is None:
        return body
    return merge([body, ellipsoid((0.0, *shape.bolt), (0.007, 0.007, 0.003), BOLT, sides=6)])


def hold_mesh(hold: Hold) -> Mesh:
    """A hold in its place, at its size and turned by its rotation."""
    shape = hold_shape(hold.kind)
    scale = hold_scale(hold)
    sized = replace(
        shape, positions=shape.positions * scale, normals=normalized(shape.normals / scale)
    )
    return sized.placed(hold.panel.point(*hold.at), hold.axes)


def dimmed(mesh: Mesh) -> Mesh:
    """A hold's mesh as it is drawn when the problem does not use it."""
    grey, share = UNUSED
    return replace(mesh, colours=mesh.colours + share * (grey - mesh.colours))
