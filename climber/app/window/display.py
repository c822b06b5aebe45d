"""Opens the game's window, or says why it cannot. Importing this touches no GL."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from climber.render.gl.context import NoGraphicsError, has_display, open_window

if TYPE_CHECKING:
    from climber.app.window.window import Window

LINUX_PACKAGES = "libgl1 libegl1 libgl1-mesa-dri libglx-mesa0"


class NoDisplayError(RuntimeError):
    """No window can be opened. The message says what is missing and what to install."""


def open_game_window() -> "Window":
    """A window with an OpenGL 3.3 context."""
    try:
        window = _open()
    except NoDisplayError as error:
        _report(str(error))
        raise
    _report("")
    return window


def _report(obstacle: str) -> None:
    """Tell play.py, which shows the set-up's progress until this window opens or cannot."""
    if path := os.environ.pop("CLIMBER_WINDOW_REPORT", None):
        with suppress(OSError):
            Path(path).write_text(f"{obstacle}\n", encoding="utf-8")


def _open() -> "Window":
    if not has_display():
        raise NoDisplayError(
            "DISPLAY is not set. Start the game from a desktop session "
            "(under Wayland, install Xwayland), or connect with `ssh -X`."
        )

    def create(config: Any) -> "Window":
        from climber.app.window.window import Window

        return Window(config)

    try:
        window = open_window(create)
    except NoGraphicsError as error:
        advice = (
            "Install or update the graphics driver."
            if sys.platform in ("win32", "darwin")
            else "Check that DISPLAY names a running X server, and install Mesa "
            f"(on Debian or Ubuntu: apt install {LINUX_PACKAGES})."
        )
        cause = str(error).rstrip(".")
        raise NoDisplayError(f"{cause}. The game needs OpenGL 3.3. {advice}") from error
    window.read_layout()
    return window
