"""Wraps, clips and draws text. Every length is in the sketch's units."""

import itertools
import re

from climber.render.gl.sketch import LARGE, NORMAL, Sketch
from climber.render.materials.palette import (
    WHITE,
    Colour,
)

LONGEST_ROW = 200  # characters
_WORDS = re.compile(r"\S*\d (?:N|m|s|J)\b\S*|\S+")  # a number stays with its unit


def wrapped(sketch: Sketch, text: str, size: int, width: float) -> list[str]:
    """Break a text into rows no wider than ``width``."""
    rows: list[str] = []
    space = sketch.text_width(" ", size)
    used = width
    for word in _WORDS.findall(text):
        needed = sketch.text_width(word, size)
        if used + space + needed <= width:
            rows[-1] += f" {word}"
            used += space + needed
            continue
        while needed > width and len(word) > 1:  # such as a file's path
            cut = _fitting(sketch, word, size, width)
            rows.append(word[:cut])
            word = word[cut:]
            needed = sketch.text_width(word, size)
        rows.append(word)
        used = needed
    return rows


def clipped(sketch: Sketch, text: str, size: int, width: float) -> str:
    """A text, cut short with dots if it is wider than this."""
    text = text[:LONGEST_ROW]
    if sketch.text_width(text, size) <= width:
        return text
    return text[: _fitting(sketch, text, size, width - sketch.text_width("...", size))] + "..."


def _fitting(sketch: Sketch, text: str, size: int, width: float) -> int:
    """How many of a text's first letters fit in a width; at least one."""
    ends = itertools.accumulate(sketch.text_width(letter, size) for letter in text)
    return max(sum(1 for _ in itertools.takewhile(lambda end: end <= width, ends)), 1)


def paragraph(
    sketch: Sketch,
    text: str,
    x: float,
    top: float,
    width: float,
    size: int = NORMAL,
    colour: Colour = WHITE,
    most: int = 8,
) -> float:
    """Draw at most ``most`` wrapped rows from ``top`` down, and return the y under them."""
    for row in wrapped(sketch, text[: most * LONGEST_ROW], size, width)[:most]:
        top -= line_height(size)
        sketch.text(row, x, top + 0.35 * size, size, colour)
    return top


def line_height(size: int) -> int:
    """The distance from one row of text to the next."""
    return round(1.38 * size)


def clipped_start(sketch: Sketch, text: str, size: int, width: float) -> str:
    """A text with its start cut off, if it is wider than ``width``."""
    return clipped(sketch, text[::-1], size, width)[::-1]


def heading(sketch: Sketch, text: str, x: float, y: float, width: float) -> None:
    sketch.text(clipped(sketch, text, LARGE, width), x, y, LARGE)
