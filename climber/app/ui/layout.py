"""The screen's scale, its margins, and rectangles. Every length is in the sketch's units."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:  # importing it needs a display
    from climber.render.gl.sketch import Sketch

LAYOUT = (900, 720)  # units that the screen is at least wide and high
SMALLEST_SCALE = 0.4  # pixels to a unit
MARGIN, GAP = 16, 8  # round the screen, and between panels
LEFT_WIDTH, RIGHT_WIDTH = 288, 216  # of the two columns of panels
ROW_HEIGHT = 24


def begin(sketch: "Sketch", pixels: tuple[int, int]) -> None:
    """Start a picture, at the scale that fits the layout to it."""
    width, height = pixels
    scale = max(min(width / LAYOUT[0], height / LAYOUT[1]), SMALLEST_SCALE)
    sketch.begin((max(width, 1), max(height, 1)), scale)  # a minimised window has no pixels


class Box(NamedTuple):
    """A rectangle, from its bottom left corner."""

    x: float
    y: float
    width: float
    height: float

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def contains(self, x: float, y: float) -> bool:
        return 0 <= x - self.x <= self.width and 0 <= y - self.y <= self.height


def column(
    x: float, top: float, width: float, height: float = 44, gap: float = 8
) -> Callable[[], Box]:
    """Return a function that gives the next box down a column at each call."""

    def next_box() -> Box:
        nonlocal top
        top -= height + gap
        return Box(x, top + gap, width, height)

    return next_box


def corner_column(sketch: "Sketch") -> Callable[[], Box]:
    """A column for a few buttons at the top right, over a picture of the wall."""
    return column(sketch.width - MARGIN - RIGHT_WIDTH, sketch.height - MARGIN, RIGHT_WIDTH, 40, 6)


def split_row(box: Box, count: int, gap: float) -> list[Box]:
    """Divide a box into equal boxes, from left to right."""
    step = (box.width + gap) / count
    return [box._replace(x=box.x + k * step, width=step - gap) for k in range(count)]


def baseline(box: Box) -> float:
    """The y at which small text is centred in a box."""
    return box.middle[1] - 5
