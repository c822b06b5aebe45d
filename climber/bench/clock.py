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

    def watch(self, owner: object, name: str) -> None:
        function: Callable[..., Any] = getattr(owner, name)

        def watched(*arguments: Any, **keywords: Any) -> Any:
            started = CLOCK()
            result = function(*arguments, **keywords)
            self.seconds += CLOCK() - started
            return result

        setattr(owner, name, watched)
