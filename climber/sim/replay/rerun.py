"""Simulates a replay's commands again: to check it, or to see them under other settings."""

from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from climber.base.errors import InputError
from climber.sim.command import Command
from climber.sim.replay.poses import state_hash
from climber.sim.replay.reader import Replay
from climber.sim.replay.recorder import Recorder
from climber.sim.replay.take import Step
from climber.sim.scripts.script import on_tilted_wall
from climber.sim.settings import Settings
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.sim.simulation import Simulation


class Difference(NamedTuple):
    """The first tick whose state is not the recorded one."""

    take: int  # counted from 1
    tick: int
    distance: float  # m between the recorded and the new place of the segment that is furthest off


def verify(replay: Replay) -> Difference | None:
    """Simulate it again. None means that every tick is the same, bit for bit."""
    with closing(_again(replay, lambda settings: settings)) as steps:
        for number, step, simulation in steps:
            if state_hash(frame := simulation.frame) != step.hash:
                recorded = replay.takes[number - 1].frames[frame.tick].segment_positions
                # Another release's body of the same name may have other segments.
                shared = min(len(recorded), len(frame.segment_positions))
                gaps = frame.segment_positions[:shared].astype(np.float32) - recorded[:shared]
                return Difference(number, frame.tick, float(np.linalg.norm(gaps, axis=1).max()))
    return None


def rerun(replay: Replay, change: Callable[[Settings], Settings], recorder: Recorder) -> None:
    """Record the same commands, with a change made to each of the recorded settings."""
    with closing(_again(replay, cache(change))) as steps:
        for _, step, simulation in steps:
            if simulation.frame.tick:
                recorder.add(step.command)
            else:
                recorder.start(simulation)


def _again(
    replay: Replay, change: Callable[[Settings], Settings]
) -> "Generator[tuple[int, Step, Simulation], None, None]":
    """After each tick: the take's number, what was recorded, and the simulation.

    A command's points are moved with a wall that is tipped otherwise than it was.
    """
    from climber.sim.simulation import Simulation

    simulation = None
    with ExitStack() as world:
        for number, take in enumerate(replay.takes, start=1):
            tick = 0
            try:
                for tick, step in enumerate(take.steps()):
                    settings = change(step.settings)
                    if simulation is None or not (tick or take._is_restart):
                        world.close()
                        is_same = settings.wall.variation == take.wall.variation
                        wall = take.wall if is_same else take.filed_wall
                        simulation = world.enter_context(Simulation(wall, settings))
                    elif simulation.settings is not settings:
                        simulation.settings = settings
                    if tick:
                        step = step._replace(
                            command=_moved(step.command, take.wall, simulation.wall)
                        )
                        simulation.step(step.command)
                    else:
                        simulation.reset()
                    yield number, step, simulation
            except InputError as cause:
                place = f"{replay.source}, take {number}, tick {tick}"
                raise InputError(f"{place}: cannot simulate it again: {cause}") from None


def _moved(command: Command, recorded: Wall, wall: Wall) -> Command:
    if wall.variation.overhang == recorded.variation.overhang:
        return command
    as_filed = on_tilted_wall(command, recorded.tilt.inverse if recorded.tilt else None)
    return on_tilted_wall(as_filed, wall.tilt)
