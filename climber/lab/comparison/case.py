"""One of the runs that are compared."""

import math
from dataclasses import dataclass
from typing import Any

from climber.base.terms import TICK
from climber.lab.labels import case_label
from climber.lab.measures import measure
from climber.lab.scenario import Scenario
from climber.lab.trajectory import Trajectory
from climber.sim.frame import Frame
from climber.sim.settings import Settings
from climber.wall.model import Wall


@dataclass(frozen=True)
class Case:
    """A finished run under one set of settings, with its measures."""

    label: str
    wall: Wall  # as the settings have changed it
    settings: Settings
    trajectory: Trajectory
    measures: dict[str, Any]
    frames: list[Frame]  # those that the animation shows
    free_shove_distance: float  # m that the weakest shove would move a free body in one tick


def run_case(scenario: Scenario, base: Settings, changes: dict[str, object], stride: int) -> Case:
    """Simulate and measure one case. Keep a frame every ``stride`` ticks, or none if it is 0."""
    from climber.sim.simulation import Simulation

    settings = scenario.settings(base, changes)
    kept: list[Frame] = []

    def keep(frame: Frame) -> None:
        if stride and frame.tick % stride == 0:
            kept.append(frame)

    with Simulation(scenario.wall, settings) as simulation:
        trajectory = scenario.run(simulation, keep)
    if kept and kept[-1] is not trajectory.last:
        kept.append(trajectory.last)
    pushes = (math.hypot(*command.push) for command in scenario.script.all_commands())
    mass = settings.body.loaded_mass
    least = min(filter(None, pushes), default=0.0)
    measures = measure(trajectory, settings.body)
    return Case(
        case_label(changes) or "default",
        simulation.wall,
        settings,
        trajectory,
        measures,
        kept,
        least / mass * TICK,
    )
