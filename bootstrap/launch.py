"""Handing over from the set-up to the game."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from bootstrap.console import keep_open
from bootstrap.ending import INTERRUPTED
from bootstrap.places import variables
from bootstrap.progress import ProgressWindow
from bootstrap.steps import POLL

# Names a file in which the game writes a line: empty once its window is open, or else why not.
REPORT_VARIABLE = "CLIMBER_WINDOW_REPORT"


def launch(python: Path, arguments: list[str], window: ProgressWindow) -> int:
    """Run the game, and return its exit status. The progress stays until its window opens."""
    # -P keeps files in the user's folder from being imported in place of ours.
    command = [str(python), "-P", "-m", "climber", "play", *arguments]
    env = variables(python)
    window.raise_if_closed()
    # On Windows, exec would hand the prompt back while the game still runs.
    if sys.platform != "win32":
        # Ctrl-C waits until the game can catch it.
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        if not window.is_open:
            os.execve(python, command, env)

    if window.is_open:
        window.show_step("Starting the game")
    with tempfile.TemporaryDirectory(prefix="climber-") as folder:
        report = Path(folder, "window")
        report.touch()
        game = subprocess.Popen(command, env=env | {REPORT_VARIABLE: str(report)})
        _leave_signals_to(game)
        obstacle = _await_window(game, report, window)
    if obstacle:
        window.show_failure(f"The game cannot open a window.\n{obstacle}")
    else:
        window.close()
    status = game.wait()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if status != INTERRUPTED and (status or obstacle) and not window.wait_until_closed():
        keep_open()
    return 128 - status if status < 0 else status  # as a shell reports a signal


def _leave_signals_to(game: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":  # the console tells the game too, which must have time to save
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    else:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda number, _: game.send_signal(number))
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def _await_window(game: subprocess.Popen[bytes], report: Path, window: ProgressWindow) -> str:
    """Wait until the game has a window or has ended. Returns why it can have none, if it says."""
    while game.poll() is None and not report.read_bytes().endswith(b"\n"):
        try:
            window.raise_if_closed()
        except KeyboardInterrupt:
            game.kill()
            game.wait()
            raise
        time.sleep(POLL)
    return report.read_text(encoding="utf-8").strip()
