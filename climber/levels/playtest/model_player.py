"""A model player's tries at a level, with a person's delays and errors of aim."""

from collections.abc import Iterator
from typing import NamedTuple

from climber.levels.playtest.errors import HumanErrors
from climber.levels.playtest.on_foot import CoursePlayer
from climber.levels.playtest.on_the_wall import FailedTryError, WallPlayer
from climber.levels.playtest.orders import for_hands, orders_of
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.scripts.playback import RUN_ON_TICKS, run
from climber.sim.scripts.script import NOTHING, Script
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation
from climber.wall.model import Wall

MOST_TRIES = 10


class Try(NamedTuple):
    """How one try ended."""

    frame: Frame
    failure: str  # empty for a top


def tries(
    wall: Wall, settings: Settings, script: Script, *, may_click: bool, seed: int = 0
) -> Iterator[Try]:
    """Yield up to ``MOST_TRIES`` tries at a script's moves, each with errors of its own.

    With ``may_click``, every other try moves only the hands, and leaves the feet to the assist.
    """
    with Simulation(wall, settings) as simulation:
        path = list(run(simulation, script, check_settings=False)) if wall.spawn else []
        for number in range(MOST_TRIES):
            simulation.reset()
            errors = HumanErrors(seed * MOST_TRIES + number)
            failure = "The finish was not held."
            try:
                if path:
                    CoursePlayer(simulation, errors, path).run(script)
                else:
                    _climb(WallPlayer(simulation, errors), script, may_click and number % 2 == 0)
            except FailedTryError as error:
                failure = str(error)
            yield Try(simulation.frame, "" if simulation.frame.outcome == "topped" else failure)


def _climb(player: WallPlayer, script: Script, assisted: bool) -> None:
    if assisted:
        player.follow(Command(assist=True))
    for given, rest in orders_of(script):
        command = for_hands(given) if assisted else given
        if command != NOTHING:
            player.follow(command, rest)
    player.wait(RUN_ON_TICKS)
