"""Writes a replay as it happens, so that a crash loses only the last quarter of a second."""

import os
import platform
import warnings
from contextlib import suppress
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING, Self

from climber.base.errors import InputError
from climber.base.files.incremental import GrowingFile
from climber.base.version import __version__
from climber.body.model_file import ModelFile
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.replay.container import (
    FORMAT,
    MAX_BYTES,
    MAX_TAKES,
    MAX_TICKS,
    MAX_WALLS,
    Record,
    pack,
)
from climber.sim.replay.json_values import plain_command
from climber.sim.replay.poses import pack_frames, state_hash
from climber.sim.replay.stored_wall import wall_records
from climber.sim.settings import Settings
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.sim.simulation import Simulation

BLOCK_TICKS = 15  # in one record. More would pack smaller, and stall the game for longer.
LIBRARIES = ("numpy", "numba", "pybullet", "llvmlite")  # those that the last bits depend on

_END = pack({"kind": "end"})


def environment() -> dict[str, str]:
    """What must be the same for a run to repeat bit for bit, as far as it can be named."""
    found = {"climber": __version__, "python": platform.python_version()}
    for name in LIBRARIES:
        found[name] = next((each.version for each in metadata.distributions(name=name)), "unknown")
    return found | {"system": f"{platform.system()} {platform.machine()}"}


class Recorder:
    """Records to a file: call ``start`` at each start or reset, and ``add`` after each step.

    Nothing is written until the first ``start``. An old file stays until ``close``, and the new one
    is meanwhile beside it as ``NAME.unfinished.EXT``, where a crash or an exception leaves it.
    """

    def __init__(self, path: str | os.PathLike[str] | GrowingFile) -> None:
        self._file = path if isinstance(path, GrowingFile) else GrowingFile(Path(path))
        self.path = self._file.path
        self._closed = False
        self._simulation: Simulation | None = None
        self._wall: Wall | None = None
        self._settings = Settings()
        self._model: ModelFile | None = None  # the last that was written
        self._pending: list[tuple[Record, Frame]] = []  # commands, and the frames after them
        self._tick = self._bytes = self._ticks = self._takes = self._walls = 0

    def start(self, simulation: "Simulation") -> None:
        """Begin a take, with a simulation that has just been made or reset."""
        if self._closed:
            return
        if simulation.frame.tick:
            raise InputError(f"{self.path}: a take must start at tick 0; reset the simulation")
        wall = simulation.wall.as_filed
        records = [] if wall is self._wall or wall == self._wall else wall_records(wall)
        self._flush()
        self._takes += 1
        self._walls += bool(records)
        if self._takes > MAX_TAKES or self._walls > MAX_WALLS:
            self._give_up(f"{MAX_TAKES:,} takes on {MAX_WALLS} walls")
        if self._wall is None:
            self._write({"kind": "climber replay", "format": FORMAT, "made_with": environment()})
        for record in records:
            self._write(record)
        kind = "restart" if simulation is self._simulation else "start"
        self._simulation = simulation
        self._wall = wall
        self._settings = simulation.settings
        self._write_settings(kind)
        self._pending = [({}, simulation.frame)]
        self._tick = 0
        self._flush()
        if self._takes == 1:
            self._file.mark()

    def add(self, command: Command | None = None) -> None:
        """Note the step that the simulation has just taken, and the command that it was given."""
        if self._closed:
            return
        if (simulation := self._simulation) is None or simulation.frame.tick != self._tick + 1:
            raise InputError(f"{self.path}: call start after a reset, and add after every step")
        if simulation.settings is not self._settings:
            self._flush()
            self._settings = simulation.settings
            self._write_settings("settings")
        self._pending.append((plain_command(command) if command else {}, simulation.frame))
        self._tick += 1
        self._ticks += 1
        if len(self._pending) >= BLOCK_TICKS:
            self._flush()
        if self._ticks >= MAX_TICKS:
            self._give_up(f"{MAX_TICKS:,} ticks")

    def close(self) -> None:
        """Finish the file. Closing twice is harmless."""
        self._end()
        self._file.finish()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self.close()
            return
        with suppress(InputError):
            self._end()
        self._file.abandon()

    def _end(self) -> None:
        self._flush()
        if self._bytes and not self._closed:
            self._put(_END)
        self._closed = True

    def _flush(self) -> None:
        pending = self._pending
        self._pending = []
        if pending and not self._closed:
            commands, frames = zip(*pending, strict=True)
            hashes = [state_hash(frame) for frame in frames]
            poses = pack_frames(frames)
            self._write({"kind": "ticks", "commands": commands, "hashes": hashes, "poses": poses})

    def _write_settings(self, kind: str) -> None:
        if kind != "settings" and isinstance(model := self._settings.body.model, ModelFile):
            if model != self._model:
                self._write({"kind": "body", "urdf": model.text})
            self._model = model
        given = list(self._settings.body.given)
        self._write({"kind": kind, "settings": self._settings.flat(), "given": given})

    def _write(self, record: Record) -> None:
        data = pack(record)
        if self._bytes + len(data) + len(_END) > MAX_BYTES:
            self._give_up(f"{MAX_BYTES:,} bytes")
        if not self._closed:
            self._put(data)

    def _put(self, data: bytes) -> None:
        self._closed = True  # and stays so if the write fails
        self._file.write(data)
        self._closed = False
        self._bytes += len(data)

    def _give_up(self, limit: str) -> None:
        """Close a replay that is full, with a warning. That is no reason to end a game."""
        if not self._closed:
            self.close()
            warnings.warn(f"{self.path}: recording stops at the limit of {limit}", stacklevel=3)
