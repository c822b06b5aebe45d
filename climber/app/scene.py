"""One screen of the game: a menu, a climb or the editor."""

from pathlib import Path

WINDOW_EVENTS = (
    *("on_key_press", "on_key_release", "on_text", "on_text_motion"),
    *("on_mouse_press", "on_mouse_release", "on_mouse_drag", "on_mouse_motion", "on_mouse_scroll"),
    *("on_activate", "on_deactivate"),
)
PAD_EVENTS = ("on_pad_press", "on_pad_release")


class Scene:
    """Only the top scene is drawn and gets events. Mouse positions are in the window's units."""

    shortest_frame = 1 / 60  # s, for a driver that does not wait for the display

    @property
    def captures_mouse(self) -> bool:
        return False

    @property
    def loading(self) -> bool:
        """Whether it has only a loading screen to show."""
        return False

    @property
    def sets_quality(self) -> bool:
        """Whether its frame times should steer the automatic graphics quality."""
        return True

    def frame(self, seconds: float) -> None:
        """Move on by some real time, and draw."""

    def rest(self, spent: float) -> float:
        """The seconds to wait for the next frame, after one that took this long."""
        return self.shortest_frame - spent

    def resume(self) -> None:
        """The scene that covered this one has closed."""

    def close(self) -> None:
        """Free what it holds: it has left the stack, or the window is closing."""

    def on_key_press(self, symbol: int, modifiers: int) -> None: ...

    def on_key_release(self, symbol: int, modifiers: int) -> None: ...

    def on_text(self, text: str) -> None: ...

    def on_text_motion(self, motion: int) -> None: ...

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None: ...

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None: ...

    def on_mouse_drag(
        self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int
    ) -> None: ...

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None: ...

    def on_mouse_scroll(self, x: float, y: float, scroll_x: float, scroll_y: float) -> None: ...

    def on_file_drop(self, x: float, y: float, path: Path) -> bool:
        """Return whether it has taken a file that was dropped on the window."""
        return False

    def on_pad_press(self, button: str) -> None: ...

    def on_pad_release(self, button: str) -> None: ...

    def on_activate(self) -> None: ...

    def on_deactivate(self) -> None:
        """The window has lost the focus, or another scene has covered this one."""
