"""The base of every menu: its focus, and its mouse, keyboard and gamepad input."""

import time

from pyglet.window import key, mouse

from climber.app.scene import Scene
from climber.app.shell import Shell
from climber.app.ui.buttons import draw_menu_button, step_of_click
from climber.app.ui.layout import Box
from climber.app.ui.text import clipped, heading
from climber.app.ui.widget import Widget, neighbour, widget_at
from climber.render.gl.sketch import SMALL
from climber.render.materials.palette import MUTED, rgb

DIRECTIONS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}
ARROWS = {key.UP: "up", key.DOWN: "down", key.LEFT: "left", key.RIGHT: "right"}
REPEAT_AFTER, REPEAT_EVERY = 0.4, 0.09  # s, of a direction that is held
PUSHED = 0.5  # of a stick's travel
SHEET_WIDTH = 860  # units
BACKDROP = rgb(0x161E2A)


def quit_box(screen_height: float, x: float, width: float) -> Box:
    """The row that is kept for quitting: under every other button of its menu, and above Back."""
    return Box(x, screen_height - 642, width, 37)


class MenuPage(Scene):
    """A subclass provides ``widgets``, which is called afresh for each frame and each event."""

    shortest_frame = 1 / 40

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.focus = ""  # a widget's name; the first widget has it if none matches
        self._pressed: str | None = None
        self._held = ""
        self._repeat_at = 0.0
        self._stick = self._stick_direction()  # one that is already pushed does nothing

    def widgets(self) -> list[Widget]:
        raise NotImplementedError

    def paint(self, seconds: float) -> None:
        """Draw what lies behind the widgets."""
        self.shell.sketch.clear(BACKDROP)

    def back(self) -> None:
        self.shell.pop()

    @property
    def left(self) -> float:
        """The left edge of a sheet that is centred on the screen."""
        return (self.shell.sketch.width - SHEET_WIDTH) / 2

    def paint_sheet(self, title: str) -> None:
        """Draw a plain page: its heading, and at the foot the focused widget's tip."""
        sketch = self.shell.sketch
        sketch.clear(BACKDROP)
        heading(sketch, title, self.left, sketch.height - 56, SHEET_WIDTH)
        tip = clipped(sketch, self.focused(self.widgets()).tip, SMALL, SHEET_WIDTH - 160)
        sketch.text(tip, self.left + 160, 37, SMALL, MUTED)

    @property
    def back_key(self) -> str:
        """The label of the key or the gamepad's button that closes a menu."""
        return "B" if self.shell.using_pad else "Esc"

    def back_button(self) -> Widget:
        return Widget("Back", Box(self.left, 20, 140, 44), self.back, value=self.back_key)

    def focused(self, widgets: list[Widget]) -> Widget:
        return next((each for each in widgets if each.name == self.focus), widgets[0])

    def frame(self, seconds: float) -> None:
        if (direction := self._stick_direction()) != self._stick:
            self._stick = direction
            self._hold(direction)
        if self._held and time.monotonic() > self._repeat_at:
            self._repeat_at = time.monotonic() + REPEAT_EVERY
            self.move(*DIRECTIONS[self._held])
        self.paint(seconds)
        self.shell.sketch.flush()
        focused = self.focused(widgets := self.widgets())
        for widget in widgets:
            if widget.paint:
                widget.paint(widget.box, widget is focused)
            else:
                draw_menu_button(self.shell.sketch, widget, focused=widget is focused)

    @property
    def sets_quality(self) -> bool:
        return False

    def move(self, right: int, up: int) -> None:
        """Move the focus, or adjust a setting that has it."""
        focused = self.focused(widgets := self.widgets())
        if right and focused.adjust:
            focused.adjust(right)
        else:
            enabled = [widget for widget in widgets if widget.enabled]
            self.focus = neighbour(enabled, focused, right, up).name
        self.shell.speaker.cue("move")

    def choose(self, widget: Widget, step: int = 1) -> None:
        """Focus a widget and activate it. A setting moves on by ``step``."""
        self.focus = widget.name
        if not widget.enabled:
            return
        self.shell.speaker.cue("choose")
        if widget.activate:
            widget.activate()
        elif widget.adjust:
            widget.adjust(step)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol in ARROWS:
            self._hold(ARROWS[symbol])
        elif symbol in (key.ENTER, key.NUM_ENTER):
            self.choose(self.focused(self.widgets()))
        elif symbol == key.ESCAPE:
            self.shell.speaker.cue("back")
            self.back()

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        if ARROWS.get(symbol) == self._held:
            self._held = ""

    def on_pad_press(self, button: str) -> None:
        if button in DIRECTIONS:
            self._hold(button)
        elif button in ("a", "b"):
            self.on_key_press(key.ENTER if button == "a" else key.ESCAPE, 0)

    def on_pad_release(self, button: str) -> None:
        if button == self._held:
            self._held = ""

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        if (widget := self._under(x, y)) and widget.name != self.focus and (dx or dy):
            self.focus = widget.name
            self.shell.speaker.cue("move")

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        widget = self._under(x, y) if button == mouse.LEFT else None
        self._pressed = widget.name if widget else None

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        pressed = self._pressed
        self._pressed = None
        if (widget := self._under(x, y)) and widget.name == pressed:
            self.choose(widget, step_of_click(widget, x * self.shell.units))

    def on_deactivate(self) -> None:
        self._held = ""
        self._pressed = None

    def _under(self, x: float, y: float) -> Widget | None:
        units = self.shell.units
        return widget_at(self.widgets(), x * units, y * units)

    def _hold(self, direction: str) -> None:
        self._held = direction
        self._repeat_at = time.monotonic() + REPEAT_AFTER
        if direction:
            self.move(*DIRECTIONS[direction])

    def _stick_direction(self) -> str:
        x, y = self.shell.left_stick
        direction = max(
            DIRECTIONS, key=lambda name: DIRECTIONS[name][0] * x + DIRECTIONS[name][1] * y
        )
        return direction if max(abs(x), abs(y)) > PUSHED else ""
