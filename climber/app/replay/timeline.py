"""A replay's panels: the bar to scrub on, the settings and the keys."""

import math
from pathlib import PurePath

from climber.app.replay.playhead import Playhead
from climber.app.replay.take_view import Run
from climber.app.ui.drawing import key_list, panel
from climber.app.ui.layout import GAP, LEFT_WIDTH, MARGIN, RIGHT_WIDTH, ROW_HEIGHT
from climber.app.ui.text import clipped, wrapped
from climber.app.window.keyboard_layout import KeyboardLayout
from climber.base.terms import LIMBS, TICK
from climber.render.gl.sketch import NORMAL, SMALL, Sketch
from climber.render.materials.palette import (
    BAD,
    GOOD,
    INK,
    LIMB_COLOURS,
    MUTED,
    UNSPENT,
    WARNING,
    WHITE,
)
from climber.sim.settings import Settings

HEIGHT, INSET, TRACK = 78, 22, 24  # units: the panel, the bar's ends, and the bar above its bottom
NOTE_ROW = 19
KEYS = (
    ("Space", "Play, pause"),
    ("Left Right", "A tick"),
    ("Shift", "with those: a second"),
    ("Down Up", "Slower, faster"),
    ("Home End", "Start, end"),
    ("{B} {N}", "Other takes"),
    ("{O}", "Targets and forces"),
    ("{H}", "Hide the panels"),
    ("LMB", "Drag to scrub or orbit"),
)
MARK_COLOURS = dict.fromkeys(("slip", "caught", "fell", "stuck", "seen"), BAD) | {"topped": GOOD}


class Timeline:
    """Draws the panels. Every length is in the sketch's units."""

    def __init__(self, sketch: Sketch) -> None:
        self._sketch = sketch

    @property
    def ends(self) -> tuple[float, float]:
        """Where the bar starts and stops, across the screen."""
        return LEFT_WIDTH + 3 * MARGIN + INSET, self._sketch.width - MARGIN - INSET

    @property
    def keys_corner(self) -> tuple[float, float]:
        """The bottom left of the list of keys, above the bar's right end."""
        return self._sketch.width - MARGIN - RIGHT_WIDTH, MARGIN + HEIGHT + GAP

    def covers(self, x: float, y: float) -> bool:
        left, right = self.ends
        return left - INSET <= x <= right + INSET and y <= MARGIN + HEIGHT

    def share_at(self, x: float) -> float:
        left, right = self.ends
        return (x - left) / max(right - left, 1.0)

    def bar(self, take: Run, playhead: Playhead, takes: int) -> None:
        """The take from end to end, with a mark for each grab, slip and ending."""
        sketch = self._sketch
        left, right = self.ends
        y = MARGIN + TRACK
        per_tick = (right - left) / max(playhead.last_tick, 1)
        panel(sketch, left - INSET, MARGIN, right - left + 2 * INSET, HEIGHT)
        sketch.box(left, y - 3, right - left, 6, UNSPENT, 1.0, 3)
        sketch.box(left, y - 3, playhead.tick * per_tick, 6, MUTED, 1.0, 3)
        for tick, event in take.events:
            if event.kind in MARK_COLOURS:
                sketch.box(left + tick * per_tick - 1.5, y - 11, 3, 22, MARK_COLOURS[event.kind])
            elif event.kind == "blocked":
                sketch.box(left + tick * per_tick - 1, y + 6, 2, 8, WARNING)
            elif event.kind == "grab" and event.limb:
                colour = LIMB_COLOURS[LIMBS.index(event.limb)]
                sketch.box(left + tick * per_tick - 1, y - 14, 2, 8, colour)
        sketch.circle(left + playhead.tick * per_tick, y, 9, INK)
        sketch.circle(left + playhead.tick * per_tick, y, 7, WHITE)

        y = MARGIN + HEIGHT - 28
        tick = math.ceil(playhead.tick)
        status = "Playing" if playhead.playing else "Paused"
        colour = WHITE if playhead.speed == 1 else WARNING
        sketch.text(f"{status}  x{playhead.speed:g}", left, y, NORMAL, colour)
        clock = f"{tick * TICK:.2f} / {playhead.last_tick * TICK:.2f} s    tick {tick}"
        sketch.text(clock, (left + right) / 2 - 90, y, NORMAL)
        if takes > 1:
            sketch.text(f"Take {playhead.take + 1} of {takes}", right, y, NORMAL, MUTED, 1)

    def notes(self, notes: list[str]) -> None:
        """Lines above the bar, the last lowest."""
        sketch = self._sketch
        left = self.ends[0] - INSET
        bottom = MARGIN + HEIGHT + GAP
        room = sketch.width - left - RIGHT_WIDTH - 2 * MARGIN - 24
        for note in reversed(notes):
            if rows := wrapped(sketch, note, SMALL, room):
                width = max(sketch.text_width(row, SMALL) for row in rows) + 24
                panel(sketch, left, bottom, width, len(rows) * NOTE_ROW + 14)
                for index, row in enumerate(reversed(rows)):
                    sketch.text(row, left + 12, bottom + 12 + index * NOTE_ROW, SMALL, WARNING)
                bottom += len(rows) * NOTE_ROW + 14 + GAP

    def side(self, settings: Settings, state: str, layout: KeyboardLayout) -> None:
        """The settings at the top right, and the keys above the bar."""
        sketch = self._sketch
        drive = settings.drive
        left = sketch.width - MARGIN - RIGHT_WIDTH
        top = sketch.height - MARGIN
        facts = {
            "Budget": f"{drive.budget:g} J",
            "Cancel share": f"{drive.cancel_share:.0%}",
            "Law": drive.law,
            "Climber": settings.body.profile.replace("_", " "),
            "Body": clipped(sketch, PurePath(settings.body.model).name, SMALL, RIGHT_WIDTH - 74),
            "State": state.replace("_", " "),
        }
        height = len(facts) * ROW_HEIGHT + 12
        panel(sketch, left, top - height, RIGHT_WIDTH, height)
        for row, (name, value) in enumerate(facts.items(), start=1):
            y = top - row * ROW_HEIGHT + 1
            sketch.text(name, left + 12, y, SMALL, MUTED)
            sketch.text(value, left + RIGHT_WIDTH - 12, y, SMALL, WHITE, 1)
        keys = [(layout.spell(names), meaning) for names, meaning in KEYS]
        key_list(sketch, keys, *self.keys_corner)
