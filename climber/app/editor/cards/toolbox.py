"""The card at the left, with a button for each tool."""

from functools import partial
from itertools import pairwise

import numpy as np

from climber.app.editor.tools.clicks import HINTS
from climber.app.editor.tools.controller import EditController
from climber.app.ui.layout import Box, baseline
from climber.app.ui.widget import Widget
from climber.app.ui.widget_layer import WidgetLayer
from climber.render.gl.sketch import SMALL, Sketch
from climber.render.materials.palette import GOOD, HOLD_COLOURS, INK, MUTED, WARNING, WHITE
from climber.render.scenery.holds import hold_shape
from climber.render.scenery.panels import BIRCH
from climber.render.scenery.route_marks import START_TAPE
from climber.wall.parts.holds import HOLD_KINDS

GROUPS = {
    "": ("select",),
    "Holds": HOLD_KINDS,
    "Route": ("use", "start", "finish"),
    "Build": ("panel", "corners", "volume", "block"),
    "On foot": ("spawn", "goal"),
}
KEYS = dict(zip((*HOLD_KINDS, "start", "finish"), "123456789", strict=True))
KEYS |= {"select": "V", "use": "U", "panel": "P", "corners": "C", "volume": "O", "block": "B"}
WIDTH, PADDING, ROW, HEADING = 140, 8, 31, 24
ICON_SCALE = 110  # units to a metre of hold


def draw(ui: WidgetLayer, controller: EditController, x: float, top: float, wanted: str) -> None:
    """Draw the card. The ``wanted`` tool is the one that the wall needs next, and is ringed."""
    sketch = ui.sketch
    height = 2 * PADDING + ROW * len(HINTS) + HEADING * (len(GROUPS) - 1) - 3
    ui.card(Box(x, top - height, WIDTH, height))
    y = top - PADDING + 3
    for heading, tools in GROUPS.items():
        if heading:
            y -= HEADING
            sketch.text(heading, x + PADDING + 2, y + 4, SMALL, MUTED)
        for tool in tools:
            y -= ROW
            box = Box(x + PADDING, y, WIDTH - 2 * PADDING, ROW - 3)
            on = tool == controller.tool
            if tool == wanted and not on:
                sketch.box(box.x - 2, y - 2, box.width + 4, box.height + 4, WARNING, 1.0, 8)
                sketch.box(*box, INK, 1.0, 6)
            choose = partial(controller.choose_tool, tool)
            ink = ui.blank_button(Widget(f"{tool} tool", box, choose, tip=HINTS[tool], selected=on))
            sketch.box(
                box.x + 3, y + 3, 30, box.height - 6, BIRCH if tool in HOLD_KINDS else INK, 1, 4
            )
            sketch.draw_cached(_icon, sketch, tool, box.x + 18, box.middle[1])
            sketch.text(tool.capitalize(), box.x + 41, baseline(box), SMALL, ink)
            key_ink = ink if on else MUTED
            sketch.text(
                ui.layout.label(KEYS[tool]) if tool in KEYS else "",
                box.x + box.width - 12,
                baseline(box),
                SMALL,
                key_ink,
                0.5,
            )


def _icon(sketch: Sketch, tool: str, x: float, y: float) -> None:
    def stroke(colour: tuple[float, float, float], *points: tuple[float, float]) -> None:
        for (a, b), (c, d) in pairwise(points):
            sketch.line((x + a, y + b), (x + c, y + d), 2.2, colour)

    if tool in HOLD_KINDS:
        width, height = np.minimum(
            ICON_SCALE * np.ptp(hold_shape(tool).positions, axis=0)[:2], (24, 18)
        )
        rounding = 1.5 if tool == "edge" else min(width, height) / 2
        sketch.box(x - width / 2, y - height / 2, width, height, HOLD_COLOURS[tool], 1.0, rounding)
        if tool == "pocket":
            sketch.circle(x, y + 1, 3.5, INK)
    elif tool == "select":
        stroke(WHITE, (-4, 7), (-4, -5), (-1, -2), (5, -2), (-4, 7))
        stroke(WHITE, (0, -2), (3, -7))
    elif tool == "start":
        stroke(START_TAPE, (-7, 5), (0, -5), (7, 5))
    elif tool == "finish":
        for column, row in np.ndindex(4, 3):
            if (column + row) % 2 == 0:
                sketch.box(x - 10 + 5 * column, y - 7.5 + 5 * row, 5, 5, WHITE)
    elif tool == "panel":
        sketch.box(x - 6, y - 8, 12, 16, BIRCH, 1.0, 1)
    elif tool == "use":
        sketch.circle(x, y, 8, GOOD, 1.0, 2.0)
        sketch.circle(x, y, 3.5, WHITE)
    elif tool == "corners":
        stroke(BIRCH, (-7, -6), (7, -6), (-3, 6), (-7, -6))
        for right, up in ((-7, -6), (7, -6), (-3, 6)):
            sketch.circle(x + right, y + up, 2.8, WARNING)
    elif tool == "volume":
        stroke(MUTED, (0, 8), (-9, -2), (2, -7), (9, 0), (0, 8), (2, -7))
    elif tool == "block":
        sketch.box(x - 8, y - 6, 16, 12, MUTED, 1.0, 1)
    elif tool == "spawn":
        sketch.circle(x, y + 5, 3, WHITE)
        stroke(WHITE, (-4, -7), (0, 1), (4, -7))
    else:
        stroke(GOOD, (-4, -7), (-4, 7), (6, 3.5), (-4, 0))
