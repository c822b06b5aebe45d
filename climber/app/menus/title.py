"""The title screen. Its buttons keep their places, and no other menu has one where Quit is."""

import datetime
from functools import partial
from typing import Protocol

from climber.app import entries
from climber.app.menus.navigator import Navigator
from climber.app.menus.page import MenuPage, quit_box
from climber.app.menus.settings import SettingsPage
from climber.app.shell import Shell
from climber.app.ui.layout import column
from climber.app.ui.widget import Widget
from climber.render.gl.sketch import HUGE, NORMAL, SMALL
from climber.render.materials.palette import INK, LIMB_COLOURS, MUTED

WIDTH = 380  # units


class Backdrop(Protocol):
    """The moving picture behind the title."""

    def frame(self, seconds: float) -> bool:
        """Advance by some real time and draw. Return False while it has nothing to show."""

    def close(self) -> None: ...


class TitleMenu(MenuPage):
    def __init__(self, shell: Shell, navigator: Navigator, backdrop: Backdrop) -> None:
        super().__init__(shell)
        self._navigator = navigator
        self._backdrop = backdrop
        self._backdrop_shown = False
        self.resume()

    def resume(self) -> None:
        progress = self.shell.saves.progress
        levels = entries.levels()
        self._next = entries.next_up(progress)
        topped = sum(bool(progress.of(entry.key).tops) for entry in levels) if progress.walls else 0
        self._topped = f"{topped} of {len(levels)} topped"

    def widgets(self) -> list[Widget]:
        shell = self.shell
        open_picker = self._navigator.open_picker
        box = column(40, shell.sketch.height - 196, WIDTH - 80, 44, 6)
        # With every level topped, there is still a new route each day.
        entry = self._next or entries.daily_on(datetime.date.today())
        shelf = entries.lessons() if entry.lesson else entries.levels() if self._next else [entry]
        today = f"{datetime.date.today():%d %b}"
        return [
            Widget(
                "Continue", box(), partial(self._navigator.play, shelf, entry), value=entry.title
            ),
            Widget("Levels", box(), open_picker, value=self._topped),
            Widget("Daily route", box(), partial(open_picker, "Daily"), value=today),
            Widget("Projects", box(), self._navigator.open_projects, value="Your body and walls"),
            Widget("Logbook", box(), self._navigator.open_logbook),
            Widget("Tutorial", box(), partial(open_picker, "Lessons")),
            Widget("Wall editor", box(), self._navigator.open_editor),
            Widget("Settings", box(), lambda: shell.push(SettingsPage(shell))),
            Widget("Quit", quit_box(shell.sketch.height, 40, WIDTH - 80), shell.window.on_close),
        ]

    def back(self) -> None:
        self.focus = "Quit"

    def paint(self, seconds: float) -> None:
        sketch = self.shell.sketch
        self._backdrop_shown = self._backdrop.frame(seconds)
        if not self._backdrop_shown:
            super().paint(seconds)
        top = sketch.height
        sketch.box(0, 0, WIDTH, sketch.height, INK, 0.92)
        sketch.text("CLIMBER", 38, top - 125, HUGE)
        sketch.text("Every joule counts.", 40, top - 162, NORMAL, MUTED)
        for limb, colour in enumerate(LIMB_COLOURS):
            sketch.circle(WIDTH - 112 + 22 * limb, top - 156, 6, colour)
        how = "D-pad and A" if self.shell.using_pad else "Mouse, or arrows and Enter, or a gamepad"
        sketch.text(how, 40, 28, SMALL, MUTED)

    @property
    def sets_quality(self) -> bool:
        return self._backdrop_shown

    def close(self) -> None:
        self._backdrop.close()
