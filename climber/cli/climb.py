"""Messages of progress, on stderr."""

import sys
from functools import cache

from climber.base.compiled import on_compiling
from climber.wall.rock.progress import Progress

LOGGED_STEP = 0.2  # of the work, between two lines of a log


def say(message: str) -> None:
    """Tell of progress, leaving stdout to the result."""
    print(message, file=sys.stderr, flush=True)


@cache  # so that it is said once
def announce_compiling() -> None:
    """Explain the wait and show its progress, if this is the first run on this machine."""
    on_compiling(_CompileBar().show)


class _CompileBar:
    def __init__(self) -> None:
        self._bar = Progress("Compiling the simulation", shown=True)
        self._shown = -1.0

    def show(self, done: float) -> None:
        if done >= 1:
            self._bar.__exit__(None, None, None)
        elif sys.stderr.isatty() or done >= self._shown + LOGGED_STEP:
            self._bar.stage(done, "(this happens once)")
            self._shown = done
