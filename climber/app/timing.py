"""Times the real game in a process of its own. Importing this touches no GL."""

import json
import math
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import pairwise
from typing import TYPE_CHECKING, Any, NamedTuple

import climber
from climber.app.game import open_game
from climber.app.window.display import NoDisplayError
from climber.base.files.reading import PACKAGE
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


def measure_frames(wall: str, seconds: float = 5.0, quality: str = "auto") -> FrameFigures:
    """Watch a wall's script in the window at its usual size. Raises ``NoDisplayError``."""
    path = os.pathsep.join([str(PACKAGE.parent), os.getenv("PYTHONPATH", "")])
    command = [sys.executable, "-m", __spec__.name, wall, str(seconds), quality, str(time.time())]
    with tempfile.TemporaryDirectory() as home:  # the player's options and bests stay out of it
        env = os.environ | {"PYTHONPATH": path, "CLIMBER_HOME": home}
        done = subprocess.run(command, env=env, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"the game stopped while it was being timed:\n{done.stderr}")
    answer = json.loads(done.stdout.splitlines()[-1])
    if isinstance(answer, str):
        raise NoDisplayError(answer)
    return FrameFigures(*answer)


class _Stopwatch:
    """Adds up this thread's processor time in some calls."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def watch(self, owner: object, name: str) -> None:
        function: Callable[..., Any] = getattr(owner, name)

        def timed(*arguments: Any, **keywords: Any) -> Any:
            started = time.thread_time()
            result = function(*arguments, **keywords)
            self.seconds += time.thread_time() - started
            return result

        setattr(owner, name, timed)


class _Timer:
    """Reads the clocks after each frame, and closes the game once enough have been timed."""

    def __init__(self, shell: "Shell", wall: Wall, seconds: float) -> None:
        self._shell = shell
        self._wall = wall
        self._seconds = seconds
        self._others = _Stopwatch()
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
            ours = time.thread_time() - self._others.seconds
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


if __name__ == "__main__":
    try:
        print(
            json.dumps(_time_game(sys.argv[1], float(sys.argv[2]), sys.argv[3], float(sys.argv[4])))
        )
    except NoDisplayError as error:
        print(json.dumps(str(error)))
