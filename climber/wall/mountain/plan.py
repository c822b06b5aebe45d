"""What a seed makes of a mountain: its pitches, each with two lines, and what those climb.

Replays and saved belays hold only the seed, so a seed must always give the same mountain.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from numpy.random import RandomState  # unlike Generator, promised never to change its stream

CELL = 0.075  # m between the face's vertices
PITCHES = 8
PITCH_HEIGHT = 348 * CELL  # m
HEIGHT = PITCHES * PITCH_HEIGHT
HALF_WIDTH = 96 * CELL  # m of face to each side, past which the rock is blank
SIDES = ("left", "right")
LINE_OFFSET = 3.0  # m from the middle of the face to each line
LEDGE_DEPTH = 1.8  # m, at the least
SUMMIT_DEPTH = 4.0  # m

# The sections of each kind of line, from the bottom: their kind, metres up, and degrees of
# overhang. A wall to the ledge follows them.
_SECTIONS = {
    "wall": (("wall", 8.0, -8), ("wall", 6.0, 4), ("wall", 8.0, -6)),
    "slab": (("wall", 3.0, -6), ("slab", 6.0, -21), ("wall", 5.0, 2), ("slab", 6.0, -21)),
    "corner": (("wall", 3.0, -6), ("corner", 18.0, -6)),
    "crack": (("wall", 3.0, -8), ("crack", 8.0, -12), ("wall", 2.0, -12), ("crack", 8.0, -10)),
    "roof": (("wall", 12.0, -10), ("roof", 1.05, 50), ("headwall", 2.5, 0), ("wall", 6.0, -10)),
}
# The two lines of each pitch. A slab is never beside the roof, or a gulf would open between them.
_LOWER = (("wall", "slab"), ("crack", "corner"), ("slab", "corner"), ("crack", "wall"))
_UPPER = (("roof", "corner"), ("slab", "crack"), ("corner", "crack"), ("wall", "slab"))
SPREAD = 0.08  # of a section's height, by which a seed changes it


class Section(NamedTuple):
    """A stretch of one line, of one kind and angle."""

    kind: str  # wall, slab, corner, crack, roof or headwall
    low: float  # m above the ground
    high: float
    overhang: float  # degrees


class Line(NamedTuple):
    """One way up one pitch."""

    kind: str  # that of its most notable section
    x: float
    sections: tuple[Section, ...]

    @property
    def recession(self) -> float:
        """The metres by which its top is behind its foot."""
        return -sum((s.high - s.low) * math.tan(math.radians(s.overhang)) for s in self.sections)


class Pitch(NamedTuple):
    """From one ledge to the next."""

    number: int  # from 1
    low: float  # m above the ground
    high: float
    y: float  # of its foot
    lines: tuple[Line, Line]  # in the order of SIDES

    @property
    def ledge_y(self) -> float:
        """Where the ledge at its top begins, at its narrowest."""
        return self.y + max(line.recession for line in self.lines)


@dataclass(frozen=True)
class Mountain:
    """The keys of a wall file's ``[mountain]``."""

    seed: int = 1
    pitch: int = 1  # at whose foot the climber starts

    @cached_property
    def pitches(self) -> tuple[Pitch, ...]:
        random = RandomState([self.seed, 0])
        pairs = [group[i] for group in (_LOWER, _UPPER) for i in random.permutation(len(group))]
        pitches: list[Pitch] = []
        for index, pair in enumerate(pairs):
            low = index * PITCH_HEIGHT
            left, right = pair[::-1] if random.randint(2) else pair
            lines = _line(random, left, -LINE_OFFSET, low), _line(random, right, LINE_OFFSET, low)
            y = pitches[-1].ledge_y + LEDGE_DEPTH if pitches else 0.0
            pitches.append(Pitch(index + 1, low, low + PITCH_HEIGHT, y, lines))
        return tuple(pitches)

    def pitch_at(self, height: float) -> Pitch:
        """The pitch that goes on up from a height."""
        return self.pitches[min(max(int(height / PITCH_HEIGHT), 0), PITCHES - 1)]


def _line(random: RandomState, kind: str, x: float, foot: float) -> Line:
    sections = []
    low = foot
    for each, rise, overhang in _SECTIONS[kind]:
        high = low + CELL * round(rise * random.uniform(1 - SPREAD, 1 + SPREAD) / CELL)
        sections.append(Section(each, low, high, overhang))
        low = high
    return Line(kind, x, (*sections, Section("wall", low, foot + PITCH_HEIGHT, 0)))
