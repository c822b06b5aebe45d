"""The editor's modal dialogs, and the table of keys that one of them shows."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from climber.app.ui.drawing import key_caps
from climber.app.ui.layout import Box
from climber.app.ui.text import clipped, wrapped
from climber.app.ui.widget import Widget
from climber.app.ui.widget_layer import WidgetLayer
from climber.render.gl.sketch import LARGE, NORMAL, SMALL
from climber.render.materials.palette import INK, MUTED, WHITE

WIDTH, PADDING, LINE, BUTTON = 620, 28, 24, 36
KEYS_WIDTH = 200

KEYS = {
    "1-9 {V} {U} {P} {C} {O} {B}": "Take a tool",
    "PgUp PgDn": "The problem before, or the next",
    "Right-drag": "Turn the view. So does a drag that moves nothing",
    "Middle-drag {W} {A} {S} {D}": "Slide the view. So does Shift, as you turn it",
    "Wheel": "Zoom toward the cursor",
    "{F}": "Frame what is selected, or the whole wall",
    "Arrows": "Move what is selected",
    "{Q} {E}": "Turn it",
    "{Z} {X}": "Make it smaller or larger",
    "Shift": "Fine steps, and no snapping",
    "Del {Ctrl}+D": "Delete it, or copy it",
    "{Ctrl}+Z {Ctrl}+Y": "Undo and redo",
    "{Ctrl}+S": "Save",
    "{T}": "Test the climb, and come back",
    "{G}": "Ask the solver whether it goes, and at what grade",
    "Esc": "Let go of a drag, a selection or a tool; then leave",
}

Answers = Mapping[str, Callable[[], object]]


class Dialog(NamedTuple):
    """A question with a button for each answer. Enter gives the first answer."""

    title: str
    text: str
    answers: Answers
    keys: Mapping[str, str] = {}
    escape: str = "Go on editing"  # the answer that Escape gives

    def draw(self, ui: WidgetLayer, choose: Callable[[str], Callable[[], None]]) -> None:
        """``choose`` makes the click handler of an answer's button."""
        sketch = ui.sketch
        inner = WIDTH - 2 * PADDING
        sketch.flush()  # text is drawn over all shapes
        sketch.box(0, 0, sketch.width, sketch.height, INK, 0.55)
        ui.block_mouse(Box(0, 0, sketch.width, sketch.height))
        lines = wrapped(sketch, self.text, NORMAL, inner)
        height = 2 * PADDING + 62 + LINE * len(lines) + (LINE + 3) * len(self.keys) + BUTTON
        left, bottom = (sketch.width - WIDTH) / 2, (sketch.height - height) / 2
        sketch.box(left, bottom, WIDTH, height, INK, 1.0, 14)
        x, y = left + PADDING, bottom + height - PADDING - 22
        sketch.text(clipped(sketch, self.title, LARGE, inner), x, y, LARGE, WHITE)
        y -= 12
        for line in lines:
            y -= LINE
            sketch.text(line, x, y, NORMAL, MUTED)
        for keys, meaning in self.keys.items():
            y -= LINE + 3
            key_caps(sketch, ui.layout.spell(keys), x, y)
            sketch.text(meaning, x + KEYS_WIDTH, y, SMALL, WHITE)
        step = (inner + 8) / max(len(self.answers), 3)
        for k, answer in enumerate(self.answers):
            box = Box(x + k * step, bottom + PADDING, step - 8, BUTTON)
            ui.button(Widget(answer, box, choose(answer), selected=k == 0))
