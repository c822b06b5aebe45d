"""Plays a script through a simulation."""

import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from climber.base.errors import InputError
from climber.base.terms import TICKS_PER_SECOND, Event
from climber.base.values import Number, checked
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.scripts.moves import MovesUnderWay, StuckError
from climber.sim.scripts.script import NOTHING, Line, Script, Sequence, merge, on_tilted_wall
from climber.sim.settings import Settings

if TYPE_CHECKING:
    from climber.sim.simulation import Simulation

SECONDS = Number(0, 3600, "s")
RUN_ON_TICKS = 5 * TICKS_PER_SECOND  # after the last line, for its move to play out


@dataclass(kw_only=True)
class _Cursor(MovesUnderWay):
    """How far one sequence has got."""

    sequence: int
    next_line: int = 0


@dataclass
class Position:
    """How far a script has got. The simulation keeps it, so that snapshots do too."""

    script: int  # a hash of its sequences
    cursors: list[_Cursor]  # of the sequences that have begun and not finished
    last_busy: int  # the latest tick at which a line acted or a watched move was under way
    watched: int  # the tick of the latest frame that its moves have taken in
    stuck: Event | None = None


class ScriptPlayer:
    """Steps a simulation by a script. It takes the script up where that simulation left it."""

    def __init__(self, simulation: "Simulation", script: Script) -> None:
        self._simulation = simulation
        self._script = script
        self._hash = zlib.crc32(repr(script.sequences).encode())
        self._wall_moves = simulation.wall.moves
        self._opened_at: dict[int | None, list[int]] = {}
        for index, sequence in enumerate(script.sequences):
            self._opened_at.setdefault(sequence.start, []).append(index)
        self._last_timed = max(script.commands, default=0)
        self._first_tick = simulation.frame.tick

    @property
    def is_over(self) -> bool:
        """Whether every line has acted or the script is stuck, and the run-on has passed."""
        last = self._last_timed
        if self._script.sequences:
            position = self._position()
            if position.cursors:
                return False
            last = position.last_busy if position.stuck else max(last, position.last_busy)
        return self._simulation.frame.tick >= max(last, self._first_tick) + RUN_ON_TICKS

    @property
    def is_waiting(self) -> bool:
        """Whether a line without a time has yet to act, or a watched move has yet to end."""
        return bool(self._script.sequences and self._position().cursors)

    @property
    def lines_acted(self) -> int:
        """How many lines of the sequences that are under way have acted."""
        return sum(cursor.next_line for cursor in self._position().cursors)

    @property
    def stuck(self) -> Event | None:
        """The event with which the script stopped, if a move could not end."""
        return self._position().stuck if self._script.sequences else None

    def step(self) -> Command:
        """Advance the simulation one tick, and return the command that it was given."""
        command = self.next_command()
        frame = self._simulation.step(command)
        if self._script.sequences:
            self._watch(self._position(), frame)
        return command

    def next_command(self) -> Command:
        """For a caller that steps the simulation itself. Ask once before each step."""
        return on_tilted_wall(self._next_in_script(), self._simulation.wall.tilt)

    def _next_in_script(self) -> Command:
        frame = self._simulation.frame
        if not self._script.sequences:
            return self._script.commands.get(frame.tick, NOTHING)
        position = self._position()
        self._watch(position, frame)
        return NOTHING if position.stuck else self._command(position, frame.tick)

    def _position(self) -> Position:
        position = self._simulation.script_position
        if not isinstance(position, Position) or position.script != self._hash:
            tick = self._simulation.frame.tick
            cursors = [
                _Cursor(tick, tick, sequence=index) for index in self._opened_at.get(None, ())
            ]
            position = Position(self._hash, cursors, tick, tick)
            self._simulation.script_position = position
        return position

    def _command(self, position: Position, tick: int) -> Command:
        """The timed lines of this tick, and then the other lines that have fallen due."""
        command = self._script.commands.get(tick, NOTHING)
        _forget_replaced_moves(position, command, tick)
        for index in self._opened_at.get(tick, ()):
            cursor = _Cursor(tick, tick, sequence=index)
            position.cursors.append(cursor)
            if opener := self._script.sequences[index].opener:
                cursor.begin(opener.number, opener.command, tick)
        for cursor in position.cursors:
            while line := _due_line(cursor, self._script.sequences[cursor.sequence], tick):
                command = merge(command, line.command)
                _forget_replaced_moves(position, line.command, tick)
                cursor.begin(line.number, line.command, tick)
                cursor.next_line += 1
        return command

    def _watch(self, position: Position, frame: Frame) -> None:
        """Take in a frame: note the moves that have ended, and stop at one that cannot."""
        if not position.cursors or position.watched == frame.tick:
            return
        position.watched = frame.tick
        position.last_busy = frame.tick - 1
        for cursor in position.cursors:
            try:
                cursor.watch(frame, self._wall_moves)
            except StuckError as stuck:
                position.cursors = []
                position.stuck = stuck.event
                self._simulation.add_event(position.stuck)
                return
        sequences = self._script.sequences
        position.cursors = [
            cursor
            for cursor in position.cursors
            if cursor.moves or cursor.next_line < len(sequences[cursor.sequence].lines)
        ]


