"""The workloads whose ticks are timed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Protocol

from climber.base.terms import LIMBS, TICK, TICKS_PER_SECOND
from climber.base.vectors import vector
from climber.sim.command import Command
from climber.sim.scripts.playback import play
from climber.sim.scripts.reader import load_script
from climber.sim.simulation import Simulation
from climber.wall.catalog import load_wall, script_beside
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route, Spawn

RUNG = 0.3  # m between the holds of a gym's wall, up and across
RUNGS = 25  # in each column
FIRST_RUNG = 6  # of the hands
MOVE_TICKS = 75  # for each move of a hand
AIMING_TICKS = 20  # of those, in which it follows the pointer
MOVES = 8
MOST_TICKS = 30 * TICKS_PER_SECOND
STEADY_TICKS = 8 * TICKS_PER_SECOND


class Workload(Protocol):
    """Something to time. ``begin`` starts a pass, and ``advance`` does some of its ticks."""

    ticks: int  # in one pass

    def begin(self) -> None: ...
    def advance(self, ticks: int) -> None: ...
    def close(self) -> None: ...


class CommandWorkload:
    """A simulation that is given a fixed command in each tick, so that only the ticks are timed."""

    def __init__(self, simulation: Simulation, commands: Sequence[Command | None]) -> None:
        self.simulation = simulation
        self.ticks = len(commands)
        self._commands = commands

    def begin(self) -> None:
        self.simulation.reset()

    def advance(self, ticks: int) -> None:
        step = self.simulation.step
        first = self.simulation.frame.tick
        for command in self._commands[first : first + ticks]:
            step(command)

    def close(self) -> None:
        self.simulation.close()


def climbing(name: str, model: str = "human") -> CommandWorkload:
    """The commands that a shipped wall's script gives, up to the top or ``MOST_TICKS``."""
    wall = load_wall(name)
    script = load_script(script_beside(wall) or name, wall)
    simulation = Simulation(wall, script.settings.override({"body.model": model}))
    commands = [command for command, _ in islice(play(simulation, script), 1, 1 + MOST_TICKS)]
    simulation.reset()
    return CommandWorkload(simulation, commands)


def holding(name: str) -> CommandWorkload:
    """Staying on a shipped wall's start."""
    return CommandWorkload(Simulation(load_wall(name)), [None] * STEADY_TICKS)


def running() -> CommandWorkload:
    """Running forward on flat ground."""
    flat = Wall("Flat", (), {}, spawn=Spawn((0, 0, 0)))
    return CommandWorkload(Simulation(flat), [Command(move=(0, 1))] * (STEADY_TICKS // 2))


def gym(holds: int) -> CommandWorkload:
    """A wall of many holds, climbed as in the game: hands follow a pointer, feet are assisted."""
    columns = holds // RUNGS
    panel = Panel("main", (0.0, 0.0, 0.0), (4 * RUNG * columns + 2, RUNG * (RUNGS + 2)))
    made = {}
    for column in range(columns):  # the two in the middle are climbed
        right = (column // 2 * 4 * RUNG + 0.25) * (1 if column % 2 else -1)
        for rung in range(1, RUNGS + 1):
            made[f"{column}/{rung}"] = Hold(f"{column}/{rung}", panel, (right, rung * RUNG), "jug")
    start = (f"0/{FIRST_RUNG}", f"1/{FIRST_RUNG}", "0/2", "1/2")
    wall = Wall("Gym", (panel,), made, Route(dict(zip(LIMBS, start, strict=True))))

    def order(tick: int) -> Command | None:
        move, within = divmod(tick, MOVE_TICKS)
        hand = LIMBS[move % 2]
        hold = made[f"{move % 2}/{FIRST_RUNG + 1 + move // 2}"]
        if within < AIMING_TICKS:
            x, y, z = vector(hold.grip_point)
            return Command(aim={hand: (x, y, z - RUNG * (1 - (within + 1) / AIMING_TICKS))})
        return Command(grab=(hand,)) if within == AIMING_TICKS else None

    orders = [order(tick) for tick in range(MOVES * MOVE_TICKS)]
    orders[0] = replace(orders[0] or Command(), assist=True)
    return CommandWorkload(Simulation(wall), orders)


class Humanoid:
    """Gymnasium's MuJoCo ``Humanoid`` with random actions, for the simulated time of our ticks."""

    ticks = STEADY_TICKS

    def __init__(self) -> None:
        import gymnasium

        self._env = gymnasium.make("Humanoid-v5")
        self._seconds: float = self._env.get_wrapper_attr("dt")
        self._env.action_space.seed(0)
        self._actions = [self._env.action_space.sample() for _ in range(self.ticks)]
        self._owed = 0.0
        self._steps = 0

    @classmethod
    def if_installed(cls) -> "Humanoid | None":
        import gymnasium

        with suppress(ImportError, gymnasium.error.Error):
            return cls()
        return None

    def begin(self) -> None:
        self._env.reset(seed=0)
        self._owed = 0.0
        self._steps = 0

    def advance(self, ticks: int) -> None:
        self._owed += ticks * TICK
        while self._owed > 0:
            _, _, fallen, over, _ = self._env.step(self._actions[self._steps % self.ticks])
            self._owed = self._owed - self._seconds
            self._steps = self._steps + 1
            if fallen or over:
                self._env.reset()

    def close(self) -> None:
        self._env.close()
