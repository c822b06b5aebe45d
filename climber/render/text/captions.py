"""Writes a line of text on a picture, in any script."""

from PIL import ImageDraw

from climber.render.text.fonts import text_runs

CAP_HEIGHT = 0.714  # of the size, in the shipped font
_ALIGNMENTS = {"l": 0.0, "m": 0.5, "r": 1.0}
_BASELINES = {"a": 1.0, "m": CAP_HEIGHT / 2, "s": 0.0}  # of the size, below the place given


def text_width(text: str, size: float) -> float:
    """The width of a line of text, in pixels."""
    return sum(run.advance(size) for run in text_runs(text))


def write(
    pen: ImageDraw.ImageDraw,
    place: tuple[float, float],
    text: str,
    size: float,
    colour: str,
    anchor: str = "la",
    outline: str | tuple[int, int, int] | None = None,
) -> None:
    """Draw a line of text on a picture.

    ``anchor`` is as in Pillow: left, middle or right, and then ascender, middle or baseline.
    """
    left = round(place[0] - _ALIGNMENTS[anchor[0]] * text_width(text, size))
    baseline = round(place[1] + _BASELINES[anchor[1]] * size)
    # All of the outline goes first, or each letter's would cover the letter before it.
    for fill, stroke in ((outline, 2), (colour, 0)) if outline else ((colour, 0),):
        x = float(left)
        for run in text_runs(text):
            font = run.font(size)
            pen.text((round(x), baseline), run.text, fill, font, "ls", stroke_width=stroke)
            x += run.advance(size)
