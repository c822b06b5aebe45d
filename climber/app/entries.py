"""What can be played: lessons, levels, daily routes, the player's walls and friends' replays."""

import datetime
import json
import os
import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from climber.app.saves.best_take import best_take
from climber.app.saves.progress import Progress, climb_key, wall_key
from climber.app.tutorial.lessons import LESSONS, Lesson
from climber.base.errors import InputError
from climber.base.files.reading import read_as_written, read_text, shipped
from climber.levels import LEVELS, Level, daily
from climber.sim.replay.take import Take
from climber.wall.catalog import chosen_climb
from climber.wall.format.reader import MAX_BYTES, parse_wall, read_wall
from climber.wall.model import Wall

DAYS = 8  # of daily routes on offer
HEAD_BYTES = 1024  # of a wall file, in which its name and grade are looked for

_PROBLEMS_KEY = re.compile(r"problems[\s\"']*[]=]", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class WallEntry:
    """One item of a list of walls. Its wall is read only when it is opened.

    The wall is ``given``, or else comes from the ``replay``, the ``path`` or the ``level``.
    """

    title: str
    grade: str = ""
    caption: str = ""
    path: Path | None = None
    level: Level | None = None
    lesson: Lesson | None = None
    given: Wall | None = None
    replay: Path | None = None  # of a friend to race
    problem: str = ""  # one of those in the file at ``path``

    def open(self) -> tuple[Wall, Take | None]:
        """Return the wall and any friend's run. It may take seconds, or raise ``InputError``."""
        if self.replay:
            take = best_take(self.replay, self.given)
            return self.given or take.wall, take
        if self.given:
            return self.given, None
        if self.path:
            return self.read(), None
        assert self.level
        return self.level.wall(), None

    def read(self, *, with_rock: bool = True) -> Wall:
        """The wall or the problem in the entry's file."""
        assert self.path
        return chosen_climb(read_wall(self.path, with_rock), self.problem)

    @cached_property
    def key(self) -> str:
        """The key under which the wall's bests are saved."""
        if self.level and self.path:  # which has no problems, and is quicker left unparsed
            return wall_key(read_text(self.path, "wall file", MAX_BYTES))
        return climb_key(self.read(with_rock=False) if self.path else self.open()[0])


@cache
def lessons() -> tuple[WallEntry, ...]:
    return tuple(
        WallEntry(f"{number}. {lesson.title}", path=lesson.path, lesson=lesson)
        for number, lesson in enumerate(LESSONS, start=1)
    )


@cache
def levels() -> tuple[WallEntry, ...]:
    folder = shipped("walls")
    paths = (folder / f"{level.name}.toml" for level in LEVELS)
    return tuple(
        WallEntry(*_heading(path), level.idea, path, level)
        for level, path in zip(LEVELS, paths, strict=True)
    )


@cache
def daily_on(date: datetime.date) -> WallEntry:
    level = daily(date)
    return WallEntry(level.title, level.grade, f"{date:%A}", level=level)


def dailies() -> list[WallEntry]:
    today = datetime.date.today()
    return [daily_on(today - datetime.timedelta(days)) for days in range(DAYS)]


def user_walls_folder(folder: Path) -> list[WallEntry]:
    """An entry for each wall file in a folder, at any depth, or for each of its problems."""
    entries = []
    for path, place in _files(folder, ".toml"):
        wall = _wall_with_problems(path)
        if wall is None or (wall.has_start and wall.has_finish):
            entries.append(WallEntry(*_heading(path), place, path))
        if wall:
            entries += problems_of(wall, place)
    return entries


def problems_of(wall: Wall, place: str = "") -> list[WallEntry]:
    """An entry for each problem in a wall's file. ``place`` is the folder to show."""
    caption = f"{place}/{wall.whole.name}" if place else wall.whole.name
    return [
        WallEntry(each.name, each.grade, caption, Path(wall.source), problem=each.name)
        for each in wall.problems
    ]


def friends(folder: Path) -> list[WallEntry]:
    """An entry for each replay in a folder, at any depth."""
    return [
        WallEntry(path.stem, "", place, replay=path) for path, place in _files(folder, ".replay")
    ]


def matching(entries: list[WallEntry], query: str) -> list[WallEntry]:
    """The entries that have every word of a query in their title or caption, or as their grade."""
    for word in query.casefold().split():
        entries = [
            entry
            for entry in entries
            if word in f"{entry.title} {entry.caption}".casefold() or word == entry.grade.casefold()
        ]
    return entries


def next_up(progress: Progress) -> WallEntry | None:
    """What "Continue" opens: the next lesson until any wall is topped, then the next level."""
    if not progress.walls:
        for entry in lessons():
            if entry.lesson and entry.lesson.name not in progress.lessons:
                return entry
    return next((entry for entry in levels() if not progress.of(entry.key).tops), None)


def level_of(wall: Wall, key: str) -> Level | None:
    """The level that a wall is, wherever it was read from."""
    return next((e.level for e in levels() if e.title == wall.name and e.key == key), None)


def _wall_with_problems(path: Path) -> Wall | None:
    """A file's wall if it has problems. Only a file that seems to have some is parsed."""
    with suppress(InputError):  # its fault is told on opening
        toml = read_as_written(path, "wall file", MAX_BYTES)
        if _PROBLEMS_KEY.search(toml):
            wall = parse_wall(toml, str(path), with_rock=False)
            return wall if wall.problems else None
    return None


def _heading(path: Path) -> tuple[str, str]:
    """A wall's name and grade, from the head of its file. Parsing thousands would take minutes."""
    try:
        with path.open("rb") as file:
            data = file.read(HEAD_BYTES)
    except OSError:
        data = b""
    head = data.decode(json.detect_encoding(data), errors="replace").partition("\n[")[0]
    found: dict[str, str] = {}
    for line in head.splitlines():
        with suppress(tomllib.TOMLDecodeError, RecursionError):  # its fault is told on opening
            pairs = tomllib.loads(line).items()
            found |= {key.lower(): value.strip() for key, value in pairs if isinstance(value, str)}
    return found.get("name") or path.stem, found.get("grade", "")


def _files(folder: Path, suffix: str) -> list[tuple[Path, str]]:
    """The files with a suffix under a folder, each with its subfolder. Hidden ones are skipped."""
    found = []
    for inside, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        here = Path(inside)
        place = "/".join(here.relative_to(folder).parts)
        wanted = (name for name in names if name.lower().endswith(suffix) and name[0] != ".")
        paths = (here / name for name in sorted(wanted, key=str.casefold))
        found += [(path, place) for path in paths if os.path.isfile(path)]  # noqa: PTH113 - it never raises
    return found
