"""The programs that the tests drive: a virtual screen, software OpenGL and a browser."""

from __future__ import annotations

import ctypes.util
import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from bootstrap.console import say
from bootstrap.failures import SetupError
from bootstrap.steps import succeeds

SCREEN_PACKAGES = (
    "xvfb",
    "xdotool",
    "libgl1",
    "libegl1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
    "libfontconfig1",
    "fonts-dejavu-core",
    "fonts-wqy-microhei",  # Chinese, for the tests of fallback fonts
)
BROWSER_PACKAGES = ("chromium", "chromium-driver")


def provide_programs() -> list[str]:
    """Install what the tests need, where that can be done. Say which cannot run, and why."""
    advice = "install them with your package manager"
    if shutil.which("apt-get") and shutil.which("dpkg-query"):
        # Ubuntu has Chromium only as a snap, under other names.
        is_debian = "ID=debian" in _release()
        needed = [*SCREEN_PACKAGES, *(BROWSER_PACKAGES if is_debian else ())]
        wanted = [package for package in needed if not is_installed(package)]
        try:
            if wanted:
                install(wanted)
        except SetupError as error:
            advice = f"{error} Run: sudo apt-get install {' '.join(wanted)}"
    screen, browser = _missing("Xvfb", "xdotool"), _missing("chromium", "chromedriver")
    if not ctypes.util.find_library("GL"):
        screen.append("Mesa's OpenGL")
    obstacles = [
        f"The {tests} could not run, because this machine lacks {', '.join(missing)} ({advice})."
        for tests, missing in (("window tests", screen), ("report's browser tests", browser))
        if missing and (missing is browser or platform.system() == "Linux")
    ]
    if platform.system() != "Linux":
        obstacles.append("The window tests could not run: Xvfb and xdotool need Linux.")
    return obstacles


def _release() -> list[str]:
    with suppress(OSError):
        return Path("/etc/os-release").read_text(encoding="utf-8").split()
    return []


def _missing(*programs: str) -> list[str]:
    return [program for program in programs if not shutil.which(program)]


def is_installed(package: str) -> bool:
    """Whether a Debian package is."""
    query = ["dpkg-query", "--show", "--showformat=${Status}", package]
    return b"ok installed" in subprocess.run(query, capture_output=True).stdout


def install(packages: list[str]) -> None:
    """Install Debian packages with apt. Raises ``SetupError`` if that cannot be done."""
    if os.geteuid() == 0:
        sudo = []
    elif succeeds("sudo", "-n", "true") or (shutil.which("sudo") and sys.stdin.isatty()):
        sudo = ["sudo"]
    else:
        raise SetupError("Installing needs root.")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-y"]
    say(f"Installing {' '.join(packages)} with apt, for the tests ...")
    # These run in the terminal, where sudo can ask for a password.
    # One dead repository fails the update, yet the others may have all we need.
    subprocess.call([*apt, "update"], stdout=sys.stderr)
    if subprocess.call([*apt, "install", "--no-install-recommends", *packages], stdout=sys.stderr):
        raise SetupError("apt failed.")
