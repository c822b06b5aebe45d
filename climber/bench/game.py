"""Times the real game in a process of its own. Importing this touches no GL."""

import math
import time
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

import climber
from climber.app.game import open_game
from climber.bench.child import in_child
from climber.bench.clock import CLOCK, Stopwatch
from climber.wall.catalog import script_beside
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.app.play.scene import PlayScene
    from climber.app.play.session import PlaySession
    from climber.app.shell import Shell

SETTLING = 2.5  # s of play before the timing, in which the quality finds its level
# Where a software driver does its drawing, on the thread that calls.
DRIVER_CALLS = (
    "glDrawElements",
    "glDrawArrays",
    "glDrawArraysInstanced",
    "glBlitFramebuffer",
    "glClear",
    "glBindFramebuffer",
)


class FrameFigures(NamedTuple):
    """All times are in seconds."""

    start: float  # from launching the process to showing the first frame of the wall
    python: list[float]  # each frame's processor time with the HUD, less ticks and the driver's
    intervals: list[float]  # from each frame to the next
    cpu: float  # of every thread for one frame, with ticks and the driver
    renderer: str
    quality: str  # at the end


def measure_frames(
    wall: str, seconds: float = 5.0, quality: str = "auto", *, cold: bool = False
) -> FrameFigures:
    """Watch a wall's script in the window at its usual size. Raises ``NoDisplayError``."""
    return FrameFigures(*in_child(_time_game, wall, seconds, quality, time.time(), cold=cold))


class _Timer:
    """Reads the clocks after each frame, and closes the game once enough have been timed."""

    def __init__(self, shell: "Shell", wall: Wall, seconds: float) -> None:
        self._shell = shell
        self._wall = wall
        self._seconds = seconds
        self._others = Stopwatch()
        self._end = math.inf
        self.first_shown = 0.0  # when the wall was, by ``time.time``
        self.readings: list[tuple[float, float, float]] = []  # clock, our Python, every thread

    def after_frame(self) -> None:
        from climber.app.play.scene import PlayScene

        game = self._shell.scenes[0]
        now = time.perf_counter()
        assert isinstance(game, PlayScene)
        if game.session and not self.first_shown:
            self._begin(game, game.session)
        elif now > self._end - self._seconds:
            ours = CLOCK() - self._others.seconds
            self.readings.append((now, ours, time.process_time()))
        if now > self._end and len(self.readings) > 1:
            self._shell.window.on_close()

    def _begin(self, game: "PlayScene", session: "PlaySession") -> None:
        from climber.render.gl.objects import gl

        window = self._shell.window
        window.flip()
        self.first_shown = time.time()
        if source := script_beside(self._wall):
            session.attempt.play_script(climber.load_script(source, self._wall))
        game.input.state.mouse = window.width / 2, window.height * 0.7
        for call in DRIVER_CALLS:
            self._others.watch(gl, call)
        self._others.watch(window, "flip")
        self._others.watch(session.attempt, "advance")
        self._end = time.perf_counter() + SETTLING + self._seconds


def _time_game(name: str, seconds: float, quality: str, launched: float) -> FrameFigures:
    wall = climber.load_wall(name)
    with open_game(wall, {}, quality=quality) as shell:
        timer = _Timer(shell, wall, seconds)
        shell.run(timer.after_frame)
        clock, python, cpu = (
            [later - earlier for earlier, later in pairwise(column)]
            for column in zip(*timer.readings, strict=True)
        )
        start = timer.first_shown - launched
        renderer = shell.window.context.get_info().get_renderer()
        return FrameFigures(start, python, clock, sum(cpu) / len(cpu), renderer, shell.quality.name)
