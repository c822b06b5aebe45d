"""A simulation played in real time: a fixed tick, whatever the frame rate."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from climber.app.play.recording import MemoryRecorder
from climber.base.terms import TICK, TICKS_PER_SECOND
from climber.levels import Checkpoints
from climber.render.interpolation import blend
from climber.sim.command import Command
from climber.sim.frame import Event, Frame
from climber.sim.replay.recorder import Recorder
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation, Snapshot
from climber.wall.model import Wall

LONGEST_FRAME = 0.25  # s. After a longer stall the game slows down, instead of racing to catch up.
REWIND_TICKS = 3 * TICKS_PER_SECOND  # at the least, for each press
MARK_TICKS, MOST_MARKS = 30, 240  # between the moments that a rewind can go back to
MOST_RECORDED_TICKS = 20 * 60 * TICKS_PER_SECOND


class Attempt:
    """One wall, climbed and restarted. Making one may take many seconds, and needs no window."""

    def __init__(self, wall: Wall, settings: Settings) -> None:
        self.wall = wall
        self.simulation = Simulation(wall, settings)
        self.recorder: Recorder | None = None
        # Whatever rock must compile or load is done now, and not in the first move.
        for rock in wall.rocks:
            rock.cast(self.frame.com, -self.frame.face[2])
        self.restart()

    @property
    def frame(self) -> Frame:
        """The latest tick's."""
        return self.simulation.frame

    @property
    def score(self) -> tuple[float, float]:
        """The seconds and the joules so far, with all that was lost by going back to a bolt."""
        frame = self.ending or self.frame
        return self.checkpoints.seconds(frame), self.checkpoints.joules(frame)

    def _go_on(self) -> None:
        self._before = self.frame
        self._scripted = False  # whether a script gave the last command
        self._owed = 0.0  # s of real time not yet simulated
        self.ending: Frame | None = None  # the frame in which it was topped, lost or seen

    def restart(self) -> None:
        """Go back to the start."""
        self.simulation.reset()
        self._go_on()
        self.history: list[Event] = []  # all that has happened since
        self.states = [self._before.state]  # and each state in turn
        self.aids: list[str] = []  # why this run cannot be a best
        self.checkpoints = Checkpoints()
        self._marks: deque[Snapshot] = deque(maxlen=MOST_MARKS)
        self._mark()
        self._settings: Settings | None = None  # as last judged
        self.memory_recorder: MemoryRecorder | None = MemoryRecorder(self.simulation)
        self.recording = self.recorder is not None
        if self.recorder:
            self.recorder.start(self.simulation)

    def aid(self, how: str) -> None:
        """Note help that an honest run does without."""
        if self.ending is None and how not in self.aids:
            self.aids.append(how)
            self.memory_recorder = None

    def rewind(self) -> None:
        """Go back a few seconds from now, or from the end."""
        tick = (self.ending or self.frame).tick - REWIND_TICKS
        while len(self._marks) > 1 and self._marks[-1].frame.tick > tick:
            self._marks.pop()
        self.simulation.restore(self._marks[-1])
        self.checkpoints.watch(self.simulation)
        self._cut()
        self.aid("rewound")

    def back_to_bolt(self) -> None:
        """Go back to the last clip. The clock does not."""
        self.checkpoints.go_back(self.simulation)
        while self._marks and self._marks[-1].frame.tick >= self.frame.tick:
            self._marks.pop()
        self._mark()
        self._cut()

    def advance(
        self, seconds: float, command_for: Callable[[Frame], Command], *, assisted: bool | None
    ) -> list[Event]:
        """Run the ticks that fall due in this much real time, and return what happened.

        ``assisted`` is the player's choice of foot assist, or None while a script plays.
        """
        self._owed += min(seconds, LONGEST_FRAME)
        events: list[Event] = []
        while self._owed >= TICK:
            self._owed -= TICK
            self._before = self.frame
            command = command_for(self._before)
            if assisted is None and not self._scripted and command.assist is None:
                command = replace(command, assist=False)  # a script starts without it
            elif assisted not in (None, self._before.assisted):
                command = replace(command, assist=assisted)
            self._scripted = assisted is None
            events += self.simulation.step(command).events
            if self.recorder and self.recording:
                self.recorder.add(command)
            if self.frame.state != self.states[-1]:
                self.states.append(self.frame.state)
            if self.ending is None:
                self._keep(command)
        self.history += events
        return events

    def shown(self) -> Frame:
        """The body and the panels at this instant, between the last two ticks."""
        return blend(self._before, self.frame, self._owed / TICK)

    def _keep(self, command: Command) -> None:
        frame, settings = self.frame, self.simulation.settings
        if settings is not self._settings:
            self._settings = settings
            if settings != Settings():
                self.aid("changed settings")
        if self.memory_recorder and frame.tick < MOST_RECORDED_TICKS:
            self.memory_recorder.add(command)
        else:
            self.memory_recorder = None
        self.checkpoints.watch(self.simulation)
        if frame.outcome != "unfinished" or frame.seen:
            self.ending = frame
        elif frame.tick >= self._marks[-1].frame.tick + MARK_TICKS and _is_calm(frame):
            self._mark()

    def _mark(self) -> None:
        self._marks.append(self.simulation.snapshot())

    def _cut(self) -> None:
        """Time has jumped, which no replay can follow."""
        self._go_on()
        self.memory_recorder, self.recording = None, False


def _is_calm(frame: Frame) -> bool:
    """Whether a player who came back to this moment would have a chance."""
    airborne = frame.state in ("ragdoll", "jump", "fall")
    return not (airborne or frame.dyno or frame.slipping.any())
