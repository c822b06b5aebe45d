"""Messages of progress, on stderr."""

import sys
from functools import cache

from climber.base.compiled import on_compiling
from climber.wall.rock.progress import Progress

LOGGED_STEP = 0.2  # of the work, between two lines of a log


def say(message: str) -> None:
    """Print a line of progress on stderr, leaving stdout for the result."""
    print(message, file=sys.stderr, flush=True)


@cache  # so that there is only one bar
def announce_compiling() -> None:
    """Arrange for a progress bar to be shown if the simulation has to be compiled."""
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
