"""The screen that is shown while a wall loads."""

import math

from climber.app.ui.drawing import bar
from climber.render.gl.sketch import HUGE, NORMAL, SMALL, Sketch
from climber.render.materials.palette import GOOD, INK, LIMB_COLOURS, MUTED, WHITE

PROGRESS_WIDTH = 320  # units


def draw_loading_screen(sketch: Sketch, name: str, seconds: float, compiled: float | None) -> None:
    """A screen that keeps moving while a simulation is made, and perhaps some share compiled."""
    x, y = sketch.width / 2, sketch.height / 2
    sketch.clear(INK)
    sketch.text("CLIMBER", x, y + 50, HUGE, WHITE, 0.5)
    for limb, colour in enumerate(LIMB_COLOURS):
        lift = max(math.sin(5 * seconds - limb), 0.0)
        sketch.circle(x + 30 * limb - 45, y + 14 * lift, 8, colour)
    sketch.text(f"Loading {name}", x, y - 50, NORMAL, WHITE, 0.5)
    if compiled is not None:
        bar(sketch, x - PROGRESS_WIDTH / 2, y - 84, PROGRESS_WIDTH, compiled, GOOD)
        why = f"Compiling the physics, for the first start only: {compiled:.0%}"
        sketch.text(why, x, y - 112, SMALL, MUTED, 0.5)
