"""The page that finds a wall's beta, and then shows it."""

from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from climber.app.background import in_background
from climber.app.climber_choice import standard_settings
from climber.app.entries import WallEntry, level_of
from climber.app.menus.page import SHEET_WIDTH, MenuPage
from climber.app.play.beta import Beta, beta_path, cached_beta, record_beta
from climber.app.play.ticking import logged_wall
from climber.app.replay.take_view import TakeView
from climber.app.replay.watch_page import WatchPage
from climber.app.saves.folder import Saves
from climber.app.saves.progress import climb_key
from climber.app.shell import Shell
from climber.app.ui.layout import column
from climber.app.ui.text import paragraph
from climber.app.ui.widget import Widget
from climber.base.errors import InputError
from climber.jobs.background import BackgroundCall
from climber.render.materials.palette import BAD, MUTED, WARNING, WHITE
from climber.sim.settings import Settings
from climber.solver.grading.reference import grading_settings
from climber.solver.limits import usual_seconds
from climber.wall.model import Wall

SPOILER = "Once you have seen it, a top at your first try is a flash and no longer an onsight."


class _Found(NamedTuple):
    wall: Wall
    key: str
    settings: Settings
    path: Path
    beta: Beta | None


def _look_in_cache(entry: WallEntry, saves: Saves, game_settings: Settings) -> _Found:
    wall = game_settings.vary(entry.open()[0])
    key = climb_key(wall)
    settings = standard_settings(entry, wall, key, saves.own_body).on(wall)
    path = beta_path(saves.cache, key, settings)
    return _Found(wall, key, settings, path, cached_beta(path))


class BetaPage(MenuPage):
    """It tries the wall's own climber, and then a stronger one of the same size."""

    def __init__(self, shell: Shell, entry: WallEntry) -> None:
        super().__init__(shell)
        self._entry = entry
        self._found: _Found | None = None
        self._reading: Future[_Found] | None = None
        self._job: BackgroundCall[None] | None = None
        self._searches = 0
        self._seconds = 0.0  # of the present search
        self._stopped_by = ""  # what the wall's own climber could not do
        self._fault = ""
        self._read()

    def widgets(self) -> list[Widget]:
        box = column(self.left, self.shell.sketch.height - 84, 300)
        is_ready = bool(self._found and self._found.beta)
        return [Widget("Watch it", box(), self._watch, enabled=is_ready), self.back_button()]

    def paint(self, seconds: float) -> None:
        self._seconds += seconds
        self._poll()
        self.paint_sheet(f"Beta for {self._entry.title}")
        sketch = self.shell.sketch
        lines = [(self._fault, BAD) if self._fault else (self._status(), WHITE)]
        lines += [(self._stopped_by, MUTED), (SPOILER * self._costs_onsight, WARNING)]
        top = sketch.height - 150
        for text, colour in lines:
            if text:
                top = paragraph(sketch, text, self.left, top, SHEET_WIDTH, colour=colour) - 14

    def frame(self, seconds: float) -> None:
        super().frame(seconds)
        if self._found and self._found.beta and not (self._costs_onsight or self._stopped_by):
            self._watch()

    def close(self) -> None:
        if self._job:
            self._job.cancel()

    @property
    def _costs_onsight(self) -> bool:
        if self._found is None or self._fault:
            return False
        saves = self.shell.saves
        log = saves.log_of(self._found.key)
        return not (log.tries or log.saw_beta or saves.progress.of(self._found.key).tops)

    def _status(self) -> str:
        if (found := self._found) is None:
            return "Reading the wall..."
        if found.beta:
            return f"It goes. {_climber(found)}"
        who = "a stronger climber of this size" if self._searches > 1 else "this climber"
        most = usual_seconds(found.wall)
        return f"Looking for a way for {who}: {self._seconds:.0f} s. It can take {most:.0f} s."

    def _read(self) -> None:
        saves, settings = self.shell.saves, self.shell.settings
        self._reading = in_background(lambda: _look_in_cache(self._entry, saves, settings))

    def _poll(self) -> None:
        if (reading := self._reading) and reading.done():
            self._reading = None
            try:
                self._found = reading.result()
            except InputError as error:
                self._fault = str(error)
                return
            if not self._found.beta and self._searches:
                self._fault = f"The beta cannot be read back from {self._found.path}."
            elif not self._found.beta:
                self._search(self._found)
        if (job := self._job) and job.done and (found := self._found):
            self._job = None
            try:
                job.result()
            except InputError as error:
                if self._searches == 1 and grading_settings(found.settings) != found.settings:
                    self._stopped_by = f"The solver found no way with this body. {error}"
                    self._search(found)
                else:
                    self._fault = f"The solver found no way up. {error}"
            else:
                self._read()

    def _search(self, found: _Found) -> None:
        stronger = bool(self._searches)
        self._job = BackgroundCall(
            record_beta, found.wall, found.settings, found.path, stronger=stronger
        )
        self._searches += 1
        self._seconds = 0.0

    def _watch(self) -> None:
        shell = self.shell
        found = self._found
        assert found
        assert found.beta
        level = self._entry.level or level_of(found.wall, found.key)
        shell.saves.record_beta(found.key, logged_wall(found.wall, level))
        take, moves = found.beta
        shell.pop()
        page = WatchPage(shell, "Beta", take, TakeView(take), 1.0, _climber(found), moves)
        shell.push(page)


def _climber(found: _Found) -> str:
    """A sentence on whose beta it is."""
    assert found.beta
    body = found.beta.take.settings().body
    size = f"{body.height:.2f} m and {body.mass:.0f} kg"
    if body.fingers != found.settings.body.fingers:
        return f"Climbed by a stronger climber of the same {size}."
    return f"Climbed with {'your body,' if body.given else 'a body'} of {size}."
