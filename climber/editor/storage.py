"""The file that a wall was opened from: noticing changes to it, and saving it."""

import codecs
import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from climber.base.errors import InputError
from climber.base.files.names import file_stem, unused_path
from climber.base.files.reading import shipped, user_folder
from climber.base.files.writing import locked, make_folder, write_atomically
from climber.wall.format.reader import MAX_BYTES

LONGEST_STEM = 48


class ChangedOnDiskError(InputError):
    """Another program has written the file since the editor read it."""


class WallFile(NamedTuple):
    """A file's path, and its digest when the editor last read or wrote it."""

    path: Path
    digest: str  # of its bytes; empty if there was no file

    @classmethod
    def from_disk(cls, path: Path) -> "WallFile":
        """The file as it is on disk now."""
        data = _bytes(path)
        return cls(path, hashlib.sha256(data).hexdigest() if data else "")

    @property
    def changed(self) -> bool:
        """Whether the file on disk has other contents now. A deleted one counts as unchanged."""
        return self.from_disk(self.path).digest not in ("", self.digest)

    @property
    def protected(self) -> bool:
        """Whether it is shipped or read-only, and so is saved as a copy."""
        if self.path.resolve().is_relative_to(shipped("walls").resolve()):
            return True
        return self.path.exists() and not os.access(self.path, os.W_OK)


def user_walls_folder() -> Path:
    """The folder of the player's own walls, which the level picker lists."""
    return user_folder() / "walls"


def unused_wall_path(folder: Path, name: str) -> Path:
    """A path in a folder that does not exist yet, made from a wall's name."""
    return unused_path(folder, file_stem(name, "wall", LONGEST_STEM), ".toml")


@contextmanager
def save_lock() -> Iterator[None]:
    """Hold the lock that all editors share, from choosing or checking a file to writing it."""
    with ExitStack() as stack:
        with suppress(InputError):  # a wall can be saved elsewhere without the user's folder
            make_folder(user_folder())
            stack.enter_context(locked(user_folder()))
        yield


def is_unicode(path: Path) -> bool:
    """Whether a file can be read without --encoding. A missing file can."""
    data = _bytes(path)
    try:
        data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return False
    return True


def write(path: Path, text: str) -> WallFile:
    """Write a text as UTF-8, keeping the old file's line ends and byte order mark."""
    old = _bytes(path)
    if b"\r\n" in old.replace(b"\0", b""):
        text = text.replace("\n", "\r\n")
    data = text.encode("utf-8-sig" if old.startswith(codecs.BOM_UTF8) else "utf-8")
    if len(data) > MAX_BYTES:
        raise InputError(f"{path}: too large; the limit for a wall file is {MAX_BYTES / 1e6:g} MB")
    make_folder(path.parent)
    write_atomically(path, data)
    return WallFile(path, hashlib.sha256(data).hexdigest())


def _bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_BYTES + 1)
    except OSError:
        return b""
