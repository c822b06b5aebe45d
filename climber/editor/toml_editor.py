"""Changes values in a TOML text, and leaves every other character as it was written.

The text is split into sections at its headers, and tomlkit edits one section at a time. Given the
whole text, tomlkit would move separated ``[[holds]]`` tables together, delete the comment above a
table along with the table before it, and take seconds for a large wall.
"""

import json
import re
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from climber.base.files.toml_text import KeyPath, statements
from climber.base.values import fold_word

CACHE_SIZE = 16_384  # edits of single sections that are cached
_HEADER = re.compile(r"[ \t]*(\[\[?)([\w \t.\"'-]+)\]\]?[ \t]*(?:#.*)?\n")


@dataclass(eq=False)
class _Section:
    """A table header and the lines up to the next one."""

    path: KeyPath  # such as ("holds", 3); empty for the top of the file
    header: str  # empty once it is removed
    body: str
    tail: str  # the blank lines and comments that lead to the next one


class TomlEditor:
    """Edits a valid TOML text. ``str()`` gives the result.

    A path's keys are folded by ``fold_word``. Its indices count the tables of the original text,
    whatever has been removed since.
    """

    def __init__(self, text: str) -> None:
        self._sections = [_Section(*each) for each in _split(text)]
        self._top = self._sections[0]
        self._top_keys = set(map(fold_word, tomllib.loads(self._top.body)))
        # By every prefix of their paths.
        self._sections_under: dict[KeyPath, list[_Section]] = defaultdict(list)
        for section in self._sections:
            self._index(section)

    def __str__(self) -> str:
        return "".join(each.header + each.body + each.tail for each in self._sections)

    def get(self, path: KeyPath) -> Any:
        """The value of a key, or None."""
        section = self._owner(path)
        value: Any = tomllib.loads(section.body)
        for key in path[len(section.path) :]:
            key = _spelling(value, key)
            if isinstance(key, str) and key not in value:
                return None
            value = value[key]
        return value

    def set(self, path: KeyPath, value: object) -> None:
        """Set a key's value, and make any missing tables on its path."""
        section = self._owner(path)
        if section is self._top and len(path) > 1 and path[0] not in self._top_keys:
            section = self._insert(self._sections[-1], path[:1], f"[{path[0]}]\n", "")
        section.body = _body_with(section.body, path[len(section.path) :], json.dumps(value))

    def remove(self, path: KeyPath) -> None:
        """Remove a key or a table. Comments on lines of their own stay."""
        for section in self._sections_under[path]:
            comments = "".join(re.findall(r"(?m)^[ \t]*#.*\n", section.body))
            tail = comments + section.tail if comments else section.tail.removeprefix("\n")
            section.header = ""
            section.body = ""
            section.tail = tail
        section = self._owner(path)
        section.body = _body_without(section.body, path[len(section.path) :])

    def append(self, name: str, keys: Mapping[str, object], after: tuple[str, ...] = ()) -> None:
        """Add a table to the array ``name``. If it is the first, it follows those in ``after``."""
        if name in self._top_keys:
            body = tomlkit.parse(self._top.body)
            tables: Any = body[_spelling(body, name)]
            tables.append(_item(keys))
            self._top.body = body.as_string()
            return
        kept = [each for each in reversed(self._sections) if each.header]
        own = (each for each in kept if each.path[0] == name)
        last = next(chain(own, (each for each in kept if each.path[0] in after)), self._top)
        lines = "".join(f"{key} = {_item(value).as_string()}\n" for key, value in keys.items())
        self._insert(last, (name, -1), f"[[{name}]]\n", lines)

    def _insert(self, after: _Section, path: KeyPath, header: str, body: str) -> _Section:
        section = _Section(path, header, body, "")
        if after.header or after.body:
            section.tail, after.tail = after.tail, "\n"
        self._sections.insert(self._sections.index(after) + 1, section)
        self._index(section)
        return section

    def _index(self, section: _Section) -> None:
        for length in range(1, len(section.path) + 1):
            self._sections_under[section.path[:length]].append(section)

    def _owner(self, path: KeyPath) -> _Section:
        """The section whose header is the longest prefix of a path."""
        starts = (path[:length] for length in range(len(path), 0, -1))
        owners = (
            each for start in starts for each in self._sections_under[start] if each.path == start
        )
        return next((each for each in owners if each.header), self._top)


