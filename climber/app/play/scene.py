"""The scene in which a wall is played: the game's actions, and the stages of each frame."""

import gc
from collections.abc import Callable
from dataclasses import replace

from climber.app.hud.messages import HudMessages
from climber.app.look.look_page import LookPage
from climber.app.menus.controls_help import ControlsHelp
from climber.app.menus.pause import PauseMenu
from climber.app.menus.results import ResultsMenu
from climber.app.play.beta_page import BetaPage
from climber.app.play.controls import live_settings
from climber.app.play.controls.player_input import PlayerInput
from climber.app.play.hud import PlayHud
from climber.app.play.loading import WallLoader, WallRequest
from climber.app.play.playlist import Playlist
from climber.app.play.session import PlaySession
from climber.app.play.view import MarkOptions
from climber.app.replay.take_view import TakeView
from climber.app.replay.watch_page import SLOW_MOTION, WatchPage
from climber.app.scene import Scene
from climber.app.shell import Shell
from climber.app.tutorial.lessons import LESSONS
from climber.app.ui.loading_screen import draw_loading_screen
from climber.base.compiled import compile_progress
from climber.base.errors import InputError
from climber.base.terms import FEET, HANDS
from climber.sim.settings import Settings

LOADING_FRAME = 1 / 15  # s. The rest of the time belongs to the loading.
SOLVING_REST = 1 / 25  # s after each frame, which the solver may need the processor for


