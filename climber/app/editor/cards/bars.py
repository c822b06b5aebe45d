"""The toolbar at the top of the editor, and the lines of advice at the bottom."""

from collections.abc import Callable, Mapping

from climber.app.ui.drawing import key_caps_width
from climber.app.ui.layout import Box
from climber.app.ui.text import clipped, clipped_start, wrapped
from climber.app.ui.widget import Widget
from climber.app.ui.widget_layer import WidgetLayer
from climber.editor.document import Document
from climber.render.gl.sketch import NORMAL, SMALL
from climber.render.materials.palette import GOOD, INK, MUTED, WARNING, WHITE, Colour

HEIGHT, PADDING = 48, 8
# Each command's key and tip, at the left and at the right.
LEFT = {
    "Menu": ("", "Leave the editor. Choose Edit on any level there to open it."),
    "New": ("", "Start another wall. {Ctrl}+N"),
    "Save": ("", "{Ctrl}+S. A new or shipped wall is saved among your own, in the level picker."),
    "Undo": ("", "{Ctrl}+Z"),
    "Redo": ("", "{Ctrl}+Y"),
}
RIGHT = {
    "Keys": ("{H}", "All the keys."),
    "Does it go?": ("{G}", "Ask the solver for a way up, and for a grade."),
    "Test climb": ("{T}", "Climb it as it is now. {T} brings you back."),
}


def draw_toolbar(
    ui: WidgetLayer, document: Document, actions: Mapping[str, Callable[[], None]], ready: bool
) -> None:
    """Draw the buttons and the file's state. A button that ``actions`` lacks is greyed."""
    sketch = ui.sketch
    spell = ui.layout.spell
    bar = Box(0, sketch.height - HEIGHT, sketch.width, HEIGHT)
    sketch.box(*bar, INK, 0.92)
    ui.block_mouse(bar)
    widths = {
        name: sketch.text_width(name, SMALL) + key_caps_width(sketch, spell(keys)) + 26
        for name, (keys, _) in (LEFT | RIGHT).items()
    }
    right = sketch.width - sum(widths[name] + 6 for name in RIGHT) - PADDING + 6
    for group, x in ((RIGHT, right), (LEFT, PADDING)):
        for name, (keys, tip) in group.items():
            box = Box(x, bar.y + PADDING, widths[name], HEIGHT - 2 * PADDING)
            on = ready and name == "Test climb"
            action = actions.get(name)
            widget = Widget(name, box, action, value=spell(keys), tip=spell(tip), selected=on)
            ui.button(widget, GOOD)
            x += widths[name] + 6
    middle = (x + right) / 2
    room = right - x - 2 * PADDING
    file = document.file
    state = "unsaved changes" if document.dirty else "saved" if file and file.digest else "new"
    if file and file.protected:
        state = f"{state + ', to be ' if document.dirty else 'changes are '}saved as a copy"
    elif file:
        state = f"{file.path.name}, {state}"
    name = clipped(sketch, document.wall.name, NORMAL, room)
    sketch.text(name, middle, bar.y + 26, NORMAL, WHITE, 0.5)
    state = clipped_start(sketch, state, SMALL, room)
    sketch.text(state, middle, bar.y + 8, SMALL, WARNING if document.dirty else MUTED, 0.5)


def draw_advice(ui: WidgetLayer, room: Box, headline: str, colour: Colour, hint: str) -> None:
    """Draw a headline over a hint. The mouse passes through them to the wall."""
    sketch = ui.sketch
    inner = room.width - 24
    rows = [(row, NORMAL, colour) for row in wrapped(sketch, headline, NORMAL, inner)]
    rows += [(row, SMALL, MUTED) for row in wrapped(sketch, hint, SMALL, inner)]
    width = max(sketch.text_width(row, size) for row, size, _ in rows) + 24
    x = room.middle[0]
    height = sum(size + 5 for _, size, _ in rows) + 14
    sketch.box(x - width / 2, room.y, width, height, INK, 0.88, 10)
    y = room.y + height - 4
    for row, size, ink in rows:
        y -= size + 5
        sketch.text(row, x, y + 2, size, ink, 0.5)
