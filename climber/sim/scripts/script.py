"""A script in memory: its timed commands, and its sequences of lines that wait."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from climber.base.terms import Vector
from climber.sim.command import Command
from climber.sim.settings import Settings
from climber.wall.parts.variations import Tilt

NOTHING = Command()


class Line(NamedTuple):
    """A line with ``wait`` or ``after`` in place of a time."""

    command: Command
    ticks: int
    waits: bool  # True counts the ticks from the end of earlier moves, False from the last line
    number: int  # in the file


class Sequence(NamedTuple):
    """Consecutive lines without a time, and the timed line that they follow, if there is one."""

    lines: tuple[Line, ...]
    start: int | None = None  # the tick of that timed line
    opener: Line | None = None  # that line itself. Its command is among the script's timed ones.


@dataclass(frozen=True)
class Script:
    """What to do and when, and the settings that it was made for."""

    commands: Mapping[int, Command] = field(default_factory=dict)
    """The timed lines, merged, by the tick at which they act."""

    changes: Mapping[str, object] = field(default_factory=dict, metadata={"optional": True})
    """The settings that its first line names, by their dotted keys."""

    sequences: tuple[Sequence, ...] = field(default=(), metadata={"optional": True})

    @property
    def settings(self) -> Settings:
        """The defaults, with the script's changes."""
        return Settings().override(self.changes)

    @property
    def is_empty(self) -> bool:
        return not (self.commands or self.sequences)

    @property
    def least_ticks(self) -> int:
        """The tick at which its last line would act if every move took no time."""
        ends = ((s.start or 0) + sum(line.ticks for line in s.lines) for s in self.sequences)
        return max((*self.commands, *ends), default=0)

    def all_commands(self) -> Iterator[Command]:
        """Every command, in the order in which they would act if every move took no time."""
        due = list(self.commands.items())
        for sequence in self.sequences:
            tick = sequence.start or 0
            for line in sequence.lines:
                tick += line.ticks
                due.append((tick, line.command))
        return (command for _, command in sorted(due, key=lambda pair: pair[0]))


def merge(earlier: Command, later: Command) -> Command:
    """Two lines on one tick as one command. Shifts and pushes add up; else the later line wins."""
    if earlier is NOTHING:
        return later
    # A command's fields act in a fixed order, so a limb's new order must remove its old one.
    redirected = redirected_limbs(later)
    merged: dict[str, Any] = {}
    for name, new in vars(later).items():
        old = getattr(earlier, name)
        if name in ("shift", "push"):
            merged[name] = _sum(old, new)
        elif name == "release":
            merged[name] = _union(old, new)
        elif name in ("grab", "chalk"):
            merged[name] = _union(tuple(limb for limb in old if limb not in redirected), new)
        elif isinstance(old, Mapping):
            merged[name] = {limb: old[limb] for limb in old if limb not in redirected} | new
        else:
            merged[name] = old if new == getattr(NOTHING, name) else new
    return Command(**merged)


def on_tilted_wall(command: Command, tilt: Tilt | None) -> Command:
    """A script's command with its points moved, as those are given for the wall of the file."""
    if tilt is None or not (command.aim or command.reach or command.dyno):
        return command

    def moved(places: Mapping[str, Any]) -> dict[str, Any]:
        return {k: at if isinstance(at, str) else tilt.point(at) for k, at in places.items()}

    return replace(
        command, aim=moved(command.aim), reach=moved(command.reach), dyno=moved(command.dyno)
    )


def redirected_limbs(command: Command) -> set[str]:
    """The limbs that a command takes off whatever they were doing."""
    return {*command.release, *command.aim, *command.reach, *command.chalk, *command.dyno}


def _union(first: tuple[str, ...], second: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys((*first, *second)))


def _sum(a: Vector, b: Vector) -> Vector:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]
