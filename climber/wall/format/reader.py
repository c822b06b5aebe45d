"""The wall file: TOML in, a checked Wall out."""

import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from climber.base.files.reading import MEGABYTE, read_as_written
from climber.base.files.toml_tables import Table, parse_toml
from climber.base.files.toml_text import tidy_toml
from climber.base.values import Number, Reference, Word, flag, fold_id, identifier, text, version
from climber.wall.format.course_reader import (
    read_blocks,
    read_goal,
    read_sentries,
    read_spawn,
    tags,
)
from climber.wall.format.motion_reader import MOTIONS, read_motion
from climber.wall.format.mountain_reader import read_mountain
from climber.wall.format.ranges import FRICTION, PANEL_SIZE, POSITION, TURN, check_on_panel
from climber.wall.format.rock_reader import read_rock
from climber.wall.format.rock_start import check_route_on_rock
from climber.wall.format.rope_reader import read_bolts, read_rope
from climber.wall.format.route_reader import MAX_PROBLEMS, RouteReader
from climber.wall.format.shape_reader import (
    MAX_VOLUMES,
    covered_hold,
    outline,
    read_face,
    read_photos,
    read_volume,
)
from climber.wall.model import STAND_INS, Wall
from climber.wall.parts.holds import HOLD_KINDS, Hold
from climber.wall.parts.panels import Panel, Volume
from climber.wall.parts.routes import Route
from climber.wall.wind import Wind

if TYPE_CHECKING:
    from climber.wall.rock.solid import Rock

FORMAT = 2
MAX_BYTES = 2 * MEGABYTE
MAX_PANELS = 200
MAX_HOLDS = 10_000
MAX_MESHES = 16

OVERHANG = Number(-90, 180, "degrees")  # -90 is a floor, 90 a roof
HOLD_SIZE = Number(0.002, 0.3, "m")
INCUT = Number(-60, 60, "degrees")
WIND_SPEED = Number(-60, 60, "m/s")
GUSTS = Number(0, 1)
GUST_SECONDS = Number(0.1, 600, "s")

_TABLES = (
    *("panels", "holds", "meshes", "route", "problems", "volumes", "photos"),
    *("wind", "bolts", "rope", "blocks", "spawn", "goal", "sentries"),
)

Part = TypeVar("Part", Panel, Volume, Hold, "Rock")


def read_wall(
    path: str | os.PathLike[str],
    with_rock: bool = True,
    *,
    encoding: str | None = None,
    unfinished: bool = False,
) -> Wall:
    """Read a whole wall. ``with_rock=False`` skips the slow meshes, which a list does not need."""
    toml = read_as_written(path, "wall file", MAX_BYTES, encoding)
    return parse_wall(toml, os.fspath(path), with_rock, unfinished=unfinished)


def parse_wall(
    toml: str, source: str = "wall", with_rock: bool = True, *, unfinished: bool = False
) -> Wall:
    """Read the text of a wall file. ``source`` names it, and meshes are found beside that.

    An ``unfinished`` wall may lack panels, a start or a finish. It cannot be climbed.
    """
    toml = tidy_toml(toml, source)
    top = parse_toml(toml, source)
    format = top.get("format", version(FORMAT), 1)  # first, so a newer file gets no other error
    if "mountain" in top:
        return read_mountain(top, toml, source, with_rock)
    top.allow("format", "name", "description", "grade", "holds_known", "mountain", *_TABLES)

    panels = _by_id(top.tables("panels", "panel", MAX_PANELS), "panel", _panel)
    panels |= read_blocks(top, taken=panels)
    meshes = top.tables("meshes", "mesh", MAX_MESHES)
    if not panels and not meshes and "spawn" not in top and not unfinished:
        raise top.error(None, "a wall needs at least one [[panels]] or [[meshes]] table")
    panel = Reference("panel", panels)
    volumes = _by_id(
        top.tables("volumes", "volume", MAX_VOLUMES),
        "volume",
        partial(read_volume, panel=panel, taken={*map(fold_id, panels)}),
    )
    holds = _holds(top, panel, volumes)
    problems = top.tables("problems", "problem", MAX_PROBLEMS)
    if not ("route" in top or "spawn" in top or problems or unfinished):
        raise top.error(
            None,
            "a wall needs a [route] table, with its start and finish, or [[problems]] or a [spawn]",
        )
    routes = RouteReader(panels, holds)
    description = top.get("description", text, "")
    wall = Wall(
        name=top.get("name", text, "") or Path(source).stem,
        description=description,
        grade=top.get("grade", text, ""),
        panels=tuple(panels.values()),
        holds=holds,
        route=routes.route(top, unfinished or bool(problems)) if "route" in top else Route(),
        source=source,
        text=toml,
        wind=_wind(top.table("wind")) if "wind" in top else None,
        spawn=read_spawn(top.table("spawn")) if "spawn" in top else None,
        goal=read_goal(top.table("goal")) if "goal" in top else None,
        sentries=read_sentries(top),
        bolts=(bolts := read_bolts(top, panels)),
        rope=read_rope(top, bolts),
        holds_known=top.get("holds_known", flag, format > 1 or STAND_INS not in description),
        volumes=tuple(volumes.values()),
        photos=read_photos(top, panel),
        problems=routes.problems(problems),
    )
    if not (meshes and with_rock):
        return wall
    # Rock is slow to prepare, so it comes last and any other error is reported at once.
    taken = {fold_id(name) for name in (*panels, *volumes, *holds)}
    for mesh in meshes:
        if fold_id(name := mesh.need("id", identifier)) in taken:
            raise mesh.error("id", f"duplicate id; there is already a panel or a hold {name!r}")
    rocks = _by_id(meshes, "mesh", partial(read_rock, folder=Path(source).parent))
    wall = replace(wall, rocks=tuple(rocks.values()))
    if unfinished:
        return wall
    if "route" in top:
        check_route_on_rock(top.table("route"), wall)
    for table, problem in zip(problems, wall.problems, strict=True):
        check_route_on_rock(table, wall.with_problem(problem.name))
    return wall


