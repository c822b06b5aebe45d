"""Draws the rings, labels and bars that marks in the scene are made of."""

from collections.abc import Iterable

from climber.app.hud.grip_preview import GripRating
from climber.app.hud.labels import LabelLayout
from climber.app.input.cursor import HOLD_RADIUS, HoldPicker, Pick
from climber.app.ui.drawing import bar
from climber.app.ui.layout import Box
from climber.base.terms import Array
from climber.render.camera.view import NEAR, View
from climber.render.gl.sketch import SMALL, Sketch
from climber.render.materials.palette import INK, Colour

SPOT = 0.5  # of a hold's ring, for a place on rock or on a bare face


class MarkPen:
    """For one frame. Labels keep clear of each other, of rings, and of the ``covered`` boxes."""

    def __init__(
        self, sketch: Sketch, view: View, picker: HoldPicker, covered: Iterable[Box]
    ) -> None:
        self._sketch = sketch
        self._view = view
        self._picker = picker
        self.tags: list[str] = []  # the labels drawn so far
        self.layout = LabelLayout(view.width, view.height, covered)

    def at(self, point: Array) -> tuple[float, float]:
        x, y, _ = self._view.pixel(point)
        return x, y

    def radius(self, depth: float) -> float:
        """Of a hold's ring, at a depth."""
        return HOLD_RADIUS * self._view.focal_length / max(depth, NEAR)

    def keep_clear(self, points: Iterable[Array]) -> None:
        """Put no later label over the holds at these places."""
        for x, y, depth in map(self._view.pixel, points):
            if depth > NEAR:
                self._take_circle(x, y, self.radius(depth))

    def ring(self, pick: Pick, colour: Colour, thickness: float) -> tuple[float, float, float]:
        """It returns the ring's middle and radius."""
        picker = self._picker
        middle = picker.middles[picker.indices[pick.hold.id]] if pick.hold else pick.point
        x, y, depth = self._view.pixel(middle)
        radius = self.radius(depth) * (1.0 if pick.hold else SPOT) + thickness
        if depth > NEAR:
            self._sketch.circle(x, y, radius + 1, INK, 0.45, thickness + 2)
            self._sketch.circle(x, y, radius, colour, 1.0, thickness)
            self._take_circle(x, y, radius)
        return x, y, radius

    def tag(
        self, text: str, x: float, y: float, colour: Colour, rating: GripRating | None = None
    ) -> Box:
        """Draw a label with its bottom middle at a place, or as near as there is room."""
        sketch = self._sketch
        more = f" - {rating.text}" if rating else ""
        first = sketch.text_width(text, SMALL)
        width = first + sketch.text_width(more, SMALL)
        box = self.layout.place(Box(x - width / 2 - 7, y, width + 14, 22))
        sketch.box(*box, INK, 0.86, 6)
        sketch.text(text, box.x + 7, box.y + 6, SMALL, colour)
        if rating:
            sketch.text(more, box.x + 7 + first, box.y + 6, SMALL, rating.colour)
        self.tags.append(text + more)
        return box

    def progress(self, x: float, y: float, share: float, colour: Colour) -> None:
        """A bar, from the middle of its bottom edge."""
        self.layout.taken.append(box := Box(x - 52, y, 104, 14))
        self._sketch.box(*box, INK, 0.8, 7)
        self._sketch.box(x - 50, y + 2, 100 * share, 10, colour, 1.0, 5)

    def small_bar(self, x: float, y: float, share: float, colour: Colour) -> None:
        """Round its middle, or as near as there is room."""
        box = self.layout.place(Box(x - 22, y - 6, 44, 12))
        self._sketch.box(*box, INK, 0.8, 5)
        bar(self._sketch, box.x + 2, box.y + 2, 40, share, colour)

    def _take_circle(self, x: float, y: float, radius: float) -> None:
        self.layout.taken.append(Box(x - radius, y - radius, 2 * radius, 2 * radius))
