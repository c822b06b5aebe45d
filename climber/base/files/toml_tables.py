"""A table of a user's TOML file, read key by key, so that every error names its file and line."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from typing import TypeVar

from climber.base.errors import InputError, unknown
from climber.base.files.reading import read_as_written
from climber.base.files.toml_text import KeyPath, key_lines, load_toml, tidy_toml
from climber.base.values import MAX_ID_LENGTH, Check, fold_word, show

T = TypeVar("T")
D = TypeVar("D")


class Table:
    """Keys and values from a file. Keys are matched without regard to case or stray spaces."""

    def __init__(
        self,
        pairs: Iterable[tuple[str, object]],
        locate: Callable[[KeyPath], str],
        path: KeyPath = (),
        label: str = "",
    ) -> None:
        self._locate = locate
        self._path = path
        self.label = label  # how messages name this table, such as "hold 'a'"
        self._values: dict[str, object] = {}
        for spelling, value in pairs:
            key = fold_word(spelling)
            if key in self._values:
                raise self.error(key, "is given twice")
            self._values[key] = value

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def place(self, key: str | None) -> str:
        """The file and line of a key, or with None of the table itself."""
        return self._locate(self._path if key is None else (*self._path, key))

    def error(self, key: str | None, cause: str) -> InputError:
        """The error for a fault in one key, or with None in the table as a whole."""
        return _error(self.place(key), self.label, key, cause)

    def allow(self, *keys: str) -> None:
        """Refuse every other key."""
        for key in self._values:
            if key not in keys:
                raise _error(self.place(key), self.label, unknown("key", key[:MAX_ID_LENGTH], keys))

    def need(self, key: str, check: Check[T]) -> T:
        """The checked value of a key that must be there."""
        if key not in self._values:
            raise self.error(None, f"missing key {key!r}")
        try:  # not ``located``: finding a key's line means scanning the whole file
            return check(self._values[key])
        except InputError as cause:
            raise self.error(key, str(cause)) from None

    def get(self, key: str, check: Check[T], default: D) -> T | D:
        """The checked value of a key that may be left out."""
        return self.need(key, check) if key in self._values else default

    def holds_table(self, key: str) -> bool:
        """Whether this key's value is itself a table."""
        return isinstance(self._values.get(key), Mapping)

    def table(self, key: str) -> "Table":
        """The table under a key."""
        label = f"{self.label}.{key}" if self.label else key
        return Table(self.need(key, _pairs), self._locate, (*self._path, key), label)

    def tables(self, key: str, each: str, limit: int) -> list["Table"]:
        """The tables of a ``[[key]]`` list, labelled "``each`` 1" and so on."""
        items = self._values.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, Mapping) for item in items):
            raise self.error(key, f"write each {each} under its own [[{key}]] line")
        if len(items) > limit:
            raise self.error(key, f"there are {len(items)}, and the limit is {limit}")
        return [
            Table(item.items(), self._locate, (*self._path, key, i), f"{each} {i + 1}")
            for i, item in enumerate(items)
        ]


def _error(*parts: str | None) -> InputError:
    return InputError(": ".join(part for part in parts if part))


def _pairs(value: object) -> Iterable[tuple[str, object]]:
    if not isinstance(value, Mapping):
        raise InputError(f"must be a table of keys and values, not {show(value)}")
    return value.items()


def read_toml(
    path: str | os.PathLike[str], what: str, limit: int, encoding: str | None = None
) -> Table:
    """The top table of a TOML file of at most ``limit`` bytes. Its strings stay as written."""
    source = os.fspath(path)
    return parse_toml(tidy_toml(read_as_written(path, what, limit, encoding), source), source)


def parse_toml(text: str, source: str) -> Table:
    """The top table of a TOML document. ``source`` names it in messages."""
    lines = cache(lambda: key_lines(text))

    def locate(path: KeyPath) -> str:
        while path and path not in lines():
            path = path[:-1]
        return f"{source}, line {lines()[path]}" if path else source

    return Table(load_toml(text, source).items(), locate)
