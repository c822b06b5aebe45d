"""The climb of a mountain, as a wall: its start, its bolts and belays, its wind and its summit."""

import math
from collections.abc import Iterator

import numpy as np

from climber.base.terms import Vector
from climber.base.vectors import crossed, unit, vector
from climber.wall.model import Wall
from climber.wall.mountain.face import Face
from climber.wall.mountain.ledges import line_x
from climber.wall.mountain.plan import (
    CELL,
    HEIGHT,
    LEDGE_DEPTH,
    SIDES,
    SUMMIT_DEPTH,
    Line,
    Mountain,
    Pitch,
)
from climber.wall.parts.bolts import Bolt, Rope
from climber.wall.parts.routes import Goal, Route, Spawn
from climber.wall.wind import Wind

CHALK_DIPS = 16  # for the whole climb
GEAR = 5  # pieces, for each pitch
WIND = Wind((6.0, 0.0, 0.0), gusts=0.35, gust_seconds=3.0, height=HEIGHT)
FIRST_BOLT = 3.0  # m above the foot of a pitch
LAST_BOLT = 1.5  # m under its top, at the least
BOLT_SPACINGS = {"wall": 4.5, "slab": 5.0, "roof": 1.0, "headwall": 2.0}  # m; the rest take pieces
STANDOFF = 0.12  # m from the rock to where the rope runs
ANCHOR_HEIGHT = 1.5  # m above a ledge
BELAYER = (0.5, LEDGE_DEPTH / 2.5)  # m right of the anchor, and out from the foot of the rock
START = (-0.7, LEDGE_DEPTH / 2)  # the same, of the climber


def mountain_wall(mountain: Mountain, chalk: int) -> Wall:
    """The wall, without its rock."""
    face = Face(mountain)
    pitches = mountain.pitches
    places = [place for pitch in pitches for place in _bolt_places(pitch)]
    bolts = [Bolt(name, _off_face(face, x, z), stance=stance) for name, x, z, stance in places]
    x, y, _ = _on_ledge(pitches[0], BELAYER)
    summit = (0.0, pitches[-1].ledge_y + SUMMIT_DEPTH / 2, HEIGHT)
    return Wall(
        f"Mountain {mountain.seed}",
        (),
        {},
        Route(chalk=chalk),
        wind=WIND,
        spawn=Spawn(_on_ledge(pitches[mountain.pitch - 1], START)),
        goal=Goal(summit),
        bolts=tuple(bolts),
        rope=Rope((x, y - 0.5, 1.1), clipping="hand", gear=GEAR),
        mountain=mountain,
    )


def _belay_name(pitch: int) -> str:
    """The id of the anchor at the foot of a pitch."""
    return f"belay {pitch - 1}"


def _on_ledge(pitch: Pitch, place: tuple[float, float]) -> Vector:
    return place[0], pitch.y - place[1], pitch.low


def _bolt_places(pitch: Pitch) -> Iterator[tuple[str, float, float, Vector | None]]:
    """The id, x, z and stance of each bolt of a pitch, from the bottom."""
    if pitch.number > 1:
        yield _belay_name(pitch.number), 0.0, pitch.low + ANCHOR_HEIGHT, _on_ledge(pitch, BELAYER)
    places = [
        (z, x, f"pitch {pitch.number} {side} {count}")
        for side, line in zip(SIDES, pitch.lines, strict=True)
        for count, (x, z) in enumerate(_along(pitch, line), start=1)
    ]
    yield from ((name, x, z, None) for z, x, name in sorted(places))


def _along(pitch: Pitch, line: Line) -> Iterator[tuple[float, float]]:
    last = -math.inf
    for section in line.sections:
        spacing = BOLT_SPACINGS.get(section.kind, math.inf)
        z = max(last + spacing, section.low, pitch.low + FIRST_BOLT - 0.5)
        while z < min(section.high, pitch.high - LAST_BOLT):
            yield line_x(line, section, z), z
            last = z
            z += spacing


def _off_face(face: Face, x: float, z: float) -> Vector:
    row = int(face.heights.searchsorted(z))
    (here, right), (above, _) = face.outline(np.array([row, row + 1]), np.array([x, x + CELL]))
    return vector((here + STANDOFF * unit(crossed(right - here, above - here))).round(3))
