"""Receipts: which command wrote which bytes under which file name.

They are kept in the user's folder, so that nothing is left beside the outputs. A receipt has the
file's name and not its folder, so a folder can be moved. If receipts are lost or cannot be kept,
the only cost is that a command asks for --force.
"""

import hashlib
import os
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from climber.base.files.reading import user_folder

FILE = "outputs-1.sqlite"  # the number is the format
MOST_RECEIPTS = 200_000  # about 30 MB. The oldest are dropped.

_SCHEMA = """CREATE TABLE IF NOT EXISTS receipts
    (name BLOB, command TEXT, size INTEGER, digest BLOB, UNIQUE (name, size, digest, command))"""
_CHUNK = 1 << 20


def note(command: str, files: Mapping[Path, Path]) -> None:
    """Record that a command wrote these files. Each maps to the file that now has its bytes."""
    with _database(create=True) as database:
        for path, content in files.items():
            database.execute("DELETE FROM receipts WHERE name = ?", [os.fsencode(path)])
            _insert(database, path.name, command, content)


def note_start(command: str, path: Path) -> None:
    """Record the bytes so far of a file that is still growing, until the next ``note``."""
    with _database(create=True) as database:
        database.execute("DELETE FROM receipts WHERE name = ?", [os.fsencode(path)])
        _insert(database, str(path), command, path)


def writers_of(path: Path) -> set[str]:
    """The commands that wrote the file as it is now."""
    with _database(create=False) as database:
        query = "SELECT command, size, digest FROM receipts WHERE name = ?"
        whole = database.execute(f"{query} AND size = ?", [os.fsencode(path.name), _size(path)])
        rows = whole.fetchall() + database.execute(query, [os.fsencode(path)]).fetchall()
        digests = {size: _digest(path, size) for size in {size for _, size, _ in rows}}
        return {command for command, size, digest in rows if digests[size] == digest}
    return set()


def _insert(database: sqlite3.Connection, name: str, command: str, content: Path) -> None:
    size = _size(content)
    row = os.fsencode(name), command, size, _digest(content, size)
    newest = database.execute("REPLACE INTO receipts VALUES (?, ?, ?, ?)", row).lastrowid or 0
    database.execute("DELETE FROM receipts WHERE rowid <= ?", [newest - MOST_RECEIPTS])


def _size(path: Path) -> int:
    return path.stat().st_size


def _digest(path: Path, size: int) -> bytes:
    """The digest of a file's first ``size`` bytes."""
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(min(size, _CHUNK)):
            digest.update(chunk)
            size -= len(chunk)
    return digest.digest()


@contextmanager
def _database(create: bool) -> Iterator[sqlite3.Connection]:
    """One transaction. A failure ends the block quietly, and a damaged database is removed."""
    path = user_folder() / FILE
    with suppress(OSError):
        if create:
            path.parent.mkdir(parents=True, exist_ok=True)
    try:
        database = sqlite3.connect(path if create or path.exists() else ":memory:")
    except (OSError, sqlite3.Error):
        database = sqlite3.connect(":memory:")
    with suppress(OSError):
        try:
            with closing(database), database:
                with suppress(sqlite3.Error):  # the block's first statement then fails alike
                    database.execute(_SCHEMA)
                yield database
        except sqlite3.OperationalError:
            pass  # a full disk, a read-only folder, or a lock that was held too long
        except sqlite3.DatabaseError:
            path.unlink()
