"""Standard output and standard error that may be closed or full."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, TextIO, cast

from climber.base.errors import InputError, reason


class StdoutClosedError(Exception):
    """Nobody is reading the result."""


class _Guarded:
    """A stream that is pointed at the null device when a write fails, so that it fails once."""

    def __init__(self, stream: TextIO, is_stdout: bool, is_closed: bool) -> None:
        self._stream = stream
        self._is_stdout = is_stdout
        self._is_closed = is_closed

    def write(self, text: str) -> int:
        if self._is_closed and self._is_stdout:
            raise StdoutClosedError
        with self._guard():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._guard():
            self._stream.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    @contextmanager
    def _guard(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            _point_at_null(self._stream.fileno())  # Python flushes it again on its way out
            if not self._is_stdout:
                return  # a lost line of progress is no reason to lose the work
            if _is_broken_pipe(error):
                raise StdoutClosedError from None
            raise InputError(f"cannot write to stdout: {reason(error)}") from None


@contextmanager
def guarded_streams() -> Iterator[None]:
    """Stdout fails with ``StdoutClosedError`` or ``InputError``, and stderr fails quietly."""
    before = sys.stdout, sys.stderr
    sys.stdout = _guarded(sys.stdout, 1)
    sys.stderr = _guarded(sys.stderr, 2)
    try:
        yield
    finally:
        with suppress(InputError, StdoutClosedError):
            sys.stdout.flush()
        sys.stderr.flush()
        sys.stdout, sys.stderr = before


def _guarded(stream: TextIO | None, descriptor: int) -> TextIO:
    is_closed = stream is None
    if stream is None:
        # Or the next file to be opened would get this number, and with it what C code prints.
        _point_at_null(descriptor)
        stream = os.fdopen(descriptor, "w", encoding="utf-8", closefd=False)
    if isinstance(stream, io.TextIOWrapper):
        if sys.platform == "win32" and not os.environ.get("PYTHONIOENCODING"):
            stream.reconfigure(encoding="utf-8")  # a file or a pipe would get the ANSI code page
        stream.reconfigure(errors="backslashreplace")  # a wall's name can be in any script
    return cast("TextIO", _Guarded(stream, descriptor == 1, is_closed))


def _is_broken_pipe(error: OSError) -> bool:
    """Windows reports a pipe that has lost its reader as an invalid argument."""
    is_invalid = sys.platform == "win32" and error.errno == errno.EINVAL
    return is_invalid or isinstance(error, BrokenPipeError)


def _point_at_null(descriptor: int) -> None:
    null = os.open(os.devnull, os.O_WRONLY)
    if null != descriptor:
        os.dup2(null, descriptor)
        os.close(null)
    os.set_inheritable(descriptor, True)
