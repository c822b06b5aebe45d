"""The application's shell: the stack of scenes in the window, and the services that they share."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pyglet.event import EVENT_HANDLED
from pyglet.window import key

from climber.app.input.bindings import bindings_path, load_bindings
from climber.app.input.button_map import labels_for
from climber.app.input.gamepad import Gamepad
from climber.app.saves.folder import Saves
from climber.app.saves.options import Options
from climber.app.scene import PAD_EVENTS, WINDOW_EVENTS, Scene
from climber.app.ui.drawing import toasts
from climber.app.ui.layout import begin
from climber.app.ui.reading_time import reading_time
from climber.app.window.window import Window, key_names
from climber.base.errors import InputError
from climber.base.files.reading import user_folder
from climber.render.gl.scene import usual_quality
from climber.render.gl.sketch import Sketch
from climber.render.materials.palette import SAFE_COLOURS
from climber.render.quality import QUALITIES, Quality, QualityGovernor
from climber.sim.replay.recorder import Recorder
from climber.sim.settings import Settings
from climber.sound import Speaker
from climber.wall.model import Wall

MOST_NOTICES = 3


class Shell:
    """Draws the top scene and sends it events. It owns the saves, the sound and the gamepad.

    When the stack is empty it shows the scene from ``make_title``.
    """

    def __init__(
        self,
        window: Window,
        changes: Mapping[str, object],
        recorder: Recorder | None,
        quality: str,
        make_title: Callable[["Shell"], Scene],
        open_dropped_file: Callable[["Shell", Path], None],
    ) -> None:
        self._make_title = make_title
        self._open_dropped_file = open_dropped_file
        self.window = window
        self.recorder = recorder
        self.settings = self.first_settings = Settings().override(changes)
        self.first_body_changes = {k: v for k, v in changes.items() if k.startswith("body.")}
        self.body_changes = self.first_body_changes  # to each wall's own body; a key changes them
        self.governor = QualityGovernor(
            QUALITIES.get(quality, usual_quality()), fixed=quality != "auto"
        )
        self.sketch = Sketch()
        self.scenes: list[Scene] = []
        self.notices: dict[str, float] = {}  # each with the seconds that it has left
        self._scan_notes: set[str] = set()  # that have been shown
        self.focused = True
        self.using_pad = False
        self._layout = window.layout
        self._file_keys = load_bindings(bindings_path(), key_names(), self._layout)
        self.saves = Saves(user_folder(), key_names(), self.notify)
        self.speaker = Speaker(volume=self.options.volume)
        self.gamepad = Gamepad(
            partial(window.dispatch_event, "on_pad_press"),
            partial(window.dispatch_event, "on_pad_release"),
        )
        self._apply_options()
        begin(self.sketch, window.get_framebuffer_size())
        window.push_handlers(
            **{name: partial(self._on_window_event, name) for name in WINDOW_EVENTS},
            **{name: partial(self._on_pad_event, name) for name in PAD_EVENTS},
            on_file_drop=self._on_file_drop,
        )

    @property
    def top(self) -> Scene:
        if not self.scenes:
            self.scenes.append(self._make_title(self))
        return self.scenes[-1]

    @property
    def options(self) -> Options:
        return self.saves.options

    @property
    def quality(self) -> Quality:
        """How finely to draw a wall."""
        return self.governor.quality

    @property
    def units(self) -> float:
        """The sketch's units in one of the mouse's."""
        return self.sketch.width / max(int(self.window.get_size()[0]), 1)

    @property
    def labels(self) -> Mapping[str, str]:
        """What to call each action's key or button, on the device last used."""
        return self._labels[self.using_pad]

    @property
    def left_stick(self) -> tuple[float, float]:
        """The gamepad's, right and up. It reads as centred while another window has the focus."""
        return self.gamepad.left if self.focused else (0.0, 0.0)

    @property
    def right_stick(self) -> tuple[float, float]:
        return self.gamepad.right if self.focused else (0.0, 0.0)

    def push(self, scene: Scene) -> None:
        """Put a scene on top."""
        if self.scenes:
            self.top.on_deactivate()
        self.scenes.append(scene)

    def pop(self) -> None:
        """Close the scene on top."""
        self.scenes.pop().close()
        if self.scenes:
            self.top.resume()

    def pop_to(self, scene: Scene | None) -> None:
        """Close all that covers a scene; with None, everything."""
        covered = scene in self.scenes[:-1]
        while self.scenes and self.scenes[-1] is not scene:
            self.scenes.pop().close()
        if scene and covered:
            scene.resume()

    def notify(self, text: str) -> None:
        """Show a message over any scene, for long enough to read it."""
        self.notices[text] = reading_time(text)

    def show_scan_notes(self, wall: Wall) -> None:
        """Show the size and the up axis of each new or doubtful scan of a wall, once in a game."""
        for rock in wall.rocks:
            if rock.note and rock.note not in self._scan_notes:
                self._scan_notes.add(rock.note)
                self.notify(rock.note)

    def change_options(self, **changes: Any) -> None:
        """Save changes to the options, and put them into effect."""
        self.saves.change_options(**changes)
        self._apply_options()

    def run(self, after_frame: Callable[[], object] | None = None) -> None:
        """Run until the window closes. ``after_frame`` is called between drawing and showing."""
        self.window.run(self, after_frame)

    def draw(self, seconds: float) -> None:
        window = self.window
        if window.fullscreen != self.options.full_screen:
            window.fill_screen(self.options.full_screen)
        if window.layout is not self._layout:
            self._rebind_keys()
        begin(self.sketch, window.get_framebuffer_size())
        self.top.frame(seconds)
        self.sketch.flush()
        self._show_notices(seconds)
        window.capture_mouse(self.top.captures_mouse and self.focused)

    def shown(self, spent: float) -> None:
        if self.top.sets_quality:
            self.governor.record_frame(spent)
        if not self.top.loading:
            self.gamepad.search()

    def rest(self, spent: float) -> float:
        return self.top.rest(spent)

    def close(self) -> None:
        self.window.pop_handlers()  # a window that closes loses the focus, and says so
        while self.scenes:
            self.scenes.pop().close()
        self.gamepad.close()
        self.speaker.close()

    def _rebind_keys(self) -> None:
        """Bind the keys again, after the keyboard's layout has changed."""
        self._layout = self.window.layout
        try:
            self._file_keys = load_bindings(bindings_path(), key_names(), self._layout)
        except InputError as error:
            self._file_keys = replace(self._file_keys, layout=self._layout)
            self.notify(str(error))
        self._apply_options()

    def _apply_options(self) -> None:
        options = self.options
        self.bindings = self._file_keys.changed(options.keys)
        self._labels = {
            pad: labels_for(self.bindings, pad=pad, one_button=options.one_button)
            for pad in (False, True)
        }
        self.speaker.volume = options.volume
        self.sketch.recolour(SAFE_COLOURS if options.colour_safe else {})

    def _show_notices(self, seconds: float) -> None:
        if shown := list(self.notices)[:MOST_NOTICES]:
            toasts(self.sketch, shown)
            self.sketch.flush()
        for text in shown:
            self.notices[text] -= min(seconds, 1.0)
            if self.notices[text] <= 0:
                del self.notices[text]

    def _on_file_drop(self, x: float, y: float, paths: list[str]) -> None:
        # X11 reports an empty drop too.
        if paths and not self.top.on_file_drop(x, y, Path(paths[0])):
            self._open_dropped_file(self, Path(paths[0]))

    def _on_pad_event(self, event: str, button: str) -> None:
        if self.focused:
            self.using_pad = True
            getattr(self.top, event)(button)

    def _on_window_event(self, event: str, *arguments: Any) -> bool | None:
        if event in ("on_activate", "on_deactivate"):
            self.focused = event == "on_activate"
        elif event in ("on_key_press", "on_mouse_press"):
            self.using_pad = False
        if event == "on_key_press" and arguments[0] == key.F11:
            self.change_options(full_screen=not self.options.full_screen)
            return EVENT_HANDLED
        getattr(self.top, event)(*arguments)
        return None