@lru_cache(CACHE_SIZE)  # writing a draft repeats every earlier edit
def _body_with(body: str, path: KeyPath, value_json: str) -> str:
    table = tomlkit.parse(body)
    _set(table, path, json.loads(value_json))
    return _with_final_newline(table.as_string())


@lru_cache(CACHE_SIZE)
def _body_without(body: str, path: KeyPath) -> str:
    table = tomlkit.parse(body)
    _remove(table, path)
    return _with_final_newline(table.as_string())


@lru_cache(2)  # the same text is split again after every change
def _split(text: str) -> tuple[tuple[KeyPath, str, str, str], ...]:
    """Split a text into sections, as (path, header, body, tail)."""
    sections: list[tuple[KeyPath, str, str, str]] = []
    counts: Counter[str] = Counter()
    path: KeyPath = ()
    header = ""
    lines: list[str] = []
    text = _with_final_newline(text)
    # A string or a list over several lines is one statement, even if a line looks like a header.
    for start, end in pairwise(offset for _, offset in statements(text)):
        line = text[start:end]
        if match := _HEADER.fullmatch(line):
            sections.append((path, header, *_body_and_tail(lines)))
            first, *rest = (fold_word(part.strip(" \t\"'")) for part in match[2].split("."))
            counts[first] += match[1] == "[[" and not rest
            path = (first, counts[first] - 1, *rest) if counts[first] else (first, *rest)
            header = line
            lines = []
        else:
            lines.append(line)
    return (*sections, (path, header, *_body_and_tail(lines)))


def _body_and_tail(lines: list[str]) -> tuple[str, str]:
    """Split a section's lines into its keys, and the blanks and comments after them.

    A comment straight under the last key stays with the keys if a blank line follows it.
    """
    end = len(lines)
    while end and lines[end - 1].strip()[:1] in ("", "#"):
        end -= 1
    end = next((at for at in range(end, len(lines)) if not lines[at].strip()), end)
    return "".join(lines[:end]), "".join(lines[end:])


def _with_final_newline(text: str) -> str:
    return text if not text or text.endswith("\n") else f"{text}\n"


def _spelling(table: Any, key: str | int) -> Any:
    """A folded key as the table spells it."""
    if isinstance(key, int):
        return key
    return next((each for each in table if fold_word(each) == key), key)


def _set(table: Any, path: KeyPath, value: object) -> None:
    key = _spelling(table, path[0])
    if isinstance(key, str) and key not in table:
        for inner in reversed(path[1:]):
            value = {inner: value}
        table[key] = _item(value)
    elif len(path) > 1:
        _set(table[key], path[1:], value)
        _respace_inline_table(table, key)
    elif isinstance(value, list) and isinstance(table[key], list):
        _set_list(table[key], value)
    else:
        table[key] = _item(value)


def _set_list(items: Any, values: list[object]) -> None:
    """Update a list item by item, which keeps any comment on each of its lines."""
    if len(items) > len(values):
        for index in reversed(range(len(items))):
            if items[index] not in values:
                del items[index]
    del items[len(values) :]
    for index, value in enumerate(values):
        if index == len(items):
            items.append(_item(value))
        elif items[index] != value:
            items[index] = _item(value)


def _remove(table: Any, path: KeyPath) -> None:
    key = _spelling(table, path[0])
    if isinstance(key, str) and key not in table:
        return
    if len(path) == 1:
        del table[key]
    else:
        _remove(table[key], path[1:])
        _respace_inline_table(table, key)


def _respace_inline_table(table: Any, key: str | int) -> None:
    """Rewrite a one-line inline table, as tomlkit spaces it unevenly after a key comes or goes."""
    inner = table[key]
    if isinstance(inner, InlineTable) and "\n" not in inner.as_string():
        table[key] = _item(dict(_items_of(inner)))


def _items_of(table: InlineTable) -> Iterator[tuple[str, object]]:
    for key in table:
        yield tomlkit.key(key).as_string(), table[key]


def _item(value: Any) -> Any:
    """A value as a tomlkit item. A mapping becomes an inline table."""
    if isinstance(value, Mapping):
        pairs = ", ".join(f"{key} = {_item(each).as_string()}" for key, each in value.items())
        return tomlkit.value(f"{{ {pairs} }}" if pairs else "{}")
    return tomlkit.item(value)