class PlayScene(Scene):
    """Plays the walls of a playlist, one at a time.

    ``on_leave`` is called once the player has left, with whether that was from a lesson. Time waits
    for the first move, unless the scene is ``direct`` from the command line. With
    ``look_first``, the first wall opens under the free camera.
    """

    shortest_frame = 1 / 240
    from_editor = False

    def __init__(
        self,
        shell: Shell,
        playlist: Playlist,
        on_leave: Callable[[bool], None],
        *,
        direct: bool = False,
        practice: bool = False,
        look_first: bool = False,
    ) -> None:
        self.shell = shell
        self._playlist = playlist
        self._on_leave = on_leave
        self._direct = direct
        self._practice = practice
        self._look_first = look_first
        self._index = playlist.index  # of the wall in play; the playlist moves on past a bad one
        self._profile = shell.settings.body.profile  # the last one tried, which may not have fitted
        self.session: PlaySession | None = None
        self.show_forces = False
        self._first_person = False
        in_tutorial = playlist.entry.lesson is not None
        taught = [each.name for each in LESSONS] if in_tutorial else shell.saves.progress.lessons
        self._messages = HudMessages(shell.labels, taught)
        self.input = PlayerInput(shell, self.act)
        self.hud = PlayHud(shell)
        self._loader: WallLoader | None = None
        self._load(shell.body_changes)

    @property
    def loading(self) -> bool:
        return self._loader is not None

    @property
    def captures_mouse(self) -> bool:
        """The mouse looks around on foot, and is a cursor at all other times."""
        return self.input.state.on_foot and not self.loading

    @property
    def sets_quality(self) -> bool:
        return not (self.loading or self._solving)

    def action_of(self, symbol: int, modifiers: int) -> str | None:
        return self.input.state.action(symbol, modifiers)

    @property
    def next_name(self) -> str:
        return "Next lesson" if self.session and self.session.lesson else "Next wall"

    def can(self, action: str) -> bool:
        """Whether an action would do anything just now."""
        if (session := self.session) is None:
            return False
        attempt = session.attempt
        match action:
            case "next_wall":
                return not (self.from_editor or (session.lesson and session.lesson.is_last_lesson))
            case "checkpoint":
                return bool(attempt.checkpoints.bolt) and attempt.frame.outcome != "topped"
            case "rewind":
                return attempt.frame.tick > 0
            case "slow_motion":
                return attempt.last_moment.excerpt is not None
            case "beta":
                return not (self.from_editor or session.lesson or attempt.wall.mountain)
        return True

    def act(self, action: str) -> None:
        """Do the action of a key that went down, or of a menu's button."""
        shell = self.shell
        if (session := self.session) is None or self.loading:
            return
        wall = session.attempt.wall
        match action:
            case "pause":
                shell.push(PauseMenu(shell, self, wall))
            case "look_over":
                frame = session.attempt.frame
                shell.push(LookPage(shell, wall, frame, session.view.scene, session.history))
            case "slow_motion":
                self._watch_last_moment(session)
            case "beta":
                shell.push(BetaPage(shell, session.entry))
            case "help":
                on_foot = session.view.camera.on_foot and wall.is_course
                shell.push(ControlsHelp(shell, self, on_foot=on_foot))
            case "overlay":
                self.show_forces = not self.show_forces
            case "figures":
                shell.change_options(figures=not shell.options.figures)
            case "assist" if not session.lesson:
                shell.change_options(foot_assist=not session.assisted)
                self._messages.notify(f"Foot assist is {'on' if session.assisted else 'off'}.")
            case "first_person":
                self._first_person = not self._first_person
            case "recentre":
                session.view.camera.recentre()
            case "restart":
                self._start_again(session)
            case "rewind" | "checkpoint":
                if session.go_back(to_bolt=action == "checkpoint"):
                    shell.pop_to(self)
            case "hint" | "finish":
                shell.pop_to(self)
                session.ask_solver(action)
            case "next_wall" if session.lesson and not self.can(action):
                self.leave()  # for the levels
            case "next_wall" | "previous_wall":
                self._playlist.step(1 if action == "next_wall" else -1)
                self._load(shell.body_changes)
            case "next_body":
                self._load_next_body(session)
            case "first_settings":
                self._use_settings(session, replace(shell.first_settings, body=shell.settings.body))
            case _ if change := live_settings.CHANGES.get(action):
                self._use_settings(session, change(shell.settings))
            case _ if shell.top is self:
                self.input.move_climber(session, action)

    def leave(self) -> None:
        """Close this scene, and every menu over it."""
        self.shell.pop_to(self)
        self.shell.pop()
        self._on_leave(bool(self.session and self.session.lesson))

    def frame(self, seconds: float) -> None:
        if self._loader and self._loader.done:
            self._finish_loading(self._loader)
            if self.shell.scenes and self.shell.top is not self:
                self.shell.top.frame(0.0)
                return
            seconds = 0.0
        if (session := self.session) is None or self.loading:
            self._loading_seconds += seconds
            draw_loading_screen(
                self.shell.sketch, self._loading_name, self._loading_seconds, compile_progress()
            )
            return
        session.poll(seconds)
        self.input.apply_held_keys(session, seconds)
        self.show(seconds, running=not (session.waiting or self._solving))
        self.hud.draw(session, self.input.state, seconds)
        if result := session.take_result():
            self.shell.push(ResultsMenu(self.shell, self, result))

    def show(self, seconds: float, *, running: bool) -> None:
        """Draw the wall and the climber. The simulation advances only if ``running``."""
        shell = self.shell
        held = self.input.state
        session = self.session
        assert session
        view = session.view
        playing = shell.top is self and not session.attempt.scripted
        stick = held.stick if playing else (0.0, 0.0, 0.0)
        cursor = self.input.cursor(session)
        if running:
            session.commands.on_foot.grasping = held.holding("pull_on")
            session.commands.hips.direction = held.hip if playing else 0.0
            session.advance(seconds, cursor, stick)
        elif shell.top is self:
            session.update_messages(seconds, (), stick)
        view.camera.first_person = self._first_person
        view.update(
            seconds,
            shell.window.get_size(),
            aiming=session.commands.climbing.aiming,
            moving=any(stick),
            ghosts=session.ghosts.loaded,
        )
        if view.camera.on_foot != held.on_foot:
            held.set_on_foot(view.camera.on_foot)
            held.mouse = shell.window.width / 2, shell.window.height / 2
        one_button = shell.options.one_button and not shell.using_pad
        chosen = self.input.likely_limb() if one_button else None
        marks = MarkOptions(
            input=session.commands.climbing,
            cursor=cursor,
            limbs=FEET if held.feet or chosen in FEET else HANDS,
            chosen=chosen,
            use=held.use,
            dyno_key=shell.labels["dyno"],
            suggestions=session.suggestions() if playing else (),
            playing=playing,
            show_forces=self.show_forces,
            initials=shell.options.colour_safe,
        )
        view.draw(shell.sketch, shell.quality, marks)

    def rest(self, spent: float) -> float:
        if self._loader:
            return 0.0 if self._loader.done else LOADING_FRAME
        return SOLVING_REST if self._solving else super().rest(spent)

    def resume(self) -> None:
        if self.session:
            self.session.ghosts.apply_options()

    def close(self) -> None:
        if self._loader:
            self._loader.discard()
        self._close_session()

    @property
    def _solving(self) -> bool:
        return bool(self.session and self.session.solver_help.request)

    def _start_again(self, session: PlaySession) -> None:
        """On a mountain only the pitch starts again, unless the summit has been reached."""
        attempt = session.attempt
        if attempt.frame.outcome == "topped" and attempt.earlier:
            self._load(self.shell.body_changes)
        elif attempt.frame.outcome != "topped" and attempt.frame.rope and attempt.frame.rope.belay:
            self.shell.pop_to(self)
            session.go_back(to_bolt=True, whole_pitch=True)
        else:
            self._restart(session)

    def _restart(self, session: PlaySession) -> None:
        self.shell.pop_to(self)
        session.restart(waiting=not self._direct)

    def _watch_last_moment(self, session: PlaySession) -> None:
        if (excerpt := session.attempt.last_moment.excerpt) is None:
            self._messages.notify("There is no fall or top to watch yet.")
            return
        view = TakeView(excerpt, session.view.scene)
        self.shell.push(
            WatchPage(self.shell, f"The last {excerpt.kind}", excerpt, view, SLOW_MOTION)
        )

    def _use_settings(self, session: PlaySession, settings: Settings) -> None:
        self.shell.settings = session.attempt.simulation.settings = settings

    def _load_next_body(self, session: PlaySession) -> None:
        """Load the same wall with the next body profile or, with Shift, the previous one."""
        direction = -1 if self.input.state.holding("feet") else 1
        self._profile = live_settings.stepped_profile(self._profile, direction)
        self._playlist.index = self._index
        changes = self.shell.first_body_changes | {"body.profile": self._profile}
        if self._profile == session.attempt.standard.body.profile and not self.from_editor:
            del changes["body.profile"]
        self._load(changes, f"{session.entry.title}: {self._profile.replace('_', ' ')}")

    def _load(self, body_changes: dict[str, object], name: str = "") -> None:
        """Start to load the playlist's present wall, with changes to its own body.

        The old wall stays, in case that fails.
        """
        self.shell.speaker.stop_ambience()
        if self.session:
            self.shell.pop_to(self)
        saves = self.shell.saves
        request = WallRequest(
            self._playlist.entry,
            self.shell.settings,
            body_changes,
            saves.own_body,
            saves.belays,
            keep_body=self.from_editor,  # whose solver has used the same body
        )
        self._loader = WallLoader(request)
        self._loading_changes = body_changes
        self._loading_name = name or self._playlist.entry.title
        self._loading_seconds = 0.0

    def _finish_loading(self, loader: WallLoader) -> None:
        shell = self.shell
        self._loader = None
        try:
            loaded = loader.result()
        except InputError as error:
            if self.session is None and self._direct:
                raise
            shell.notify(f"Cannot climb {self._loading_name}: {error}")
            if self.session is None:
                shell.pop()
            return
        self._close_session()
        self._index = self._playlist.index
        self.session = self.input.session = PlaySession(
            shell,
            loaded,
            self._messages,
            practice=self._practice,
            keeps_records=not self.from_editor,
        )
        shell.settings = loaded.attempt.simulation.settings
        shell.body_changes = self._loading_changes
        self._profile = shell.settings.body.profile
        shell.show_scan_notes(loaded.attempt.wall)
        # A full collection takes as long as several frames, unless it skips what is loaded by now.
        gc.unfreeze()
        gc.collect()
        gc.freeze()
        self._restart(self.session)
        if self._look_first:
            self._look_first = False
            self.act("look_over")
        elif self.session.is_untried and not (self._direct or shell.using_pad):
            self._messages.notify(f"{shell.labels['look_over']} looks over the whole route first.")

    def _close_session(self) -> None:
        self.shell.speaker.stop_ambience()
        if self.session:
            self.session.close()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        self.input.state.on_key_press(symbol, modifiers)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self.input.state.on_key_release(symbol, modifiers)

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        if self.loading:
            return
        if not self.input.state.on_foot and self.hud.is_on_menu_button(x, y):
            self.act("pause")
        else:
            self.input.state.on_mouse_press(x, y, button, modifiers)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self.input.state.on_mouse_release(x, y, button, modifiers)

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self.input.state.on_mouse_motion(x, y, dx, dy)

    def on_mouse_drag(
        self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int
    ) -> None:
        self.input.state.on_mouse_drag(x, y, dx, dy, buttons, modifiers)

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        self.input.state.on_mouse_scroll(x, y, scroll_x, scroll_y)

    def on_pad_press(self, button: str) -> None:
        if not self.loading:
            self.input.state.on_pad_press(button)

    def on_pad_release(self, button: str) -> None:
        self.input.state.on_pad_release(button)

    def on_deactivate(self) -> None:
        self.input.state.on_deactivate()
