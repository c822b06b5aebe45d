"""The title screen, with a climber at work behind it."""

import datetime
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING

from climber.app import entries, navigation
from climber.app.menus.page import MenuPage
from climber.app.play.playlist import LoadedWall, Playlist, discard
from climber.app.play.view import ClimbView
from climber.app.ui.widget import Control, column
from climber.base.errors import InputError
from climber.render.gl.sketch import HUGE, NORMAL, SMALL
from climber.render.materials.palette import INK, LIMB_COLOURS, MUTED
from climber.sim.scripts.reader import load_script
from climber.sim.settings import Settings
from climber.wall.catalog import script_beside

if TYPE_CHECKING:
    from climber.app.shell import Shell

SHOWN_WALL = "overhang"
WIDTH = 380  # units
ON_TOP_FOR = 2.0  # s, before the climb starts again


class TitleMenu(MenuPage):
    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self._stage: ClimbView | None = None
        self._loading: Future[LoadedWall] | None = None
        self._asked = False
        self.resume()

    def resume(self) -> None:
        progress, levels = self.shell.saves.progress, entries.levels()
        self._next = entries.next_up(progress)
        topped = sum(bool(progress.of(entry.key).tops) for entry in levels) if progress.walls else 0
        self._topped = f"{topped} of {len(levels)} topped"

    def controls(self) -> list[Control]:
        shell, up_next = self.shell, self._next
        box = column(40, shell.sketch.height / 2 + 130, WIDTH - 80, 46)
        first = []
        if up_next:
            shelf = entries.lessons() if up_next.lesson else entries.levels()
            first = [
                Control(
                    "Continue",
                    box(),
                    partial(navigation.play, shell, shelf, up_next),
                    value=up_next.title,
                )
            ]
        return [
            *first,
            Control("Levels", box(), partial(navigation.picker, shell), value=self._topped),
            Control(
                "Daily route",
                box(),
                partial(navigation.picker, shell, "Daily"),
                value=f"{datetime.date.today():%d %b}",
            ),
            Control("Tutorial", box(), partial(navigation.picker, shell, "Lessons")),
            Control("Wall editor", box(), partial(navigation.edit, shell)),
            Control("Settings", box(), partial(navigation.settings, shell)),
            Control("Quit", box(), shell.window.on_close),
        ]

    def back(self) -> None:
        self.focus = "Quit"

    def paint(self, seconds: float) -> None:
        sketch = self.shell.sketch
        if stage := self._backdrop():
            attempt = stage.attempt
            if attempt.ending and attempt.frame.t > attempt.ending.t + ON_TOP_FOR:
                stage.restart()
            stage.advance(seconds, stage.pick((0, 0)), (0.0, 0.0, 0.0), assisted=False)
            stage.look(seconds, self.shell.window.get_size(), moving=False)
            stage.draw_bare(sketch, self.shell.quality)
        else:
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
        return self._stage is not None

    def close(self) -> None:
        if self._loading:
            discard(self._loading)
        if self._stage:
            self._stage.close()

    def _backdrop(self) -> ClimbView | None:
        if not self._asked:
            self._asked = True
            shown = [e for e in entries.levels() if e.level and e.level.name == SHOWN_WALL]
            self._loading = Playlist(shown).load(Settings())
        if self._loading and self._loading.done():
            loaded, self._loading = self._loading, None
            try:
                ready = loaded.result()
            except InputError as error:
                self.shell.notify(str(error))
                return None
            self._stage, wall = ClimbView(ready, self.shell.window.get_size()), ready.attempt.wall
            if source := script_beside(wall):
                self._stage.script = load_script(source, wall)
        return self._stage
