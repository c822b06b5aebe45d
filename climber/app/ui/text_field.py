"""A line of text that is being typed, and the box that shows it."""

from collections.abc import Callable
from dataclasses import dataclass

from climber.app.ui.layout import baseline
from climber.app.ui.text import clipped, clipped_start
from climber.app.ui.widget import Widget
from climber.render.gl.sketch import SMALL, Sketch
from climber.render.materials.palette import INK, WARNING, WHITE, Colour

LONGEST_ENTRY = 240  # characters
PADDING = 6  # units


@dataclass
class TextEntry:
    """The text typed so far into the widget with this name. ``submit`` gets the finished text."""

    name: str
    text: str
    submit: Callable[[str], object]
    all_selected: bool = True  # so the next key replaces it

    def type(self, text: str) -> None:
        if letters := "".join(filter(str.isprintable, text)):
            self.text = (("" if self.all_selected else self.text) + letters)[:LONGEST_ENTRY]
            self.all_selected = False

    def backspace(self) -> None:
        self.text = "" if self.all_selected else self.text[:-1]
        self.all_selected = False


def draw_text_field(
    sketch: Sketch, widget: Widget, align: float, colour: Colour, *, hovered: bool
) -> None:
    """Show a widget's value in a dark box. ``align`` is 0 for the left, and 0.5 for the middle."""
    box = widget.box
    room = box.width - 2 * PADDING
    sketch.box(*box, INK, 1.0, 6)
    if hovered:
        sketch.box(*box, WHITE, 0.12, 6)
    text = clipped(sketch, widget.value, SMALL, room)
    x = box.x + PADDING + align * (room - sketch.text_width(text, SMALL))
    sketch.text(text, x, baseline(box), SMALL, colour)


def draw_text_entry(sketch: Sketch, widget: Widget, align: float, entry: TextEntry) -> None:
    """Show the end of what is being typed in a white box, with the selection or the caret."""
    box = widget.box
    room = box.width - 2 * PADDING
    sketch.box(*box, WHITE, 1.0, 6)
    text = clipped_start(sketch, entry.text, SMALL, room)
    width = sketch.text_width(text, SMALL)
    x = box.x + PADDING + align * (room - width)
    if entry.all_selected and text:
        sketch.box(x - 1, box.y + 4, width + 2, box.height - 8, WARNING)
    else:
        sketch.box(x + width + 1, box.y + 4, 1.5, box.height - 8, INK)
    sketch.text(text, x, baseline(box), SMALL, INK)
