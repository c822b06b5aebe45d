"""The pieces that the panels are made of. Every length is in the sketch's units."""

import itertools
import math
import re
from collections.abc import Sequence

from climber.render.gl.sketch import NORMAL, SMALL, Sketch
from climber.render.materials.palette import BAD, GOOD, INK, UNSPENT, WARNING, WHITE, Colour

LAYOUT = (900, 720)  # units that the screen is at least wide and high
SMALLEST_SCALE = 0.4  # pixels to a unit
MARGIN, GAP = 16, 8  # round the screen, and between panels
PANEL_ALPHA = 0.78
LEFT_WIDTH, RIGHT_WIDTH = 288, 216  # of the two columns of panels
ROW_HEIGHT = 24
TOAST_WIDTH = 600
LONGEST_ROW = 200  # characters
WORRYING, ALARMING = 0.6, 0.85  # of a capacity or a reserve, used up
_WORDS = re.compile(r"\S*\d (?:N|m|s|J)\b\S*|\S+")  # a number stays with its unit


def begin(sketch: Sketch, pixels: tuple[int, int]) -> None:
    """Start a picture, at the scale that fits the layout to it."""
    width, height = pixels
    scale = max(min(width / LAYOUT[0], height / LAYOUT[1]), SMALLEST_SCALE)
    sketch.begin((max(width, 1), max(height, 1)), scale)  # a minimised window has no pixels


def panel(sketch: Sketch, x: float, y: float, width: float, height: float) -> None:
    """A dark card, from its bottom left corner."""
    sketch.box(x, y, width, height, INK, PANEL_ALPHA, 10)


def bar(sketch: Sketch, x: float, y: float, width: float, share: float, colour: Colour) -> None:
    """A track, filled to a share of its width."""
    sketch.box(x, y, width, 8, UNSPENT, 1.0, 3)
    sketch.box(x, y, width * min(share, 1.0), 8, colour, 1.0, 3)


def strain_colour(share: float) -> Colour:
    """Green, then yellow, then red as something is used up."""
    return GOOD if share < WORRYING else WARNING if share < ALARMING else BAD


def key_caps(sketch: Sketch, keys: str, x: float, baseline: float) -> float:
    """Draw each word as a key, and return where the last one ends."""
    for name in keys.split():
        width = key_caps_width(sketch, name) - 3
        sketch.box(x, baseline - 5, width, 20, UNSPENT, 1.0, 4)
        sketch.text(name, x + width / 2, baseline, SMALL, WHITE, 0.5)
        x += width + 3
    return x


def key_caps_width(sketch: Sketch, keys: str) -> float:
    """The room that they take."""
    return sum(max(sketch.text_width(name, SMALL) + 10, 20) + 3 for name in keys.split())


def arrow(
    sketch: Sketch, start: tuple[float, float], end: tuple[float, float], colour: Colour
) -> None:
    """An arrow with a dark rim."""
    angle = math.atan2(end[1] - start[1], end[0] - start[0])
    barb = min(10.0, math.dist(start, end) / 2)
    tails = [
        (end[0] - barb * math.cos(angle + side), end[1] - barb * math.sin(angle + side))
        for side in (-0.5, 0.5)
    ]
    for thickness, paint in ((5.5, INK), (3.0, colour)):
        for tail in (start, *tails):
            sketch.line(tail, end, thickness, paint)


def wrapped(sketch: Sketch, text: str, size: int, width: float) -> list[str]:
    """A text in rows no wider than this."""
    rows: list[str] = []
    space, used = sketch.text_width(" ", size), width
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
    """How many letters fit; at least one."""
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
    """Draw at most some rows of a text under a height, and return the height under them."""
    for row in wrapped(sketch, text[: most * LONGEST_ROW], size, width)[:most]:
        top -= pitch(size)
        sketch.text(row, x, top + 0.35 * size, size, colour)
    return top


def pitch(size: int) -> int:
    """From one row of text to the next."""
    return round(1.38 * size)


def toasts(sketch: Sketch, texts: Sequence[str]) -> None:
    """Messages that hang from the top of the screen."""
    top = sketch.height - MARGIN
    for text in texts:
        rows = wrapped(sketch, text[: 4 * LONGEST_ROW], NORMAL, TOAST_WIDTH)
        width = max((sketch.text_width(row, NORMAL) for row in rows), default=0)
        left, height = (sketch.width - width) / 2, len(rows) * pitch(NORMAL) + 20
        sketch.box(left - 18, top - height - 2, width + 36, height + 4, WARNING, 1.0, 12)
        sketch.box(left - 16, top - height, width + 32, height, INK, 1.0, 10)
        for number, row in enumerate(rows, start=1):
            sketch.text(row, left, top - 4 - number * pitch(NORMAL), NORMAL)
        top -= height + GAP + 4
