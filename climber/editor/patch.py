"""Writes a changed wall as the smallest edit to the text that it was read from."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from climber.base.files.toml_text import KeyPath
from climber.base.values import fold_id
from climber.editor.toml_editor import CACHE_SIZE, TomlEditor
from climber.wall.format.writer import least_format, wall_text
from climber.wall.model import Wall
from climber.wall.parts.bolts import Bolt
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel, Photo, Volume, VolumeFace
from climber.wall.parts.routes import Problem, Route

# In the order that a new file has them.
LISTS = ("panels", "blocks", "volumes", "photos", "meshes", "holds", "bolts")
ANGLES = ("overhang", "heading", "slope", "rotation")
_WHOLE_ANGLE = re.compile(rf"(?m)^((?:{'|'.join(ANGLES)}) = -?\d+)\.0$")

Keys = dict[str, Any]
ListedPart = Panel | Volume | Photo | Hold | Bolt


def patched(base: Wall, wall: Wall) -> str:
    """The text of ``base``, edited to describe ``wall``. Both must be whole walls.

    Parts are matched by their ids.
    """
    if wall == base:
        return base.text
    toml = TomlEditor(base.text)
    before, after = _lists(base), _lists(wall)
    blocks = _renumbered(toml, "block", before["blocks"], after["blocks"], after["panels"])
    bolts = _renumbered(toml, "bolt", before["bolts"], after["bolts"], ())
    renamed = replace(wall, route=_with_blocks_renamed(wall.route, blocks))
    _apply_difference(toml, (), _top_level_keys(base), _top_level_keys(renamed))
    _raise_format(toml, wall)
    for name, old_parts in before.items():
        parts = after[name]
        names = {"blocks": blocks, "bolts": bolts}.get(name, {})
        for index, (id, old) in reversed(list(enumerate(old_parts.items()))):
            if (part := parts.get(id)) is None:
                toml.remove((name, index))
            elif _own_values(part) != _own_values(old) or _parent_id(part) in blocks:
                _apply_difference(toml, (name, index), _keys(old, {}), _keys(part, blocks))
            if names.get(id) == id:
                toml.set((name, index, "id"), id)
        for id, part in parts.items():
            if id not in old_parts:
                toml.append(name, _keys(part, blocks), after=LISTS[: LISTS.index(name)])
    problems = (
        replace(each, route=_with_blocks_renamed(each.route, blocks)) for each in wall.problems
    )
    _patch_problems(toml, base.problems, problems)
    return str(toml)


def _raise_format(toml: TomlEditor, wall: Wall) -> None:
    """State a newer format if the wall needs one, and with it what the older one only implied."""
    if (needed := least_format(wall)) > 1:
        if toml.get(("format",)) != needed:
            toml.set(("format",), needed)
        if not wall.holds_known:
            toml.set(("holds_known",), False)


def _patch_problems(toml: TomlEditor, before: Sequence[Problem], after: Iterable[Problem]) -> None:
    """Problems are matched by the names that they were read with, so a new name keeps the table.

    A table cannot move, so all from the first that is new or out of order are written at the end.
    """
    indices = {problem.name: index for index, problem in enumerate(before)}
    kept: dict[int, Problem] = {}
    added: list[Problem] = []
    for problem in after:
        index = indices.get(problem.read_as or problem.name, -1)
        if added or index <= next(reversed(kept), -1):
            added.append(problem)
        else:
            kept[index] = problem
    for index, old in reversed(list(enumerate(before))):
        if index not in kept:
            toml.remove(("problems", index))
        elif kept[index] != old:
            _apply_difference(
                toml, ("problems", index), _problem_keys(old), _problem_keys(kept[index])
            )
    for problem in added:
        toml.append("problems", _problem_keys(problem), after=(*LISTS, "route"))


def _problem_keys(problem: Problem) -> Keys:
    keys: Keys = _as_keys(Wall("", (), {}, problems=(problem,)))["problems"][0]
    return keys


def _with_blocks_renamed(route: Route, blocks: Mapping[str, str]) -> Route:
    return replace(route, feet_on=tuple(blocks.get(id, id) for id in route.feet_on))


def _lists(wall: Wall) -> dict[str, Mapping[str, ListedPart]]:
    return {
        "panels": {panel.id: panel for panel in wall.panels if not panel.is_block},
        "blocks": {panel.id: panel for panel in wall.panels if panel.is_block},
        "volumes": {volume.id: volume for volume in wall.volumes},
        "photos": {photo.panel.id: photo for photo in wall.photos},
        "holds": wall.holds,
        "bolts": {bolt.id: bolt for bolt in wall.bolts},
    }


def _renumbered(
    toml: TomlEditor, word: str, before: Iterable[str], after: Collection[str], taken: Iterable[str]
) -> dict[str, str]:
    """The new name of each block or bolt that has no id, when earlier ones have been deleted.

    The reader names such a part by its number, as ``block 2``. If any new name is already an id,
    every part maps to its old name, which the caller must then write as an explicit id.
    """
    indices = {id: index for index, id in enumerate(before)}
    moved = {
        id: f"{word} {index + 1}"
        for index, id in enumerate(after)
        if indices.get(id, index) != index and toml.get((f"{word}s", indices[id], "id")) is None
    }
    others = {fold_id(id) for id in (*after, *taken) if id not in moved}
    return {id: id for id in moved} if others & set(moved.values()) else moved


def _parent_id(part: ListedPart) -> str:
    """The id of the panel that a part's table names, or ""."""
    if isinstance(part, Panel) or part.panel is None or isinstance(part.panel, VolumeFace):
        return ""
    return part.panel.id


