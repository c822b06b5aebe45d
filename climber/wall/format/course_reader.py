"""The tables of a wall file that make a course to cross on foot."""

from collections.abc import Iterable
from dataclasses import replace

from climber.base.errors import InputError
from climber.base.files.toml_tables import Table
from climber.base.terms import Vector
from climber.base.values import Number, Word, fold_id, identifier, show
from climber.wall.format.motion_reader import MOTIONS, read_motion
from climber.wall.format.ranges import FRICTION, POSITION, TURN
from climber.wall.parts.panels import TAGS, Panel
from climber.wall.parts.routes import Goal, Spawn
from climber.wall.sentry import Sentry

MAX_BLOCKS = 1000
MAX_SENTRIES = 32
MAX_PATH = 100  # points

BLOCK_SIZE = Number(0.02, 2000, "m")
SLOPE = Number(-90, 90, "degrees")
RADIUS = Number(0.2, 100, "m")
SPEED = Number(0.1, 10, "m/s")
PAUSE = Number(0, 600, "s")
RANGE = Number(0.5, 200, "m")
ANGLE = Number(5, 170, "degrees")


def tags(value: object) -> tuple[str, ...]:
    """Check a tag or a list of tags, and drop any repeats."""
    words = value if isinstance(value, list) else [value]
    return tuple(dict.fromkeys(map(Word("tag", TAGS), words)))


def read_blocks(top: Table, taken: Iterable[str]) -> dict[str, Panel]:
    """The blocks by id. Unnamed ones are "block 1" and so on. No id may be in ``taken``."""
    blocks = {}
    spellings = {fold_id(name) for name in taken}
    for table in top.tables("blocks", "block", MAX_BLOCKS):
        table.allow("id", "centre", "size", "heading", "slope", "friction", "tags", *MOTIONS)
        name = table.get("id", identifier, table.label)
        if fold_id(name) in spellings:
            raise table.error("id", f"duplicate id; there is already a panel or a block {name!r}")
        spellings.add(fold_id(name))
        block = Panel.block(
            name,
            table.need("centre", POSITION.vector),
            table.need("size", BLOCK_SIZE.vector),
            table.get("heading", TURN, 0.0),
            table.get("slope", SLOPE, 0.0),
        )
        blocks[name] = replace(
            block,
            friction=table.get("friction", FRICTION, Panel.friction),
            tags=table.get("tags", tags, ()),
            motion=read_motion(table, block),
        )
    return blocks


def read_spawn(table: Table) -> Spawn:
    table.allow("at", "heading")
    return Spawn(table.need("at", above_ground), table.get("heading", TURN, Spawn.heading))


def read_goal(table: Table) -> Goal:
    table.allow("at", "radius", "floor")
    return Goal(
        table.need("at", above_ground),
        table.get("radius", RADIUS, Goal.radius),
        table.get("floor", POSITION, None),
    )


def read_sentries(top: Table) -> tuple[Sentry, ...]:
    return tuple(map(_sentry, top.tables("sentries", "sentry", MAX_SENTRIES)))


def _sentry(table: Table) -> Sentry:
    table.allow("path", "speed", "pause", "heading", "range", "angle")
    return Sentry(
        path=table.need("path", _path),
        speed=table.get("speed", SPEED, Sentry.speed),
        pause=table.get("pause", PAUSE, Sentry.pause),
        heading=table.get("heading", TURN, Sentry.heading),
        range=table.get("range", RANGE, Sentry.range),
        angle=table.get("angle", ANGLE, Sentry.angle),
    )


def _path(value: object) -> tuple[Vector, ...]:
    if not isinstance(value, list) or not value or not isinstance(value[0], list):
        raise InputError(f"must be a list of points, such as [[0, 5, 0]], not {show(value)}")
    if len(value) > MAX_PATH:
        raise InputError(f"there are {len(value)} points, and the limit is {MAX_PATH}")
    return tuple(map(above_ground, value))


def above_ground(value: object) -> Vector:
    """Check a point that must not be below the ground."""
    point = POSITION.vector(value)
    if point[2] < 0:
        raise InputError(f"it is {-point[2]:.2f} m below the ground")
    return point
