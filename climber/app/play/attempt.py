"""A simulation played in real time: a fixed tick, whatever the frame rate."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace

from climber.app.play.last_moment import LastMoment
from climber.app.play.recording import MemoryRecorder
from climber.app.saves.belays import SavedBelay
from climber.base.terms import TICK, TICKS_PER_SECOND
from climber.levels import Checkpoints
from climber.render.interpolation import blend
from climber.sim.command import FREE, Command
from climber.sim.frame import Event, Frame
from climber.sim.replay.recorder import Recorder
from climber.sim.scripts.playback import ScriptPlayer
from climber.sim.scripts.script import Script
from climber.sim.settings import Settings
from climber.sim.simulation import Simulation, Snapshot
from climber.wall.model import Wall

LONGEST_FRAME = 0.25  # s. After a longer stall the game slows down, instead of racing to catch up.
REWIND_TICKS = 3 * TICKS_PER_SECOND  # at the least, for each press
REWIND_POINT_TICKS, MOST_REWIND_POINTS = 30, 240  # between the moments that a rewind can go back to
MOST_RECORDED_TICKS = 20 * 60 * TICKS_PER_SECOND


class Attempt:
    """One wall, climbed and restarted. Making one may take many seconds, and needs no window."""

    def __init__(
        self,
        wall: Wall,
        settings: Settings,
        standard: Settings | None = None,
        earlier: SavedBelay | None = None,
    ) -> None:
        """Any settings but ``standard`` are help. Those are the defaults, unless they are given.

        ``earlier`` is the climb up to the belay at which the wall starts.
        """
        self.earlier = earlier
        self.wall = wall
        self.standard = standard or Settings()
        self.last_moment = LastMoment(wall)
        self.simulation = Simulation(wall, settings)
        self.recorder: Recorder | None = None
        self._script_player: ScriptPlayer | None = None
        # Whatever rock must compile or load is done now, and not in the first move.
        for rock in wall.rocks:
            rock.cast(self.frame.com, -self.frame.face[2])
        self.restart()

    @property
    def frame(self) -> Frame:
        """The latest tick's frame."""
        return self.simulation.frame

    @property
    def score(self) -> tuple[float, float]:
        """The seconds and the joules so far, with all that was lost by going back to a bolt."""
        frame = self.ending or self.frame
        return self.checkpoints.seconds(frame), self.checkpoints.joules(frame)

    def _stop_clock(self) -> None:
        """Drop the real time that is not yet simulated, and show the latest frame as it is."""
        self._before = self.frame
        self._unsimulated = 0.0  # s

    def _resume(self) -> None:
        """Forget all that belongs to the time before a restart or a jump back."""
        self._stop_clock()
        self.stop_script()
        self.last_moment.cut()
        self._unreported: list[Event] = []
        self.history: list[Event] = []  # since the latest restart or jump back
        self.ending: Frame | None = None  # the frame in which it was topped, lost or seen

    def restart(self) -> None:
        """Go back to the start."""
        self.simulation.reset()
        self._resume()
        self.states = [self.frame.state]  # each movement state so far, in order
        self.aids: list[str] = []  # why this run cannot be a best
        self.hung = False  # on the rope, or by going back to a clip: then a top is no tick
        self.checkpoints = Checkpoints()
        self._rewind_points: deque[Snapshot] = deque(maxlen=MOST_REWIND_POINTS)
        self._save_rewind_point()
        self._checked_settings: Settings | None = None  # as last judged
        self.memory_recorder: MemoryRecorder | None = MemoryRecorder(self.simulation)
        if earlier := self.earlier:
            self.aids = list(earlier.aids)
            self.hung = earlier.hung
            self.checkpoints = Checkpoints(earlier.seconds, earlier.joules)
            self.memory_recorder = None
        self.recording = self.recorder is not None
        if self.recorder:
            self.recorder.start(self.simulation)

    @property
    def scripted(self) -> bool:
        """Whether a script is playing in the player's place."""
        return self._script_player is not None

    def play_script(self, script: Script) -> None:
        """Let a script give the commands, from its first line.

        It plays until ``stop_script``, a restart or a jump back. If it is stuck or over before the
        run has ended, it stops itself, and ``script_failure`` says why.
        """
        self.stop_script()
        self._script_player = ScriptPlayer(self.simulation, script)

    def stop_script(self) -> None:
        self._script_player = None
        self.simulation.script_position = None  # or the same script would go on from there
        self.script_failure = ""

    def hand_over(self) -> None:
        """Switch off the foot assist and free the hips, for the solver.

        That takes one tick, if either is needed. The next ``advance`` returns its events.
        """
        twist = None if self.frame.twist is None else FREE
        if self.frame.assisted or twist:
            self._unreported += self._step(Command(assist=False, twist=twist))

    def aid(self, how: str) -> None:
        """Record a kind of help, after which the run can set no best."""
        if self.ending is None and how not in self.aids:
            self.aids.append(how)
            self.memory_recorder = None

    def rewind(self) -> None:
        """Go back a few seconds: from now or, if the run has ended, from its end."""
        tick = (self.ending or self.frame).tick - REWIND_TICKS
        while len(self._rewind_points) > 1 and self._rewind_points[-1].frame.tick > tick:
            self._rewind_points.pop()
        self.simulation.restore(self._rewind_points[-1])
        self.checkpoints.watch(self.simulation)
        self._after_time_jump()
        self.aid("rewound")

    def saved_belay(self) -> SavedBelay:
        """The climb so far, for a climber who stands at a belay of a mountain."""
        assert self.wall.mountain
        frame = self.frame
        pitch = self.wall.mountain.pitch_at(float(frame.com[2])).number
        return SavedBelay(pitch, frame.chalk_dips or 0, *self.score, self.hung, tuple(self.aids))

    def back_to_bolt(self, *, whole_pitch: bool = False) -> None:
        """Go back to the last clip or belay. The score keeps the time and joules spent since."""
        self.checkpoints.go_back(self.simulation, whole_pitch=whole_pitch)
        self.hung = self.frame.tick > 0 or bool(self.earlier)  # or else it is at the start
        while self._rewind_points and self._rewind_points[-1].frame.tick >= self.frame.tick:
            self._rewind_points.pop()
        self._save_rewind_point()
        self._after_time_jump()

    def advance(
        self, seconds: float, command_for: Callable[[Frame], Command], *, assisted: bool
    ) -> list[Event]:
        """Run the ticks that fall due in this much real time, and return their events.

        ``command_for`` and ``assisted`` are the player's. Neither counts while a script plays.
        """
        self._unsimulated += min(seconds, LONGEST_FRAME)
        events = self._unreported
        self._unreported = []
        while self._unsimulated >= TICK:
            self._unsimulated -= TICK
            if self._script_player:
                command = self._script_player.next_command()
                if self.ending is None and (failure := _failure(self._script_player)):
                    self._stop_clock()
                    self.stop_script()
                    self.script_failure = failure
                    break
            else:
                command = command_for(self.frame)
                if assisted != self.frame.assisted:
                    command = replace(command, assist=assisted)
            events += self._step(command)
        return events

    def _step(self, command: Command) -> tuple[Event, ...]:
        self._before = self.frame
        events = self.simulation.step(command).events
        self.history += events
        self.last_moment.add(self.frame)
        if self.recorder and self.recording:
            self.recorder.add(command)
        if self.frame.state != self.states[-1]:
            self.states.append(self.frame.state)
        if self.ending is None:
            self._track_run(command)
        return events

    def interpolated_frame(self) -> Frame:
        """The body and the panels at this instant, between the last two ticks."""
        return blend(self._before, self.frame, self._unsimulated / TICK)

    def _track_run(self, command: Command) -> None:
        """After a tick of a run: record it, keep rewind points, and notice its end."""
        frame = self.frame
        settings = self.simulation.settings
        if settings is not self._checked_settings:
            self._checked_settings = settings
            if settings != self.standard:
                self.aid("changed settings")
        if self.memory_recorder and frame.tick < MOST_RECORDED_TICKS:
            self.memory_recorder.add(command)
        else:
            self.memory_recorder = None
        self.checkpoints.watch(self.simulation)
        if any(event.kind == "caught" for event in frame.events):
            self.hung = True
            self.last_moment.keep("fall", settings)
        if frame.outcome != "unfinished" or frame.seen:
            self.ending = frame
            self._keep_ending(settings)
        elif frame.tick >= self._rewind_points[-1].frame.tick + REWIND_POINT_TICKS and is_calm(
            frame
        ):
            self._save_rewind_point()

    def _keep_ending(self, settings: Settings) -> None:
        """Keep the end for slow motion. To be lowered to the ground is not another fall."""
        rope = self._before.rope
        if self.frame.outcome == "topped":
            self.last_moment.keep("top", settings)
        elif not (rope and rope.hanging):
            self.last_moment.keep("fall", settings)

    def _save_rewind_point(self) -> None:
        self._rewind_points.append(self.simulation.snapshot())

    def _after_time_jump(self) -> None:
        """Stop recording, as a replay cannot hold a jump in time."""
        self._resume()
        self.memory_recorder = None
        self.recording = False


def _failure(player: ScriptPlayer) -> str:
    """Why a script will do no more, or nothing if it still may."""
    if stuck := player.stuck:
        return f"The script is stuck. {stuck.detail}"
    return "The script has ended short of the finish." if player.is_over else ""


def is_calm(frame: Frame) -> bool:
    """Whether the climber is neither in the air, in a dyno nor slipping."""
    airborne = frame.state in ("ragdoll", "jump", "fall")
    return not (airborne or frame.dyno or frame.slipping.any())
