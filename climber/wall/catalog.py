"""Finding a wall by a shipped wall's name or by a file's path."""

import os
from pathlib import Path

from climber.base.errors import InputError, unknown
from climber.base.files.reading import shipped
from climber.base.values import fold_id
from climber.wall.format.reader import read_wall
from climber.wall.model import Wall

DEFAULT_WALL = "ladder"


def shipped_walls() -> list[str]:
    """The names of the walls that come with Climber."""
    return sorted(path.stem for path in shipped("walls").glob("*.toml"))


def shipped_outlines() -> dict[str, Wall]:
    """Each shipped wall by its name, without the rock that would take seconds to make."""
    folder = shipped("walls")
    return {name: read_wall(folder / f"{name}.toml", with_rock=False) for name in shipped_walls()}


def load_wall(name_or_path: str | os.PathLike[str], *, encoding: str | None = None) -> Wall:
    """Read a shipped wall or a wall file. A shipped name wins; ``./name`` means the file."""
    return read_wall(wall_path(name_or_path), encoding=encoding)


def wall_path(name_or_path: str | os.PathLike[str]) -> str | os.PathLike[str]:
    """The file that ``load_wall`` would read."""
    if not isinstance(name_or_path, str):
        return name_or_path
    name = fold_id(name_or_path)
    if name in shipped_walls():
        return shipped("walls") / f"{name}.toml"
    is_bare = Path(name_or_path).name == name_or_path
    if is_bare and not os.path.lexists(name_or_path):
        known = [*shipped_walls(), *sorted(path.name for path in Path().glob("*.toml"))]
        raise InputError(unknown("wall", name_or_path, known))
    return name_or_path


def wall_files(wall: Wall) -> list[str]:
    """The files that a wall was read from."""
    return list(filter(None, (wall.source, *(rock.source for rock in wall.rocks))))


def script_beside(wall: Wall) -> Path | None:
    """The script file with the same name as the wall's, or None. Every shipped wall has one."""
    if not wall.source:
        return None
    script = Path(wall.source).with_suffix(".jsonl")
    return script if os.path.isfile(script) else None  # noqa: PTH113 - never raises
