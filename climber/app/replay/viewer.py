"""The replay window: what each key does, and what goes into each frame."""

import math
from collections.abc import Callable

from pyglet.window import key

from climber.app.hud.gauges import Gauges
from climber.app.hud.panels import HudPanels
from climber.app.replay.playback_input import PlaybackInput
from climber.app.replay.playhead import Playhead
from climber.app.replay.take_view import TakeView, mishaps
from climber.app.replay.timeline import Timeline
from climber.app.ui.layout import begin
from climber.app.window.window import Window
from climber.base.terms import CARRIED
from climber.render.gl.scene import usual_quality
from climber.render.gl.sketch import Sketch
from climber.render.quality import QualityGovernor
from climber.sim.replay.reader import Replay

SHORTEST_FRAME = 1 / 60  # s, for a driver that does not wait for the display


class ReplayViewer:
    """A replay in a window. It simulates nothing."""

    def __init__(self, window: Window, replay: Replay, playhead: Playhead) -> None:
        self.window = window
        self.replay = replay
        self.playhead = playhead
        self.panels = True
        self._sketch = sketch = Sketch()
        self.timeline = Timeline(sketch)
        self._gauges = Gauges(sketch)
        self._hud = HudPanels(sketch, {})
        self._input = PlaybackInput(playhead, self.timeline, TakeView(replay.takes[playhead.take]))
        self.notes: list[str] = []
        self._governor = QualityGovernor(usual_quality())
        window.set_caption(f"Climber: {replay.source}")
        window.push_handlers(self)

    @property
    def take_view(self) -> TakeView:
        return self._input.take_view

    def run(self, after_frame: Callable[[], object] | None = None) -> None:
        """Until the window is closed. It calls back when each frame is drawn and not yet shown."""
        self.draw(0.0)  # so that the first event finds the panels in their places
        self.window.run(self, after_frame)

    def draw(self, seconds: float) -> None:
        playhead = self.playhead
        sketch = self._sketch
        self._input.advance(seconds)
        take = self.replay.takes[playhead.take]
        if take.wall is not self.take_view.wall:
            self.take_view.close()
            self._input.take_view = TakeView(take)
        begin(sketch, self.window.get_framebuffer_size())
        quality = self._governor.quality
        overlay = self._input.overlay
        self.take_view.draw(sketch, quality, take, playhead.tick, seconds, overlay=overlay)
        if self.panels:
            self._draw_panels(seconds)

    def shown(self, spent: float) -> None:
        self._governor.record_frame(spent)

    def rest(self, spent: float) -> float:
        return SHORTEST_FRAME - spent

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        match symbol:
            case key.N | key.B:
                self.playhead.change_take(1 if symbol == key.N else -1)
            case key.H:
                self.panels = not self.panels
            case key.ESCAPE:
                self.window.on_close()
            case _:
                self._input.press_key(symbol, modifiers)

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._input.release_key(symbol)

    def on_deactivate(self) -> None:
        self._input.release_all()

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        if self.panels:
            self._input.press_button(x * self._units, y * self._units, button)

    def on_mouse_drag(
        self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int
    ) -> None:
        self._input.drag(x * self._units, dx, dy)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._input.release_button()

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        self._input.scroll(scroll_y)

    @property
    def _units(self) -> float:
        """The sketch's units in one of the mouse's."""
        return self._sketch.width / max(int(self.window.get_size()[0]), 1)

    def _draw_panels(self, seconds: float) -> None:
        playhead = self.playhead
        takes = self.replay.takes
        frame = self.take_view.frame
        take = takes[playhead.take]
        settings = take.settings(frame.tick)
        warned = self.replay.warning and take is takes[-1]
        self.notes = [*([self.replay.warning] if warned else []), *mishaps(take, frame.tick)]
        state = frame.state if frame.outcome == "unfinished" else frame.outcome
        self._hud.title(take.wall.name, frame.t, "")
        # At rest the gauges give one tick's own figures, which is what stepping is for.
        if frame.state not in CARRIED:
            self._gauges.draw(frame, settings, seconds if playhead.playing else math.inf)
        if take.wall.wind:
            self._hud.wind(take.wall.wind, frame, self.take_view.view)
        self.timeline.side(settings, f"{state}, seen" if frame.seen else state, self.window.layout)
        self.timeline.bar(take, playhead, len(takes))
        self.timeline.notes(self.notes)
        self._sketch.flush()