def _by_id(tables: Iterable[Table], what: str, read: Callable[[Table], Part]) -> dict[str, Part]:
    """Read each table with ``read``, and refuse an id that is used twice."""
    parts: dict[str, Part] = {}
    spellings: dict[str, str] = {}
    for table in tables:
        if name := table.get("id", identifier, ""):
            table.label = f"{what} {name!r}"
        if earlier := spellings.get(fold_id(name)):
            hint = "" if earlier == name else " (letter case does not tell ids apart)"
            raise table.error("id", f"duplicate id; there is already a {what} {earlier!r}{hint}")
        spellings[fold_id(name)] = name
        parts[name] = read(table)
    return parts


def _panel(table: Table) -> Panel:
    table.allow(
        "id", "origin", "size", "outline", "overhang", "heading", "friction", "tags", *MOTIONS
    )
    if "size" in table and "outline" in table:
        raise table.error("outline", "give either 'size' or 'outline', not both")
    panel = Panel(
        id=table.need("id", identifier),
        origin=table.need("origin", POSITION.vector),
        size=(0.0, 0.0) if "outline" in table else table.need("size", PANEL_SIZE.pair),
        overhang=table.get("overhang", OVERHANG, 0.0),
        heading=table.get("heading", TURN, 0.0),
        friction=table.get("friction", FRICTION, Panel.friction),
        tags=table.get("tags", tags, ()),
    )
    if "outline" in table:
        panel = panel.with_outline(table.need("outline", outline))
    return replace(panel, motion=read_motion(table, panel))


def _holds(top: Table, panel: Reference[Panel], volumes: Mapping[str, Volume]) -> dict[str, Hold]:
    tables = top.tables("holds", "hold", MAX_HOLDS)
    holds = _by_id(tables, "hold", partial(_hold, panel=panel, volume=Reference("volume", volumes)))
    if covered := covered_hold(volumes.values(), holds.values()):
        hold, volume = covered
        raise tables[list(holds).index(hold.id)].error("at", f"it is under volume {volume.id!r}")
    return holds


def _hold(table: Table, panel: Reference[Panel], volume: Reference[Volume]) -> Hold:
    table.allow(
        *("id", "panel", "volume", "face", "at"),
        *("kind", "rotation", "size", "friction", "incut", "feet_only"),
    )
    is_on_volume = "volume" in table or "face" in table
    hold = Hold(
        id=table.need("id", identifier),
        panel=read_face(table, volume) if is_on_volume else table.need("panel", panel),
        at=table.need("at", POSITION.pair),
        kind=table.need("kind", Word("kind", HOLD_KINDS)),
        rotation=table.get("rotation", TURN, 0.0),
        size=table.get("size", HOLD_SIZE, None),
        friction=table.get("friction", FRICTION, Hold.friction),
        incut=table.get("incut", INCUT, None),
        feet_only=table.get("feet_only", flag, False),
    )
    check_on_panel(table, hold.panel, hold.at, hold.grip_point)
    return hold


def _wind(table: Table) -> Wind:
    table.allow("velocity", "gusts", "gust_seconds")
    return Wind(
        velocity=table.need("velocity", WIND_SPEED.vector),
        gusts=table.get("gusts", GUSTS, Wind.gusts),
        gust_seconds=table.get("gust_seconds", GUST_SECONDS, Wind.gust_seconds),
    )
