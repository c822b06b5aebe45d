"""The panels round the edge of the screen: the wall, the gauges, the drive and the advice."""

from collections.abc import Mapping

import numpy as np

from climber.app.tuning import cancel_shares
from climber.render.gl.sketch import LARGE, NORMAL, SMALL, Sketch
from climber.render.palette import CANCEL, INK, LIMB_COLOURS, MUTED, PURSUE, UNSPENT, WHITE
from climber.render.vectors import easing
from climber.sim.frame import Frame
from climber.sim.settings import Settings
from climber.terms import FEET, HANDS, KEYJOINTS

MARGIN = 16  # units, as is every length here
PANEL_ALPHA = 0.78
GAUGES_WIDTH, GAUGE_HEIGHT = 288, 44
DRIVE_WIDTH, ROW_HEIGHT = 216, 24
GAUGE_SECONDS = 0.1  # time constant; a single tick's figures flicker too fast to read
LONGEST_NAME = 32  # characters


class Hud:
    """Draws the panels, and smooths the gauges from frame to frame."""

    def __init__(self, sketch: Sketch, labels: Mapping[str, str]) -> None:
        self._sketch, self._labels = sketch, labels
        self.joules = np.zeros((4, 3))  # each keyjoint's cancel, pursue and unspent

    def _panel(self, x: float, y: float, width: float, height: float) -> None:
        self._sketch.box(x, y, width, height, INK, PANEL_ALPHA, 10)

    def title(self, name: str, frame: Frame) -> None:
        """The wall's name and the clock, at the top left."""
        sketch, name = self._sketch, name[:LONGEST_NAME]
        clock, top = f"{frame.t:.1f} s", sketch.height - MARGIN
        width = sketch.text_width(name, LARGE)
        self._panel(MARGIN, top - 46, width + 108, 46)
        sketch.text(name, MARGIN + 14, top - 32, LARGE)
        sketch.text(clock, MARGIN + width + 94, top - 31, NORMAL, MUTED, 1)

    def gauges(self, frame: Frame, settings: Settings, seconds: float) -> None:
        """Each keyjoint's budget for a tick, split three ways, at the bottom left."""
        unspent = np.maximum(frame.budget - frame.cancel - frame.pursue, 0)
        latest = np.array([frame.cancel, frame.pursue, unspent]).T
        self.joules += easing(seconds, GAUGE_SECONDS) * (latest - self.joules)
        sketch, paints = self._sketch, (CANCEL, PURSUE, MUTED)
        left, width, top = MARGIN + 12, GAUGES_WIDTH - 24, MARGIN + 4 * GAUGE_HEIGHT + 34
        columns = [left + width - 112, left + width - 60, left + width]
        self._panel(MARGIN, MARGIN, GAUGES_WIDTH, top - MARGIN)
        sketch.text("Joules a tick", left, top - 22, SMALL)
        for x, word, paint in zip(columns, ("cancel", "pursue", "unspent"), paints, strict=True):
            sketch.text(word, x, top - 22, SMALL, paint, 1)
        shares = cancel_shares(settings)
        for limb, joules in enumerate(self.joules.tolist()):
            y = top - 24 - GAUGE_HEIGHT * (limb + 1)
            name = KEYJOINTS[limb].replace("_", " ").capitalize()
            sketch.text(name, left, y + 19, SMALL, LIMB_COLOURS[limb])
            for x, value, paint in zip(columns, joules, paints, strict=True):
                digits = 2 if value < 10 else 1 if value < 100 else 0
                sketch.text(f"{value:.{digits}f}", x, y + 19, SMALL, paint, 1)
            per_joule = width / max(sum(joules), 1e-3)
            sketch.box(left, y + 2, width, 10, UNSPENT, 1.0 if sum(joules) > 1e-3 else 0.35, 3)
            sketch.box(left, y + 2, (joules[0] + joules[1]) * per_joule, 10, PURSUE, 1.0, 3)
            sketch.box(left, y + 2, joules[0] * per_joule, 10, CANCEL, 1.0, 3)
            sketch.box(left + shares[limb] * width - 1, y, 2, 14, WHITE, 0.8)

    def drive(self, settings: Settings, *, assisted: bool) -> None:
        """The live settings and their keys, at the top right."""
        drive = settings.drive
        self._rows(
            self._sketch.height - MARGIN,
            ("{less_budget} {more_budget}", "Budget", f"{drive.budget:g} J"),
            ("{less_share} {more_share}", "Cancel share", f"{drive.cancel_share:.0%}"),
            ("{next_law}", "Law", drive.law),
            ("{assist}", "Foot assist", "on" if assisted else "off"),
        )
        self._rows(
            MARGIN + 2 * ROW_HEIGHT + 12,
            ("{restart}", "Restart", ""),
            ("{help}", "All controls", ""),
        )

    def _rows(self, top: float, *rows: tuple[str, str, str]) -> None:
        sketch, left = self._sketch, self._sketch.width - MARGIN - DRIVE_WIDTH
        height = len(rows) * ROW_HEIGHT + 12
        self._panel(left, top - height, DRIVE_WIDTH, height)
        for row, (keys, name, value) in enumerate(rows, start=1):
            y = top - row * ROW_HEIGHT + 1
            key_caps(sketch, keys.format_map(self._labels), left + 12, y)
            sketch.text(name, left + 64, y, SMALL, MUTED)
            sketch.text(value, left + DRIVE_WIDTH - 12, y, SMALL, WHITE, 1)

    def buttons(self, aiming: list[int], *, feet: bool) -> None:
        """A mouse whose buttons wear the colours of the limbs that they would move."""
        sketch = self._sketch
        left, bottom = sketch.width - MARGIN - DRIVE_WIDTH, MARGIN + 2 * ROW_HEIGHT + 20
        middle = left + DRIVE_WIDTH / 2
        self._panel(left, bottom, DRIVE_WIDTH, 76)
        sketch.box(middle - 19, bottom + 24, 38, 44, UNSPENT, 1.0, 13)
        for side, usual in enumerate(FEET if feet else HANDS):
            limb = next((limb for limb in aiming if limb % 2 == side), usual)
            colour = WHITE if limb in aiming else LIMB_COLOURS[limb]
            sketch.box(middle - 16 + 17 * side, bottom + 44, 15, 21, colour, 1.0, 6)
            name = f"{('Left', 'Right')[side]} {'foot' if limb in FEET else 'hand'}"
            sketch.text(name, middle + 54 * side - 27, bottom + 49, SMALL, colour, 1 - side)
        sketch.text("Hold Shift for the feet", middle, bottom + 8, SMALL, MUTED, 0.5)

    def advice(self, line: str) -> None:
        """A line between the bottom panels, wrapped to fit."""
        sketch = self._sketch
        left, right = GAUGES_WIDTH + 2 * MARGIN, sketch.width - DRIVE_WIDTH - 2 * MARGIN
        rows = [""]
        for word in line.split():
            longer = f"{rows[-1]} {word}".strip()
            if sketch.text_width(longer, NORMAL) > right - left - 32 and rows[-1]:
                rows.append(word)
            else:
                rows[-1] = longer
        if line:
            width = max(sketch.text_width(row, NORMAL) for row in rows) + 32
            middle = min(max(sketch.width / 2, left + width / 2), right - width / 2)
            self._panel(middle - width / 2, MARGIN, width, len(rows) * ROW_HEIGHT + 16)
            for index, row in enumerate(reversed(rows)):
                sketch.text(row, middle, MARGIN + 14 + index * ROW_HEIGHT, NORMAL, WHITE, 0.5)


def key_caps(sketch: Sketch, keys: str, x: float, baseline: float) -> float:
    """Draw each word as a key, and return where the last one ends."""
    for name in keys.split():
        width = max(sketch.text_width(name, SMALL) + 10, 20)
        sketch.box(x, baseline - 5, width, 20, UNSPENT, 1.0, 4)
        sketch.text(name, x + width / 2, baseline, SMALL, WHITE, 0.5)
        x += width + 3
    return x
