"""Files that another program has open, which Windows will not replace, rename or always read."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from climber.base.errors import SHARING_VIOLATION

T = TypeVar("T")

OPEN_FILES_ARE_LOCKED = sys.platform == "win32"
RETRY_SECONDS = 1.0  # a virus scanner, a search index or another game soon closes a file
PAUSE_SECONDS = 0.02


def with_retries(action: Callable[[], T]) -> T:
    """Do something to a file, and try again for a moment while Windows refuses it."""
    deadline = time.monotonic() + RETRY_SECONDS
    while True:
        try:
            return action()
        except PermissionError:
            if not OPEN_FILES_ARE_LOCKED or time.monotonic() > deadline:
                raise
        time.sleep(PAUSE_SECONDS)


def is_held_open(path: Path) -> bool:
    """Whether a program keeps the file from being replaced, as a spreadsheet does on Windows."""
    if not OPEN_FILES_ARE_LOCKED:
        return False
    try:
        with_retries(lambda: path.rename(path))  # it needs the same access, and changes nothing
    except OSError as error:
        return getattr(error, "winerror", None) == SHARING_VIOLATION
    return False
