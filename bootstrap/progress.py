"""The set-up's side of its progress window.

The window is a process of its own (``window.py``). Tk so has a main thread, as macOS demands, it
answers whatever the set-up is doing, and a Tk that is missing or crashes costs only the window.
"""

from __future__ import annotations

import json
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from bootstrap.console import say

PROGRAM = Path(__file__).with_name("window.py")
CLOSED_BY_USER = 10  # the window's exit status


class ProgressWindow:
    """A window that opens with the first step shown, if it is ``wanted``."""

    def __init__(self, wanted: bool) -> None:
        self._wanted = wanted
        self._process: subprocess.Popen[bytes] | None = None
        self._sending = threading.Lock()

    @property
    def is_open(self) -> bool:
        """Whether the window is there, or on its way."""
        return self._process is not None and self._process.poll() is None

    def show_step(self, what: str) -> None:
        """Name the step that begins."""
        if self._wanted:
            self._wanted = False
            self._process = subprocess.Popen(
                [sys.executable, str(PROGRAM), str(CLOSED_BY_USER)],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
        self._send("step", what)

    def show_detail(self, line: str) -> None:
        """Show the newest line that the step has printed."""
        if line:
            self._send("detail", line)

    def show_failure(self, message: str) -> None:
        """Put a message in the place of the progress."""
        self._send("failure", message)

    def wait_until_closed(self) -> bool:
        """Wait while the user reads. False if there was no window to read."""
        return self._process is not None and self._process.wait() == CLOSED_BY_USER

    def raise_if_closed(self) -> None:
        """Raise ``KeyboardInterrupt`` if the user has closed the window: that cancels too."""
        if self._process is None or self.is_open:
            return
        status = self._process.returncode
        self.close()
        if status == CLOSED_BY_USER:
            raise KeyboardInterrupt
        say("(The progress shows only here: a window needs a display, and tkinter 8.6 or newer.)")

    def close(self) -> None:
        """Take the window away."""
        with self._sending:
            process = self._process
            self._process = None
        if process and process.stdin:
            process.stdin.close()
            process.kill()
            process.wait()

    def _send(self, kind: str, text: str) -> None:
        with self._sending, suppress(OSError):  # the window has gone
            if self._process and self._process.stdin:
                self._process.stdin.write(json.dumps([kind, text]).encode() + b"\n")
