"""Loads a wall on another thread, so that the window keeps drawing."""

import threading
from concurrent.futures import Future
from typing import NamedTuple

from climber.app.background import in_background
from climber.app.entries import WallEntry
from climber.app.play.attempt import Attempt
from climber.app.saves.progress import climb_key
from climber.render.materials.textures import texture
from climber.render.scenery.scenery import Scenery
from climber.sim.replay.take import Take
from climber.sim.settings import Settings

_ONE_AT_A_TIME = threading.Lock()  # a wall that was given up on may still be loading


class LoadedWall(NamedTuple):
    """All that a climb needs and that can be made without the window."""

    entry: WallEntry
    attempt: Attempt
    scenery: Scenery
    key: str  # of its saved bests
    friend: Take | None  # the run to race, if the entry is a replay


class WallLoader:
    """Starts to load one wall at once."""

    def __init__(self, entry: WallEntry, settings: Settings) -> None:
        self._future = in_background(lambda: _load(entry, settings))

    @property
    def done(self) -> bool:
        return self._future.done()

    def result(self) -> LoadedWall:
        """Call it once ``done``. Raises ``InputError`` if the wall cannot be climbed."""
        return self._future.result()

    def discard(self) -> None:
        """The wall is no longer wanted: close its simulation as soon as it has one."""
        self._future.add_done_callback(_close)


def _load(entry: WallEntry, settings: Settings) -> LoadedWall:
    with _ONE_AT_A_TIME:
        wall, friend = entry.open()
        scenery = Scenery.of(wall)
        # NumPy releases the GIL while it makes the textures, so this uses a second core.
        textures = in_background(lambda: [texture(p.texture) for p in scenery.parts if p.texture])
        attempt = Attempt(wall, settings)
        textures.result()
        return LoadedWall(entry, attempt, scenery, climb_key(wall), friend)


def _close(loaded: Future[LoadedWall]) -> None:
    if not loaded.exception():
        loaded.result().attempt.simulation.close()
