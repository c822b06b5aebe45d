"""The software that a result depends on."""

import sys
from collections.abc import Mapping
from functools import cache
from importlib import metadata
from pathlib import Path

from climber.base.files.reading import PACKAGE, shipped
from climber.base.source_digest import source_digest
from climber.base.version import __version__

LIBRARIES = ("pybullet", "numpy", "numba", "scipy", "llvmlite")

# Paths below ``climber``. Every result depends on these packages, apart from the exceptions.
SIMULATION_CODE = ("base", "energy", "wall", "physics", "body", "control", "movement", "sim")
_EXCEPTIONS = (
    "base/files",
    "base/lazy.py",
    "base/shell_words.py",
    "sim/replay",
    "sim/trace.py",
)


@cache
def versions(*code: str) -> dict[str, str]:
    """The versions of Climber, Python and the libraries, and a digest of the code as ``source``.

    The digest covers the simulation, the shipped bodies and ``code``: the files and folders below
    ``climber`` that turn a simulation into the caller's results.
    """
    found = {
        "climber": __version__,
        "source": source_digest(*source_files(*code)),
        "python": "{}.{}".format(*sys.version_info),
    }
    for name in LIBRARIES:
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            found[name] = "unknown"
    return found


def differences(wanted: Mapping[str, str], found: Mapping[str, str]) -> str:
    """A phrase that lists the values in ``found`` that are not as wanted. Empty if none."""
    return ", ".join(
        f"{name} is {found.get(name, 'missing')}, not {value}"
        for name, value in wanted.items()
        if found.get(name) != value
    )


def source_files(*code: str) -> list[Path]:
    """The files that the digest of ``versions`` covers, in the same order on every system."""
    left_out = [PACKAGE / name for name in _EXCEPTIONS]
    files = []
    for path in (PACKAGE / name for name in (*SIMULATION_CODE, *code)):
        found = path.rglob("*.py") if path.is_dir() else [path]
        files += [file for file in found if not any(map(file.is_relative_to, left_out))]
    bodies = [file for kind in ("*.urdf", "*.toml") for file in shipped("models").glob(kind)]
    return [*sorted(files, key=Path.as_posix), *sorted(bodies, key=Path.as_posix)]
