"""Loads a wall on another thread, so that the window keeps drawing."""

import threading
from collections.abc import Mapping
from concurrent.futures import Future
from dataclasses import replace
from typing import NamedTuple

from climber.app.background import in_background
from climber.app.climber_choice import changed_body, standard_settings
from climber.app.entries import WallEntry
from climber.app.play.attempt import Attempt
from climber.app.saves.belays import Belays
from climber.app.saves.own_body import OwnBody
from climber.app.saves.progress import climb_key
from climber.base.errors import InputError
from climber.render.materials.textures import texture
from climber.render.scenery.scenery import Scenery
from climber.sim.replay.take import Take
from climber.sim.settings import Settings
from climber.sim.simulation import compile_simulation
from climber.wall.catalog import from_belay

_ONE_AT_A_TIME = threading.Lock()  # a wall that was given up on may still be loading


class LoadedWall(NamedTuple):
    """All that a climb needs and that can be made without the window."""

    entry: WallEntry
    attempt: Attempt
    scenery: Scenery
    key: str  # of its saved bests
    friend: Take | None  # the run to race, if the entry is a replay


class WallRequest(NamedTuple):
    entry: WallEntry
    settings: Settings
    body_changes: Mapping[str, object]  # to the wall's standard body
    own_body: OwnBody
    belays: Belays
    keep_body: bool = False  # whether that of ``settings`` takes the standard one's place


class WallLoader:
    """Starts to load one wall at once."""

    def __init__(self, request: WallRequest) -> None:
        self._future = in_background(lambda: _load(request))

    @property
    def done(self) -> bool:
        return self._future.done()

    def result(self) -> LoadedWall:
        """Call it once ``done``. Raises ``InputError`` if the wall cannot be climbed."""
        return self._future.result()

    def discard(self) -> None:
        """The wall is no longer wanted: close its simulation as soon as it has one."""
        self._future.add_done_callback(_close)


def _load(request: WallRequest) -> LoadedWall:
    entry, settings, body_changes, own_body, belays, keep_body = request
    with _ONE_AT_A_TIME:
        wall, friend = entry.open()
        if friend and friend.settings().wall != settings.wall:
            raise InputError("that run had other wall settings; give the same with --set")
        wall = settings.vary(wall)
        key = climb_key(wall)
        if belay := belays.get(key) if wall.mountain and not friend else None:
            wall = from_belay(wall, belay.pitch, belay.chalk)
        scenery = Scenery.of(wall)
        # NumPy releases the GIL while it makes the textures, so this uses a second core.
        textures = in_background(lambda: [texture(p.texture) for p in scenery.parts if p.texture])
        standard = standard_settings(entry, wall, key, own_body)
        body = settings.body if keep_body else standard.body
        settings = replace(settings, body=changed_body(body, body_changes))
        attempt = Attempt(wall, settings, standard, belay)
        from climber.control.targets.ik_seeds import seed_sets

        seed_sets(settings.body.make_model())  # or the first reach would hold up a frame
        textures.result()
        in_background(lambda: compile_simulation(settings.body))  # what the start did without
        return LoadedWall(entry, attempt, scenery, key, friend)


def _close(loaded: Future[LoadedWall]) -> None:
    if not loaded.exception():
        loaded.result().attempt.simulation.close()
