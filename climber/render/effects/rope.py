"""The mesh of the rope."""

import math
from dataclasses import replace
from functools import cache, lru_cache, partial

import numpy as np

from climber.base.terms import LIMBS, Array, Vector
from climber.base.vectors import UP, length, vector
from climber.render.characters.figure import BONE, TIE_IN
from climber.render.effects.dust import Puffs
from climber.render.materials.palette import WARNING, rgb
from climber.render.mesh import Mesh, merge, surface, tube_triangles
from climber.render.scenery.quickdraws import hanger_on_rock, quickdraw
from climber.sim.frame import Frame, Protection, RopeState
from climber.wall.model import BELAYER, Wall
from climber.wall.queries.geometry import WallGeometry
from climber.wall.queries.taut_line import CLEARANCE, MOST_BENDS, bends_between

RADIUS = 0.008  # m: thicker than a real rope, which would break up on the screen
SIDES = 4
PIECES = 14  # of the span that ends at the climber
SHEATH = (rgb(0xFF7A1A), rgb(0xFFB02E))
SWAY = (0.05, 1.3, 0.03)  # of the sag; radians a second; and more of the sag for each m/s of wind
SPAN_BENDS = 3  # that there is room for between two clips, on average
PIECE_SLING = rgb(0xC0392B)
HIGHLIGHT = (0.16, 6.0)  # m and radians a second, of the glow on a quickdraw that is in reach

_ALONG = np.linspace(0, 1, PIECES + 1)[1:, None]
_PARABOLA = 4 * _ALONG * (1 - _ALONG)
_ROUND = np.array([(math.cos(a), math.sin(a)) for a in np.arange(SIDES) * math.tau / SIDES])
_ACROSS = np.array([0.8, 0.59, 0.11])  # any direction that a rope is unlikely to lie along


class RopeMeshBuilder:
    """Draws the rope from the belayer, over the wall and through its clips, to the harness.

    The mesh, with any placed pieces, always has the same triangles, so only its vertices need
    uploading.
    """

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._bolts = {bolt.id: bolt for bolt in wall.bolts}
        self._geometry = WallGeometry(wall)
        pitches = 1 + sum(bolt.stance is not None for bolt in wall.bolts)
        clips = 2 * len(wall.bolts) // pitches if pitches > 1 else len(wall.bolts)
        self._count = (1 + SPAN_BENDS) * (clips + wall.rope.gear) + MOST_BENDS + 3
        self._bends_between = cache(partial(bends_between, self._geometry))
        self._last_span: tuple[Vector | None, tuple[Vector, ...]] = None, ()  # start and bends
        self._pieces = lru_cache(1)(self._pieces_mesh)
        rings = self._count + PIECES + 1
        colours = np.repeat([SHEATH[k % 2] for k in range(rings)], SIDES, axis=0)
        self._mesh = surface(np.zeros((rings * SIDES, 3)), tube_triangles(rings, SIDES), colours)

    def path(self, frame: Frame, bones: Array) -> Array:
        """The points of its centre line. Spare ones lie at the belayer, to keep the count."""
        assert frame.rope is not None
        rope = frame.rope
        waist = bones[BONE["trunk"]] @ (*TIE_IN, 1.0)
        # Under load it runs up through the climber's hands, where the simulation has its knot.
        end = np.array(rope.harness) if rope.hanging else waist
        slack = rope.slack
        if rope.in_hand and rope.clipping:
            end = frame.tips[LIMBS.index(rope.clipping)]
            slack = min(slack, self._wall.rope.slack)
        taut = self._through_clips(rope)
        start, bends = self._last_span
        bends = bends_between(self._geometry, taut[-1], vector(end), bends * (start == taut[-1]))
        self._last_span = taut[-1], bends
        points = np.array([*taut, *bends])
        kept = np.linspace(0, len(points) - 1, self._count).round().astype(int)
        if len(points) <= self._count:
            kept = np.arange(len(points) - self._count, len(points)).clip(0)
        return np.concatenate([points[kept], self._sagging(frame, points[-1], end, slack), [waist]])

    def _through_clips(self, rope: RopeState) -> list[Vector]:
        stance = self._bolts[rope.belay].stance if rope.belay else None
        points = [vector(stance + BELAYER[2] * UP if stance else self._wall.belay)]
        for name in rope.clipped:
            clip = rope.clip_point(name, self._wall.bolts)
            points += [*self._bends_between(points[-1], clip), clip]
        return points

    def _sagging(self, frame: Frame, start: Array, end: Array, slack: float) -> Array:
        """The free span. Where it would sag into the wall or the ground, it lies on that."""
        way = end - start
        out = frame.face[2]
        sag = math.sqrt(3 / 8 * length(way) * max(slack, 0.0))  # of a shallow parabola
        down = max(float(out[2]), 0.0) * out - UP  # on a slab it lies on the face
        aside = SWAY[0] * math.sin(SWAY[1] * frame.t) + SWAY[2] * float(frame.wind @ frame.face[0])
        straight = start + _ALONG * way
        span: Array = straight + _PARABOLA * (sag * (down + aside * frame.face[0]))
        span[:, 2] = np.maximum(span[:, 2], RADIUS)
        for node in np.flatnonzero(self._geometry.clearance(span, 2 * sag + RADIUS) < 0).tolist():
            drop = span[node] - straight[node]
            if (far := length(drop)) > RADIUS:
                free = self._geometry.cast(straight[node], drop / far, far).distance
                span[node] = straight[node] + drop * max(min(free - CLEARANCE, far), 0.0) / far
        return span

    def _pieces_mesh(self, pieces: tuple[Protection, ...]) -> Mesh:
        """Each placed piece. Those that are still on the rack are shrunk to nothing."""
        points = [np.array(piece.point) for piece in pieces[: self._wall.rope.gear]]
        placed = [quickdraw(at, *hanger_on_rock(self._wall, at), PIECE_SLING) for at in points]
        spare = quickdraw(np.zeros(3), UP, np.ones(3))
        spare = replace(spare, positions=0 * spare.positions)
        return merge(placed + [spare] * (self._wall.rope.gear - len(placed)))

    def mesh(self, frame: Frame, bones: Array) -> Mesh:
        """A tube along its path, and the pieces."""
        path = self.path(frame, bones)
        ways = np.concatenate([path[1:], path[-1:]]) - np.concatenate([path[:1], path[:-1]]) + 1e-9
        ways /= np.sqrt((ways**2).sum(1, keepdims=True))
        first = _ACROSS - ways * (ways @ _ACROSS)[:, None]
        first /= np.sqrt((first**2).sum(1, keepdims=True))
        second = ways[:, (1, 2, 0)] * first[:, (2, 0, 1)] - ways[:, (2, 0, 1)] * first[:, (1, 2, 0)]
        normals = _ROUND @ np.stack([first, second], 1)
        positions = path[:, None] + RADIUS * normals
        tube = replace(
            self._mesh, positions=positions.reshape(-1, 3), normals=normals.reshape(-1, 3)
        )
        return (
            merge([tube, self._pieces(frame.rope.pieces)])
            if frame.rope and self._wall.rope.gear
            else tube
        )

    def clip_highlight(self, frame: Frame) -> Puffs | None:
        """A glow on the quickdraw that is within reach to clip, if there is one."""
        if frame.rope is None or frame.rope.in_reach is None:
            return None
        point = self._bolts[frame.rope.in_reach].point
        opacity = 0.7 + 0.2 * math.sin(HIGHLIGHT[1] * frame.t)
        return np.array([[*point, HIGHLIGHT[0], *WARNING, opacity]])
