"""Draws a widget as a button: a wide one in a menu, or a compact one in the editor."""

from climber.app.ui.drawing import key_caps, key_caps_width
from climber.app.ui.layout import baseline
from climber.app.ui.text import clipped
from climber.app.ui.widget import Widget
from climber.render.gl.sketch import NORMAL, SMALL, Sketch
from climber.render.materials.palette import INK, MUTED, UNSPENT, WARNING, WHITE, Colour, rgb

TILE = rgb(0x2A3648)
DISABLED = rgb(0x77849A)
VALUE_WIDTH = 200  # units at a setting's right end; a click on the left third of them steps back


def draw_menu_button(sketch: Sketch, widget: Widget, *, focused: bool) -> None:
    """The name is at the left and the value at the right, between arrows if it can be adjusted."""
    x, y, width, height = widget.box
    size = NORMAL if height > 36 else SMALL
    ink = INK if focused else WHITE
    faint = INK if focused else MUTED
    middle = y + height / 2
    text_y = middle - size * 0.35
    if widget.enabled:
        sketch.box(
            *widget.box, WARNING if focused else UNSPENT if widget.selected else TILE, 1.0, 8
        )
    else:
        ink = faint = DISABLED
        sketch.box(*widget.box, TILE, 1.0 if focused else 0.4, 8)
    if widget.selected:
        sketch.box(x + 12, y + 4, width - 24, 3, INK if focused else WARNING, 1.0, 1)
    right = x + width - 14
    if widget.adjust:
        room = VALUE_WIDTH
        sketch.text(widget.value, right - VALUE_WIDTH / 2 + 14, text_y, size, ink, 0.5)
        for tip, way in ((right - VALUE_WIDTH + 28, 1), (right, -1)):
            for side in (-6, 6):
                sketch.line((tip, middle), (tip + 6 * way, middle + side), 2.5, faint)
    else:
        value = clipped(sketch, widget.value, SMALL, width / 2)
        room = round(sketch.text_width(value, SMALL))
        sketch.text(value, right, text_y, SMALL, faint, 1)
    sketch.text(clipped(sketch, widget.name, size, width - 30 - room), x + 14, text_y, size, ink)


def step_of_click(widget: Widget, x: float) -> int:
    """-1 for a click on the left arrow of a menu's setting, and otherwise 1."""
    from_right = widget.box.x + widget.box.width - x
    return -1 if VALUE_WIDTH * 2 / 3 < from_right < VALUE_WIDTH + 20 else 1


def draw_blank_button(
    sketch: Sketch, widget: Widget, *, hovered: bool, accent: Colour = WARNING
) -> Colour:
    """Draw a compact button's background, and return the colour for its label."""
    sketch.box(*widget.box, accent if widget.selected else TILE, 1.0, 6)
    if widget.activate and hovered:
        sketch.box(*widget.box, WHITE, 0.2, 6)
    return INK if widget.selected else WHITE if widget.activate else DISABLED


def draw_compact_button(
    sketch: Sketch, widget: Widget, *, hovered: bool, accent: Colour = WARNING
) -> None:
    """The name is centred, with the value after it as key caps."""
    ink = draw_blank_button(sketch, widget, hovered=hovered, accent=accent)
    name_width = sketch.text_width(widget.name, SMALL)
    caps_width = key_caps_width(sketch, widget.value) + 5 if widget.value else 0
    x = widget.box.middle[0] - (name_width + caps_width) / 2
    sketch.text(widget.name, x, baseline(widget.box), SMALL, ink)
    key_caps(sketch, widget.value, x + name_width + 8, baseline(widget.box))
