"""A saved file that is never half written, and never written over unless it was understood."""

import itertools
import json
import os
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Generic, TypeVar

from climber.base.errors import InputError, located
from climber.base.files.reading import MEGABYTE, read_text
from climber.base.files.writing import locked, make_folder, open_atomically
from climber.base.values import Check, checked

T = TypeVar("T")

MAX_BYTES = 20 * MEGABYTE


class NewerFormatError(InputError):
    """A later version of Climber wrote the file, so it must be left as it is."""


def check_format(stored: object, newest: int, source: str) -> None:
    if isinstance(stored, int) and stored > newest:
        raise NewerFormatError(f"{source}: format {stored} needs a newer Climber")


def parse_json_object(stored: str, source: str, what: str, newest: int) -> dict[str, Any]:
    """The top of a JSON file whose ``format`` is no newer than ``newest``."""
    try:
        top = json.loads(stored)
    except json.JSONDecodeError as error:
        raise InputError(f"{source}, line {error.lineno}: not valid JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise InputError(f"{source}: not valid JSON: a value is too long or too deep") from None
    if not isinstance(top, dict):
        raise InputError(f"{source}: not a {what}")
    check_format(top.get("format"), newest, source)
    return top


def parse_records(
    top: Mapping[str, Any], version: int, source: str, kind: str, checks: Mapping[str, Check[Any]]
) -> dict[str, dict[str, Any]]:
    """The checked fields of each record, by its key. They stand under the plural of ``kind``."""
    if top.get("format") != version or not isinstance(stored := top.get(f"{kind}s"), dict):
        raise InputError(f"{source}: the format or the {kind}s are missing")
    records = {}
    for key, each in stored.items():
        with located(source), located(f"{kind} {key[:32]!r}"):
            if not isinstance(each, dict) or set(each) != set(checks):
                raise InputError(f"must have {', '.join(checks)}")
            records[key] = {name: checked(name, checks[name], each[name]) for name in checks}
    return records


def read_saved(path: Path, parse: Callable[[str, str], T], empty: T) -> T:
    """What a saved file holds, or ``empty`` if there is none."""
    if not os.path.lexists(path):
        return empty
    return parse(read_text(path, "saved file", MAX_BYTES), str(path))


def save(path: Path, data: bytes) -> None:
    """Replace a file with one that is whole and on the disk."""
    make_folder(path.parent)
    with open_atomically(path) as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


class SavedFile(Generic[T]):
    """Keeps a value in a file. After an error it calls ``notify``, and goes on from memory."""

    def __init__(
        self,
        path: Path,
        empty: T,
        parse: Callable[[str, str], T],
        write: Callable[[T], str],
        notify: Callable[[str], None],
    ) -> None:
        self.path = path
        self.value = empty
        self._parse = parse
        self._write = write
        self._notify = notify
        self._read_only = False
        self._unsaved: list[Callable[[T], T]] = []
        self._saved = empty
        if os.path.lexists(path):
            with ExitStack() as stack:
                with suppress(InputError):  # a folder that cannot be locked can still be read
                    stack.enter_context(locked(path.parent))
                self._read()

    def change(self, change: Callable[[T], T], then: Callable[[], None] = lambda: None) -> None:
        """Apply a change to what the file holds now, which another running game may have changed.

        ``then`` is called once it is saved, and before any other game can change it.
        """
        self._unsaved.append(change)
        self.value = change(self.value)
        if self._read_only:
            return
        try:
            make_folder(self.path.parent)
            with locked(self.path.parent):
                self._read()
                if self._read_only:
                    return
                save(self.path, self._write(self.value).encode())
                self._saved = self.value
                self._unsaved = []
                then()
        except InputError as error:
            self._notify(f"Not saved. {error}")

    def _read(self) -> None:
        try:
            self._saved = read_saved(self.path, self._parse, self._saved)
        except NewerFormatError as error:
            self._make_read_only(error)
        except InputError as error:
            self._set_aside(error)
        self.value = self._saved
        for change in self._unsaved:
            self.value = change(self.value)

    def _set_aside(self, error: InputError) -> None:
        """Rename a damaged file, so that a new one can be written."""
        names = (f"{self.path.stem}.damaged-{n}{self.path.suffix}" for n in itertools.count(1))
        aside = next(p for p in map(self.path.with_name, names) if not os.path.lexists(p))
        try:
            self.path.rename(aside)
        except OSError:
            self._make_read_only(error)
        else:
            self._notify(f"{error}. It has been set aside as {aside.name}.")

    def _make_read_only(self, error: InputError) -> None:
        self._read_only = True
        self._notify(f"{error}. It is left as it is, so changes last only until you quit.")
