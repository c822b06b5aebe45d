"""The mesh of the rope."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import UP, length
from climber.render.characters.figure import BONE, TIE_IN
from climber.render.effects.dust import Puffs
from climber.render.materials.palette import WARNING, rgb
from climber.render.mesh import Mesh, surface, tube_triangles
from climber.sim.frame import Frame
from climber.wall.model import Wall
from climber.wall.queries.geometry import WallGeometry

RADIUS = 0.008  # m: thicker than a real rope, which would break up on the screen
SIDES = 4
PIECES = 14  # of the span that ends at the climber
SHEATH = (rgb(0xFF7A1A), rgb(0xFFB02E))
SWAY = (0.05, 1.3, 0.03)  # of the sag; radians a second; and more of the sag for each m/s of wind
LIP_PROBES = 24  # rays along a span, which look for a lip in its way
HIGHEST_LIP = 0.8  # m out from the span, where those rays start
OVER_LIP = 0.03  # m by which the rope clears a lip
HIGHLIGHT = (0.16, 6.0)  # m and radians a second, of the glow on a quickdraw that is in reach

_ALONG = np.linspace(0, 1, PIECES + 1)[1:, None]
_PARABOLA = 4 * _ALONG * (1 - _ALONG)
_ROUND = np.array([(math.cos(a), math.sin(a)) for a in np.arange(SIDES) * math.tau / SIDES])
_ACROSS = np.array([0.8, 0.59, 0.11])  # any direction that a rope is unlikely to lie along


class RopeMeshBuilder:
    """Draws the rope from the belayer through the clipped bolts to the harness.

    The mesh always has the same triangles, so only its vertices need uploading.
    """

    def __init__(self, wall: Wall) -> None:
        self._belay = wall.belay
        self._points = {bolt.id: bolt.point for bolt in wall.bolts}
        self._geometry = WallGeometry(wall)
        self._count = 1 + 2 * len(wall.bolts)
        self._clipped_path: tuple[tuple[str, ...] | None, Array] = None, np.empty(0)
        self._bends: dict[tuple[str, str], Array] = {}
        rings = self._count + PIECES + 1
        colours = np.repeat([SHEATH[k % 2] for k in range(rings)], SIDES, axis=0)
        self._mesh = surface(np.zeros((rings * SIDES, 3)), tube_triangles(rings, SIDES), colours)

    def path(self, frame: Frame, bones: Array) -> Array:
        """The points of its centre line."""
        assert frame.rope is not None
        rope = frame.rope
        waist = bones[BONE["trunk"]] @ (*TIE_IN, 1.0)
        if rope.clipped != self._clipped_path[0]:
            self._clipped_path = rope.clipped, self._through(rope.clipped)
        fixed = self._clipped_path[1]
        # Under load it runs up through the climber's hands, where the simulation has its knot.
        end = np.array(rope.harness) if rope.hanging else waist
        way = end - fixed[-1]
        out = frame.face[2]
        sag = math.sqrt(3 / 8 * length(way) * max(rope.slack, 0.0))  # of a shallow parabola
        down = max(float(out[2]), 0.0) * out - UP  # on a slab it lies on the face
        aside = SWAY[0] * math.sin(SWAY[1] * frame.t) + SWAY[2] * float(frame.wind @ frame.face[0])
        span = fixed[-1] + _ALONG * way + _PARABOLA * (sag * (down + aside * frame.face[0]))
        span[:, 2] = np.maximum(span[:, 2], RADIUS)
        return np.concatenate([fixed, span, [waist]])

    def _through(self, clipped: tuple[str, ...]) -> Array:
        """The path as far as the last clip. Spare points lie at the belayer, to keep the count."""
        points = [self._belay]
        for pair in pairwise(("", *clipped)):
            end = self._points[pair[1]]
            if pair not in self._bends:
                self._bends[pair] = _bend(self._geometry, points[-1], end)
            points += [self._bends[pair], end]
        return np.array([self._belay] * (self._count - len(points)) + points)

    def mesh(self, frame: Frame, bones: Array) -> Mesh:
        """A tube along its path."""
        path = self.path(frame, bones)
        ways = np.concatenate([path[1:], path[-1:]]) - np.concatenate([path[:1], path[:-1]]) + 1e-9
        ways /= np.sqrt((ways**2).sum(1, keepdims=True))
        first = _ACROSS - ways * (ways @ _ACROSS)[:, None]
        first /= np.sqrt((first**2).sum(1, keepdims=True))
        second = ways[:, (1, 2, 0)] * first[:, (2, 0, 1)] - ways[:, (2, 0, 1)] * first[:, (1, 2, 0)]
        normals = _ROUND @ np.stack([first, second], 1)
        positions = path[:, None] + RADIUS * normals
        return replace(
            self._mesh, positions=positions.reshape(-1, 3), normals=normals.reshape(-1, 3)
        )

    def clip_highlight(self, frame: Frame) -> Puffs | None:
        """A glow on the quickdraw that is within reach to clip, if there is one."""
        if frame.rope is None or frame.rope.in_reach is None:
            return None
        opacity = 0.7 + 0.2 * math.sin(HIGHLIGHT[1] * frame.t)
        return np.array([[*self._points[frame.rope.in_reach], HIGHLIGHT[0], *WARNING, opacity]])


def _bend(geometry: WallGeometry, start: Array, end: Array) -> Array:
    """Where a taut span passes over the lip that is most in its way, or else the span's middle."""
    highest = 0.0
    bend = (start + end) / 2
    out = geometry.outward(bend)
    for share in np.linspace(0, 1, LIP_PROBES + 2)[1:-1].tolist():
        point = start + share * (end - start)
        lift = HIGHEST_LIP + OVER_LIP - geometry.cast(point + HIGHEST_LIP * out, -out).distance
        if lift > highest:
            highest = lift
            bend = point + lift * out
    return bend
