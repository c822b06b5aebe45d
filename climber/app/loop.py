"""The running game: what each key does, and what goes into each frame."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from functools import partial
from pathlib import Path

from climber.app import screens, tuning
from climber.app.attempt import Attempt
from climber.app.bindings import bindings_path, load_bindings
from climber.app.coach import LIMB_NAMES, Coach
from climber.app.events import Events
from climber.app.hud import Hud
from climber.app.stage import Stage
from climber.app.window import Window, key_names
from climber.errors import InputError
from climber.render.gl.sketch import Sketch
from climber.sim.settings import Settings
from climber.terms import FEET, HANDS
from climber.wall.catalog import DEFAULT_WALL, load_wall, shipped_walls
from climber.wall.model import Wall

SHORTEST_FRAME = 1 / 240  # s, for a driver that does not wait for the display
LOADING_FRAME = 1 / 15  # s. The rest of the time belongs to the loading.
LAYOUT = (900, 720)  # units that the screen is at least wide and high
SMALLEST_SCALE = 0.4  # pixels to a unit
ORBIT_SPEED = 1.6  # radians a second, by key
ZOOM_SPEED = 2.5  # factor a second, by key


class Game:
    """The game in a window."""

    def __init__(self, window: Window, wall: Wall, settings: Settings) -> None:
        self.window = window
        self.settings = self._first_settings = settings
        self.stage: Stage | None = None
        self.assisted = True
        self.paused = self.helping = self.overlay = False
        bindings = load_bindings(bindings_path(), key_names())
        self._labels = bindings.labels
        self._sketch = Sketch()
        self.hud, self.coach = Hud(self._sketch, self._labels), Coach(self._labels)
        self._walls, self._wall_index = _rota(wall)
        self._loading: Future[Attempt] | None = None
        self._load()
        self.events = Events(bindings, self)
        window.push_handlers(self.events)

    @property
    def loading(self) -> bool:
        """Whether a wall is being made ready."""
        return self._loading is not None

    @property
    def _running(self) -> bool:
        return not (self.paused or self.helping or self.loading)

    def frames(self) -> Iterator[None]:
        """Play until the window is closed, yielding when each frame is drawn and not yet shown."""
        last = time.perf_counter()
        while not self.window.has_exit:
            self.window.switch_to()
            self.window.dispatch_events()
            now = time.perf_counter()
            self._frame(now - last)
            yield
            self.window.flip()
            last, shortest = now, LOADING_FRAME if self.loading else SHORTEST_FRAME
            time.sleep(max(now + shortest - time.perf_counter(), 0.0))

    def act(self, action: str) -> None:
        """Do what a key asks for when it goes down."""
        if (stage := self.stage) is None or self.loading:
            return
        limbs = FEET if self.events.holding("feet") else HANDS
        match action:
            case "pause":
                self.paused, self.helping = self._running, False
            case "help":
                self.helping = not self.helping
            case "overlay":
                self.overlay = not self.overlay
            case "assist":
                self.assisted = not self.assisted
            case "recentre":
                stage.camera.recentre()
            case "restart":
                self.paused = self.helping = False
                stage.restart()
            case "next_wall" | "previous_wall":
                self._wall_index += 1 if action == "next_wall" else -1
                self._load()
            case "let_go_left" | "let_go_right" if self._running:
                stage.player.let_go(limbs[action == "let_go_right"])
            case "let_go_all" if self._running:
                stage.player.let_go(*HANDS, *FEET)
            case _ if change := self._tunings().get(action):
                self.settings = stage.attempt.simulation.settings = change(self.settings)

    def take(self, limb: int) -> None:
        """Start aiming a limb."""
        if self.stage and self._running:
            self.stage.player.take(limb)

    def place(self, limb: int) -> None:
        """Send an aimed limb to what is under the cursor."""
        if self.stage:
            self.stage.player.place(limb, self.stage.pick(self.events.mouse))

    def handle_camera(self, right: float, up: float, zoom: float) -> None:
        """Orbit and zoom."""
        if self.stage:
            self.stage.camera.orbit(right, up)
            self.stage.camera.zoom(zoom)

    def _tunings(self) -> dict[str, Callable[[Settings], Settings]]:
        return {
            "less_budget": partial(tuning.stepped_budget, direction=-1),
            "more_budget": partial(tuning.stepped_budget, direction=1),
            "less_share": partial(tuning.stepped_share, direction=-1),
            "more_share": partial(tuning.stepped_share, direction=1),
            "next_law": tuning.next_law,
            "preset": lambda settings: settings.with_preset(tuning.PRESET),
            "first_settings": lambda _: self._first_settings,
        }

    def _load(self) -> None:
        """Make the simulation on another thread, so that the window stays alive."""
        wall = self._walls[self._wall_index % len(self._walls)]
        loading: Future[Attempt] = Future()

        def work() -> None:
            try:
                loading.set_result(Attempt(wall, self.settings))
            except Exception as error:
                loading.set_exception(error)

        self._loading, self._loading_name, self._loading_for = loading, wall.name, 0.0
        # A daemon, so that closing the window need not wait for the compiler.
        threading.Thread(target=work, daemon=True).start()

    def _enter(self, loaded: Future[Attempt]) -> None:
        self._loading = None
        try:
            attempt = loaded.result()
        except InputError as error:
            if self.stage is None:
                raise
            self.coach.notify(f"Cannot climb {self._loading_name}: {error}")
            return
        if self.stage:
            self.stage.close()
            self.coach.notify(attempt.wall.description)
        self.stage = Stage(attempt, self.window.get_size())
        self.paused = self.helping = False

    def _frame(self, seconds: float) -> None:
        if self._loading and self._loading.done():
            self._enter(self._loading)
            seconds = 0.0
        width, height = self.window.get_framebuffer_size()
        pixels = max(width, 1), max(height, 1)  # a minimised window has none
        scale = max(min(width / LAYOUT[0], height / LAYOUT[1]), SMALLEST_SCALE)
        self._sketch.begin(pixels, scale)
        if self.stage and not self.loading:
            self._play(self.stage, seconds)
        else:
            self._loading_for += seconds
            screens.loading(self._sketch, self._loading_name, self._loading_for)
        self._sketch.flush()

    def _play(self, stage: Stage, seconds: float) -> None:
        axis, feet = self.events.axis, self.events.holding("feet")
        stick = axis("left", "right"), axis("down", "up"), axis("hips_in", "hips_out")
        cursor = stage.pick(self.events.mouse)
        if self._running:
            events = stage.advance(seconds, cursor, stick, assisted=self.assisted)
            self.coach.watch(seconds, events, moved=any(stick))
            if (hand := stage.player.waiting) is not None:
                self.coach.notify(f"The {LIMB_NAMES[1 - hand]} needs a hold first.")
        self.handle_camera(
            axis("orbit_left", "orbit_right") * ORBIT_SPEED * seconds,
            axis("orbit_down", "orbit_up") * ORBIT_SPEED * seconds,
            ZOOM_SPEED ** (axis("zoom_out", "zoom_in") * min(seconds, 1.0)),
        )
        stage.look(seconds, self.window.get_size(), moving=any(stick))
        stage.draw(self._sketch, cursor, feet=feet, overlay=self.overlay)

        attempt = stage.attempt
        self.hud.title(attempt.wall.name, attempt.ending or attempt.frame)
        self.hud.gauges(attempt.frame, self.settings, seconds)
        self.hud.drive(self.settings, assisted=self.assisted)
        self.hud.buttons(stage.player.aiming, feet=feet)
        self.hud.advice("" if attempt.ending else self.coach.line)
        if self.helping:
            self._sketch.flush()
            screens.controls(self._sketch, self._labels)
        elif self.paused:
            screens.paused(self._sketch, self._labels)
        elif attempt.ending:
            screens.ending(self._sketch, attempt.ending, self._labels)


def _rota(first: Wall) -> tuple[list[Wall], int]:
    """The walls to step through, steepest last, and the place of the first among them."""
    others = [load_wall(name) for name in shipped_walls() if name != DEFAULT_WALL]
    others.sort(key=lambda wall: max(panel.overhang for panel in wall.panels))
    walls = [load_wall(DEFAULT_WALL), *others]
    for index, wall in enumerate(walls):
        if Path(wall.source) == Path(first.source):
            walls[index] = first
            return walls, index
    return [first, *walls], 0
