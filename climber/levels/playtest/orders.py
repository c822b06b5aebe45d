"""What a model player knows of a script: its orders, and its rests."""

from dataclasses import replace
from typing import NamedTuple

from climber.base.terms import TICK
from climber.sim.command import Command
from climber.sim.scripts.reader import HAND_NAMES
from climber.sim.scripts.script import NOTHING, Script

MEANT_PAUSE = 2.0  # s, from which a script's wait is a rest, and is kept


class Order(NamedTuple):
    command: Command
    rest: float  # s before it


def orders_of(script: Script) -> list[Order]:
    """A time of day is no rest."""
    if script.commands:
        return [Order(command, 0.0) for command in script.all_commands()]
    lines = (line for sequence in script.sequences for line in sequence.lines)
    waits = ((line.command, line.ticks * TICK) for line in lines)
    return [Order(command, wait if wait >= MEANT_PAUSE else 0.0) for command, wait in waits]


def for_hands(command: Command) -> Command:
    """What is left of an order when the feet and the hips are left to the game."""
    return replace(
        command,
        reach={limb: place for limb, place in command.reach.items() if limb in HAND_NAMES},
        release=tuple(limb for limb in command.release if limb in HAND_NAMES),
        aim={},
        hook={},
        shift=NOTHING.shift,
        twist=None,
        assist=None,
    )
