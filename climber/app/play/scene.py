"""A wall in play: what each key does, and what goes into each frame."""

from concurrent.futures import Future
from dataclasses import replace
from typing import TYPE_CHECKING

from climber.app.entries import WallEntry, level_of
from climber.app.hud.messages import LIMB_NAMES, HudMessages, reading_time
from climber.app.input.climbing import likely_limb
from climber.app.menus import controls_help
from climber.app.menus.pause import ControlsHelp, PauseMenu
from climber.app.menus.results import ResultsMenu
from climber.app.play import live_settings
from climber.app.play.ghosts import GhostRace
from climber.app.play.hints import SolverHelp, Suggestion
from climber.app.play.hud import PlayHud
from climber.app.play.input_state import USES, InputState
from climber.app.play.playlist import LoadedWall, Playlist, discard
from climber.app.play.view import ClimbView, MarkOptions
from climber.app.saves.progress import WallBests
from climber.app.scene import Scene
from climber.app.tutorial.lessons import LESSONS, LessonTracker
from climber.app.window.window import key_name
from climber.base.compiled import compile_progress
from climber.base.errors import InputError
from climber.base.terms import FEET, HANDS
from climber.sim.scripts.script import Script
from climber.sim.settings import Settings
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.app.shell import Shell

LOADING_FRAME = 1 / 15  # s. The rest of the time belongs to the loading.
THINKING_REST = 1 / 25  # s after each frame, which the solver may need the processor for
ORBIT_SPEED = 1.6  # radians a second, by key
LOOK_SPEED = 130.0  # degrees a second, by key
ZOOM_SPEED = 2.5  # factor a second, by key
MOVES = frozenset(
    {"up", "down", "left", "right", "hips_in", "hips_out", "let_go_left", "let_go_right"}
    | {"let_go_all", "jump", "jump_off", "pull_on", "chalk", "dyno"}
)


