"""The simulations of an environment's latest walls, which are kept to be reset and not remade."""

from dataclasses import dataclass

from climber.env.grips import GripSense
from climber.env.places import PlaceFinder
from climber.env.rewards import FinishLocator
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation
from climber.wall.model import Wall

KEPT_WALLS = 16


@dataclass
class Stage:
    """A simulation on one wall, and what an agent senses that wall with."""

    given: Wall  # before the settings change it
    simulation: Simulation
    finder: PlaceFinder
    finish: FinishLocator
    grips: GripSense


class Stages:
    def __init__(self, slots: int, every_move: bool) -> None:
        self._slots = slots
        self._every_move = every_move
        self._kept: dict[int, Stage] = {}  # by the id of the given wall, the latest last

    def on(self, wall: Wall, settings: Settings) -> Stage:
        """The stage for a wall. Only the settings' seed may differ from call to call."""
        stage = self._kept.pop(id(wall), None) or self._make(wall, settings)
        self._kept[id(wall)] = stage
        if (old := stage.simulation).settings.seed != settings.seed:
            stage.simulation = Simulation(old.wall, settings)
            old.close()
        if len(self._kept) > KEPT_WALLS:
            self._kept.pop(next(iter(self._kept))).simulation.close()
        return stage

    def close(self) -> None:
        for stage in self._kept.values():
            stage.simulation.close()

    def __reduce__(self) -> tuple[object, ...]:
        """A copy starts with none, as each has an engine of its own."""
        return Stages, (self._slots, self._every_move)

    def _make(self, given: Wall, settings: Settings) -> Stage:
        simulation = Simulation(given, settings)
        wall = simulation.wall
        finder = PlaceFinder(wall, self._slots, every_move=self._every_move)
        grips = GripSense(wall, simulation.settings.grips)
        return Stage(given, simulation, finder, FinishLocator(wall), grips)
