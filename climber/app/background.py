"""Work that the window does not wait for."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from climber.wall.model import Wall

T = TypeVar("T")


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start on another thread: a daemon, so that closing the window need not wait for it."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class LatestResult(Generic[T]):
    """Works on another thread for the latest wall, and skips those that came and went meanwhile."""

    def __init__(self, work: Callable[[Wall], T]) -> None:
        self.done: tuple[Wall, T] | None = None
        self._work = work
        self._running: Future[tuple[Wall, T]] | None = None

    def update(self, wall: Wall) -> bool:
        """Call it every frame. Gives whether ``done`` is new."""
        finished = self._running is not None and self._running.done()
        if finished and self._running:
            self.done, self._running = self._running.result(), None
        if self._running is None and (self.done is None or self.done[0] is not wall):
            self._running = in_background(lambda: (wall, self._work(wall)))
        return finished
