"""Running the steps of a set-up, and saying what they are."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path


class SetupError(Exception):
    """A step failed. The message says which."""


def say(message: str) -> None:
    """Tell of progress, leaving stdout to the program that is being set up."""
    print(message, file=sys.stderr, flush=True)


def step(what: str, *command: str | Path, env: Mapping[str, str] | None = None) -> None:
    """Announce a command, and run it in sight."""
    say(f"{what} ...")
    try:
        status = subprocess.call([str(word) for word in command], stdout=sys.stderr, env=env)
    except OSError as error:
        raise SetupError(f"{what} failed: {error}") from None
    if status:
        raise SetupError(f"{what} failed; its own messages are above.")


def succeeds(*command: str | Path) -> bool:
    """Whether a command exists and exits with 0. It runs out of sight."""
    try:
        done = subprocess.run([str(word) for word in command], capture_output=True)
    except OSError:
        return False
    return done.returncode == 0


@contextmanager
def reporting_failure() -> Iterator[None]:
    """End with a message, not a traceback."""
    try:
        yield
    except (SetupError, OSError) as error:
        sys.exit(f"{error}\nSee docs/install.md for other ways to install.")
    except KeyboardInterrupt:
        say("Interrupted.")
        sys.exit(130)
