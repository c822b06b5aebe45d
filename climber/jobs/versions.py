"""The software that a result depends on."""

import hashlib
import sys
from collections.abc import Mapping
from functools import cache
from importlib import metadata

from climber.base.files.reading import PACKAGE, shipped
from climber.base.version import __version__

LIBRARIES = ("pybullet", "numpy", "numba", "scipy", "llvmlite")
_NO_SAY_IN_RESULTS = ("app", "cli", "data", "env", "render")


@cache
def versions() -> dict[str, str]:
    """``source`` is a digest of Climber's own code and body, which an edit changes."""
    found = {
        "climber": __version__,
        "source": _source_digest(),
        "python": "{}.{}".format(*sys.version_info),
    }
    for name in LIBRARIES:
        try:
            found[name] = metadata.version(name)
        except metadata.PackageNotFoundError:
            found[name] = "unknown"
    return found


def differences(wanted: Mapping[str, str], found: Mapping[str, str]) -> str:
    """Those that are not as wanted, in words."""
    return ", ".join(
        f"{name} is {found.get(name, 'missing')}, not {value}"
        for name, value in wanted.items()
        if found.get(name) != value
    )


def _source_digest() -> str:
    package, models = PACKAGE, shipped("models")
    files = {path.relative_to(package).as_posix(): path for path in package.rglob("*.py")}
    files |= {path.name: path for kind in ("*.urdf", "*.toml") for path in models.glob(kind)}
    digest = hashlib.sha256()
    for name in sorted(files):
        if name.split("/")[0] not in _NO_SAY_IN_RESULTS:
            digest.update(files[name].read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()[:16]
