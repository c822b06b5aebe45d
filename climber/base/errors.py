"""The one error that bad input raises."""

import difflib
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from climber.base.shell_words import quote

SHARING_VIOLATION = 32  # Windows' number for the error
HELD_OPEN = "another program has it open"

_NOT_FOUND = (2, 3)  # Windows' numbers for a missing file and a missing folder


class InputError(ValueError):
    """Bad input. The message names the file, the place and the cause."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put a place, such as a file or an option, before the message of an ``InputError``."""
    try:
        yield
    except InputError as cause:
        raise InputError(f"{place}: {cause}") from None


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """A message that a name is unknown, with the nearest known name or else a short list."""
    names = list(known)
    message = f"unknown {what} {name!r}"
    if nearest := difflib.get_close_matches(name, names, n=1):
        return f"{message}; did you mean {nearest[0]!r}?"
    return f"{message}; choose from {', '.join(names)}" if 0 < len(names) <= 12 else message


def missing_extra(library: str, extra: str) -> str:
    """The end of a message that says how to install a library into the Python that is running."""
    python = quote(sys.executable)
    return f'needs {library}; in Climber\'s folder, run: {python} -m pip install ".[{extra}]"'


def reason(error: Exception) -> str:
    """The system's description of an error, in lower case, to end a message with."""
    if sys.platform == "win32" and isinstance(error, PermissionError):
        if error.winerror == SHARING_VIOLATION:
            return HELD_OPEN
        if not error.winerror and os.path.isdir(error.filename or ""):  # noqa: PTH112 - never raises
            return "is a directory"  # for which ``open`` has no error of its own there
    if getattr(error, "winerror", None) in _NOT_FOUND:  # as ``open`` words it, in any language
        return "no such file or directory"
    return str(getattr(error, "strerror", None) or error).lower()
