"""The goal of a course: a chequered flag, in a ring under a column of light."""

import math

import numpy as np

from climber.render.materials.palette import GOOD, WARNING, WHITE, rgb
from climber.render.mesh import Mesh, Ring, TransparentMesh, ellipsoid, loft, quad
from climber.wall.parts.routes import Goal

POLE = (0.022, 2.6)  # m: radius and height
FLAG = (0.9, 0.6)  # m
FLAG_SQUARE = 0.15  # m
POLE_PAINT = rgb(0xE8ECF0)
SIDES = 24
LIFT = 0.02  # m off the floor
RIM = 0.12  # m across the ring
GLOW = (1.3, 0.4)  # m high, and its opacity at the floor
# The beam starts overhead, so that the camera never looks through it from near by. Its rings'
# heights and radii in metres, and their opacities.
BEAM = ((2.7, 0.05, 0.0), (4.5, 0.3, 0.5), (40.0, 0.55, 0.0))
PULSE_SECONDS = 1.6


def flag(goal: Goal) -> tuple[list[Mesh], list[Mesh]]:
    """The meshes of the pole, and those of the cloth, which take the ``chequer`` texture."""
    (radius, height), (wide, tall) = POLE, FLAG
    pole = loft([Ring(0.0, radius, radius, 0.0, POLE_PAINT), Ring(height, radius, radius)], 8)
    knob = ellipsoid((0.0, 0.0, height), (2.5 * radius,) * 3, WARNING)
    flat = np.array([(0, 0), (wide, 0), (wide, tall), (0, tall)])
    corners = flat @ np.array([(0.8, 0.6, -0.08), (0, 0, 1)]) + (0, 0, height - tall - 0.08)
    uvs = flat / (2 * FLAG_SQUARE)
    cloth = [quad(corners[::way], WHITE, uvs[::way]).placed(goal.at) for way in (1, -1)]
    return [pole.placed(goal.at), knob.placed(goal.at)], cloth


class Beacon:
    """The goal's ring and column of light, which pulse."""

    def __init__(self, goal: Goal) -> None:
        radius = goal.radius
        self._triangles = np.concatenate(
            [
                _bands((LIFT, radius - RIM, 0.9), (LIFT, radius, 0.9)),
                _bands((LIFT, radius, GLOW[1]), (GLOW[0], radius, 0.0)),
                _bands(*BEAM),
            ]
        )
        self._triangles[:, :, :3] += goal.at

    def triangles(self, t: float) -> TransparentMesh:
        """Its transparent triangles at a time."""
        triangles = self._triangles.copy()
        triangles[:, :, 6] *= 0.85 + 0.15 * math.sin(math.tau * t / PULSE_SECONDS)
        return triangles


def _bands(*rings: tuple[float, float, float]) -> TransparentMesh:
    """Transparent triangles through some rings, each a height, a radius and an opacity."""
    angles = np.linspace(0, math.tau, SIDES + 1)
    corners = np.array(
        [[(r * math.cos(a), r * math.sin(a), z, *GOOD, o) for a in angles] for z, r, o in rings]
    )
    a, b, c, d = corners[:-1, :-1], corners[:-1, 1:], corners[1:, 1:], corners[1:, :-1]
    return np.stack([a, b, c, a, c, d], 2).reshape(-1, 3, 7)
