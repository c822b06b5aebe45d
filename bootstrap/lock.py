"""One set-up at a time in a checkout. The system frees the lock when its process ends."""

from __future__ import annotations

import errno
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from bootstrap.steps import POLL, Steps

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def locked(path: Path, steps: Steps) -> Iterator[None]:
    """Hold the lock on a file, after waiting for whoever has it."""
    with path.open("ab") as file:
        if _is_taken(file.fileno()):
            steps.announce("Waiting for another start of Climber to finish the set-up")
            while _is_taken(file.fileno()):
                steps.window.raise_if_closed()
                time.sleep(POLL)
        yield


def _is_taken(descriptor: int) -> bool:
    try:
        _lock(descriptor)
    except OSError as error:  # any other error is a network drive that has no locks
        return error.errno in (errno.EAGAIN, errno.EACCES)
    return False
