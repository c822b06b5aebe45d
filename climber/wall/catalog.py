"""Finding a wall by a shipped wall's name or by a file's path, and a problem by its name."""

import os
import re
from dataclasses import replace
from itertools import chain
from pathlib import Path

from climber.base.errors import InputError, located, unknown
from climber.base.files.names import file_stem, numbered_names
from climber.base.files.reading import shipped
from climber.base.values import fold_id
from climber.wall.format.reader import parse_wall, read_wall
from climber.wall.format.writer import wall_text
from climber.wall.model import Wall

DEFAULT_WALL = "ladder"

_MOUNTAIN = re.compile(r"mountain-([0-9]{1,10})")


def shipped_walls() -> list[str]:
    """The names of the walls that come with Climber."""
    return sorted(path.stem for path in shipped("walls").glob("*.toml"))


def shipped_outlines() -> dict[str, Wall]:
    """Each shipped wall by its name, without the rock that would take seconds to make."""
    folder = shipped("walls")
    return {name: read_wall(folder / f"{name}.toml", with_rock=False) for name in shipped_walls()}


def load_wall(name_or_path: str | os.PathLike[str], *, encoding: str | None = None) -> Wall:
    """Read a shipped wall or a wall file. A shipped name wins; ``./name`` means the file.

    ``FILE#NAME`` is one of the file's problems. See ``chosen_climb`` for one with no name.
    ``mountain-7`` is the mountain of that seed.
    """
    if mountain := _mountain_named(name_or_path):
        return mountain
    file, problem = split_problem(name_or_path)
    return chosen_climb(read_wall(wall_path(file), encoding=encoding), problem)


def _mountain_named(name: str | os.PathLike[str]) -> Wall | None:
    if not isinstance(name, str) or not (found := _MOUNTAIN.fullmatch(fold_id(name))):
        return None
    words = read_wall(wall_path("mountain"), with_rock=False).description
    keys = f'format = 2\ndescription = "{words}"\n[mountain]\nseed = {int(found[1])}'
    return replace(parse_wall(keys, found[0]), source="")


def from_belay(wall: Wall, pitch: int, chalk: int) -> Wall:
    """A mountain that starts at the foot of one of its pitches, with some chalk left."""
    assert wall.mountain
    moved = replace(
        wall, mountain=replace(wall.mountain, pitch=pitch), route=replace(wall.route, chalk=chalk)
    )
    return replace(parse_wall(wall_text(moved)), source=wall.source)


def load_whole_wall(name_or_path: str | os.PathLike[str], *, encoding: str | None = None) -> Wall:
    """Read a wall with all its holds and problems. It may have nothing to climb yet."""
    file, problem = split_problem(name_or_path)
    wall = read_wall(wall_path(file), encoding=encoding, unfinished=True)
    if problem:
        with located(wall.source):
            wall.problem_named(problem)
    return wall


def chosen_climb(wall: Wall, problem: str = "") -> Wall:
    """A whole wall as one problem. With no name: its own route, or else its first problem."""
    if not problem and (not wall.problems or (wall.has_start and wall.has_finish)):
        return wall
    with located(wall.source or wall.name):
        chosen = wall.with_problem(problem or wall.problems[0].name)
        if not (chosen.has_start and chosen.has_finish):
            lacking = "finish" if chosen.has_start else "start"
            raise InputError(f"problem {chosen.problem!r} has no {lacking} yet")
    return chosen


def split_problem(name_or_path: str | os.PathLike[str]) -> tuple[str | os.PathLike[str], str]:
    """The wall and the problem's name in ``WALL#NAME``. A file of that exact name wins.

    Folders, files and problems may all have a # in their names.
    """
    given = os.fspath(name_or_path)
    if "#" not in given or os.path.lexists(given):
        return name_or_path, ""
    splits = [(given[: at.start()], given[at.end() :].strip()) for at in re.finditer("#", given)]
    found = (
        (file, problem)
        for file, problem in splits
        if os.path.isfile(file) or fold_id(file) in shipped_walls()  # noqa: PTH113 - never raises
    )
    missing = (split for split in splits if split[0].lower().endswith(".toml"))
    return next(chain(found, missing), (name_or_path, ""))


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


def wall_stem(wall: Wall) -> str:
    """The stem of a wall's file, and for a problem a dot and its name: ``garage.warm-up``.

    Problems whose names give the same stem, such as 6A and 6A+, are numbered in the file's order.
    """
    stem = Path(wall.source).stem
    if not wall.problem:
        return stem
    taken: set[str] = set()
    for problem in wall.problems:
        names = numbered_names(file_stem(problem.name, "problem"), "")
        taken.add(own := next(name for name in names if name not in taken))
        if problem.name == wall.problem:
            break
    return f"{stem}.{own}"


def script_beside(wall: Wall) -> Path | None:
    """The script file that is named after the wall, or None. Every shipped wall has one."""
    if not wall.source:
        return None
    script = Path(wall.source).with_name(f"{wall_stem(wall)}.jsonl")
    return script if os.path.isfile(script) else None  # noqa: PTH113 - never raises
