"""Gets an OpenGL context from pyglet, or says what is missing. Importing this touches no GL."""

import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from pyglet.window import BaseWindow

Opened = TypeVar("Opened", bound="BaseWindow")

DEPTH_BITS = (24, 16)  # tried in turn


class NoGraphicsError(RuntimeError):
    """There is no display, no OpenGL library, or no driver for OpenGL 3.3."""


def has_display() -> bool:
    """Whether there may be a screen. Only X11 systems can say beforehand that there is none."""
    return sys.platform in ("win32", "darwin") or bool(os.environ.get("DISPLAY"))


@contextmanager
def _keeping_signal_handlers() -> Iterator[None]:
    """On macOS, pyglet takes these signals over, and would end the process with no clean-up."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            if handler is not None and signal.getsignal(number) is not handler:
                signal.signal(number, handler)


@_keeping_signal_handlers()
def open_window(create: Callable[[Any], Opened]) -> Opened:
    """Call ``create`` with OpenGL configurations until one works. It may import ``pyglet.gl``."""
    # A missing display, library or driver each raises an exception of its own, some on import.
    try:
        import pyglet

        pyglet.options.shadow_window = False
        pyglet.options.debug_gl = False  # or every call is followed by a check for errors
        from pyglet.gl import Config
    except Exception as error:
        raise NoGraphicsError(str(error) or type(error).__name__) from error
    failure: Exception | None = None
    for bits in DEPTH_BITS:
        config = Config(  # type: ignore[abstract]
            major_version=3, minor_version=3, double_buffer=True, depth_size=bits
        )
        try:
            window = create(config)
        except Exception as error:
            failure = error
            continue
        if window.context.get_info().have_version(3, 3):
            return window
        window.close()
        raise NoGraphicsError("the driver is older than OpenGL 3.3")
    raise NoGraphicsError(str(failure) or type(failure).__name__) from failure


def open_hidden_window() -> "BaseWindow":
    """A context to draw off the screen: on the display if there is one, or else through EGL."""
    import pyglet

    # pyglet settles on a platform when its GL module is first imported.
    if not has_display() and "pyglet.gl" not in sys.modules:
        pyglet.options.headless = True

    def create(config: Any) -> "BaseWindow":
        from pyglet.window import Window

        window: BaseWindow = Window(16, 16, visible=False, config=config)
        return window

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # EGL warns when it has no device; software then draws
        return open_window(create)
