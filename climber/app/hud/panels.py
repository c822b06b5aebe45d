"""The panels round the edge of the screen: the wall, the settings, the wind and the advice."""

import math
from collections.abc import Mapping, Sequence

from climber.app.hud import gauges
from climber.app.hud.rope_status import StatusRow
from climber.app.ui.drawing import key_caps, key_caps_width, panel
from climber.app.ui.layout import GAP, LEFT_WIDTH, MARGIN, RIGHT_WIDTH, ROW_HEIGHT, Box
from climber.app.ui.scores import time_text
from climber.app.ui.text import clipped, line_height, paragraph, wrapped
from climber.base.terms import FEET, HANDS
from climber.base.vectors import length
from climber.render.camera.view import View
from climber.render.gl.sketch import LARGE, NORMAL, SMALL, Sketch
from climber.render.materials.palette import (
    BAD,
    GOOD,
    INK,
    LIMB_COLOURS,
    MUTED,
    UNSPENT,
    WARNING,
    WHITE,
    rgb,
)
from climber.sim.frame import Frame
from climber.sim.settings import Settings
from climber.wall.wind import Wind

TITLE_HEIGHT, SMALL_ROW, WIND_HEIGHT = 46, 19, 64  # units, as is every length here
BUTTONS_HEIGHT = 76
SETTINGS_ROWS = 5
PROMPT_PLACE = (90, -60)  # from the middle of the screen
MENU_WIDTH, UNDER_MENU = 112, MARGIN + ROW_HEIGHT + 12 + GAP
UNLIT = rgb(0x7C8898)
GUST = 1.15  # of the mean speed, from which the wind is called a gust