class PlayScene(Scene):
    """From the menus, time waits for the first move. ``direct`` is from the command line."""

    shortest_frame = 1 / 240
    way_out = "Levels"  # what leaving it is called
    keeps_records = True

    def __init__(
        self, shell: "Shell", playlist: Playlist, *, direct: bool = False, practice: bool = False
    ) -> None:
        super().__init__(shell)
        self._playlist, self._direct, self.practice = playlist, direct, practice
        self.entry, self._index = (
            playlist.entry,
            playlist.index,
        )  # the rota moves on past a bad wall
        self.stage: ClimbView | None = None
        self.tutor: LessonTracker | None = None
        self.overlay = self.first_person = self.waiting = False
        taught = (
            [each.name for each in LESSONS] if self.entry.lesson else shell.saves.progress.lessons
        )
        self.messages = HudMessages(shell.labels, taught)
        self.events, self.dashboard = InputState(shell, self), PlayHud(self)
        self._profile = shell.settings.body.profile  # the last one tried, which may not have fitted
        self._loading: Future[LoadedWall] | None = None
        self._load(shell.settings, self.entry.title)

    @property
    def loading(self) -> bool:
        """Whether a wall is being made ready."""
        return self._loading is not None

    @property
    def assisted(self) -> bool:
        return self.tutor.lesson.assisted if self.tutor else self.shell.options.foot_assist

    @property
    def record(self) -> WallBests:
        return self.shell.saves.progress.of(self._key) if self.keeps_records else WallBests()

    @property
    def captures_mouse(self) -> bool:
        """It looks around on foot, and is a cursor at all other times."""
        return self.events.on_foot and not self.loading

    def act(self, action: str) -> None:
        """Do what a key asks for when it goes down."""
        shell = self.shell
        if (stage := self.stage) is None or self.loading:
            return
        match action:
            case "pause":
                shell.push(PauseMenu(self))
            case "help":
                shell.push(ControlsHelp(self))
            case "overlay":
                self.overlay = not self.overlay
            case "figures":
                shell.change_options(figures=not shell.options.figures)
            case "assist" if not self.tutor:
                shell.change_options(foot_assist=not self.assisted)
                self.messages.notify(f"Foot assist is {'on' if self.assisted else 'off'}.")
            case "first_person":
                self.first_person = not self.first_person
            case "recentre":
                stage.camera.recentre()
            case "restart":
                stage.restart()
                self._begin(stage)
            case "rewind" | "checkpoint":
                self._go_back(stage, action)
            case "hint" | "finish":
                self._ask(stage, action)
            case "next_wall" | "previous_wall":
                self._playlist.step(1 if action == "next_wall" else -1)
                self._load(shell.settings, self._playlist.entry.title)
            case "next_body":
                direction = -1 if self.events.holding("feet") else 1
                self._profile = live_settings.stepped_profile(self._profile, direction)
                self._playlist.index = self._index
                settings = shell.settings.override({"body.profile": self._profile})
                self._load(settings, f"{self.entry.title}: {self._profile.replace('_', ' ')}")
            case "first_settings":
                self._tune(stage, replace(shell.first_settings, body=shell.settings.body))
            case _ if change := live_settings.CHANGES.get(action):
                self._tune(stage, change(shell.settings))
            case _ if shell.top is self and action in USES:
                stage.climbing_input.switch_use(action)
            case _ if shell.top is self and action in MOVES:
                self._take_over()
                self._move(stage, action)

    def _move(self, stage: ClimbView, action: str) -> None:
        climbing_input, frame, shifted = (
            stage.climbing_input,
            stage.attempt.frame,
            self.events.holding("feet"),
        )
        match action:
            case "let_go_left" | "let_go_right":
                climbing_input.let_go((FEET if shifted else HANDS)[action == "let_go_right"])
            case "let_go_all":
                climbing_input.let_go(*HANDS, *FEET)
            case "jump" | "jump_off":
                stage.on_foot_input.jump()
            case "left" | "right" | "up" | "down":
                stage.on_foot_input.push(int(action in ("up", "down")))
            case "pull_on":
                stage.on_foot_input.pull_on()
            case "dyno" if frame.rope and frame.rope.hanging:
                stage.on_foot_input.pull_on()
            case "chalk":
                climbing_input.chalk(frame)
            case "dyno" if not frame.dyno:
                if climbing_input.dyno(frame, stage.pick(self.events.mouse), one_handed=shifted):
                    return
                if frame.can_mantle:
                    stage.on_foot_input.jump()
                else:
                    self.messages.notify("Point at a hold or at rock, to jump for it.")

    def start_aiming(self, limb: int, use: str) -> None:
        """Start aiming a limb."""
        if self.stage and not self.loading:
            self._take_over()
            self.stage.climbing_input.start_aiming(limb, use)

    def likely_limb(self) -> int:
        if self.stage is None:
            return 0
        limbs = FEET if self.events.feet else HANDS if self.events.use else None
        return likely_limb(self.stage.attempt.frame, self.stage.pick(self.events.mouse), limbs)

    def place(self, limb: int) -> None:
        """Send an aimed limb to what is under the cursor."""
        if self.stage:
            self.stage.climbing_input.place(limb, self.stage.pick(self.events.mouse))

    def look(self, left: float, up: float) -> None:
        """Look around, on foot."""
        if self.stage and self.shell.window.captured and not self.stage.script:
            self.waiting = False
            self.stage.on_foot_input.turn(left, up)

    def handle_camera(self, right: float, up: float, zoom: float) -> None:
        """Orbit and zoom."""
        if self.stage:
            self.stage.camera.orbit(right, up)
            self.stage.camera.zoom(zoom)

    def leave(self) -> None:
        """Go back to the scene that this one was started from."""
        self.shell.pop_to(self)
        self.shell.pop()

    def frame(self, seconds: float) -> None:
        if self._loading and self._loading.done():
            self._enter(self._loading)
            seconds = 0.0
        if (stage := self.stage) is None or self.loading:
            self._loading_for += seconds
            controls_help.loading(
                self.shell.sketch, self._loading_name, self._loading_for, compile_progress()
            )
            return
        self._poll(stage, seconds)
        right, up = self.events.steer(seconds)
        if any(self.events.stick):
            self._take_over()
        if stage.camera.on_foot and (right or up):
            self.look(-right * LOOK_SPEED * seconds, up * LOOK_SPEED * seconds)
        zoom = ZOOM_SPEED ** (self.events.axis("zoom_out", "zoom_in") * min(seconds, 1.0))
        self.handle_camera(right * ORBIT_SPEED * seconds, up * ORBIT_SPEED * seconds, zoom)
        self.show(seconds, running=not (self.waiting or self.guide.asked))
        self.dashboard.draw(stage, seconds)
        self._judge(stage)

    def show(self, seconds: float, *, running: bool) -> None:
        """Draw the wall, after some real time in which the climb has run or stood still."""
        shell, events, stage = self.shell, self.events, self.stage
        assert stage
        playing = shell.top is self and not stage.script
        stick, cursor = events.stick if playing else (0.0, 0.0, 0.0), stage.pick(events.mouse)
        happened, attempt = [], stage.attempt
        if running:
            if shell.options.speed < 1:
                attempt.aid("slowed")
            stage.on_foot_input.grasping = events.holding("pull_on")
            passed = seconds * shell.options.speed
            happened = stage.advance(passed, cursor, stick, assisted=self.assisted)
            shell.speaker.hear(attempt.frame, happened, seconds)
            self.guide.watch(happened)
            if self.tutor and self.tutor.update(attempt.frame, happened):
                shell.speaker.cue("lesson")
            if (hand := stage.climbing_input.waiting) is not None:
                self.messages.notify(f"The {LIMB_NAMES[1 - hand]} needs a hold first.")
        if running or shell.top is self:
            fell, state = attempt.frame.outcome == "fell", attempt.frame.state
            self.messages.update(seconds, happened, moved=any(stick), fell=fell, state=state)
        stage.camera.first_person = self.first_person
        stage.look(seconds, shell.window.get_size(), moving=any(stick))
        if stage.camera.on_foot != events.on_foot:
            events.change_footing(stage.camera.on_foot)
            events.mouse = shell.window.width / 2, shell.window.height / 2
        chosen = self.likely_limb() if shell.options.one_button and not shell.using_pad else None
        marks = MarkOptions(
            cursor=cursor,
            limbs=FEET if events.feet or chosen in FEET else HANDS,
            chosen=chosen,
            use=events.use,
            dyno_key=shell.labels["dyno"],
            suggestions=self._suggestions() if playing else (),
            playing=playing,
            overlay=self.overlay,
            initials=shell.options.colour_safe,
        )
        stage.draw(shell.sketch, shell.quality, marks)

    @property
    def sets_quality(self) -> bool:
        return not (self._loading or (self.stage and self.guide.asked))

    def rest(self, spent: float) -> float:
        if self._loading:
            return 0.0 if self._loading.done() else LOADING_FRAME
        return THINKING_REST if self.stage and self.guide.asked else super().rest(spent)

    def resume(self) -> None:
        if self.stage:
            self.field.apply_options()

    def close(self) -> None:
        if self._loading:
            discard(self._loading)
        self._close_stage()

    def _suggestions(self) -> list[Suggestion]:
        assert self.stage
        step, holds = self.tutor and self.tutor.step, self.stage.attempt.frame.holds
        marks = [Suggestion(limb, hold, None, "") for limb, hold in (step.marks if step else ())]
        unnamed = (
            self.stage.climbing_input.aiming if self.guide.hints or (step and step.named) else HANDS
        )
        return [
            each._replace(words="" if each.limb in unnamed else LIMB_NAMES[each.limb].capitalize())
            for each in self.guide.hints or marks
            if each.hold is None or holds[each.limb] != each.hold
        ]

    def _take_over(self) -> None:
        self.waiting = False
        if self.stage and (self.guide.asked or self.guide.script):
            self.guide.cancel()
            self.stage.script = None

    def _ask(self, stage: ClimbView, what: str) -> None:
        self.shell.pop_to(self)
        try:
            self.guide.ask(what)
        except InputError as error:
            self._explain(str(error))
        stage.script = None
        self.shell.speaker.hush()

    def _poll(self, stage: ClimbView, seconds: float) -> None:
        try:
            self.guide.poll(seconds)
        except InputError as error:
            self.waiting = True
            self._explain(str(error))
        if self.guide.script:
            stage.script, self.waiting = self.guide.script, False
        elif self.guide.asked == "hint":
            self.waiting = True  # for the hint to be read
        for trouble in self.field.poll():
            self._explain(trouble)
        stage.ghosts = self.field.loaded

    def _explain(self, notice: str) -> None:
        self.messages.notify(notice, reading_time(notice))

    def _tune(self, stage: ClimbView, settings: Settings) -> None:
        self.shell.settings = stage.attempt.simulation.settings = settings

    def _go_back(self, stage: ClimbView, action: str) -> None:
        attempt, was_recording = stage.attempt, stage.attempt.recording
        if action == "checkpoint" and not attempt.wall.bolts:
            return
        if not attempt.frame.tick or (action == "checkpoint" and attempt.frame.outcome == "topped"):
            return
        (attempt.rewind if action == "rewind" else attempt.back_to_bolt)()
        stage.cut()
        self._go_on(stage, "", waiting=True)
        if was_recording:
            self._explain("The recording stops here, and goes on at the next restart.")

    def _begin(self, stage: ClimbView) -> None:
        """Take up an attempt that is at its start."""
        lesson, attempt = self.entry.lesson, stage.attempt
        self.tutor = LessonTracker(lesson, attempt.frame) if lesson else None
        if self.practice:
            attempt.aid("practice")
        self._go_on(stage, attempt.wall.description, waiting=not self._direct)

    def _go_on(self, stage: ClimbView, description: str, *, waiting: bool) -> None:
        self.shell.pop_to(self)
        self.shell.speaker.hush()
        self.guide.cancel()
        self.field.apply_options()
        self.messages.begin(description)
        stage.script, self.waiting, self._judged = None, waiting, False

    def _judge(self, stage: ClimbView) -> None:
        """Show the results once, and keep what is worth keeping."""
        attempt, saves, tutor = stage.attempt, self.shell.saves, self.tutor
        topped = attempt.frame.outcome == "topped"
        if self._judged or attempt.ending is None:
            return
        if tutor and topped and tutor.step and any(attempt.frame.holds):
            return  # the lesson still waits for its step
        self._judged, old = True, self.record
        if tutor and not tutor.step:
            saves.record_lesson(tutor.lesson.name)
        elif topped and not tutor and self.keeps_records:
            score = None if attempt.aids else attempt.score
            faster = score and (old.seconds is None or score[0] < old.seconds)
            replay = (
                attempt.memory_recorder.replay() if faster and attempt.memory_recorder else None
            )
            old = saves.record_top(self._key, attempt.wall.name, score, replay)
            if replay:
                self.field.forget("best")
        level = self.entry.level or level_of(attempt.wall, self._key)
        self.shell.push(ResultsMenu(self, attempt, old, level if self.keeps_records else None))

    def _load(self, settings: Settings, name: str) -> None:
        self.shell.speaker.hush()
        if self.stage:
            self.shell.pop_to(self)
        self._loading, self._loading_name, self._loading_for = (
            self._playlist.load(settings),
            name,
            0.0,
        )

    def _enter(self, loaded: Future[LoadedWall]) -> None:
        self._loading, shell = None, self.shell
        try:
            ready = loaded.result()
        except InputError as error:
            if self.stage is None and self._direct:
                raise
            shell.notify(f"Cannot climb {self._loading_name}: {error}")
            if self.stage is None:
                shell.pop()
            return
        self._close_stage()
        attempt, self._key = ready.attempt, ready.key
        self.entry, self._index = self._playlist.entry, self._playlist.index
        attempt.recorder = shell.recorder
        self.stage, self.guide = ClimbView(ready, shell.window.get_size()), SolverHelp(attempt)
        replay = self.entry.replay
        friend = (replay.stem, ready.friend) if replay and ready.friend else None
        racing = self.keeps_records and not self.entry.lesson
        self.field = GhostRace(shell.saves, attempt.wall, ready.key if racing else "", friend)
        shell.settings = attempt.simulation.settings
        self._profile = shell.settings.body.profile
        shell.show_scan_notes(attempt.wall)
        self._begin(self.stage)

    def _close_stage(self) -> None:
        self.shell.speaker.hush()
        if self.stage:
            self.guide.cancel()
            self.field.close()
            self.stage.close()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self.events.on_key_press(symbol, modifiers)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self.events.on_key_release(symbol, modifiers)

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        if not self.events.on_foot and self.dashboard.on_menu(x, y):
            self.act("pause")
        else:
            self.events.on_mouse_press(x, y, button, modifiers)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.events.on_mouse_release(x, y, button, modifiers)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self.events.on_mouse_motion(x, y, dx, dy)

    def on_mouse_drag(
        self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int
    ) -> None:
        self.events.on_mouse_drag(x, y, dx, dy, buttons, modifiers)

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        self.events.on_mouse_scroll(x, y, scroll_x, scroll_y)

    def on_pad_press(self, button: str) -> None:
        self.events.on_pad_press(button)

    def on_pad_release(self, button: str) -> None:
        self.events.on_pad_release(button)

    def on_deactivate(self) -> None:
        self.events.on_deactivate()


class TryOutScene(PlayScene):
    """A climb from the editor. A tap of T goes back; held with a button, T still hooks a toe."""

    way_out = "Back to the editor"
    keeps_records = False

    def __init__(self, shell: "Shell", wall: Wall, script: Script | None) -> None:
        self._script, self._tapped = script, False
        super().__init__(shell, Playlist([WallEntry(wall.name, given=wall)]))

    def _begin(self, stage: ClimbView) -> None:
        super()._begin(stage)
        self.guide.script = self._script
        self.messages.notify(self.shell.window.layout.spell("{T} goes back to the editor."))

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self._tapped = key_name(symbol) == "T" and not (
            self.stage and self.stage.climbing_input.aiming
        )
        super().on_key_press(symbol, modifiers)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        super().on_key_release(symbol, modifiers)
        if self._tapped and key_name(symbol) == "T":
            self.leave()

    def start_aiming(self, limb: int, use: str) -> None:
        self._tapped = False
        super().start_aiming(limb, use)


def try_out(shell: "Shell", wall: Wall, script: Script | None = None) -> None:
    """Climb a wall, or watch a script climb it, and then come back."""
    shell.push(TryOutScene(shell, wall, script))
