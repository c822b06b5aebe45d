"""Unsaved work, kept on disk so that it outlives the program.

Each editor has a draft of its own and holds a lock on it. The system frees the lock however the
program ends, so a draft that can be locked has been left behind.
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
from climber.base.values import version
from climber.editor.storage import WallFile
from climber.wall.format.reader import MAX_BYTES

FORMAT = 1
MAX_DRAFT_BYTES = 4 * MAX_BYTES  # JSON's escapes make a wall's text longer


class DraftContents(NamedTuple):
    """What a draft holds."""

    text: str  # of a wall file
    file: WallFile | None  # that it is a change to


class Draft:
    """One editor's. It touches the disk only once there is something to keep."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or _folder() / f"{secrets.token_hex(8)}.json"
        self._lock: FileLock | None = None

    def claim(self) -> bool:
        """Take it for this editor, unless another has it."""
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
        while not self.claim():  # another editor is looking at the name, which was free
            self.path = Draft().path
        file = contents.file and {"path": str(contents.file.path), "sha256": contents.file.digest}
        record = {"format": FORMAT, "file": file, "text": contents.text}
        write_atomically(self.path, json.dumps(record).encode())

    def read(self) -> DraftContents:
        content = read_text(self.path, "draft", MAX_DRAFT_BYTES)
        try:
            record = json.loads(content)
            version(FORMAT)(record["format"])
            file, text = record["file"], record["text"]
            if not isinstance(text, str):
                raise TypeError
            return DraftContents(
                text, WallFile(Path(file["path"]), file["sha256"]) if file else None
            )
        except InputError as cause:
            raise InputError(f"{self.path}: format: {cause}") from None
        except (ValueError, TypeError, KeyError, RecursionError):
            raise InputError(f"{self.path}: this draft is damaged") from None

    def set_aside(self) -> Path:
        """Keep one that cannot be read under another name, so that it is not offered again."""
        aside = self.path.with_suffix(".unreadable")
        with suppress(OSError):
            self.path.replace(aside)
        self.release()
        return aside

    def discard(self) -> None:
        if self._lock:
            with suppress(OSError):
                self.path.unlink()
            self.release()

    def release(self) -> None:
        """Leave it for a later editor to find."""
        if self._lock:
            self._lock.release()
            self._lock = None
            if not self.path.exists():
                with suppress(OSError):
                    self.path.with_suffix(".lock").unlink()


def drafts() -> list[Draft]:
    """All that there are, the latest first. Some may be in use."""
    times = {}
    for path in _folder().glob("*.json"):
        with suppress(OSError):  # its editor has just saved
            times[path] = path.stat().st_mtime_ns
    return [Draft(path) for path in sorted(times, key=lambda path: -times[path])]


def _folder() -> Path:
    return user_folder() / "drafts"
