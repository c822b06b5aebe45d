"""Turning what a failed step printed into one message, with its cause and the next step."""

from __future__ import annotations

import re
from typing import NamedTuple

LONGEST_QUOTE = 200  # characters of a tool's own error line
AGAIN = "then start again."


class SetupError(Exception):
    """The set-up cannot go on. The message says why, and what to do."""

    def __init__(self, message: str, *, final: bool = False, explained: bool = True) -> None:
        super().__init__(message)
        self.final = final  # another route would fail in the same way
        self.explained = explained  # the cause is a known one


class Cause(NamedTuple):
    """A known cause: a pattern in a tool's output, and what the user is told."""

    pattern: str
    reason: str
    advice: str
    final: bool = False


# The first that matches is taken. Windows translates its messages, so its numbers are matched too.
CAUSES = (
    Cause(
        r"No space left|Disk quota exceeded|Errno 28\b|(WinError|os error) 112\b",
        "the disk is full",
        f"Free 2 GB on the disks of Climber's folder and of your temporary folder, {AGAIN}",
        final=True,
    ),
    Cause(
        r"Long Path support|File name too long|(WinError|os error) 206\b",
        "a file's path is too long for this system",
        f"Move Climber's folder to a short path, such as C:\\Climber on Windows, {AGAIN}",
        final=True,
    ),
    Cause(
        r"(WinError|os error) 32\b",
        "another program is using one of its files",
        f"Close every running Climber, {AGAIN}",
        final=True,
    ),
    Cause(
        r"(WinError|os error) 5\b",  # also what deleting a running program gives
        "Windows denied access to a file",
        "Close every running Climber. If none is running, copy Climber's folder to a place of "
        "your own, such as your user folder. Then start again.",
    ),
    Cause(
        r"WinError 216\b",
        "this Windows cannot run x86-64 programs",
        "Use 64-bit Windows, or Windows 11 on an ARM computer.",
        final=True,
    ),
    Cause(
        r"CERTIFICATE_VERIFY_FAILED|invalid peer certificate|SSL (peer )?certificate",
        "the download server's certificate was not accepted",
        "Check the computer's date. If your network inspects traffic, set PIP_CERT and "
        f"SSL_CERT_FILE to its certificate, or use another network, {AGAIN}",
    ),
    Cause(
        r"NewConnectionError|ProxyError|(Connect|Read)TimeoutError|NameResolutionError"
        r"|Failed to establish a new connection|IncompleteRead|incomplete-download",
        "pip cannot reach its package index",
        f"Connect to the internet (behind a proxy, set HTTPS_PROXY), {AGAIN}",
        final=True,  # every route ends with pip
    ),
    Cause(
        r"CondaHTTPError|Download error|error sending request|Could(n't| not) (resolve|connect)",
        "conda-forge cannot be reached",
        f"Connect to the internet (behind a proxy, set HTTPS_PROXY), {AGAIN}",
    ),
    Cause(
        r"Permission denied|Read-only file system|Operation not permitted",
        "a file or folder may not be written",
        f"Copy Climber's folder to a place of your own, such as your home folder, {AGAIN}",
    ),
    Cause(
        r"Microsoft Visual C\+\+ [\d.]+ or greater is required|xcrun: error|xcode-select"
        r"|command '[^']*(cc|\+\+|clang)' failed: No such file"
        r"|No such file or directory: '[^']*(cc|\+\+|clang)'",
        "there is no C++ compiler",
        f"Install Miniforge, whose conda has PyBullet ready-made, {AGAIN}",
    ),
    Cause(
        r"No matching distribution found for (?P<name>[\w.-]+)",
        "pip found no release of {name} for this computer",
        "Check the internet connection, and that `python -m pip config list` names no index "
        f"that lacks it, {AGAIN}",
    ),
    Cause(
        r"No candidates were found for|does not exist \(perhaps|PackagesNotFoundError",
        "conda-forge has no build of a library for this computer",
        "Install Python 3.11 or newer and a C++ compiler, then start again with that Python.",
    ),
)


def diagnose(what: str, output: str) -> SetupError:
    """The error for the step ``what``, which failed after printing ``output``."""
    for cause in CAUSES:
        if found := re.search(cause.pattern, output):
            reason = cause.reason.format(**found.groupdict())
            return SetupError(f"{what} failed: {reason}.\n{cause.advice}", final=cause.final)
    lines = [line.strip() for line in output.splitlines() if line.strip()]
    errors = [line for line in lines if "error" in line.lower()]
    quote = (errors or lines or ["it gave no reason"])[-1][:LONGEST_QUOTE].rstrip(".")
    advice = (
        "Delete .venv-climber in Climber's folder, and start again. "
        "If it fails again, docs/install.md has other ways to install."
    )
    return SetupError(f"{what} failed: {quote}.\n{advice}", explained=False)
