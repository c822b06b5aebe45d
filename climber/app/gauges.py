"""The climber's own panels, at the bottom left: grip, pump and chalk, and the joule budgets."""

import numpy as np

from climber.app.coach import LIMB_NAMES
from climber.app.prospects import ROUNDING
from climber.app.tuning import cancel_shares
from climber.app.widgets import GAP, LEFT_WIDTH, MARGIN, bar, panel, strain_colour
from climber.render.gl.sketch import SMALL, Sketch
from climber.render.palette import BAD, CANCEL, LIMB_COLOURS, MUTED, PURSUE, UNSPENT, WHITE
from climber.render.vectors import easing
from climber.sim.frame import Frame
from climber.sim.settings import Settings
from climber.terms import HANDS, KEYJOINTS

LEFT, WIDTH = MARGIN + 12, LEFT_WIDTH - 24  # units, as is every length here
HEADING, ROW, FOREARM_ROW = 30, 32, 25
JOULES_HEIGHT = HEADING + 4 * ROW + 6
GRIP_HEIGHT = HEADING + 4 * ROW + 2 * FOREARM_ROW + 6
TOP = MARGIN + JOULES_HEIGHT + GAP + GRIP_HEIGHT
GAUGE_SECONDS = 0.1  # time constant; a single tick's figures flicker too fast to read


class Gauges:
    """Draws the panels, and smooths the joules from frame to frame."""

    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch
        self.joules = np.zeros((4, 3))  # each keyjoint's cancel, pursue and unspent

    def draw(self, frame: Frame, settings: Settings, seconds: float) -> None:
        """Both panels, this long after they were last drawn."""
        closing = easing(seconds, GAUGE_SECONDS)
        unspent = np.maximum(frame.budget - frame.cancel - frame.pursue, 0)
        self.joules += closing * (np.array([frame.cancel, frame.pursue, unspent]).T - self.joules)
        self._grip(frame)
        self._budgets(cancel_shares(settings))

    def _grip(self, frame: Frame) -> None:
        sketch, right = self._sketch, LEFT + WIDTH
        panel(sketch, MARGIN, TOP - GRIP_HEIGHT, LEFT_WIDTH, GRIP_HEIGHT)
        sketch.text("Grip", LEFT, TOP - 22, SMALL)
        sketch.text("load / capacity", right, TOP - 22, SMALL, MUTED, 1)
        y = TOP - HEADING
        newtons = np.array([frame.loads * frame.capacities, frame.capacities]).T
        figures = (np.rint(newtons / ROUNDING) * ROUNDING).astype(int).tolist()
        for limb, ((load, capacity), share) in enumerate(
            zip(figures, frame.loads.tolist(), strict=True)
        ):
            y -= ROW
            sketch.text(LIMB_NAMES[limb].capitalize(), LEFT, y + 17, SMALL, LIMB_COLOURS[limb])
            if frame.holds[limb] is None:
                sketch.text("free", right, y + 17, SMALL, MUTED, 1)
                sketch.box(LEFT, y + 3, WIDTH, 8, UNSPENT, 0.35, 3)
            else:
                if frame.slipping[limb]:
                    sketch.text("SLIPPING", LEFT + 82, y + 17, SMALL, BAD)
                else:
                    sketch.text(_holding(frame, limb), LEFT + 82, y + 17, SMALL, MUTED)
                sketch.text(f"{load} / {capacity} N", right, y + 17, SMALL, WHITE, 1)
                bar(sketch, LEFT, y + 3, WIDTH, share, strain_colour(share))
            if limb in HANDS:
                y -= FOREARM_ROW
                pump = 1 - float(frame.reserves[limb])
                sketch.text("pump", LEFT, y + 12, SMALL, MUTED)
                bar(sketch, LEFT + 44, y + 12, 112, pump, strain_colour(pump))
                sketch.text("chalk", right - 94, y + 12, SMALL, MUTED)
                bar(sketch, right - 54, y + 12, 54, float(frame.chalk[limb]), WHITE)

    def _budgets(self, shares: list[float]) -> None:
        """Each keyjoint's budget for a tick, split three ways."""
        sketch, paints, top = self._sketch, (CANCEL, PURSUE, MUTED), MARGIN + JOULES_HEIGHT
        columns = [LEFT + WIDTH - 112, LEFT + WIDTH - 60, LEFT + WIDTH]
        panel(sketch, MARGIN, MARGIN, LEFT_WIDTH, JOULES_HEIGHT)
        sketch.text("Joules a tick", LEFT, top - 22, SMALL)
        for x, word, paint in zip(columns, ("cancel", "pursue", "unspent"), paints, strict=True):
            sketch.text(word, x, top - 22, SMALL, paint, 1)
        for limb, joules in enumerate(self.joules.tolist()):
            y = top - HEADING - ROW * (limb + 1)
            name = KEYJOINTS[limb].replace("_", " ").capitalize()
            sketch.text(name, LEFT, y + 17, SMALL, LIMB_COLOURS[limb])
            for x, value, paint in zip(columns, joules, paints, strict=True):
                digits = 2 if value < 10 else 1 if value < 100 else 0
                sketch.text(f"{value:.{digits}f}", x, y + 17, SMALL, paint, 1)
            per_joule = WIDTH / max(sum(joules), 1e-3)
            sketch.box(LEFT, y + 3, WIDTH, 8, UNSPENT, 1.0 if sum(joules) > 1e-3 else 0.35, 3)
            sketch.box(LEFT, y + 3, (joules[0] + joules[1]) * per_joule, 8, PURSUE, 1.0, 3)
            sketch.box(LEFT, y + 3, joules[0] * per_joule, 8, CANCEL, 1.0, 3)
            sketch.box(LEFT + shares[limb] * WIDTH - 1, y + 1, 2, 12, WHITE, 0.8)


def _holding(frame: Frame, limb: int) -> str:
    if hook := frame.hooks[limb]:
        return f"{hook} hook"
    names = {"face": "palm" if limb in HANDS else "smear", "foot": "chip"}
    kind = frame.hold_kinds[limb] or ""
    return names.get(kind, kind)
