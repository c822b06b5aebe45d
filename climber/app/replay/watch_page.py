"""Shows a run inside the game: the last fall or top, or the beta."""

import bisect
import math
from collections.abc import Sequence

from pyglet.window import key

from climber.app.hud.gauges import Gauges
from climber.app.menus.page import MenuPage
from climber.app.replay.playback_input import PlaybackInput
from climber.app.replay.playhead import Playhead
from climber.app.replay.take_view import Run, TakeView, mishaps
from climber.app.replay.timeline import Timeline
from climber.app.shell import Shell
from climber.app.ui.drawing import banner, key_list
from climber.app.ui.layout import corner_column
from climber.app.ui.widget import Widget
from climber.base.terms import CARRIED

SLOW_MOTION = 0.25
MOVE_TICKS = 240  # for which a move's words are shown
ORBIT_SPEED = 1.6  # radians a second, by gamepad
KEYS = (
    ("Space", "Play, pause"),
    ("Left Right", "A tick"),
    ("Down Up", "Slower, faster"),
    ("{O}", "Targets and forces"),
    ("LMB", "Drag to scrub or orbit"),
)
PAD_KEYS = (("A", "Play, pause"), ("D-pad", "A tick, the speed"), ("R-stick", "Orbit"))
PAD_SYMBOLS = {"a": key.SPACE, "y": key.O, "b": key.ESCAPE} | {
    "left": key.LEFT,
    "right": key.RIGHT,
    "up": key.UP,
    "down": key.DOWN,
}


class WatchPage(MenuPage):
    """Plays a run that has been simulated already. It closes ``take_view`` when it is closed."""

    shortest_frame = 1 / 60

    def __init__(
        self,
        shell: Shell,
        title: str,
        run: Run,
        view: TakeView,
        speed: float,
        about: str = "",
        moves: Sequence[tuple[int, str]] = (),
    ) -> None:
        """``moves`` are the words for each move, after the tick at which it sets out."""
        super().__init__(shell)
        self._title = title
        self._about = about
        self._moves = moves
        self._run = run
        self.take_view = view
        self.playhead = Playhead([len(run.frames) - 1], 0, 0, speed)
        self._timeline = Timeline(shell.sketch)
        self._gauges = Gauges(shell.sketch)
        self._input = PlaybackInput(self.playhead, self._timeline, view)
        shell.speaker.stop_ambience()

    def widgets(self) -> list[Widget]:
        sketch = self.shell.sketch
        playhead = self.playhead
        box = corner_column(sketch)
        ended = playhead.tick == playhead.last_tick
        toggle = "Pause" if playhead.playing else "Watch again" if ended else "Play"
        return [
            Widget("Back", box(), self.back, value=self.back_key),
            Widget(toggle, box(), playhead.toggle),
            Widget("Slower", box(), lambda: playhead.change_speed(-1)),
            Widget("Faster", box(), lambda: playhead.change_speed(1)),
        ]

    def choose(self, widget: Widget, step: int = 1) -> None:
        super().choose(widget, step)
        self.focus = widget.name if widget.name in ("Slower", "Faster") else ""

    def move(self, right: int, up: int) -> None:
        """The arrows and the sticks belong to the playback."""

    def paint(self, seconds: float) -> None:
        shell = self.shell
        sketch = shell.sketch
        playhead = self.playhead
        run = self._run
        view = self.take_view
        self._input.advance(seconds)
        view.orbit(*(push * ORBIT_SPEED * seconds for push in shell.right_stick))
        view.draw(sketch, shell.quality, run, playhead.tick, seconds, overlay=self._input.overlay)
        tick = math.ceil(playhead.tick)
        banner(sketch, self._title, run.wall.name, self._about)
        easing = seconds if playhead.playing else math.inf  # at rest, one tick's own figures
        if view.frame.state not in CARRIED and shell.options.figures:
            self._gauges.draw(view.frame, run.settings(tick), easing)
        elif view.frame.state not in CARRIED:
            self._gauges.draw_brief(view.frame, run.settings(tick), easing, ())
        self._timeline.bar(run, playhead, 1)
        begun = bisect.bisect_right(self._moves, tick, key=lambda move: move[0])
        latest = [words for at, words in self._moves[:begun][-2:] if tick - at < MOVE_TICKS]
        self._timeline.notes(latest if self._moves else mishaps(run, tick))
        keys = [(shell.window.layout.spell(names), meaning) for names, meaning in KEYS]
        key_list(sketch, PAD_KEYS if shell.using_pad else keys, *self._timeline.keys_corner)

    def close(self) -> None:
        self.take_view.close()

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol in (key.ENTER, key.NUM_ENTER, key.ESCAPE):
            super().on_key_press(symbol, modifiers)
        else:
            self._input.press_key(symbol, modifiers)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._input.release_key(symbol)

    def on_pad_press(self, button: str) -> None:
        self.on_key_press(PAD_SYMBOLS.get(button, 0), 0)

    def on_pad_release(self, button: str) -> None:
        self.on_key_release(PAD_SYMBOLS.get(button, 0), 0)

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        super().on_mouse_press(x, y, button, modifiers)
        self._input.press_button(x * self.shell.units, y * self.shell.units, button)

    def on_mouse_drag(
        self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int
    ) -> None:
        self._input.drag(x * self.shell.units, dx, dy)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._input.release_button()
        super().on_mouse_release(x, y, button, modifiers)

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        self._input.scroll(scroll_y)

    def on_deactivate(self) -> None:
        super().on_deactivate()
        self._input.release_all()
