"""The keys and the mouse of anything that is watched: a replay, the beta or the last fall."""

import time

from pyglet.window import key, mouse

from climber.app.input.mouse import ORBIT_PER_PIXEL, ZOOM_PER_NOTCH, wheel_notches
from climber.app.replay.playhead import Playhead
from climber.app.replay.take_view import TakeView
from climber.app.replay.timeline import Timeline
from climber.base.terms import TICKS_PER_SECOND

REPEAT_AFTER, REPEAT_EVERY = 0.35, 0.05  # s, of an arrow that is held down
STEPS = {key.LEFT: -1, key.RIGHT: 1}


class PlaybackInput:
    """Moves a playhead, and the camera of ``take_view``. Places are in the sketch's units."""

    def __init__(self, playhead: Playhead, timeline: Timeline, take_view: TakeView) -> None:
        self._playhead = playhead
        self._timeline = timeline
        self.take_view = take_view
        self.overlay = False  # of targets and forces
        self._scrubbing = False
        self._held: tuple[int, float] | None = None  # an arrow's ticks, and when it next repeats

    def advance(self, seconds: float) -> None:
        """Play on by some real time, or step while an arrow is held."""
        if self._held and (now := time.perf_counter()) >= self._held[1]:
            self._playhead.step(self._held[0])
            self._held = self._held[0], now + REPEAT_EVERY
        if not self._scrubbing:
            self._playhead.advance(seconds)

    def press_key(self, symbol: int, modifiers: int) -> None:
        playhead = self._playhead
        match symbol:
            case key.SPACE | key.P:
                playhead.toggle()
            case key.LEFT | key.RIGHT:
                ticks = STEPS[symbol] * (TICKS_PER_SECOND if modifiers & key.MOD_SHIFT else 1)
                playhead.step(ticks)
                self._held = ticks, time.perf_counter() + REPEAT_AFTER
            case key.UP | key.DOWN:
                playhead.change_speed(1 if symbol == key.UP else -1)
            case key.HOME | key.R:
                playhead.seek(0)
            case key.END:
                playhead.step(playhead.last_tick)
            case key.O:
                self.overlay = not self.overlay
            case key.F:
                self.take_view.camera.first_person = not self.take_view.camera.first_person
            case key.V:
                self.take_view.recentre()

    def release_key(self, symbol: int) -> None:
        if symbol in STEPS:
            self._held = None

    def press_button(self, x: float, y: float, button: int) -> None:
        """Start to scrub, if it is on the bar."""
        self._scrubbing = button == mouse.LEFT and self._timeline.covers(x, y)
        self.drag(x, 0, 0)

    def drag(self, x: float, right: float, up: float) -> None:
        """Scrub to ``x``, or orbit by these pixels."""
        if self._scrubbing:
            self._playhead.seek(round(self._timeline.share_at(x) * self._playhead.last_tick))
        else:
            self.take_view.orbit(-right * ORBIT_PER_PIXEL, -up * ORBIT_PER_PIXEL)

    def release_button(self) -> None:
        self._scrubbing = False

    def scroll(self, amount: float) -> None:
        self.take_view.camera.zoom(ZOOM_PER_NOTCH ** wheel_notches(amount))

    def release_all(self) -> None:
        self._held = None
        self._scrubbing = False
