"""What the player has done, and its file."""

import hashlib
import json
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from climber.app.saves.saved_file import parse_json_object
from climber.base.errors import InputError, located
from climber.base.files.reading import clean_text
from climber.base.files.toml_text import load_toml
from climber.base.values import Number, fold_word, text
from climber.wall.format.writer import wall_text
from climber.wall.model import Wall

FORMAT = 1
SCORE, COUNT = Number(0, 1e12), Number(0, 1e9).whole
NOT_CLIMBED = ("name", "description", "grade", "holds_known", "photos", "problems")


class WallBests(NamedTuple):
    """A wall's tops and bests. Bests count only runs with no help, and may be from two runs."""

    name: str = ""
    tops: int = 0  # with help or without
    seconds: float | None = None
    joules: float | None = None


@dataclass(frozen=True)
class Progress:
    lessons: frozenset[str] = frozenset()
    walls: Mapping[str, WallBests] = field(default_factory=dict)  # by ``climb_key``

    def of(self, key: str) -> WallBests:
        return self.walls.get(key, WallBests())

    def with_lesson(self, name: str) -> "Progress":
        return replace(self, lessons=self.lessons | {name})

    def with_top(self, key: str, name: str, score: tuple[float, float] | None) -> "Progress":
        """``score`` is the seconds and the joules, or None for a run with help."""
        old = self.of(key)
        new = old._replace(name=name, tops=old.tops + 1)
        if score:
            seconds, joules = (
                now if best is None else min(now, best)
                for now, best in zip(score, (old.seconds, old.joules), strict=True)
            )
            new = new._replace(seconds=seconds, joules=joules)
        return replace(self, walls={**self.walls, key: new})


def wall_key(toml: str) -> str:
    """A hash of a wall file's content, apart from its words, comments, photos and problems."""
    toml = clean_text(toml)
    with suppress(tomllib.TOMLDecodeError):  # the wall reader forgives more than this
        toml = json.dumps(_climbed_keys(toml), sort_keys=True, default=str)
    return _hash(toml)


def climb_key(wall: Wall) -> str:
    """The key of a wall's bests. A problem's outlives changes to holds that it does not use."""
    if not wall.problem:
        return wall_key(wall.text)
    alone = replace(wall, problems=(), problem="", problem_of=None, rocks=())
    tables = load_toml(wall.text, wall.name).items() if "meshes" in wall.text.lower() else ()
    meshes = [value for key, value in tables if fold_word(key) == "meshes"]
    return _hash(wall_key(wall_text(alone)) + json.dumps(meshes, sort_keys=True, default=str))


def _climbed_keys(toml: str) -> dict[str, object]:
    table = {k: v for k, v in tomllib.loads(toml).items() if k.lower() not in NOT_CLIMBED}
    if table.get("format") == 2:  # a file is raised to it by keys that are left out here
        table["format"] = 1
    return table


def _hash(words: str) -> str:
    return hashlib.blake2b(words.encode(errors="replace"), digest_size=8).hexdigest()


def parse_progress(stored: str, source: str) -> Progress:
    top = parse_json_object(stored, source, "progress file", FORMAT)
    lessons = top.get("lessons")
    walls = top.get("walls")
    if top.get("format") != FORMAT or not isinstance(lessons, list) or not isinstance(walls, dict):
        raise InputError(f"{source}: the format, the lessons or the walls are missing")
    with located(source):
        return Progress(
            frozenset(map(text, lessons)), {k: _parse_bests(k, walls[k]) for k in walls}
        )


def _parse_bests(key: str, stored: object) -> WallBests:
    with located(f"wall {key[:32]!r}"):
        if not isinstance(stored, dict) or set(stored) != set(WallBests._fields):
            raise InputError(f"must have {', '.join(WallBests._fields)}")
        seconds = stored["seconds"]
        joules = stored["joules"]
        score = (None, None) if seconds is joules is None else (SCORE(seconds), SCORE(joules))
        return WallBests(text(stored["name"]), COUNT(stored["tops"]), *score)


def progress_text(progress: Progress) -> str:
    walls = {key: record._asdict() for key, record in progress.walls.items()}
    top = {"format": FORMAT, "lessons": sorted(progress.lessons), "walls": walls}
    return json.dumps(top, indent=1) + "\n"
