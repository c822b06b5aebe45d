"""Keeps the present attempt as a replay in memory, in case it turns out to be a best."""

import os
from typing import TYPE_CHECKING

from climber.sim.replay.container import FORMAT, pack
from climber.sim.replay.recorder import Recorder, environment
from climber.sim.replay.stored_wall import wall_records

if TYPE_CHECKING:
    from climber.sim.simulation import Simulation


class MemoryRecorder(Recorder):
    """One take. The wall, which may be megabytes of rock, is packed only if the take is kept."""

    def __init__(self, simulation: "Simulation") -> None:
        super().__init__(os.devnull)
        self._pieces: list[bytes] = []
        self._wall = simulation.wall
        self.start(simulation)

    def replay(self) -> bytes:
        """The whole file, up to now."""
        assert self._wall
        self._flush()
        head = {"kind": "climber replay", "format": FORMAT, "made_with": environment()}
        first = map(pack, (head, *wall_records(self._wall)))
        return b"".join((*first, *self._pieces, pack({"kind": "end"})))

    def _put(self, data: bytes) -> None:
        self._pieces.append(data)
        self._bytes += len(data)
