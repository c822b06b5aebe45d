"""Paces a window's frames inside pyglet's event loop."""

import time
from collections.abc import Callable
from typing import Any, Protocol

import pyglet

from climber.app.window.native import SystemWindow

POLL = 1 / 240  # s between looks at whether a frame is due, and so the shortest frame


class Content(Protocol):
    """What a window shows."""

    def draw(self, seconds: float) -> None:
        """Move on by some real time, and draw."""

    def shown(self, spent: float) -> None:
        """The frame is now on the screen, and took this many seconds."""

    def rest(self, spent: float) -> float:
        """The seconds to wait after such a frame. An event may cut them short."""


class FrameLoop:
    """``after_frame`` is called when each frame is drawn and not yet shown."""

    def __init__(
        self, window: SystemWindow, content: Content, after_frame: Callable[[], object] | None
    ) -> None:
        self._window = window
        self._content = content
        self._after_frame = after_frame
        self._began = time.perf_counter()  # the last frame
        self._spent: float | None = None  # on it
        self._failure: BaseException | None = None

    def run(self) -> None:
        """Until the window is asked to close, or something in a frame or an event raises."""
        pyglet.app.run(POLL)
        if self._failure:
            raise self._failure

    def poll(self) -> None:
        """Draw a frame if one is due."""
        if self._window.has_exit or self._failure:
            pyglet.app.exit()
        else:
            self.guard(self._draw_if_due)

    def guard(self, function: Callable[..., object], *arguments: Any) -> None:
        """Keep an exception for ``run`` to raise. Windows and macOS call us from C, and drop it."""
        try:
            function(*arguments)
        except BaseException as error:
            self._failure = self._failure or error

    def _draw_if_due(self) -> None:
        window = self._window
        content = self._content
        now = time.perf_counter()
        if self._spent is not None:
            rest = max(content.rest(self._spent) - POLL / 2, window.event_time)
            if now < self._began + self._spent + rest:
                return
        seconds = now - self._began
        self._began = now
        window.switch_to()
        content.draw(seconds)
        if self._after_frame:
            self._after_frame()
        window.flip()
        self._spent = time.perf_counter() - now
        content.shown(self._spent)
