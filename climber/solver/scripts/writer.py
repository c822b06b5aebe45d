"""Writes the lines of a script as they are given to a running simulation."""

import copy
import json
from collections.abc import Iterable
from typing import Any, Self

from climber.base.terms import TICKS_PER_SECOND
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.scripts.moves import MovesUnderWay, StuckError
from climber.sim.scripts.reader import first_line, parse_script
from climber.sim.scripts.script import NOTHING, Script, merge, on_tilted_wall
from climber.sim.settings import Settings
from climber.wall.model import Wall

ScriptLine = dict[str, Any]  # one line's JSON object
TILTED_DIGITS = 4  # of a point, once it is taken back to the wall of the file


def json_lines(lines: Iterable[ScriptLine]) -> str:
    return "".join(json.dumps(line) + "\n" for line in lines)


def script_text(lines: Iterable[ScriptLine], settings: Settings) -> str:
    """The JSON Lines of a script that was made for these settings."""
    return json_lines((first_line(settings), *lines))


def script_of(lines: Iterable[ScriptLine], wall: Wall) -> Script:
    """Read lines with the scripts' own reader, which allows only what a player could do."""
    return parse_script(json_lines(lines), wall)


class ScriptWriter:
    """Gives each line the clock that makes it act at the same tick when the script is played.

    That is ``wait`` if every earlier move has ended, and otherwise ``after``. On a wall that moves,
    where the time itself matters, it is ``t``.
    """

    def __init__(self, wall: Wall, tick: int) -> None:
        self._wall = wall
        self._timed = wall.moves
        self._tick = tick
        self._under_way = MovesUnderWay(tick, tick)
        self._next_command = NOTHING
        self.lines: tuple[ScriptLine, ...] = ()
        self._commands_taken = 0
        self.is_stuck = False  # whether a move could not end, at which a played script would stop

    @property
    def idle_ticks(self) -> int | None:
        """The ticks since the last move ended, or None while one is under way."""
        ticks = self._tick - self._under_way.ended
        return None if self._under_way.moves or ticks < 0 else ticks

    @property
    def place(self) -> tuple[int, int]:
        """How many ticks have had a command, and how many have passed since the last of those."""
        return self._commands_taken, self._tick - self._under_way.last_line

    def copy(self, tick: int | None = None) -> Self:
        """An independent writer. With ``tick``, it is for a run that gets here at that tick."""
        other = copy.copy(self)
        other._under_way = copy.deepcopy(self._under_way)
        if tick is not None:
            other._under_way.last_line += tick - self._tick
            other._under_way.ended += tick - self._tick
            other._tick = tick
        return other

    def add(self, **actions: object) -> None:
        """Add a line that acts in the next step."""
        line: ScriptLine = self._clock() | actions
        if "at" in line and (tilt := self._wall.tilt):
            line["at"] = [round(part, TILTED_DIGITS) for part in tilt.inverse.point(line["at"])]
        (command,) = script_of([line], self._wall).all_commands()
        follows_release = self._next_command is not NOTHING and list(self.lines[-1])[1:] == [
            "release"
        ]
        if follows_release and list(actions) == ["shift"]:
            self.lines = (*self.lines[:-1], self.lines[-1] | actions)
        else:
            self.lines = (*self.lines, line)
        self._next_command = merge(self._next_command, command)
        self._under_way.forget_replaced(command, self._tick)
        self._under_way.begin(len(self.lines), command, self._tick)

    def closed(self) -> Self:
        """A copy whose script lasts until now, by a last line that changes nothing."""
        other = self.copy()
        other.add(twist=None)
        return other

    def take_command(self) -> Command | None:
        """The lines added since the last step, as the command for the next one."""
        command = self._next_command
        if command is NOTHING:
            return None
        self._next_command = NOTHING
        self._commands_taken += 1
        return on_tilted_wall(command, self._wall.tilt)

    def watch(self, frame: Frame) -> None:
        """Take in the frame of each step."""
        self._tick = frame.tick
        try:
            self._under_way.watch(frame, self._timed)
        except StuckError:
            self.is_stuck = True
            self._under_way.moves = []

    def _clock(self) -> ScriptLine:
        if self._timed:
            return {"t": _seconds(self._tick)}
        if (idle := self.idle_ticks) is not None:
            return {"wait": _seconds(idle)}
        return {"after": _seconds(self._tick - self._under_way.last_line)}


def _seconds(ticks: int) -> float:
    return round(ticks / TICKS_PER_SECOND, 3)
