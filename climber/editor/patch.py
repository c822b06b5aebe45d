"""A changed wall, written as the least change to the text that it was read from."""

import re
import tomllib
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from climber.base.files.toml_text import KeyPath
from climber.base.values import fold_id
from climber.editor.toml_editor import REMEMBERED, Outline
from climber.wall.format.writer import wall_text
from climber.wall.model import Bolt, Hold, Panel, Wall

LISTS = ("panels", "blocks", "meshes", "holds", "bolts")  # in the order that a new file has them
ANGLES = ("overhang", "heading", "slope", "rotation")
_WHOLE_ANGLE = re.compile(rf"(?m)^((?:{'|'.join(ANGLES)}) = -?\d+)\.0$")

Keys = dict[str, Any]
Listed = Panel | Hold | Bolt


def patched(base: Wall, wall: Wall) -> str:
    """The text of ``base``, saying what ``wall`` does. Parts are matched by their ids."""
    if wall == base:
        return base.text
    outline = Outline(base.text)
    before, after = _lists(base), _lists(wall)
    blocks = _renumbered(outline, "block", before["blocks"], after["blocks"], after["panels"])
    bolts = _renumbered(outline, "bolt", before["bolts"], after["bolts"], ())
    feet_on = tuple(blocks.get(id, id) for id in wall.route.feet_on)
    renamed = replace(wall, route=replace(wall.route, feet_on=feet_on))
    _change(outline, (), _rest(base), _rest(renamed))
    for name, old_parts in before.items():
        parts, names = after[name], {"blocks": blocks, "bolts": bolts}.get(name, {})
        for index, (id, old) in reversed(list(enumerate(old_parts.items()))):
            if (part := parts.get(id)) is None:
                outline.remove((name, index))
            elif _says(part) != _says(old) or _carrier(part) in blocks:
                _change(outline, (name, index), _keys(old, {}), _keys(part, blocks))
            if names.get(id) == id:
                outline.set((name, index, "id"), id)
        for id, part in parts.items():
            if id not in old_parts:
                outline.append(name, _keys(part, blocks), after=LISTS[: LISTS.index(name)])
    return str(outline)


def _lists(wall: Wall) -> dict[str, Mapping[str, Listed]]:
    return {
        "panels": {panel.id: panel for panel in wall.panels if not panel.is_block},
        "blocks": {panel.id: panel for panel in wall.panels if panel.is_block},
        "holds": wall.holds,
        "bolts": {bolt.id: bolt for bolt in wall.bolts},
    }


def _renumbered(
    outline: Outline, word: str, before: Iterable[str], after: Collection[str], taken: Iterable[str]
) -> dict[str, str]:
    """The new name of each part that goes by its number, once others are deleted.

    If a new name is already some id, they all keep their old ones, which must then be written.
    """
    indices = {id: index for index, id in enumerate(before)}
    moved = {
        id: f"{word} {index + 1}"
        for index, id in enumerate(after)
        if indices.get(id, index) != index and outline.get((f"{word}s", indices[id], "id")) is None
    }
    others = {fold_id(id) for id in (*after, *taken) if id not in moved}
    return {id: id for id in moved} if others & set(moved.values()) else moved


def _carrier(part: Listed) -> str:
    return "" if isinstance(part, Panel) or part.panel is None else part.panel.id


def _says(part: Listed) -> object:
    """A hold's table does not change with its panel's."""
    if isinstance(part, Panel):
        return part
    return [
        _carrier(part) if name == "panel" else getattr(part, name) for name in part.__match_args__
    ]


def _keys(part: Listed, blocks: Mapping[str, str]) -> Keys:
    keys = _own_keys(part)
    return keys | {"panel": blocks[keys["panel"]]} if _carrier(part) in blocks else keys


@lru_cache(REMEMBERED)
def _own_keys(part: Listed) -> Keys:
    if isinstance(part, Panel):
        alone = Wall("", (part,), {})
    elif isinstance(part, Hold):
        alone = Wall("", (), {part.id: part})
    else:
        alone = Wall("", (), {}, bolts=(part,))
    table = next(tables[0] for name, tables in _written(alone).items() if name in LISTS)
    keys: Keys = {key: table[key] for key in ("id", "centre") if key in table} | table
    return keys


def _rest(wall: Wall) -> Keys:
    """Its other keys. The rope's table is never changed, but goes with the last bolt."""
    keys = _written(replace(wall, panels=(), holds={}, rocks=(), bolts=()))
    return keys | {"rope": {}} if wall.bolts else keys


def _written(wall: Wall) -> Keys:
    return tomllib.loads(_WHOLE_ANGLE.sub(r"\1", wall_text(wall)))


def _change(outline: Outline, path: KeyPath, old: Keys, new: Keys) -> None:
    for key in new | old:
        was, now = old.get(key), new.get(key, 0 if key in ANGLES else None)
        if now is None:
            outline.remove((*path, key))
        elif isinstance(now, dict):
            _change(outline, (*path, key), was or {}, now)
        elif now != was:
            outline.set((*path, key), now)
