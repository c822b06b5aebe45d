"""The wall file: a Wall in, and TOML out that reads back as an equal Wall."""

import json
import numbers
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, fields, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from climber.base.errors import InputError
from climber.base.files.toml_text import load_toml
from climber.base.files.writing import write_atomically
from climber.base.values import fold_word
from climber.wall.model import STAND_INS, Wall
from climber.wall.parts.bolts import Rope
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel, Photo, Volume, VolumeFace
from climber.wall.parts.routes import Route

CENTRE_DIGITS = 9  # a block stores its origin; this rounding recovers the centre that was given

Keys = dict[str, Any]


def write_wall(wall: Wall, path: Path) -> None:
    """Write a wall file whole, or leave what was there."""
    write_atomically(path, wall_text(wall).encode())


def wall_text(wall: Wall) -> str:
    """A wall as TOML, without keys at their defaults. Rock is copied from the wall's own file.

    For one problem of a wall it writes the whole wall, so that no hold and no problem is lost.
    """
    wall = _whole(wall)
    words = {"name": wall.name, "description": wall.description, "grade": wall.grade}
    top = {"format": least_format(wall)} | {key: text for key, text in words.items() if text}
    parts = [_lines(top if wall.holds_known else top | {"holds_known": False})]
    if wall.mountain:
        keys = {"seed": wall.mountain.seed, "pitch": wall.mountain.pitch, "chalk": wall.route.chalk}
        return "\n".join([*parts, f"[mountain]\n{_lines(keys)}"])
    parts += map(_panel, wall.panels)
    parts += [f"[[volumes]]\n{_lines(_on_panel(volume))}" for volume in wall.volumes]
    parts += [f"[[photos]]\n{_lines(_on_panel(photo))}" for photo in wall.photos]
    parts += [f"[[meshes]]\n{_lines(mesh)}" for mesh in _meshes(wall)]
    parts += map(_hold, wall.holds.values())
    parts += [f"{heading}\n{_lines(keys)}" for heading, keys in _other_tables(wall)]
    return "\n".join(parts)


def least_format(wall: Wall) -> int:
    """The oldest format that can hold a wall. To write that keeps its text, and so its bests."""
    has_shapes = wall.volumes or any(panel.outline for panel in wall.panels)
    needs_flag = not wall.holds_known or STAND_INS in wall.description
    has_limits = wall.rope.by_hand or wall.route.chalk is not None
    return 2 if has_shapes or needs_flag or has_limits or wall.problems or wall.photos else 1


def _whole(wall: Wall) -> Wall:
    if not wall.problem:
        return wall
    whole = replace(wall.whole, problems=wall.problems)
    if whole.with_problem(wall.problem) != wall:
        raise InputError(f"{wall.name}: a problem is changed and written through its whole wall")
    return whole


def _other_tables(wall: Wall) -> Iterator[tuple[str, Keys]]:
    if wall.route != Route():
        yield "[route]", _route(wall.route)
    for name, part in (("wind", wall.wind), ("spawn", wall.spawn), ("goal", wall.goal)):
        if part:
            yield f"[{name}]", _non_default_fields(part)
    for sentry in wall.sentries:
        yield "[[sentries]]", _non_default_fields(sentry)
    if wall.bolts and wall.rope != Rope():
        yield "[rope]", _non_default_fields(wall.rope)
    for bolt in wall.bolts:
        panel = {"panel": bolt.panel.id} if bolt.panel else {}
        yield "[[bolts]]", {"id": bolt.id, **panel, "at": bolt.at}
    for problem in wall.problems:
        names = "name", "grade", "description", "holds", "feet", "open_feet"
        keys = {name: getattr(problem, name) for name in names if getattr(problem, name)}
        yield "[[problems]]", keys | _route(problem.route)


def _route(route: Route) -> Keys:
    return {key: value for key, value in _non_default_fields(route).items() if value != {}}


@lru_cache(4096)  # a board's problems share their holds, and this is most of an import's work
def _hold(hold: Hold) -> str:
    return f"[[holds]]\n{_lines(_on_panel(hold))}"


def _on_panel(part: Hold | Volume | Photo) -> Keys:
    """The keys of something that is on a panel, or on a volume's face."""
    keys = _non_default_fields(part)
    if not isinstance(face := part.panel, VolumeFace):
        return keys | {"panel": part.panel.id}
    del keys["panel"]
    return {"id": keys["id"], "volume": face.volume.id, "face": face.name} | keys


@lru_cache(64)
def _panel(panel: Panel) -> str:
    keys = _non_default_fields(panel)
    if panel.outline:
        del keys["size"]
    if motion := keys.pop("motion", None):
        keys[type(motion).__name__.lower()] = _non_default_fields(motion)
    if keys.pop("is_block", False):
        del keys["origin"]
        keys.pop("depth", None)
        keys["size"] = panel.size[0], panel.depth, panel.size[1]
        keys["centre"] = [round(value, CENTRE_DIGITS) + 0.0 for value in panel.centre.tolist()]
        if "overhang" in keys:
            keys["slope"] = keys.pop("overhang")
    elif "depth" in keys:
        raise InputError(f"panel {panel.id!r}: only a block can be written with its own depth")
    return f"[[{'blocks' if panel.is_block else 'panels'}]]\n{_lines(keys)}"


def _meshes(wall: Wall) -> list[Keys]:
    """The ``[[meshes]]`` tables of the wall's own text. A Rock does not record how it was made."""
    if not wall.rocks:
        return []
    top = {fold_word(key): value for key, value in load_toml(wall.text, wall.name).items()}
    meshes: list[Keys] = top.get("meshes", [])
    if len(meshes) != len(wall.rocks):
        raise InputError(f"{wall.name}: rock can be written only as it was read from a file")
    return meshes


def _non_default_fields(part: Any) -> Keys:
    """The fields of a dataclass that are not at their defaults."""
    values = ((each.name, getattr(part, each.name), each.default) for each in fields(part))
    return {name: value for name, value, usual in values if usual is MISSING or value != usual}


def _lines(keys: Keys) -> str:
    return "".join(f"{_pair(key, value)}\n" for key, value in keys.items())


def _pair(key: str, value: object) -> str:
    return f"{key if key.isidentifier() and key.isascii() else _value(key)} = {_value(value)}"


def _value(value: Any) -> str:
    if isinstance(value, float):
        return repr(float(value))
    if isinstance(value, str | bool):  # TOML has JSON's escapes, and wants one for DEL too
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if isinstance(value, numbers.Real):
        return str(value)
    if isinstance(value, Mapping):
        return f"{{ {', '.join(_pair(key, each) for key, each in value.items())} }}"
    return f"[{', '.join(map(_value, value))}]"
