"""The walls to step through, and getting one ready while the window stays alive."""

import threading
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import NamedTuple

from climber.app.background import in_background
from climber.app.entries import WallEntry, levels
from climber.app.play.attempt import Attempt
from climber.app.saves.progress import wall_key
from climber.render.materials.textures import texture
from climber.render.scenery.scenery import Scenery
from climber.sim.replay.take import Take
from climber.sim.settings import Settings
from climber.wall.model import Wall

_ONE_AT_A_TIME = threading.Lock()  # a wall that was given up on may still be loading


class LoadedWall(NamedTuple):
    """All of a stage that can be made without the window."""

    attempt: Attempt
    scenery: Scenery
    key: str
    friend: Take | None


class Playlist:
    """Some entries, round and round."""

    def __init__(self, entries: Sequence[WallEntry], index: int = 0) -> None:
        self._entries, self.index = entries, index

    @classmethod
    def starting_with(cls, wall: Wall, replay: Path | None = None) -> "Playlist":
        """The levels, and this wall in its place among them or else before them."""
        entries, first = list(levels()), WallEntry(wall.name, given=wall, replay=replay)
        paths = [entry.path for entry in entries]
        if Path(wall.source) not in paths:
            return cls([first, *entries])
        entries[index := paths.index(Path(wall.source))] = first
        return cls(entries, index)

    @property
    def entry(self) -> WallEntry:
        return self._entries[self.index]

    def step(self, direction: int) -> None:
        """Go to the next wall or the previous one."""
        self.index = (self.index + direction) % len(self._entries)

    def load(self, settings: Settings) -> Future[LoadedWall]:
        """Start making the present wall ready, on another thread."""
        entry = self.entry
        return in_background(lambda: _ready(entry, settings))


def discard(loading: Future[LoadedWall]) -> None:
    """Free the engine of a wall that is no longer wanted, once it has one."""

    def close(done: Future[LoadedWall]) -> None:
        if not done.exception():
            done.result().attempt.simulation.close()

    loading.add_done_callback(close)


def _ready(entry: WallEntry, settings: Settings) -> LoadedWall:
    with _ONE_AT_A_TIME:
        wall, friend = entry.open()
        scenery = Scenery.of(wall)
        # NumPy lets go of the interpreter while it weaves, so this uses a second core.
        weaving = in_background(lambda: [texture(p.texture) for p in scenery.parts if p.texture])
        ready = LoadedWall(Attempt(wall, settings), scenery, wall_key(wall.text), friend)
        weaving.result()
        return ready
