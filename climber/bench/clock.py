"""The clock that work is timed on."""

import sys
import time
from collections.abc import Callable
from typing import Any

# Processor time leaves out other programs, but Windows counts it only 64 times a second.
CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time


def timed(work: Callable[..., object], *arguments: object, **keywords: object) -> float:
    """The seconds that a call takes."""
    started = CLOCK()
    work(*arguments, **keywords)
    return CLOCK() - started


class Stopwatch:
    """Adds up the time in some calls."""

    def __init__(self) -> None:
        self.seconds = 0.0

    def timing(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """The function, with its calls counted here."""

        def timed_call(*arguments: Any, **keywords: Any) -> Any:
            before, started = CLOCK(), CLOCK()  # what lies between these is the clock's own cost
            result = function(*arguments, **keywords)
            self.seconds += CLOCK() - started - (started - before)
            return result

        return timed_call

    def watch(self, owner: object, name: str) -> None:
        setattr(owner, name, self.timing(getattr(owner, name)))
