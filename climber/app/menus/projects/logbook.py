"""The logbook's page."""

import datetime
import os
from functools import partial
from pathlib import Path

from pyglet.window import key

from climber.app import entries
from climber.app.entries import WallEntry
from climber.app.logbook_rows import FIRST_NUMBER, HEADINGS, LogbookRow, logbook_rows, summary
from climber.app.menus.navigator import Navigator
from climber.app.menus.page import SHEET_WIDTH, MenuPage
from climber.app.saves.logbook import TICKS
from climber.app.shell import Shell
from climber.app.ui.buttons import TILE
from climber.app.ui.layout import Box, baseline, column
from climber.app.ui.scrolling import Scrolling
from climber.app.ui.text import clipped, paragraph
from climber.app.ui.widget import Widget
from climber.levels.dailies import PREFIX, daily_named
from climber.render.gl.sketch import SMALL
from climber.render.materials.palette import GOOD, INK, MUTED, WARNING, WHITE
from climber.wall.catalog import split_problem

TABS = {"All": (*TICKS, "topped", "project"), "Ticks": TICKS, "Not topped": ("project",)}
ROW, ABOVE, BELOW = 32, 140, 76  # units, as is every length here
COLUMNS = (12, 300, 360, 450, 610, 670, 755, 848)  # the left edges of words, the right of numbers
WIDTHS = (280, 54, 84, 110, 54, 54, 80, 88)
EMPTY = (
    "Nothing yet. Each wall that you try is written here. A clean top at the first try is an "
    "onsight, or a flash if you have seen the beta. A clean top at a later try is a redpoint."
)


def entry_of(row: LogbookRow) -> WallEntry | None:
    """The wall of a row as it is today, if it can still be found."""
    wall = row.log.wall
    if daily_named(wall.level):
        return entries.daily_on(datetime.date.fromisoformat(wall.level.removeprefix(PREFIX)))
    if wall.level:
        return next((e for e in entries.levels() if e.level and e.level.name == wall.level), None)
    file, problem = split_problem(wall.file)
    if not os.path.isfile(file):  # noqa: PTH113 - never raises
        return None
    return WallEntry(wall.name, wall.grade, path=Path(file), problem=problem)


class LogbookPage(MenuPage):
    """A row for each wall that has been tried, which opens that wall's page."""

    def __init__(self, shell: Shell, navigator: Navigator) -> None:
        super().__init__(shell)
        self._navigator = navigator
        self._all = logbook_rows(shell.saves.progress, shell.saves.logbook)
        self._summary = summary(self._all)
        self._rows = Scrolling()
        self._open_tab("All")

    def widgets(self) -> list[Widget]:
        top = self.shell.sketch.height
        self._rows.room = max(int((top - ABOVE - BELOW) // ROW), 1)
        box = column(self.left, top - ABOVE, SHEET_WIDTH, ROW - 3, 3)
        widgets = []
        for index in self._rows.in_sight:
            row = self._shown[index]
            tip = row.history() + " The wall has changed since." * row.changed
            opener, paint = partial(self._open, row), partial(self._draw_row, row)
            widgets.append(
                Widget(f"#{index}", box(), opener, value=row.title, tip=tip, paint=paint)
            )
        for index, name in enumerate(TABS):
            place = Box(self.left + SHEET_WIDTH - 118 * (len(TABS) - index) + 6, top - 64, 112, 40)
            opener = partial(self._open_tab, name)
            widgets.append(Widget(name, place, opener, selected=name == self._tab))
        return [*widgets, self.back_button()]

    def paint(self, seconds: float) -> None:
        self.paint_sheet("Logbook")
        sketch = self.shell.sketch
        if not self._all:
            paragraph(sketch, EMPTY, self.left, sketch.height - 100, SHEET_WIDTH, colour=MUTED)
            return
        y = sketch.height - 94
        sketch.text(self._summary, self.left, y, SMALL)
        if len(sight := self._rows.in_sight) < self._rows.count:
            place = f"{sight.start + 1:,} to {sight.stop:,} of {self._rows.count:,}"
            sketch.text(place, self.left + SHEET_WIDTH, y, SMALL, MUTED, 1)
        for index, (name, x) in enumerate(zip(HEADINGS, COLUMNS, strict=True)):
            y = sketch.height - ABOVE + 10
            sketch.text(name, self.left + x, y, SMALL, MUTED, int(index >= FIRST_NUMBER))

    def move(self, right: int, up: int) -> None:
        name = self.focused(self.widgets()).name
        if up and name.startswith("#") and 0 <= (row := int(name[1:]) - up) < self._rows.count:
            self._rows.show(row)
            self.focus = f"#{row}"
            self.shell.speaker.cue("move")
        else:
            super().move(right, up)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        rows = self._rows
        pages = {key.PAGEUP: -rows.room, key.PAGEDOWN: rows.room}
        if step := (pages | {key.HOME: -rows.count, key.END: rows.count}).get(symbol):
            rows.scroll(step)
        elif symbol == key.TAB:
            names = list(TABS)
            self._open_tab(names[(names.index(self._tab) + 1) % len(names)])
        else:
            super().on_key_press(symbol, modifiers)

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        self._rows.scroll(-3 * scroll_y)

    def _open_tab(self, tab: str) -> None:
        self._tab = tab
        self._shown = [row for row in self._all if row.status in TABS[tab]]
        self._rows.count = len(self._shown)
        self._rows.show(0)

    def _open(self, row: LogbookRow) -> None:
        if entry := entry_of(row):
            self._navigator.open_wall(entry)
        else:
            self.shell.notify(f"{row.log.wall.name} can no longer be found. Its record stays here.")

    def _draw_row(self, row: LogbookRow, box: Box, focused: bool) -> None:
        sketch = self.shell.sketch
        sketch.box(*box, WARNING if focused else TILE, 1.0, 6)
        plain = MUTED if row.changed else WHITE
        for index, cell in enumerate(row.cells()):
            is_tick = HEADINGS[index] == "Tick" and row.log.tick
            colour = INK if focused else GOOD if is_tick else plain
            text = clipped(sketch, cell, SMALL, WIDTHS[index])
            align = int(index >= FIRST_NUMBER)
            sketch.text(text, box.x + COLUMNS[index], baseline(box), SMALL, colour, align)
