"""Running the steps of a set-up: each is announced, logged, and stopped by a cancel."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO

from bootstrap.console import say
from bootstrap.failures import diagnose
from bootstrap.progress import ProgressWindow

POLL = 0.05  # s between looks for a cancel
TIDYING = 2.0  # s that a cancelled step has to remove its temporary files


class Steps:
    """Announces steps in the terminal and the window. The tools' own output goes to ``log``."""

    def __init__(self, log: Path, window: ProgressWindow) -> None:
        self.log = log
        self.window = window
        self.has_logged = False

    def announce(self, what: str) -> None:
        """Say which step begins."""
        say(f"{what} ...")
        self.window.show_step(what)

    def run(self, what: str, *command: str | Path, env: Mapping[str, str] | None = None) -> None:
        """Run a command as a step. Raises ``SetupError`` if it fails."""
        self.window.raise_if_closed()
        self.announce(what)
        words = [str(word) for word in command]
        self.record(f"\n== {what}\n{subprocess.list2cmdline(words)}\n")
        name = what.partition(" (")[0]  # without the time that it takes
        output: list[str] = []
        try:
            status = self._follow(words, os.environ if env is None else env, output)
        except OSError as error:
            self.record(f"{error}\n")
            raise diagnose(name, str(error)) from None
        if status:
            self.record(f"Exit status {status}\n")
            raise diagnose(name, "".join(output))

    def record(self, text: str) -> None:
        """Add to the log, which a set-up begins anew. A full disk loses the text."""
        mode = "a" if self.has_logged else "w"
        with suppress(OSError):
            with self.log.open(mode, encoding="utf-8", errors="backslashreplace") as file:
                file.write(text)
            self.has_logged = True

    def _follow(self, words: list[str], env: Mapping[str, str], output: list[str]) -> int:
        process = subprocess.Popen(
            words,
            env={**env, "PYTHONIOENCODING": "utf-8:backslashreplace", "PYTHONUNBUFFERED": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            start_new_session=True,  # so that its own children can be stopped with it
        )
        try:
            assert process.stdin is not None
            process.stdin.close()  # a question that nobody sees must not wait for an answer
            reader = threading.Thread(target=self._read, args=(process.stdout, output), daemon=True)
            reader.start()
            while process.poll() is None:
                self.window.raise_if_closed()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(POLL)
        except BaseException:
            stop_with_children(process)
            raise
        reader.join(timeout=5)  # a compiler's server may outlive the step, and keep the pipe open
        return process.returncode

    def _read(self, stream: IO[str], output: list[str]) -> None:
        with stream:
            for line in stream:
                output.append(line)
                self.record(line)
                self.window.show_detail(line.strip())


def stop_with_children(process: subprocess.Popen[str]) -> None:
    """End a step's process and all that it started."""
    if sys.platform == "win32":
        succeeds("taskkill", "/F", "/T", "/PID", str(process.pid))
    else:
        with suppress(OSError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGINT)
            process.wait(TIDYING)
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


def succeeds(*command: str | Path, env: Mapping[str, str] | None = None) -> bool:
    """Whether a command exists and exits with 0. It runs out of sight."""
    return output_of(*command, env=env) is not None


def output_of(*command: str | Path, env: Mapping[str, str] | None = None) -> bytes | None:
    """What a command prints, or None if it is missing or fails."""
    words = [str(word) for word in command]
    try:
        done = subprocess.run(words, input=b"", capture_output=True, env=env)
    except OSError:
        return None
    return None if done.returncode else done.stdout
