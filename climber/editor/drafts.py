"""Drafts: unsaved work that is kept on disk, so that it survives a crash.

Each editor has its own draft and holds a lock on it. The system frees the lock however the program
ends, so a draft that can be locked has been abandoned.
"""

import json
import secrets
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

from climber.base.errors import InputError
from climber.base.files.reading import read_text, user_folder
from climber.base.files.writing import make_folder, write_atomically, write_errors
from climber.base.values import checked, version
from climber.editor.storage import WallFile
from climber.wall.format.reader import MAX_BYTES

FORMAT = 1
MAX_DRAFT_BYTES = 4 * MAX_BYTES  # JSON's escapes make a wall's text longer


class DraftContents(NamedTuple):
    """The unsaved text of a wall, and the file that it belongs to."""

    text: str  # of a wall file
    file: WallFile | None  # None for a new wall


class Draft:
    """One editor's draft file and its lock. Neither is made until it is claimed or written."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or _folder() / f"{secrets.token_hex(8)}.json"
        self._lock: FileLock | None = None

    def claim(self) -> bool:
        """Take the lock. Return False if another editor has it."""
        if self._lock is None:
            make_folder(self.path.parent)
            lock = FileLock(self.path.with_suffix(".lock"), timeout=0, thread_local=False)
            with write_errors(self.path):
                try:
                    lock.acquire()
                except Timeout:
                    return False
            self._lock = lock
        return True

    def write(self, contents: DraftContents) -> None:
        """Take the lock if need be, and write the draft atomically."""
        while not self.claim():  # another editor has locked this name while searching for drafts
            self.path = Draft().path
        file = contents.file and {"path": str(contents.file.path), "sha256": contents.file.digest}
        record = {"format": FORMAT, "file": file, "text": contents.text}
        write_atomically(self.path, json.dumps(record).encode())

    def read(self) -> DraftContents:
        content = read_text(self.path, "draft", MAX_DRAFT_BYTES)
        try:
            record = json.loads(content)
            checked(f"{self.path}: format", version(FORMAT), record["format"])
            file = record["file"]
            text = record["text"]
            if not isinstance(text, str):
                raise TypeError
            return DraftContents(
                text, WallFile(Path(file["path"]), file["sha256"]) if file else None
            )
        except InputError:  # it is a ValueError too
            raise
        except (ValueError, TypeError, KeyError, RecursionError):
            raise InputError(f"{self.path}: this draft is damaged") from None

    def set_aside(self) -> Path:
        """Rename an unreadable draft so that it is not offered again, and return its new path."""
        aside = self.path.with_suffix(".unreadable")
        with suppress(OSError):
            self.path.replace(aside)
        self.release()
        return aside

    def discard(self) -> None:
        """Delete the draft, if this editor holds its lock."""
        if self._lock:
            with suppress(OSError):
                self.path.unlink()
            self.release()

    def release(self) -> None:
        """Free the lock, and leave the draft for a later editor to recover."""
        if self._lock:
            self._lock.release()
            self._lock = None
            if not self.path.exists():
                with suppress(OSError):
                    self.path.with_suffix(".lock").unlink()


def drafts() -> list[Draft]:
    """All the drafts on disk, the latest first. Some may be locked by running editors."""
    times = {}
    for path in _folder().glob("*.json"):
        with suppress(OSError):  # its editor has just saved
            times[path] = path.stat().st_mtime_ns
    return [Draft(path) for path in sorted(times, key=lambda path: -times[path])]


def _folder() -> Path:
    return user_folder() / "drafts"
