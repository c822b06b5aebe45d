"""A progress bar on stderr, for a mesh that takes a while."""

import sys
from types import TracebackType
from typing import Self, TextIO

WIDTH = 20  # characters


class Progress:
    """A progress bar. It redraws one line on a terminal; in a log, each stage gets a line."""

    def __init__(self, title: str, shown: bool) -> None:
        self._title = title
        self._shown = shown
        self._drawn = 0  # characters on the open line

    @property
    def _stream(self) -> TextIO | None:
        """Stderr, looked up each time: the compiler's bar outlives a redirection of it."""
        return sys.stderr if self._shown else None

    def stage(self, done: float, doing: str) -> None:
        """Show the share of the work that is ``done``, and what is being done next."""
        if self._stream is None:
            return
        line = f"{self._title} [{'#' * round(done * WIDTH):{WIDTH}}] {done:4.0%} {doing}"
        if self._stream.isatty():
            print(f"\r{line:{self._drawn}}", end="", file=self._stream, flush=True)
            self._drawn = len(line)
        else:
            print(line, file=self._stream, flush=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None
    ) -> None:
        if kind is None:
            self.stage(1, "done")
        if self._drawn:
            print(file=self._stream, flush=True)
