"""The title screen."""

import datetime
from functools import partial
from typing import Protocol

from climber.app import entries
from climber.app.menus.navigator import Navigator
from climber.app.menus.page import MenuPage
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
        box = column(40, shell.sketch.height / 2 + 130, WIDTH - 80, 46)
        first = []
        if entry := self._next:
            shelf = entries.lessons() if entry.lesson else entries.levels()
            play = partial(self._navigator.play, shelf, entry)
            first.append(Widget("Continue", box(), play, value=entry.title))
        today = f"{datetime.date.today():%d %b}"
        return [
            *first,
            Widget("Levels", box(), open_picker, value=self._topped),
            Widget("Daily route", box(), partial(open_picker, "Daily"), value=today),
            Widget("Tutorial", box(), partial(open_picker, "Lessons")),
            Widget("Wall editor", box(), self._navigator.open_editor),
            Widget("Settings", box(), lambda: shell.push(SettingsPage(shell))),
            Widget("Quit", box(), shell.window.on_close),
        ]

    def back(self) -> None:
        self.focus = "Quit"

    def paint(self, seconds: float) -> None:
        sketch = self.shell.sketch
        self._backdrop_shown = self._backdrop.frame(seconds)
        if not self._backdrop_shown:
            super().paint(seconds)
        middle = sketch.height / 2
        sketch.box(0, 0, WIDTH, sketch.height, INK, 0.92)
        sketch.text("CLIMBER", 38, middle + 215, HUGE)
        sketch.text("Every joule counts.", 40, middle + 178, NORMAL, MUTED)
        for limb, colour in enumerate(LIMB_COLOURS):
            sketch.circle(WIDTH - 112 + 22 * limb, middle + 184, 6, colour)
        how = "D-pad and A" if self.shell.using_pad else "Mouse, or arrows and Enter, or a gamepad"
        sketch.text(how, 40, 28, SMALL, MUTED)

    @property
    def sets_quality(self) -> bool:
        return self._backdrop_shown

    def close(self) -> None:
        self._backdrop.close()
