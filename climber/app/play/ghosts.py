"""Other runs to race: the player's best, the solver's, and a friend's."""

from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from climber.app.background import in_background
from climber.app.play.recording import MemoryRecorder
from climber.app.saves.best_take import best_take, top_seconds
from climber.app.saves.folder import Saves
from climber.app.saves.saved_file import save
from climber.app.ui.scores import time_text
from climber.base.errors import InputError
from climber.base.terms import TICKS_PER_SECOND
from climber.base.version import __version__
from climber.render.interpolation import blend
from climber.sim.frame import Frame
from climber.sim.replay.take import Take
from climber.sim.scripts.playback import play
from climber.sim.scripts.reader import load_script, parse_script
from climber.sim.scripts.script import Script
from climber.sim.simulation import Simulation
from climber.wall.catalog import script_beside
from climber.wall.model import Wall


class Ghost:
    """A recorded run that is shown beside the player. ``frames`` is empty until it has loaded."""

    def __init__(self, name: str, take: Future[Take]) -> None:
        self.name = name
        self._take = take
        self.frames: Sequence[Frame] = ()

    def poll(self) -> None:
        """Collect the run if it has loaded. Raises ``InputError`` if that has failed."""
        if not self.frames and self._take.done():
            take = self._take.result()
            self.frames = take.frames
            if seconds := top_seconds(take):
                self.name += f" {time_text(seconds)}"

    def at(self, seconds: float) -> Frame:
        """The pose at a time in the run. After the run's end, its last pose."""
        tick = seconds * TICKS_PER_SECOND
        last = len(self.frames) - 1
        if tick >= last:
            return self.frames[last]
        return blend(self.frames[int(tick)], self.frames[int(tick) + 1], tick % 1)

    def close(self) -> None:
        """Cancel any work that is still going on for it."""


class SolverGhost(Ghost):
    """The solver's run, which another process simulates and writes to a cache file."""

    def __init__(self, wall: Wall, path: Path) -> None:
        from climber.jobs.background import BackgroundCall

        super().__init__("Solver", Future())
        self._path = path
        self._job: BackgroundCall[None] | None = BackgroundCall(record_solution, wall, path)

    def poll(self) -> None:
        if self._job and self._job.done:
            job = self._job
            self._job = None
            job.result()
            self._take = in_background(lambda: best_take(self._path))
        super().poll()

    def close(self) -> None:
        if self._job:
            self._job.cancel()


def _cached_take(path: Path) -> Take:
    try:
        return best_take(path)
    except InputError:
        with suppress(OSError):
            path.unlink()  # so that it is made again
        raise


def record_solution(wall: Wall, path: Path) -> None:
    """Write a replay of the script beside a wall or, if that does not top it, of the solver's."""
    from climber.solver import solve

    topped = False
    if source := script_beside(wall):
        with suppress(InputError):  # such as for a hold that has been deleted since
            topped, replay = _record(wall, load_script(source, wall))
    if not topped:
        solution = solve(wall)
        if not solution.solved:
            raise InputError(f"the solver found no way up. {solution.stopped_by}")
        _, replay = _record(wall, parse_script(solution.script, wall))
    save(path, replay)


def _record(wall: Wall, script: Script) -> tuple[bool, bytes]:
    """Whether a script tops a wall, and the replay of its run."""
    with Simulation(wall, script.settings) as simulation:
        recorder = MemoryRecorder(simulation)
        for command, frame in play(simulation, script):
            if frame.tick:
                recorder.add(command)
        return simulation.frame.outcome == "topped", recorder.replay()


class GhostRace:
    """The ghosts on one wall. With an empty ``key``, only the friend's is shown."""

    def __init__(self, saves: Saves, wall: Wall, key: str, friend: tuple[str, Take] | None) -> None:
        self._saves = saves
        self._wall = wall
        self._key = key
        self._ghosts: dict[str, Ghost] = {}
        self._failed: set[str] = set()
        if friend:
            known: Future[Take] = Future()
            known.set_result(friend[1])
            self._ghosts["friend"] = Ghost(friend[0], known)

    @property
    def loaded(self) -> list[Ghost]:
        return [ghost for ghost in self._ghosts.values() if ghost.frames]

    @property
    def shows_beta(self) -> bool:
        """Whether any run but the player's own is on show."""
        return any(ghost.frames for kind, ghost in self._ghosts.items() if kind != "best")

    def apply_options(self) -> None:
        """Start to load the ghosts that the options ask for, and drop the others."""
        for kind in ("best", "solver"):
            if not self._key or self._saves.options.ghost not in (kind, "both"):
                self.forget(kind)
            elif kind not in (*self._ghosts, *self._failed) and (ghost := self._find(kind)):
                self._ghosts[kind] = ghost

    def forget(self, kind: str) -> None:
        """Drop a ghost, so that ``apply_options`` loads it afresh."""
        if ghost := self._ghosts.pop(kind, None):
            ghost.close()
        self._failed.discard(kind)

    def poll(self) -> list[str]:
        """Collect the ghosts that have loaded. Returns a message for each that has failed."""
        errors = []
        for kind, ghost in list(self._ghosts.items()):
            try:
                ghost.poll()
            except InputError as error:
                self.forget(kind)
                self._failed.add(kind)
                errors.append(f"No ghost: {error}")
        return errors

    def close(self) -> None:
        for kind in list(self._ghosts):
            self.forget(kind)

    def _find(self, kind: str) -> Ghost | None:
        if kind == "best":
            found = self._saves.best_run(self._key)
            return Ghost("Best", in_background(lambda: best_take(found))) if found else None
        variation = "-".join(f"{each:g}" for each in self._wall.variation)
        path = self._saves.cache / f"solver-{__version__}-{self._key}-{variation}.replay"
        if path.is_file():
            return Ghost("Solver", in_background(lambda: _cached_take(path)))
        return SolverGhost(self._wall, path)