def _own_values(part: ListedPart) -> object:
    """What a part's own table depends on. A hold's has its panel's id, but not its shape."""
    if isinstance(part, Panel):
        return part
    face = part.panel
    parent = (face.volume.id, face.name) if isinstance(face, VolumeFace) else _parent_id(part)
    return [parent if name == "panel" else getattr(part, name) for name in part.__match_args__]


def _keys(part: ListedPart, blocks: Mapping[str, str]) -> Keys:
    """The keys of a part's table, with its panel's name mapped through ``blocks``."""
    keys = _own_keys(part)
    return keys | {"panel": blocks[keys["panel"]]} if _parent_id(part) in blocks else keys


@lru_cache(CACHE_SIZE)
def _own_keys(part: ListedPart) -> Keys:
    if isinstance(part, Panel):
        alone = Wall("", (part,), {})
    elif isinstance(part, Hold):
        alone = Wall("", (), {part.id: part})
    elif isinstance(part, Volume):
        alone = Wall("", (), {}, volumes=(part,))
    elif isinstance(part, Photo):
        alone = Wall("", (), {}, photos=(part,))
    else:
        alone = Wall("", (), {}, bolts=(part,))
    table = next(tables[0] for name, tables in _as_keys(alone).items() if name in LISTS)
    keys: Keys = {key: table[key] for key in ("id", "centre") if key in table} | table
    return keys


def _top_level_keys(wall: Wall) -> Keys:
    """A wall's keys outside ``LISTS``, but for its format and its problems.

    The rope is an empty table while there are bolts, so that it is never edited, but is removed
    with the last bolt.
    """
    bare = replace(
        wall, panels=(), volumes=(), photos=(), holds={}, rocks=(), bolts=(), problems=()
    )
    keys = _as_keys(bare)
    del keys["format"]
    return keys | {"rope": {}} if wall.bolts else keys


def _as_keys(wall: Wall) -> Keys:
    """A wall as the writer would write it, parsed into keys. Whole angles become integers."""
    return tomllib.loads(_WHOLE_ANGLE.sub(r"\1", wall_text(wall)))


def _apply_difference(toml: TomlEditor, path: KeyPath, old: Keys, new: Keys) -> None:
    """Set and remove keys under a path, to turn ``old`` into ``new``."""
    for key in new | old:
        was = old.get(key)
        now = new.get(key, 0 if key in ANGLES else None)
        if now is None:
            toml.remove((*path, key))
        elif isinstance(now, dict):
            _apply_difference(toml, (*path, key), was or {}, now)
        elif now != was:
            toml.set((*path, key), now)
