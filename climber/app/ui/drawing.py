"""Panels, bars, key caps, arrows, toasts and medals. Every length is in the sketch's units."""

import math
from collections.abc import Sequence

from climber.app.ui.layout import GAP, LEFT_WIDTH, MARGIN, RIGHT_WIDTH, ROW_HEIGHT
from climber.app.ui.text import LONGEST_ROW, heading, line_height, wrapped
from climber.render.gl.sketch import NORMAL, SMALL, Sketch
from climber.render.materials.palette import (
    BAD,
    GOOD,
    INK,
    MUTED,
    UNSPENT,
    WARNING,
    WHITE,
    Colour,
    rgb,
)

PANEL_ALPHA = 0.78
TOAST_WIDTH = 600
WORRYING, ALARMING = 0.6, 0.85  # of a capacity or a reserve, used up


def panel(sketch: Sketch, x: float, y: float, width: float, height: float) -> None:
    """A dark card, from its bottom left corner."""
    sketch.box(x, y, width, height, INK, PANEL_ALPHA, 10)


def bar(sketch: Sketch, x: float, y: float, width: float, share: float, colour: Colour) -> None:
    """A progress bar, filled to a share of its width."""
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
    """The width that ``key_caps`` would take."""
    return sum(max(sketch.text_width(name, SMALL) + 10, 20) + 3 for name in keys.split())


def key_list(sketch: Sketch, rows: Sequence[tuple[str, str]], left: float, bottom: float) -> None:
    """A card with some keys and their meaning on each row."""
    panel(sketch, left, bottom, RIGHT_WIDTH, len(rows) * ROW_HEIGHT + 12)
    for row, (keys, meaning) in enumerate(reversed(rows)):
        y = bottom + 13 + row * ROW_HEIGHT
        sketch.text(meaning, key_caps(sketch, keys, left + 12, y) + 4, y, SMALL, MUTED)


def banner(sketch: Sketch, title: str, *paragraphs: str) -> None:
    """A card at the top left, with small text under a heading."""
    inside = LEFT_WIDTH - 28
    texts = (text[: 2 * LONGEST_ROW] for text in paragraphs if text)
    blocks = [wrapped(sketch, text, SMALL, inside) for text in texts]
    height = 46 + sum(len(rows) * line_height(SMALL) + GAP for rows in blocks)
    y = sketch.height - MARGIN
    panel(sketch, MARGIN, y - height, LEFT_WIDTH, height)
    y -= 34
    heading(sketch, title, MARGIN + 14, y, inside)
    for rows in blocks:
        for row in rows:
            y -= line_height(SMALL)
            sketch.text(row, MARGIN + 14, y - 4, SMALL, MUTED)
        y -= GAP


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


def toasts(sketch: Sketch, texts: Sequence[str]) -> None:
    """Draw notices one under another, from the top of the screen."""
    top = sketch.height - MARGIN
    for text in texts:
        rows = wrapped(sketch, text[: 4 * LONGEST_ROW], NORMAL, TOAST_WIDTH)
        width = max((sketch.text_width(row, NORMAL) for row in rows), default=0)
        left = (sketch.width - width) / 2
        height = len(rows) * line_height(NORMAL) + 20
        sketch.box(left - 18, top - height - 2, width + 36, height + 4, WARNING, 1.0, 12)
        sketch.box(left - 16, top - height, width + 32, height, INK, 1.0, 10)
        for number, row in enumerate(rows, start=1):
            sketch.text(row, left, top - 4 - number * line_height(NORMAL), NORMAL)
        top -= height + GAP + 4


MEDAL_COLOURS = {"gold": rgb(0xFFCB3D), "silver": rgb(0xD5DEE8), "bronze": rgb(0xD08A52)}


def medal(sketch: Sketch, x: float, y: float, kind: str | None, radius: float = 11) -> None:
    """A disc with the metal's initial, so that colour is not needed. None draws an empty ring."""
    if kind is None:
        sketch.circle(x, y, radius, UNSPENT, 1.0, 2)
    else:
        sketch.circle(x, y, radius, MEDAL_COLOURS[kind])
        size = SMALL if radius < 14 else NORMAL
        sketch.text(kind[0].upper(), x, y - 0.35 * size, size, INK, 0.5)
