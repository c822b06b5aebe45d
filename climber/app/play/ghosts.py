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
    """A run that appears once it has been read."""

    def __init__(self, name: str, take: Future[Take]) -> None:
        self.name, self._take = name, take
        self.frames: Sequence[Frame] = ()

    def poll(self) -> None:
        """Raises ``InputError`` if it will never appear."""
        if not self.frames and self._take.done():
            take = self._take.result()
            self.frames = take.frames
            if seconds := top_seconds(take):
                self.name += f" {seconds:.1f} s"

    def at(self, seconds: float) -> Frame:
        """It waits at its end."""
        tick, last = seconds * TICKS_PER_SECOND, len(self.frames) - 1
        if tick >= last:
            return self.frames[last]
        return blend(self.frames[int(tick)], self.frames[int(tick) + 1], tick % 1)

    def close(self) -> None:
        """Stop whatever is still being made for it."""


class SolverGhost(Ghost):
    """It is simulated in another process, and kept for the next time."""

    def __init__(self, wall: Wall, path: Path) -> None:
        from climber.jobs.background import Job

        super().__init__("Solver", Future())
        self._path = path
        self._job: Job[None] | None = Job(record_solution, wall, path)

    def poll(self) -> None:
        if self._job and self._job.done:
            job, self._job = self._job, None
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
    """The ghosts on one wall. With no key there is none but the friend's."""

    def __init__(self, saves: Saves, wall: Wall, key: str, friend: tuple[str, Take] | None) -> None:
        self._saves, self._wall, self._key = saves, wall, key
        self._ghosts: dict[str, Ghost] = {}
        self._failed: set[str] = set()
        if friend:
            known: Future[Take] = Future()
            known.set_result(friend[1])
            self._ghosts["friend"] = Ghost(friend[0], known)

    @property
    def loaded(self) -> list[Ghost]:
        return [ghost for ghost in self._ghosts.values() if ghost.frames]

    def apply_options(self) -> None:
        """Bring in those that the options ask for, and send the others away."""
        for kind in ("best", "solver"):
            if not self._key or self._saves.options.ghost not in (kind, "both"):
                self.forget(kind)
            elif kind not in (*self._ghosts, *self._failed) and (ghost := self._find(kind)):
                self._ghosts[kind] = ghost

    def forget(self, kind: str) -> None:
        if ghost := self._ghosts.pop(kind, None):
            ghost.close()
        self._failed.discard(kind)

    def poll(self) -> list[str]:
        """Why any ghost will not come."""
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
        path = self._saves.cache / f"solver-{__version__}-{self._key}.replay"
        if path.is_file():
            return Ghost("Solver", in_background(lambda: _cached_take(path)))
        return SolverGhost(self._wall, path)
