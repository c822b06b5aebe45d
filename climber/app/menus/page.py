"""A menu, worked by mouse, keyboard or gamepad."""

import time
from typing import TYPE_CHECKING

from pyglet.window import key, mouse

from climber.app.scene import Scene
from climber.app.ui.buttons import BACKDROP, VALUE_WIDTH, draw_control, heading
from climber.app.ui.drawing import clipped
from climber.app.ui.widget import Box, Control, neighbour
from climber.render.gl.sketch import SMALL
from climber.render.materials.palette import MUTED

if TYPE_CHECKING:
    from climber.app.shell import Shell

WAYS = {"up": (0, 1), "down": (0, -1), "left": (-1, 0), "right": (1, 0)}
ARROWS = {key.UP: "up", key.DOWN: "down", key.LEFT: "left", key.RIGHT: "right"}
REPEAT_AFTER, REPEAT_EVERY = 0.4, 0.09  # s, of a way that is held
PUSHED = 0.5  # of a stick's travel
SHEET_WIDTH = 860  # units


class MenuPage(Scene):
    """A subclass lays out its controls afresh for each frame and each event."""

    shortest_frame = 1 / 40

    def __init__(self, shell: "Shell") -> None:
        super().__init__(shell)
        self.focus = ""  # a control's name; the first has it if no other does
        self._pressed: str | None = None
        self._held, self._repeat_at = "", 0.0
        self._stick = self._stick_way()  # one that is already pushed does nothing

    def controls(self) -> list[Control]:
        raise NotImplementedError

    def paint(self, seconds: float) -> None:
        """Draw what lies behind the controls."""
        self.shell.sketch.clear(BACKDROP)

    def back(self) -> None:
        self.shell.pop()

    @property
    def left(self) -> float:
        """Of a sheet in the middle of the screen."""
        return (self.shell.sketch.width - SHEET_WIDTH) / 2

    def paint_sheet(self, title: str) -> None:
        """A heading, and at the foot the note of the control that has the focus."""
        sketch = self.shell.sketch
        sketch.clear(BACKDROP)
        heading(sketch, title, self.left, sketch.height - 56, SHEET_WIDTH)
        note = clipped(sketch, self.focused(self.controls()).note, SMALL, SHEET_WIDTH - 160)
        sketch.text(note, self.left + 160, 37, SMALL, MUTED)

    def back_button(self) -> Control:
        return Control(
            "Back",
            Box(self.left, 20, 140, 44),
            self.back,
            value="B" if self.shell.using_pad else "Esc",
        )

    def focused(self, controls: list[Control]) -> Control:
        return next((each for each in controls if each.name == self.focus), controls[0])

    def frame(self, seconds: float) -> None:
        if (way := self._stick_way()) != self._stick:
            self._stick = way
            self._hold(way)
        if self._held and time.monotonic() > self._repeat_at:
            self._repeat_at = time.monotonic() + REPEAT_EVERY
            self.move(*WAYS[self._held])
        self.paint(seconds)
        self.shell.sketch.flush()
        focused = self.focused(controls := self.controls())
        for control in controls:
            if control.paint:
                control.paint(control.box, control is focused)
            else:
                draw_control(self.shell.sketch, control, focused=control is focused)

    @property
    def sets_quality(self) -> bool:
        return False

    def move(self, right: int, up: int) -> None:
        focused = self.focused(controls := self.controls())
        if right and focused.adjust:
            focused.adjust(right)
        else:
            self.focus = neighbour(controls, focused, right, up).name
        self.shell.speaker.cue("move")

    def choose(self, control: Control, step: int = 1) -> None:
        self.focus = control.name
        self.shell.speaker.cue("choose")
        if control.choose:
            control.choose()
        elif control.adjust:
            control.adjust(step)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        if symbol in ARROWS:
            self._hold(ARROWS[symbol])
        elif symbol in (key.ENTER, key.NUM_ENTER):
            self.choose(self.focused(self.controls()))
        elif symbol == key.ESCAPE:
            self.shell.speaker.cue("back")
            self.back()

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self.on_pad_release(ARROWS.get(symbol, "no way"))

    def on_pad_press(self, button: str) -> None:
        if button in WAYS:
            self._hold(button)
        elif button in ("a", "b"):
            self.on_key_press(key.ENTER if button == "a" else key.ESCAPE, 0)

    def on_pad_release(self, button: str) -> None:
        if button == self._held:
            self._held = ""

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        if (control := self._under(x, y)) and control.name != self.focus and (dx or dy):
            self.focus = control.name
            self.shell.speaker.cue("move")

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        control = self._under(x, y) if button == mouse.LEFT else None
        self._pressed = control.name if control else None

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        pressed, self._pressed = self._pressed, None
        if (control := self._under(x, y)) and control.name == pressed:
            from_right = control.box.x + control.box.width - x * self.shell.units
            self.choose(control, -1 if VALUE_WIDTH * 2 / 3 < from_right < VALUE_WIDTH + 20 else 1)

    def on_deactivate(self) -> None:
        self._held, self._pressed = "", None

    def _under(self, x: float, y: float) -> Control | None:
        units = self.shell.units
        return next((c for c in self.controls() if c.box.holds(x * units, y * units)), None)

    def _hold(self, way: str) -> None:
        self._held, self._repeat_at = way, time.monotonic() + REPEAT_AFTER
        if way:
            self.move(*WAYS[way])

    def _stick_way(self) -> str:
        x, y = self.shell.gamepad.left
        way = max(WAYS, key=lambda name: WAYS[name][0] * x + WAYS[name][1] * y)
        return way if max(abs(x), abs(y)) > PUSHED and self.shell.focused else ""