class HudPanels:
    """Draws the panels. ``labels`` gives the key's name for each action in braces."""

    def __init__(self, sketch: Sketch, labels: Mapping[str, str]) -> None:
        self._sketch = sketch
        self._labels = labels

    def title(
        self, name: str, seconds: float, description: str, *, under: Sequence[str] = ()
    ) -> None:
        """The wall's name and the clock at the top left, over some lines and the description."""
        sketch = self._sketch
        sketch.draw_cached(self._title, name, description, tuple(under))
        bottom = sketch.height - MARGIN - TITLE_HEIGHT
        sketch.text(time_text(seconds), MARGIN + LEFT_WIDTH - 14, bottom + 15, NORMAL, WHITE, 1)

    def joules(self, joules: float) -> None:
        """Draw the joules spent under the clock. The title must have a line there."""
        y = self._sketch.height - MARGIN - TITLE_HEIGHT - 8
        self._sketch.text(f"{joules:,.0f} J", MARGIN + LEFT_WIDTH - 14, y, SMALL, MUTED, 1)

    def lesson(self, heading: str, steps: int, done: int, text: str) -> None:
        """Draw a lesson's progress and its present step, in the title's place."""
        self._sketch.draw_cached(self._lesson, heading, steps, done, text)

    def _lesson(self, heading: str, steps: int, done: int, text: str) -> None:
        sketch = self._sketch
        top = self._sketch.height - MARGIN
        width = gauges.BRIEF_WIDTH
        height = 76 + line_height(NORMAL) * len(wrapped(sketch, text, NORMAL, width - 28))
        sketch.box(MARGIN - 2, top - height - 2, width + 4, height + 4, WARNING, 1.0, 12)
        sketch.box(MARGIN, top - height, width, height, INK, 1.0, 10)
        sketch.text(heading, MARGIN + 14, top - 32, LARGE)
        each = (width - 24) / steps
        for step in range(steps):
            colour = GOOD if step < done else WARNING if step == done else UNSPENT
            sketch.box(MARGIN + 14 + step * each, top - 52, each - 4, 6, colour, 1.0, 3)
        paragraph(sketch, text, MARGIN + 14, top - 62, width - 28, most=12)

    def menu_button(self) -> tuple[float, float]:
        """Draw the pause button at the top right, and return its bottom left corner."""
        sketch = self._sketch
        sketch.draw_cached(
            self._rows, sketch.height - MARGIN, (("{menu}", "Menu", ""),), MENU_WIDTH
        )
        return sketch.width - MARGIN - MENU_WIDTH, sketch.height - MARGIN - _height(1)

    def crosshair(self, x: float, y: float) -> None:
        """A gamepad's cursor."""
        self._sketch.circle(x, y, 9, INK, 0.8, 6)
        self._sketch.circle(x, y, 7.5, WHITE, 1.0, 3)

    def _title(self, name: str, description: str, under: Sequence[str]) -> None:
        sketch = self._sketch
        more = SMALL_ROW * len(under)
        bottom = sketch.height - MARGIN - TITLE_HEIGHT
        panel(sketch, MARGIN, bottom - more, LEFT_WIDTH, TITLE_HEIGHT + more)
        room = LEFT_WIDTH - 94
        size = LARGE if sketch.text_width(name, LARGE) <= room else NORMAL
        sketch.text(clipped(sketch, name, size, room), MARGIN + 14, bottom + 14, size)
        for number, line in enumerate(under):
            line = clipped(sketch, line, SMALL, LEFT_WIDTH - 28)
            sketch.text(
                line,
                MARGIN + 14,
                bottom - 8 - number * SMALL_ROW,
                SMALL,
                WARNING if number else MUTED,
            )
        top = bottom - more - GAP
        most = max(int((top - gauges.TOP - GAP - 16) // SMALL_ROW), 0)
        if rows := wrapped(sketch, description, SMALL, LEFT_WIDTH - 24)[:most]:
            height = len(rows) * SMALL_ROW + 16
            panel(sketch, MARGIN, top - height, LEFT_WIDTH, height)
            for index, row in enumerate(rows, start=1):
                sketch.text(row, MARGIN + 12, top - 3 - index * SMALL_ROW, SMALL, WHITE)

    def settings(self, settings: Settings, *, assisted: bool) -> None:
        """The live settings for climbing, at the top right."""
        drive = settings.drive
        self._settings(
            ("{less_budget} {more_budget}", "Budget", f"{drive.budget:g} J"),
            ("{less_share} {more_share}", "Cancel share", f"{drive.cancel_share:.0%}"),
            ("{next_law}", "Law", drive.law),
            ("{assist}", "Foot assist", "on" if assisted else "off"),
            ("{next_body}", "", settings.body.profile.replace("_", " ")),
        )

    def foot_settings(self, settings: Settings, *, first_person: bool) -> None:
        """The live settings for moving on foot, at the top right."""
        self._settings(
            ("{next_motor}", "Motor", settings.motor.preset),
            ("{first_person}", "View", "first person" if first_person else "third person"),
        )

    def _settings(self, *rows: tuple[str, str, str]) -> None:
        self._sketch.draw_cached(self._rows, self._sketch.height - UNDER_MENU, rows)

    def moves(self, moves: Sequence[tuple[str, str]]) -> None:
        """Some keys and what they do, at the bottom right."""
        rows = tuple((keys, meaning, "") for keys, meaning in moves)
        self._sketch.draw_cached(self._rows, MARGIN + _height(len(rows)), rows)

    def _rows(
        self, top: float, rows: Sequence[tuple[str, str, str]], width: float = RIGHT_WIDTH
    ) -> None:
        sketch = self._sketch
        left = self._sketch.width - MARGIN - width
        panel(sketch, left, top - _height(len(rows)), width, _height(len(rows)))
        for row, (keys, name, value) in enumerate(rows, start=1):
            y = top - row * ROW_HEIGHT + 1
            after = key_caps(sketch, keys.format_map(self._labels), left + 12, y)
            sketch.text(name, max(left + min(70, width / 2), after + 4), y, SMALL, MUTED)
            sketch.text(value, left + width - 12, y, SMALL, WHITE, 1)

    def status(self, rows: Sequence[StatusRow], moves: int) -> None:
        """The rope and the supplies, over the mouse's panel and ``moves`` rows of moves."""
        sketch = self._sketch
        left = sketch.width - MARGIN - RIGHT_WIDTH
        bottom = MARGIN + _height(moves) + BUTTONS_HEIGHT + 2 * GAP
        panel(sketch, left, bottom, RIGHT_WIDTH, _height(len(rows)))
        for row, (name, value, colour) in enumerate(reversed(rows)):
            y = bottom + 13 + row * ROW_HEIGHT
            sketch.text(name, left + 12, y, SMALL, MUTED)
            sketch.text(value, left + RIGHT_WIDTH - 12, y, SMALL, colour, 1)

    def prompt(self, keys: str, meaning: str) -> Box:
        """A move that is open here and now, beside the climber. Returns what it covers."""
        sketch = self._sketch
        keys = keys.format_map(self._labels)
        x, y = sketch.width / 2 + PROMPT_PLACE[0], sketch.height / 2 + PROMPT_PLACE[1]
        width = key_caps_width(sketch, keys) + sketch.text_width(meaning, NORMAL) + 29
        box = Box(x, y - 13, width, 38)
        sketch.box(*box, INK, 0.86, 10)
        sketch.text(meaning, key_caps(sketch, keys, x + 12, y + 1) + 5, y, NORMAL, WARNING)
        return box

    def wind(self, wind: Wind, frame: Frame, view: View, *, low: bool = True) -> None:
        """A dial that points as the wind blows on the screen, with its speed and its push."""
        sketch = self._sketch
        speed = length(frame.wind)
        mean = math.hypot(*wind.velocity)
        left = sketch.width - MARGIN - RIGHT_WIDTH
        bottom = sketch.height - UNDER_MENU - WIND_HEIGHT - low * (_height(SETTINGS_ROWS) + GAP)
        x = left + 36
        y = bottom + WIND_HEIGHT / 2
        gusting = speed > GUST * mean
        colour = WARNING if gusting else WHITE
        panel(sketch, left, bottom, RIGHT_WIDTH, WIND_HEIGHT)
        sketch.circle(x, y, 26, UNSPENT)
        right, up, ahead = (view.axes @ frame.wind).tolist()
        angle = math.atan2(up + ahead, right)  # away from the eye is up the dial, as on a map
        reach = 22 * math.tanh(speed / max(mean, 1e-9))
        across, along = reach * math.cos(angle), reach * math.sin(angle)
        tip = x + across, y + along
        sketch.line((x - across, y - along), tip, 3, colour)
        for side in (-0.55, 0.55):
            barb = tip[0] - 10 * math.cos(angle + side), tip[1] - 10 * math.sin(angle + side)
            sketch.line(barb, tip, 3, colour)
        sketch.text(
            f"{'Gust' if gusting else 'Wind'} {speed:.0f} m/s", x + 38, y + 4, NORMAL, colour
        )
        sketch.text(f"pushes with {length(frame.drag):.0f} N", x + 38, y - 17, SMALL, MUTED)

    def buttons(self, aiming: list[int], moves: int, *, feet: bool) -> None:
        """Draw a mouse with its buttons in their limbs' colours, above ``moves`` rows of moves."""
        self._sketch.draw_cached(self._buttons, tuple(aiming), moves, feet)

    def _buttons(self, aiming: Sequence[int], moves: int, feet: bool) -> None:
        sketch = self._sketch
        left, bottom = sketch.width - MARGIN - RIGHT_WIDTH, MARGIN + _height(moves) + GAP
        middle = left + RIGHT_WIDTH / 2
        panel(sketch, left, bottom, RIGHT_WIDTH, BUTTONS_HEIGHT)
        sketch.box(middle - 19, bottom + 24, 38, 44, UNSPENT, 1.0, 13)
        for side, usual in enumerate(FEET if feet else HANDS):
            limb = next((limb for limb in aiming if limb % 2 == side), usual)
            colour = UNLIT if aiming and limb not in aiming else LIMB_COLOURS[limb]
            sketch.box(middle - 16 + 17 * side, bottom + 44, 15, 21, colour, 1.0, 6)
            name = f"{('Left', 'Right')[side]} {'foot' if limb in FEET else 'hand'}"
            sketch.text(name, middle + 48 * side - 24, bottom + 49, SMALL, colour, 1 - side)
        sketch.text("Hold Shift for the feet", middle, bottom + 8, SMALL, MUTED, 0.5)

    def messages(self, slips: Sequence[str], advice: str) -> None:
        """Between the bottom panels: why limbs slipped, the first on top, and a line of advice."""
        self._sketch.draw_cached(self._messages, tuple(slips), advice)

    def _messages(self, slips: Sequence[str], advice: str) -> None:
        sketch = self._sketch
        bottom = float(MARGIN)
        left, right = gauges.BRIEF_WIDTH + 2 * MARGIN, sketch.width - RIGHT_WIDTH - 2 * MARGIN
        for text in (advice, *reversed(slips)):
            size, step = (SMALL, SMALL_ROW) if text in slips[1:] else (NORMAL, ROW_HEIGHT)
            if not (rows := wrapped(sketch, text, size, right - left - 32)):
                continue
            width = max(sketch.text_width(row, size) for row in rows) + 32
            middle = min(max(sketch.width / 2, left + width / 2), right - width / 2)
            height = len(rows) * step + 16
            if text in slips:
                sketch.box(middle - width / 2, bottom, width, height, INK, 0.9, 10)
                sketch.box(middle - width / 2 + 5, bottom + 7, 4, height - 14, BAD, 1.0, 2)
            else:
                panel(sketch, middle - width / 2, bottom, width, height)
            for index, row in enumerate(reversed(rows)):
                sketch.text(row, middle, bottom + 14 + index * step, size, WHITE, 0.5)
            bottom += height + GAP


def _height(rows: int) -> float:
    return rows * ROW_HEIGHT + 12
