"""Describes the machine and the software that were measured."""

import os
import platform
import re
from contextlib import suppress
from importlib import metadata
from pathlib import Path

from climber.base.version import __version__

LIBRARIES = ("pybullet", "numpy", "numba")


def describe() -> dict[str, object]:
    found: dict[str, object] = {
        "processor": _processor(),
        "cores": os.cpu_count(),
        "system": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "climber": __version__,
    }
    for name in LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[name] = metadata.version(name)
    return found


def _processor() -> str:
    with suppress(OSError):
        if named := re.search(r"model name\s*: (.+)", Path("/proc/cpuinfo").read_text("utf-8")):
            return named[1]
    return platform.processor() or platform.machine()
