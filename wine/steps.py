"""Running a Linux command of the set-up, with its output in sight."""

import subprocess
import sys
from pathlib import Path

from bootstrap.console import say
from bootstrap.failures import SetupError


def step(what: str, *command: str | Path) -> None:
    """Announce a command, and run it. Raises ``SetupError`` if it fails."""
    say(f"{what} ...")
    if subprocess.call(command, stdout=sys.stderr):
        raise SetupError(f"{what} failed; its own messages are above.")
