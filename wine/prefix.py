"""Where the Windows build is kept, and how a Windows program is started."""

import fcntl
import os
import subprocess
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath

from bootstrap.console import say

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "climber-wine"
PREFIX = CACHE / "prefix"
DRIVE = PREFIX / "drive_c"
PYTHON_HOME = DRIVE / "Python311"
PYTHON = PYTHON_HOME / "python.exe"
SITE_PACKAGES = PYTHON_HOME / "Lib" / "site-packages"

# Wine names the user's folder after this, and puts the temporary folder inside. No ANSI code page
# has both Ł and Cyrillic.
USER = "Łukasz Иванов"
USER_FOLDER = DRIVE / "users" / USER
CHECKOUT = USER_FOLDER / "Мои игры" / "climber"

ANSI = "cp1252"  # the code page that Wine gives the C locale

SCREEN = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x900x24 -noreset")
# Wine's services are ended before the screen is, or they would complain of its loss.
WINE = ("sh", "-c", 'wine "$@"; status=$?; wineserver --kill; exit $status', "wine")

DLL_OVERRIDES = (
    "mscoree,mshtml=",  # do not offer to download Mono and Gecko
    "ucrtbase=n,b",  # Microsoft's C runtime: Wine 8's own lacks a function that NumPy needs
    # Wine 8's lacks the function with ordinal 108, without which pyglet finds no controllers.
    # pyglet then takes xinput9_1_0.
    "xinput1_4=d",
    "winedbg.exe=d",  # a crash ends the program, and does not wait in a dialog
    "winealsa.drv,winepulse.drv=d",  # play no sound
    "winemenubuilder.exe=d",  # add nothing to the Linux desktop's menus
)


def windows_path(path: Path) -> str:
    """The name by which Windows programs know an absolute path."""
    if path.is_relative_to(DRIVE):
        return str(PureWindowsPath("C:/", path.relative_to(DRIVE)))
    return str(PureWindowsPath("Z:", path))


def linux_path(name: str) -> Path:
    """The path of a relative Windows name, or of one on drive C."""
    path = PureWindowsPath(name)
    return DRIVE.joinpath(*path.parts[1:]) if path.drive else Path(*path.parts)


def variables() -> dict[str, str]:
    """The environment in which ``wine`` runs the Windows build."""
    # Settings meant for Linux's Python and its folders would be inherited by Windows programs.
    linux_only = ("PYTHON", "XDG_", "TMP", "TEMP", "DISPLAY")
    found = {name: value for name, value in os.environ.items() if not name.startswith(linux_only)}
    found.setdefault("WINEDEBUG", "-all")
    return found | {
        "WINEPREFIX": str(PREFIX),
        "WINEDLLOVERRIDES": ";".join(DLL_OVERRIDES),
        "WINEPATH": windows_path(PYTHON_HOME / "Library" / "bin"),
        "USER": USER,
        "LC_ALL": "C.UTF-8",  # file names are UTF-8 on the Linux side
    }


@contextmanager
def claimed() -> Iterator[None]:
    """Have the prefix to ourselves. Its programs share one desktop and one copy of the checkout."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with (CACHE / "lock").open("w", encoding="utf-8") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say("Waiting for another run under Wine to end ...")
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def run(command: Sequence[str], folder: Path, extra: Mapping[str, str] = {}) -> int:
    """Run a Windows program on a virtual screen, with extra variables. Return its exit status."""
    _end_programs()  # any that a killed run has left are tied to its screen
    # Under Wine 8, Python does not start if a standard stream is a file or the null device.
    with subprocess.Popen(
        [*SCREEN, *WINE, *command],
        cwd=folder,
        env=variables() | dict(extra),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    ) as program:
        assert program.stdin
        assert program.stdout
        program.stdin.close()
        relay = threading.Thread(target=_relay, args=[program.stdout.fileno()])
        relay.start()
        try:
            return program.wait()
        finally:
            _end_programs()
            relay.join()


def run_python(arguments: Sequence[str], folder: Path, extra: Mapping[str, str] = {}) -> int:
    """As ``run``, for Windows' Python."""
    return run([windows_path(PYTHON), *arguments], folder, extra)


def _end_programs() -> None:
    """Of this prefix alone, with Wine's own services."""
    subprocess.run(["wineserver", "--kill"], env=variables(), capture_output=True)


def _relay(pipe: int) -> None:
    while chunk := os.read(pipe, 4096):
        print(chunk.decode(ANSI, "replace").replace("\r\n", "\n"), end="", flush=True)
