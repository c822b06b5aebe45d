"""How the menus look."""

from climber.app.ui.drawing import clipped
from climber.app.ui.widget import Control
from climber.render.gl.sketch import LARGE, NORMAL, SMALL, Sketch
from climber.render.materials.palette import INK, MUTED, UNSPENT, WARNING, WHITE, rgb

BACKDROP, TILE = rgb(0x161E2A), rgb(0x2A3648)
MEDAL_COLOURS = {"gold": rgb(0xFFCB3D), "silver": rgb(0xD5DEE8), "bronze": rgb(0xD08A52)}
VALUE_WIDTH = 200  # units at a setting's right end; a click on the left third of them steps back


def heading(sketch: Sketch, text: str, x: float, y: float, width: float) -> None:
    sketch.text(clipped(sketch, text, LARGE, width), x, y, LARGE)


def draw_control(sketch: Sketch, control: Control, *, focused: bool) -> None:
    x, y, width, height = control.box
    size = NORMAL if height > 36 else SMALL
    ink, faint, baseline = (
        INK if focused else WHITE,
        INK if focused else MUTED,
        y + height / 2 - size * 0.35,
    )
    sketch.box(
        x, y, width, height, WARNING if focused else UNSPENT if control.lit else TILE, 1.0, 8
    )
    if control.lit:
        sketch.box(x + 12, y + 4, width - 24, 3, INK if focused else WARNING, 1.0, 1)
    right = x + width - 14
    if control.adjust:
        room = VALUE_WIDTH
        sketch.text(control.value, right - VALUE_WIDTH / 2 + 14, baseline, size, ink, 0.5)
        for tip, way in ((right - VALUE_WIDTH + 28, 1), (right, -1)):
            for side in (-6, 6):
                sketch.line(
                    (tip, y + height / 2), (tip + 6 * way, y + height / 2 + side), 2.5, faint
                )
    else:
        value = clipped(sketch, control.value, SMALL, width / 2)
        room = round(sketch.text_width(value, SMALL))
        sketch.text(value, right, baseline, SMALL, faint, 1)
    sketch.text(clipped(sketch, control.name, size, width - 30 - room), x + 14, baseline, size, ink)


def medal(sketch: Sketch, x: float, y: float, kind: str | None, radius: float = 11) -> None:
    """A disc with its initial, so that no one need tell the metals by colour. None is a socket."""
    if kind is None:
        sketch.circle(x, y, radius, UNSPENT, 1.0, 2)
    else:
        sketch.circle(x, y, radius, MEDAL_COLOURS[kind])
        size = SMALL if radius < 14 else NORMAL
        sketch.text(kind[0].upper(), x, y - 0.35 * size, size, INK, 0.5)
