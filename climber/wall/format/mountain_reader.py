"""A wall file's ``[mountain]`` table, which stands in for all the others."""

from dataclasses import replace
from functools import lru_cache

from climber.base.files.toml_tables import Table
from climber.base.values import Number, text
from climber.wall.format.mountain_wall import CHALK_DIPS, mountain_wall
from climber.wall.format.rock_reader import SEED
from climber.wall.format.route_reader import CHALK
from climber.wall.model import Wall
from climber.wall.mountain.plan import PITCHES, Mountain

PITCH = Number(1, PITCHES)
WORDS = ("name", "description", "grade")

_outline = lru_cache(8)(mountain_wall)


def read_mountain(top: Table, toml: str, source: str, with_rock: bool) -> Wall:
    top.allow("format", *WORDS, "mountain")
    table = top.table("mountain")
    table.allow("seed", "pitch", "chalk")
    mountain = Mountain(
        table.get("seed", SEED.whole, Mountain.seed),
        table.get("pitch", PITCH.whole, Mountain.pitch),
    )
    wall = _outline(mountain, table.get("chalk", CHALK.whole, CHALK_DIPS))
    name, description, grade = (top.get(key, text, "") for key in WORDS)
    wall = replace(
        wall, name=name or wall.name, description=description, grade=grade, source=source, text=toml
    )
    return with_mountain_rock(wall) if with_rock else wall


def with_mountain_rock(wall: Wall) -> Wall:
    """A wall with the rock of its mountain, if it is one."""
    if wall.mountain is None:
        return wall
    from climber.wall.mountain.tiles import mountain_rock  # importing it loads Numba

    return replace(wall, rocks=(mountain_rock(wall.mountain.seed),))
