"""Runs work on other threads, so that the window keeps drawing."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from climber.wall.model import Wall

T = TypeVar("T")


def in_background(work: Callable[[], T]) -> Future[T]:
    """Start work on a daemon thread, so that closing the window need not wait for it."""
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


class LatestResult(Generic[T]):
    """Runs a function of a wall on another thread, always for the newest wall.

    Walls that come and go while it is busy are skipped. ``done`` is the latest wall and its result.
    """

    def __init__(self, work: Callable[[Wall], T]) -> None:
        self.done: tuple[Wall, T] | None = None
        self._work = work
        self._running: Future[tuple[Wall, T]] | None = None

    def update(self, wall: Wall) -> bool:
        """Call it every frame with the present wall. Returns whether ``done`` has changed."""
        finished = self._running is not None and self._running.done()
        if finished and self._running:
            self.done = self._running.result()
            self._running = None
        if self._running is None and (self.done is None or self.done[0] is not wall):
            self._running = in_background(lambda: (wall, self._work(wall)))
        return finished
