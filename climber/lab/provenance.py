"""What an experiment's record says of the files and the versions that were used."""

import os
import platform
from collections.abc import Mapping
from pathlib import Path

from climber.base.files.reading import shipped
from climber.jobs.versions import versions


def source_name(folder: Path, source: str | os.PathLike[str]) -> str:
    """How a record in a folder names a file: a shipped wall by its name, any other by its path."""
    path = Path(source).resolve()
    if path.parent == shipped("walls") and path.suffix == ".toml":
        return path.stem
    try:
        return Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def software() -> Mapping[str, str]:
    """The versions, and the kind of machine, on which the last digits may also depend."""
    return versions() | {"platform": f"{platform.system()} {platform.machine()}"}
