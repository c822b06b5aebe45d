"""The terminal. Python 3.7 can import this, to be told that it is too old."""

from __future__ import annotations

import ctypes
import sys
from contextlib import suppress
from pathlib import PureWindowsPath

PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
LONGEST_PATH = 32768
MOST_PROCESSES = 64


def say(message: str) -> None:
    """Tell of progress, leaving stdout to the program that is being set up."""
    if sys.stderr:  # pythonw.exe has none
        with suppress(OSError):
            print(message, file=sys.stderr, flush=True)


def keep_open() -> None:
    """Wait for Enter if the console would vanish with this program, as after a double click."""
    programs = console_programs()
    only_python = programs and all(name.startswith("py") for name in programs)
    if only_python and sys.stdin and sys.stdin.isatty():
        say("Press Enter to close this window.")
        with suppress(KeyboardInterrupt, OSError):
            sys.stdin.readline()


def console_programs() -> list[str]:
    """The file names of the programs that share this Windows console, such as ``cmd.exe``."""
    names: list[str] = []
    if sys.platform == "win32":
        kernel = ctypes.WinDLL("kernel32")
        kernel.OpenProcess.restype = ctypes.c_void_p
        ids = (ctypes.c_ulong * MOST_PROCESSES)()
        for number in ids[: kernel.GetConsoleProcessList(ids, MOST_PROCESSES)]:
            opened = kernel.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, False, number)
            handle = ctypes.c_void_p(opened)
            path = ctypes.create_unicode_buffer(LONGEST_PATH)
            size = ctypes.c_ulong(LONGEST_PATH)
            kernel.QueryFullProcessImageNameW(handle, 0, path, ctypes.byref(size))
            kernel.CloseHandle(handle)
            names.append(PureWindowsPath(path.value).name.lower())
    return names
