"""The replay window: what each key does, and what goes into each frame."""

import math
import time
from collections.abc import Callable

from pyglet.window import key, mouse

from climber.app.hud.gauges import Gauges
from climber.app.hud.messages import MOST_SLIPS
from climber.app.hud.panels import HudPanels
from climber.app.input.mouse import ORBIT_PER_PIXEL, ZOOM_PER_NOTCH, wheel_notches
from climber.app.replay.playhead import Playhead
from climber.app.replay.take_view import TakeView, recent
from climber.app.replay.timeline import Timeline
from climber.app.ui.layout import begin
from climber.app.window.window import Window
from climber.base.terms import CARRIED, TICKS_PER_SECOND
from climber.render.gl.scene import usual_quality
from climber.render.gl.sketch import Sketch
from climber.render.quality import QualityGovernor
from climber.sim.replay.reader import Replay

SHORTEST_FRAME = 1 / 60  # s, for a driver that does not wait for the display
REPEAT_AFTER, REPEAT_EVERY = 0.35, 0.05  # s, of an arrow that is held down
STEPS = {key.LEFT: -1, key.RIGHT: 1}


class ReplayViewer:
    """A replay in a window. It simulates nothing."""

    def __init__(self, window: Window, replay: Replay, playhead: Playhead) -> None:
        self.window = window
        self.replay = replay
        self.playhead = playhead
        self.overlay = False
        self.panels = True
        self._sketch = sketch = Sketch()
        self.timeline = Timeline(sketch)
        self._gauges = Gauges(sketch)
        self._hud = HudPanels(sketch, {})
        self.take_view = TakeView(replay.takes[playhead.take])
        self.notes: list[str] = []
        self._governor = QualityGovernor(usual_quality())
        self._scrubbing = False
        self._held: tuple[int, float] | None = None  # an arrow's ticks, and when it next repeats
        window.set_caption(f"Climber: {replay.source}")
        window.push_handlers(self)

    def run(self, after_frame: Callable[[], object] | None = None) -> None:
        """Until the window is closed. It calls back when each frame is drawn and not yet shown."""
        self.draw(0.0)  # so that the first event finds the panels in their places
        self.window.run(self, after_frame)

    def draw(self, seconds: float) -> None:
        playhead = self.playhead
        sketch = self._sketch
        if self._held and (now := time.perf_counter()) >= self._held[1]:
            playhead.step(self._held[0])
            self._held = self._held[0], now + REPEAT_EVERY
        if not self._scrubbing:
            playhead.advance(seconds)
        take = self.replay.takes[playhead.take]
        if take.wall is not self.take_view.wall:
            self.take_view.close()
            self.take_view = TakeView(take)
        begin(sketch, self.window.get_framebuffer_size())
        quality = self._governor.quality
        self.take_view.draw(sketch, quality, take, playhead.tick, seconds, overlay=self.overlay)
        if self.panels:
            self._draw_panels(seconds)

    def shown(self, spent: float) -> None:
        self._governor.record_frame(spent)

    def rest(self, spent: float) -> float:
        return SHORTEST_FRAME - spent

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        playhead = self.playhead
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
            case key.N | key.B:
                playhead.change_take(1 if symbol == key.N else -1)
            case key.O:
                self.overlay = not self.overlay
            case key.H:
                self.panels = not self.panels
            case key.F:
                self.take_view.camera.first_person = not self.take_view.camera.first_person
            case key.V:
                self.take_view.recentre()
            case key.ESCAPE:
                self.window.on_close()

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        if symbol in STEPS:
            self._held = None

    def on_deactivate(self) -> None:
        self._held = None
        self._scrubbing = False

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        on_bar = self.panels and self.timeline.covers(x * self._units, y * self._units)
        self._scrubbing = on_bar and button == mouse.LEFT
        self.on_mouse_drag(x, y, 0, 0, button, modifiers)

    def on_mouse_drag(
        self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int
    ) -> None:
        if self._scrubbing:
            share = self.timeline.share_at(x * self._units)
            self.playhead.seek(round(share * self.playhead.last_tick))
        else:
            self.take_view.orbit(-dx * ORBIT_PER_PIXEL, -dy * ORBIT_PER_PIXEL)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._scrubbing = False

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None:
        notches = wheel_notches(scroll_y)
        self.take_view.camera.zoom(ZOOM_PER_NOTCH**notches)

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
        events = [event for _, event in recent(take, frame.tick)]
        slips = [event.detail for event in events if event.kind == "slip"]
        blocks = [
            event.detail
            for event in events
            if event.kind == "blocked" and event.hold in frame.aimed_holds
        ]
        warned = self.replay.warning and take is takes[-1]
        self.notes = [*([self.replay.warning] if warned else []), *slips[:MOST_SLIPS], *blocks[-1:]]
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
