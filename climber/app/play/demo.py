"""The scripted climb that plays behind the title screen."""

from climber.app.entries import levels
from climber.app.play.attempt import Attempt
from climber.app.play.loading import WallLoader, WallRequest
from climber.app.play.view import ClimbView
from climber.app.saves.own_body import OwnBody
from climber.app.shell import Shell
from climber.base.errors import InputError
from climber.sim.command import Command
from climber.sim.scripts.reader import load_script
from climber.sim.scripts.script import Script
from climber.sim.settings import Settings
from climber.wall.catalog import script_beside

SHOWN_WALL = "overhang"
ON_TOP_FOR = 2.0  # s, before the climb starts again


class DemoClimb:
    """Repeats one level's script. It starts to load at its first frame, so unseen it is free."""

    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._started = False
        self._loader: WallLoader | None = None
        self._climb: tuple[Attempt, ClimbView] | None = None
        self._script = Script()

    def frame(self, seconds: float) -> bool:
        """Advance by some real time and draw. Return False while it has nothing to show."""
        self._load()
        if self._climb is None:
            return False
        attempt, view = self._climb
        ended = attempt.ending and attempt.frame.t > attempt.ending.t + ON_TOP_FOR
        if ended or attempt.script_failure:
            attempt.restart()
            attempt.play_script(self._script)
            view.restart()
        attempt.advance(seconds, lambda _: Command(), assisted=False)
        view.update(seconds, self._shell.window.get_size())
        view.draw_bare(self._shell.sketch, self._shell.quality)
        return True

    def close(self) -> None:
        if self._loader:
            self._loader.discard()
        if self._climb:
            attempt, view = self._climb
            view.close()
            attempt.simulation.close()

    def _load(self) -> None:
        if not self._started:
            self._started = True
            entry = next(e for e in levels() if e.level and e.level.name == SHOWN_WALL)
            self._loader = WallLoader(WallRequest(entry, Settings(), {}, OwnBody(), {}))
        if not ((loader := self._loader) and loader.done):
            return
        self._loader = None
        try:
            loaded = loader.result()
        except InputError as error:
            self._shell.notify(str(error))
            return
        attempt = loaded.attempt
        if source := script_beside(attempt.wall):
            self._script = load_script(source, attempt.wall)
        attempt.play_script(self._script)
        self._climb = attempt, ClimbView(attempt, loaded.scenery, self._shell.window.get_size())
