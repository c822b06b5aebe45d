"""The parts of a run's frames that the lab's measures and plots need, as arrays over time."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from climber.base.terms import Array, Flags
from climber.lab.endings import EndingWatch
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.scripts.playback import Played
from climber.sim.scripts.script import NOTHING

_ARRAYS = (
    "com",
    "com_velocity",
    "keyjoints",
    "targets",
    "face",
    "cancel",
    "pursue",
    "hold_forces",
    "contact_force",
    "reserves",
)


@dataclass(frozen=True, eq=False)
class Trajectory:
    """One run. Each array has a row for the start and one after each tick.

    Those from ``com`` on are the fields of ``Frame`` of the same names.
    """

    last: Frame
    commands: dict[int, Command]  # those that were not empty, by the tick before each
    events: Counter[str]  # by kind
    decided: float | None  # s at which it topped or fell
    cause: str | None  # why it ended badly
    climbing: Flags  # whether it was climbing with a limb on a hold
    spent: Array  # J of the budgets, so far
    com: Array
    com_velocity: Array
    keyjoints: Array
    targets: Array
    face: Array
    cancel: Array
    pursue: Array
    hold_forces: Array
    contact_force: Array
    reserves: Array

    @cached_property
    def target_errors(self) -> Array:
        """(ticks, 4, 3) m from each target to its keyjoint."""
        return self.keyjoints - self.targets

    @cached_property
    def tilts(self) -> Array:
        """Degrees between the trunk's orientation and that of the targets."""
        alike = (_trunk_axes(self.keyjoints) * _trunk_axes(self.targets)).sum(axis=(1, 2))
        return np.asarray(np.degrees(np.arccos(np.clip((alike - 1) / 2, -1, 1))))

    @cached_property
    def support(self) -> Array:
        """N upward, from the holds and from all else that the body touches."""
        return np.asarray(self.hold_forces[:, :, 2].sum(axis=1) + self.contact_force[:, 2])


def record_trajectory(
    run: Iterable[Played], watch: Callable[[Frame], None] = lambda _: None
) -> Trajectory:
    """Consume a run, and keep only its last frame whole. ``watch`` is given each."""
    columns = {name: bytearray() for name in _ARRAYS}
    events = Counter[str]()
    decided = None
    climbing = bytearray()
    spent = array("d")
    commands = {}
    ending = EndingWatch()
    for command, frame in run:
        watch(frame)
        ending.add(frame)
        if command is not NOTHING:
            commands[frame.tick - 1] = command
        for name, column in columns.items():
            column += getattr(frame, name).tobytes()
        climbing.append(frame.state == "climb" and any(frame.holds))
        spent.append(frame.energy.spent)
        for event in frame.events:
            events[event.kind] += 1
        if decided is None and frame.outcome != "unfinished":
            decided = frame.t
    arrays = {
        name: np.frombuffer(column).reshape(-1, *getattr(frame, name).shape)
        for name, column in columns.items()
    }
    return Trajectory(
        frame,
        commands,
        events,
        decided,
        ending.cause(frame),
        np.frombuffer(climbing, bool),
        np.array(spent),
        **arrays,
    )


def _trunk_axes(keyjoints: Array) -> Array:
    """(ticks, 3, 3) unit vectors right, forward and up, from the four keyjoints."""
    left_shoulder, right_shoulder, left_hip, right_hip = keyjoints.transpose(1, 0, 2)
    up = left_shoulder + right_shoulder - left_hip - right_hip
    forward = np.cross(up, right_shoulder + right_hip - left_shoulder - left_hip)
    axes = np.stack([np.cross(forward, up), forward, up], axis=1)
    return np.asarray(axes / np.maximum(np.linalg.norm(axes, axis=2, keepdims=True), 1e-12))
