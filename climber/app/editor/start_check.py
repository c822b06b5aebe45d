"""Checks in the background that the climber can take the edited wall's start, and hold it."""

from dataclasses import replace
from typing import NamedTuple

from climber.app.background import LatestResult
from climber.base.errors import InputError
from climber.base.terms import LIMBS, TICKS_PER_SECOND
from climber.sim.frame import Frame
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation
from climber.wall.model import Wall
from climber.wall.parts.routes import Route

HELD_TICKS = TICKS_PER_SECOND  # for which a start must be held


class StartResult(NamedTuple):
    """The climber's first frame on a wall, and what is wrong with the start, if anything."""

    wall: Wall
    frame: Frame | None = None  # with none there is no start, or it is out of reach
    fault: str = ""


class StartCheck:
    """Tries the start on another thread, whenever it or the settings have changed."""

    def __init__(self) -> None:
        self._settings: Settings | None = None
        self._seen: Wall | None = None
        self._start: Wall | None = None

    def update(self, wall: Wall, settings: Settings) -> StartResult | None:
        """Call it every frame. Returns None until the result is known."""
        if settings is not self._settings:
            self._settings = settings
            self._latest = LatestResult(lambda wall: try_start(wall, settings))
        if wall is not self._seen:
            self._seen = wall
            if (start := _start_only(wall)) != self._start:
                self._start = start
        if self._start is None:
            return StartResult(wall)
        self._latest.update(self._start)
        done = self._latest.done
        return done[1] if done and done[0] is self._start else None


def try_start(wall: Wall, settings: Settings) -> StartResult:
    """Put the climber on the start, and simulate a second to see whether a hand slips."""
    try:
        simulation = Simulation(wall, settings)
    except InputError as error:
        cause = str(error).rpartition("route.start: ")[2].replace("_", " ")
        return StartResult(wall, None, f"{cause[0].upper()}{cause[1:]}.")
    with simulation:
        first = simulation.frame
        for _ in range(0 if wall.spawn else HELD_TICKS):
            for event in simulation.step().events:
                if event.kind == "slip" and event.limb in LIMBS[:2]:
                    return StartResult(wall, first, f"The start cannot be held. {event.detail}")
    return StartResult(wall, first)


def _start_only(wall: Wall) -> Wall | None:
    """The wall without all that cannot affect its start, or None if it has no start."""
    if not wall.has_start:
        return None
    holds = {id: wall.holds[id] for id in wall.route.start.values() if isinstance(id, str)}
    route = Route(wall.route.start, footless=wall.route.footless, feet_on=wall.route.feet_on)
    bare = replace(wall, problems=(), problem="", problem_of=None, photos=(), goal=None)
    return replace(bare, name="", description="", holds=holds, route=route)
