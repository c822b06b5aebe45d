"""How a comparison or a sweep notes the files and the software that it used."""

import os
import platform
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path

from climber.base.declarations import Declarations
from climber.base.files.reading import shipped
from climber.jobs.fingerprint import fingerprint
from climber.jobs.versions import versions
from climber.sim.scripts.script import Script
from climber.wall.model import Wall

# The lab's own code that a run's measures depend on. Tables and plots are made anew every time.
MEASURING_CODE = (
    "lab/endings.py",
    "lab/measures.py",
    "lab/scenario.py",
    "lab/sweeps/task.py",
    "lab/trajectory.py",
    "lab/user_code",
)


def source_name(folder: Path, source: str | os.PathLike[str]) -> str:
    """The name by which a file in ``folder`` refers to an input.

    That is a shipped wall's name, or else a path, which is relative if it can be.
    """
    path = Path(source).resolve()
    if path.parent == shipped("walls") and path.suffix == ".toml":
        return path.stem
    try:
        return Path(os.path.relpath(path, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return path.as_posix()


def wall_name(folder: Path, wall: Wall) -> str:
    """The name by which a file in ``folder`` refers to a wall, or to one problem of it."""
    if not wall.source:
        return wall.name
    name = source_name(folder, wall.source)
    return f"{name}#{wall.problem}" if wall.problem else name


def without_line_numbers(script: Script) -> Script:
    """A script for ``fingerprint``, so that a new comment or blank line changes no digest."""
    sequences = (
        sequence._replace(
            lines=tuple(line._replace(number=0) for line in sequence.lines),
            opener=sequence.opener and sequence.opener._replace(number=0),
        )
        for sequence in script.sequences
    )
    return replace(script, sequences=tuple(sequences))


def user_code_digests(user_code: Declarations) -> dict[str, str]:
    return {f"{kind}_{name}": fingerprint(each) for (kind, name), each in user_code.items()}


def software(code: Iterable[str] = MEASURING_CODE) -> Mapping[str, str]:
    """The versions, and the kind of machine, on which the last digits may also depend."""
    return versions(*code) | {"platform": f"{platform.system()} {platform.machine()}"}
