"""The virtual screen and the software OpenGL that the window tests run on."""

from __future__ import annotations

import ctypes.util
import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress

from bootstrap.steps import SetupError, step, succeeds

DEBIAN_PACKAGES = (
    "xvfb",
    "xdotool",
    "libgl1",
    "libegl1",
    "libgl1-mesa-dri",
    "libglx-mesa0",
    "libfontconfig1",
    "fonts-dejavu-core",
)


def provide_screen() -> str | None:
    """Install what the window tests need, where that can be done. Return why they cannot run."""
    if platform.system() != "Linux":
        return "they drive the game through Xvfb and xdotool, which need Linux"
    advice = "install them with your package manager"
    if shutil.which("apt-get") and shutil.which("dpkg-query"):
        wanted = [package for package in DEBIAN_PACKAGES if not _is_installed(package)]
        try:
            if wanted:
                _install(wanted)
        except SetupError as error:
            advice = f"{error} Run: sudo apt-get install {' '.join(wanted)}"
    missing = [program for program in ("Xvfb", "xdotool") if not shutil.which(program)]
    if not ctypes.util.find_library("GL"):
        missing.append("Mesa's OpenGL")
    return f"this machine lacks {', '.join(missing)} ({advice})" if missing else None


def _is_installed(package: str) -> bool:
    query = ["dpkg-query", "--show", "--showformat=${Status}", package]
    return b"ok installed" in subprocess.run(query, capture_output=True).stdout


def _install(packages: list[str]) -> None:
    if os.geteuid() == 0:
        sudo = []
    elif succeeds("sudo", "-n", "true") or (shutil.which("sudo") and sys.stdin.isatty()):
        sudo = ["sudo"]
    else:
        raise SetupError("Installing needs root.")
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq", "-y"]
    what = f"Installing {' '.join(packages)} with apt, for the window tests"
    with suppress(SetupError):  # one dead repository fails it, yet the others may have all we need
        step("Updating apt's package lists, to install Xvfb and Mesa", *apt, "update")
    step(what, *apt, "install", "--no-install-recommends", *packages)
