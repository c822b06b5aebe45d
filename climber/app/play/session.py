"""One loaded wall in play: its attempt and view, with the lesson, the hints and the ghosts."""

from collections.abc import Sequence
from functools import partial

from climber.app.entries import level_of
from climber.app.hud.messages import LIMB_NAMES, HudMessages
from climber.app.input.commands import PlayerCommands
from climber.app.input.cursor import Pick
from climber.app.logbook_rows import LogbookRow
from climber.app.menus.results import RunResult
from climber.app.play.attempt import is_calm
from climber.app.play.ending import describe_ending
from climber.app.play.fall_cause import FallCause
from climber.app.play.ghosts import GhostRace
from climber.app.play.hints import SolverHelp, Suggestion
from climber.app.play.loading import LoadedWall
from climber.app.play.saving import save_top
from climber.app.play.ticking import TryLogger, logged_wall
from climber.app.play.view import ClimbView
from climber.app.saves.progress import WallBests
from climber.app.shell import Shell
from climber.app.tutorial.tracker import LessonTracker
from climber.app.ui.reading_time import reading_time
from climber.base.errors import InputError
from climber.base.terms import HANDS, LIMBS, Vector
from climber.sim.frame import Event


class PlaySession:
    """All that is replaced when the player changes wall or body. Call ``restart`` to begin."""

    def __init__(
        self,
        shell: Shell,
        loaded: LoadedWall,
        messages: HudMessages,
        *,
        practice: bool,
        keeps_records: bool,
    ) -> None:
        self._shell = shell
        self._key = loaded.key
        self._keeps_records = keeps_records
        self.entry = loaded.entry
        self.messages = messages
        self.practice = practice
        self.attempt = loaded.attempt
        self.attempt.recorder = shell.recorder
        wall = self.attempt.wall
        self.view = ClimbView(self.attempt, loaded.scenery, shell.window.get_size())
        self.commands = PlayerCommands(wall)
        self.solver_help = SolverHelp(self.attempt)
        replay = self.entry.replay
        friend = (replay.stem, loaded.friend) if replay and loaded.friend else None
        racing = keeps_records and not self.entry.lesson
        ghost_key = self._key if racing and not wall.mountain else ""  # too long a run to hold
        self.ghosts = GhostRace(shell.saves, wall, ghost_key, friend)
        # Practice and a race leave a saved climb as it is.
        self._saves_belays = bool(wall.mountain) and keeps_records and not (practice or replay)
        self._level = self.entry.level or level_of(wall, self._key)
        logged = logged_wall(wall, self._level)
        self._logger = TryLogger(shell.saves, self._key, logged) if racing else None
        self.lesson: LessonTracker | None = None
        self.waiting = False  # time stands still until the player's next move
        self._result_taken = False

    @property
    def assisted(self) -> bool:
        """Whether the foot assist is to be on while the player has the controls."""
        return self.lesson.lesson.assisted if self.lesson else self._shell.options.foot_assist

    @property
    def bests(self) -> WallBests:
        return self._shell.saves.progress.of(self._key) if self._keeps_records else WallBests()

    @property
    def history(self) -> str:
        """A sentence on the player's tries and tick of this wall, if it is logged."""
        log = self._shell.saves.log_of(self._key)
        return LogbookRow(self._key, log, self.bests).history() if self._logger else ""

    @property
    def is_untried(self) -> bool:
        """Whether the wall is one for the logbook, and has no try there yet."""
        return bool(self._logger) and not self._shell.saves.log_of(self._key).tries

    def restart(self, *, waiting: bool) -> None:
        attempt = self.attempt
        attempt.restart()
        self.view.restart()
        self.lesson = LessonTracker(self.entry.lesson, attempt.frame) if self.entry.lesson else None
        if self.practice:
            attempt.aid("practice")
        self._resume(attempt.wall.description, waiting=waiting)

    def go_back(self, *, to_bolt: bool, whole_pitch: bool = False) -> bool:
        """Rewind, or go back to the last clip. Returns False if there is nothing to go back to."""
        attempt = self.attempt
        if not attempt.frame.tick:
            return False
        if to_bolt and (not attempt.wall.bolts or attempt.frame.outcome == "topped"):
            return False
        was_recording = attempt.recording
        if to_bolt:
            attempt.back_to_bolt(whole_pitch=whole_pitch)
        else:
            attempt.rewind()
        self.view.cut()
        self._resume("", waiting=True)
        if was_recording:
            self._explain("The recording stops here, and goes on at the next restart.")
        return True

    def ask_solver(self, request: str) -> None:
        """Ask for a ``hint`` or a ``finish``."""
        try:
            self.solver_help.ask(request)
        except InputError as error:
            self._explain(str(error))
        self._shell.speaker.stop_ambience()

    def take_over(self) -> None:
        """The player has moved: start the clock, and call off the solver or its script."""
        self.waiting = False
        if self._logger:
            self._logger.count_try()
        if self.solver_help.request or self.attempt.scripted:
            self.solver_help.cancel()

    def poll(self, seconds: float) -> None:
        """Collect whatever the solver and the ghosts have finished in the background."""
        try:
            self.solver_help.poll(seconds)
        except InputError as error:
            self.waiting = True
            self._explain(str(error))
        if self.attempt.scripted:
            self.waiting = False
        elif self.solver_help.request == "hint":
            self.waiting = True  # for the hint to be read
        for problem in self.ghosts.poll():
            self._explain(problem)
        racing = self.ghosts.shows_beta and not self.waiting
        if self._logger and (racing or self.solver_help.hints or self.attempt.scripted):
            self._logger.note_beta()

    def advance(self, seconds: float, cursor: Pick, stick: Vector) -> None:
        """Simulate some real time, and pass its events to the sound, the lesson and the HUD."""
        shell = self._shell
        attempt = self.attempt
        if shell.options.speed < 1:
            attempt.aid("slowed")
        simulated = seconds * shell.options.speed
        before = attempt.frame
        was_scripted = attempt.scripted
        command_for = partial(
            self.commands.next, cursor=cursor, stick=stick, view_on_foot=self.view.camera.on_foot
        )
        events = attempt.advance(simulated, command_for, assisted=self.assisted)
        climbing = self.commands.climbing
        self.view.time_limbs(simulated, before, events, () if cursor.hold else climbing.aiming)
        shell.speaker.play_frame(attempt.frame, events, seconds)
        self.solver_help.drop_used_hints(events)
        self.fall_cause.update(attempt.frame, events)
        if self.lesson and self.lesson.update(attempt.frame, events):
            shell.speaker.cue("lesson")
        if climbing.waiting is not None:
            self.messages.notify(f"The {LIMB_NAMES[1 - climbing.waiting]} needs a hold first.")
        self.update_messages(seconds, events, stick)
        if any(event.kind == "caught" for event in events) and not shell.using_pad:
            self._explain(f"{shell.labels['slow_motion']} shows that fall in slow motion.")
        self._save_belay(events)
        if was_scripted and attempt.script_failure:
            self.waiting = is_calm(attempt.frame)  # a fall is not frozen in the air
            self._explain(f"{attempt.script_failure} You have the controls.")

    def _save_belay(self, events: Sequence[Event]) -> None:
        """Save a new belay, and any fall or help since, so that no quitting undoes those."""
        attempt = self.attempt
        saves = self._shell.saves
        if not self._saves_belays or attempt.ending:
            return
        saved = saves.belays.get(self._key)
        if any(event.kind == "belay" for event in events):
            belay = attempt.saved_belay()
            if saved is None or belay.pitch > saved.pitch:
                saves.record_belay(self._key, belay)
                self._explain(f"Belay. Pitch {belay.pitch} is next, and your progress is saved.")
        elif saved and (attempt.hung > saved.hung or set(attempt.aids) - set(saved.aids)):
            aids = tuple(dict.fromkeys((*saved.aids, *attempt.aids)))
            hung = attempt.hung or saved.hung
            saves.record_belay(self._key, saved._replace(hung=hung, aids=aids))

    def update_messages(self, seconds: float, events: Sequence[Event], stick: Vector) -> None:
        frame = self.attempt.frame
        fell = frame.outcome == "fell"
        # The foot assist tries another place by itself, so its blocked steps are not news.
        own = {*LIMBS[:2], *self.commands.climbing.stepping}
        told = [event for event in events if event.kind != "blocked" or event.limb in own]
        self.messages.update(seconds, told, moved=any(stick), fell=fell, state=frame.state)

    def suggestions(self) -> list[Suggestion]:
        """The places to ring: a hint's if there is one, or else those of the lesson's step."""
        step = self.lesson.step if self.lesson else None
        hints = self.solver_help.hints
        marks = [Suggestion(limb, hold, None, "") for limb, hold in (step.marks if step else ())]
        unnamed = self.commands.climbing.aiming if hints or (step and step.named) else HANDS
        return [
            each._replace(words="" if each.limb in unnamed else LIMB_NAMES[each.limb].capitalize())
            for each in hints or marks
            if each.hold is None or self.attempt.frame.holds[each.limb] != each.hold
        ]

    def take_result(self) -> RunResult | None:
        """Save a run that has just ended, and return its result. Otherwise return None."""
        attempt = self.attempt
        lesson = self.lesson
        if self._result_taken:
            return None
        if (ending := describe_ending(attempt, lesson, self.fall_cause.lines)) is None:
            return None
        self._result_taken = True
        saves = self._shell.saves
        old_bests = self.bests
        style = meaning = ""
        if self._logger:
            self._logger.count_try()
            if ending.won:
                style, meaning = self._logger.tick(attempt)
        if ending.won and self._saves_belays:
            saves.forget_belay(self._key)
        if ending.won and lesson:
            saves.record_lesson(lesson.lesson.name)
        elif ending.won and self._keeps_records and save_top(saves, self._key, attempt):
            self.ghosts.forget("best")
        return RunResult(
            title=self.entry.title if lesson else attempt.wall.name,
            headline=ending.headline,
            lines=[meaning, *ending.lines] if meaning else ending.lines,
            style=style,
            won=ending.won,
            score=attempt.score,
            helped=bool(attempt.aids),
            old_bests=old_bests,
            level=self._level if self._keeps_records else None,
            is_lesson=lesson is not None,
        )

    def close(self) -> None:
        self.solver_help.cancel()
        self.ghosts.close()
        self.view.close()
        self.attempt.simulation.close()

    def _resume(self, description: str, *, waiting: bool) -> None:
        """Clear all that belongs to the moment before a restart or a jump back."""
        self._shell.speaker.stop_ambience()
        self.commands = PlayerCommands(self.attempt.wall)
        self.solver_help.cancel()
        self.ghosts.apply_options()
        self.messages.begin(description, on_mountain=bool(self.attempt.wall.mountain))
        self.fall_cause = FallCause(self.attempt.frame)
        self.waiting = waiting
        self._result_taken = False
        if self._logger and not self.attempt.frame.tick:
            self._logger.back_at_start(is_new_try=self.attempt.earlier is None)

    def _explain(self, notice: str) -> None:
        self.messages.notify(notice, reading_time(notice))
