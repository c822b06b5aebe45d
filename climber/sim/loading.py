"""Loading a wall for a user, who is told where to start if the file's start on rock is no good."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from climber.base.errors import InputError
from climber.sim.scripts.script import Script
from climber.sim.settings import Settings
from climber.wall import catalog
from climber.wall.format.rock_start import StartOffRockError
from climber.wall.model import Wall

AT_ONCE = 1.0  # s


def load_wall(name_or_path: str | os.PathLike[str], *, encoding: str | None = None) -> Wall:
    """Read a shipped wall or a wall file. A shipped name wins; ``./name`` means the file.

    ``FILE#NAME`` is one of the file's problems, and ``whole`` on the result has all its holds.
    """
    try:
        return catalog.load_wall(name_or_path, encoding=encoding)
    except StartOffRockError as error:
        raise with_places(error, Settings()) from None


def with_places(error: StartOffRockError, settings: Settings) -> InputError:
    """The same refusal, with places that the climber of some settings can hold."""
    from climber.sim.start_search import start_advice  # it brings in the engine

    return InputError(f"{error.fault}; {start_advice(error.wall, settings)}")


def slips_from_start(wall: Wall, script: Script, events: Iterable[Mapping[str, Any]]) -> bool:
    """Whether a climber who was left alone on points of rock slipped off at once."""
    on_points = not all(isinstance(place, str) for place in wall.route.start.values())
    if not (wall.rocks and on_points) or wall.spawn or not script.is_empty:
        return False
    return any(event["kind"] == "slip" and event["t"] < AT_ONCE for event in events)