def _due_line(cursor: _Cursor, sequence: Sequence, tick: int) -> Line | None:
    if cursor.next_line == len(sequence.lines):
        return None
    line = sequence.lines[cursor.next_line]
    if line.waits:
        return line if not cursor.moves and tick >= cursor.ended + line.ticks else None
    return line if tick >= cursor.last_line + line.ticks else None


def _forget_replaced_moves(position: Position, command: Command, tick: int) -> None:
    if command is not NOTHING:
        for cursor in position.cursors:
            cursor.forget_replaced(command, tick)


class Played(NamedTuple):
    """A frame, and the command that led to it. The first frame of a run has the empty command."""

    command: Command
    frame: Frame


def play(
    simulation: "Simulation", script: Script, seconds: float | None = None
) -> Iterator[Played]:
    """As ``run``, with each frame's command, and under whatever settings the simulation has."""
    player = ScriptPlayer(simulation, script)
    end = None if seconds is None else simulation.frame.tick + ticks_in(seconds)

    def goes_on() -> bool:
        if end is None:
            return simulation.frame.outcome == "unfinished" and not player.is_over
        return simulation.frame.tick < end

    yield Played(NOTHING, simulation.frame)
    while goes_on():
        yield Played(player.step(), simulation.frame)


def run(
    simulation: "Simulation",
    script: Script | None = None,
    seconds: float | None = None,
    *,
    check_settings: bool = True,
) -> Iterator[Frame]:
    """Yield the present frame, then one for each tick.

    With ``seconds`` it runs that long, whatever happens. Without, it runs until the climber tops
    or falls, or until 5 s after the script has ended or is stuck. A script's times are the
    simulation's own, and a snapshot keeps the place in a script that waits. So a run from a
    restored snapshot takes the script up where the snapshot left it.

    A simulation that lacks a setting which the script names is refused, unless ``check_settings``
    is false.
    """
    script = script or Script()
    if check_settings and script.changes:
        _check_settings(script, simulation.settings)
    for _, frame in play(simulation, script, seconds):
        yield frame


def _check_settings(script: Script, settings: Settings) -> None:
    found = settings.flat()
    wanted = script.settings.flat()
    odd = [f"{k} = {wanted[k]}, not {found[k]}" for k in script.changes if found[k] != wanted[k]]
    if odd:
        raise InputError(
            f"the script was made for {'; '.join(odd)}. Use Simulation(wall, script.settings), "
            "or run(..., check_settings=False) to try it under other settings"
        )


def ticks_in(seconds: float) -> int:
    """The length of a run in ticks. Raises ``InputError`` for a time that no run may have."""
    return round(checked("seconds", SECONDS, seconds) * TICKS_PER_SECOND)


def least_run_ticks(script: Script, seconds: float | None) -> int:
    """How long a run that neither tops nor falls takes, if the script's moves take no time."""
    return script.least_ticks + RUN_ON_TICKS if seconds is None else ticks_in(seconds)
