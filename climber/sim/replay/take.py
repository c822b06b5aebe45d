"""One attempt in a replay, from a start to the next."""

import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, overload

from climber.base.errors import InputError
from climber.sim.command import Command
from climber.sim.frame import Energy, Event, Frame
from climber.sim.replay.container import Record, unpack
from climber.sim.replay.json_values import read_command
from climber.sim.replay.poses import unpack_frames
from climber.sim.settings import Settings
from climber.wall.model import Wall

KEPT_BLOCKS = 4  # unpacked at once. The rest stay packed, so a long replay costs only its size.


class Step(NamedTuple):
    """What made a tick, and the hash of what it left. Tick 0 has the empty command."""

    settings: Settings
    command: Command
    hash: str


class Ending(NamedTuple):
    """The figures of a take's last frame that a list of takes gives."""

    outcome: str
    seen: bool
    tick: int
    t: float
    energy: Energy


class Block(NamedTuple):
    """A record of ticks."""

    first: int  # tick
    byte: int
    settings: Settings


class Blocks:
    """A replay's bytes, and the frames of the few blocks that were last asked for."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._kept: dict[int, list[Frame]] = {}

    def record(self, byte: int) -> Record:
        return unpack(self._data, byte).record

    def frames(self, block: Block, wall: Wall) -> list[Frame]:
        byte = block.byte
        if (frames := self._kept.get(byte)) is None:
            record = self.record(byte)
            count = len(record["hashes"])
            builds = {"build": [block.settings.body.build] * count}  # older poses have none
            frames = unpack_frames(record["poses"] | builds, count, wall)
            self._kept = dict([*self._kept.items(), (byte, frames)][-KEPT_BLOCKS:])
        return frames


class Poses(Sequence[Frame]):
    """A take's frames by tick, in single precision."""

    def __init__(self, source: Blocks, wall: Wall) -> None:
        self.blocks: list[Block] = []
        self.length = 0
        self._source = source
        self._wall = wall

    def __len__(self) -> int:
        return self.length

    @overload
    def __getitem__(self, tick: int) -> Frame: ...

    @overload
    def __getitem__(self, tick: slice) -> list[Frame]: ...

    def __getitem__(self, tick: int | slice) -> Frame | list[Frame]:
        if isinstance(tick, slice):
            return [self[each] for each in range(self.length)[tick]]
        tick = range(self.length)[tick]
        block = self.block_at(tick)
        return self._source.frames(block, self._wall)[tick - block.first]

    def block_at(self, tick: int) -> Block:
        return self.blocks[bisect.bisect_right(self.blocks, tick, key=lambda b: b.first) - 1]

    def steps(self) -> Iterator[Step]:
        for block in self.blocks:
            record = self._source.record(block.byte)
            for command, digest in zip(record["commands"], record["hashes"], strict=True):
                yield Step(block.settings, read_command(command), digest)


@dataclass(eq=False)
class Take:
    """One attempt: from a start, a restart or a change of wall, to the next."""

    filed_wall: Wall
    frames: Poses
    """The recorded frames, by tick. Reading them simulates nothing."""

    events: list[tuple[int, Event]] = field(default_factory=list)
    """Everything that happened, after its tick."""

    ending: Ending = field(init=False)
    """How it ended. Reading it unpacks no frame."""

    is_from_first_release: bool = False
    """Whether its settings named no body. They are then read as ``rigid``, with their figures."""

    _is_restart: bool = False  # of the previous take's simulation
    _obstacle: str = ""  # why this version cannot simulate it

    @cached_property
    def wall(self) -> Wall:
        """The wall as it was climbed, with any changes that the settings make to it."""
        return self.settings().vary(self.filed_wall)

    def settings(self, tick: int = 0) -> Settings:
        """Those under which a tick was simulated, as far as this version knows them."""
        return self.frames.block_at(range(len(self.frames))[tick]).settings

    def steps(self) -> Iterator[Step]:
        """The settings, the command and the state's hash for each tick."""
        if self._obstacle:
            raise InputError(self._obstacle)
        return self.frames.steps()
