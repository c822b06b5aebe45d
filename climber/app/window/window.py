"""The game's window, which behaves the same on every system."""

import string
from collections.abc import Callable
from typing import Any

from pyglet.window import key

from climber.app.window.keyboard_layout import BY_PLACE, KeyboardLayout
from climber.app.window.loop import Content, FrameLoop
from climber.app.window.native import KEY_EVENTS, PC_PLACES, NativeWindow

SIZE = (1280, 720)
SMALLEST = (480, 360)
# Each key's symbol, by its name in the bindings.
SYMBOLS: dict[str, int] = {
    name.lstrip("_"): symbol
    for name, symbol in vars(key).items()
    if isinstance(symbol, int) and key.symbol_string(symbol) == name
}
_MAC_FULL_SCREEN = key.MOD_CTRL | key.MOD_COMMAND  # with F, as macOS keeps F11 for itself


class Window(NativeWindow):  # type: ignore[misc]  # each system has its own
    """A key's symbol names its place on a US keyboard; but in a shortcut, the letter on its cap."""

    def __init__(self, config: Any) -> None:
        self.captured = False
        self.layout = KeyboardLayout()
        self._loop: FrameLoop | None = None
        self._size_before_full_screen = SIZE
        super().__init__(*SIZE, caption="Climber", resizable=True, config=config, file_drops=True)
        self.set_minimum_size(*SMALLEST)

    def run(self, content: Content, after_frame: Callable[[], object] | None = None) -> None:
        """Show something, and handle events, until the window is asked to close."""
        self._loop = FrameLoop(self, content, after_frame)
        try:
            self._loop.run()
        finally:
            self._loop = None

    def draw(self, dt: float) -> None:
        """pyglet calls this, also while Windows or macOS holds its loop up to drag the window."""
        if self._loop:
            self._loop.poll()

    def dispatch_event(self, event: str, *arguments: Any) -> None:
        """Every event of pyglet's passes through here on its way to the handlers."""
        arguments = self.corrected(event, arguments)
        if event in KEY_EVENTS and arguments[0] is None:  # macOS has no symbol for some keys
            return
        if event == "on_key_press":
            self.read_layout()  # pyglet has no event for a change of layout
            arguments = self._as_shortcut(*arguments)
        if self._loop:
            self._loop.guard(super().dispatch_event, event, *arguments)
        else:
            super().dispatch_event(event, *arguments)

    def capture_mouse(self, captured: bool) -> None:
        """Hide the cursor and keep it in the window, or give it back."""
        if captured != self.captured:
            self.captured = captured
            self.set_exclusive_mouse(captured)

    def fill_screen(self, filled: bool) -> None:
        """Go to full screen, or come back."""
        self.capture_mouse(False)
        if filled:
            self._size_before_full_screen = self.size_in_points()
            self.set_fullscreen(True)
        else:  # left to itself, pyglet takes a Retina display's pixels for points
            width, height = self._size_before_full_screen
            self.set_fullscreen(False, width=width, height=height)
        self.forget_keys()  # X11 makes a new window
        self.switch_to()

    def on_resize(self, width: int, height: int) -> None:
        """Release the mouse, to be captured again; pyglet would keep it at the old middle."""
        super().on_resize(width, height)
        self.capture_mouse(False)

    def on_key_press(self, symbol: int, modifiers: int) -> None:
        """Quit on Ctrl+Q. pyglet would on Escape, which is for pausing."""
        if symbol == key.Q and modifiers & key.MOD_ACCEL:
            self.on_close()

    def on_close(self) -> None:
        """The loop ends at its next turn. The context stays until the scenes have closed."""
        self.has_exit = True

    def on_activate(self) -> None:
        """On macOS, pyglet has just caught the mouse again if it was caught when the focus left."""
        self.set_exclusive_mouse(self.captured)
        self.read_layout()

    def on_deactivate(self) -> None:
        self.forget_keys()

    def read_layout(self) -> None:
        """Bring ``layout`` up to date. It stays the same object for as long as nothing changes."""
        characters = {
            key_name(place): text
            for place, text in self.characters().items()
            if text.strip() and text.isprintable() and chr(place) not in string.digits
        }  # The digits stay digits, though AZERTY has them behind Shift.
        names = {
            place: key_name(ord(text))
            for place, text in characters.items()
            if len(text) == 1 and text.isascii()
        }
        if (layout := KeyboardLayout(characters, names, self.accelerator)) != self.layout:
            self.layout = layout

    def _as_shortcut(self, symbol: int, modifiers: int) -> tuple[int, int]:
        if not modifiers & key.MOD_ACCEL:
            return symbol, modifiers
        name = self.layout.shortcut_at(key_name(symbol))
        if name == "F" and modifiers & _MAC_FULL_SCREEN == _MAC_FULL_SCREEN:
            return key.F11, 0
        return SYMBOLS.get(name or "", key.user_key(symbol)), modifiers


Window.register_event_type("on_pad_press")
Window.register_event_type("on_pad_release")


def key_name(symbol: int) -> str:
    """A key's name in the bindings, such as ``W``, ``1`` or ``UP``."""
    return key.symbol_string(symbol).lstrip("_")


def key_names() -> list[str]:
    """Every name that a binding may use."""
    return [*SYMBOLS, *(BY_PLACE + key_name(place) for place in PC_PLACES.values())]
