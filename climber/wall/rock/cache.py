"""The disk cache of prepared meshes, so that only a rock's first load is slow."""

import hashlib
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import platformdirs

from climber.base import vectors
from climber.base.errors import InputError
from climber.base.files import reading
from climber.base.files.writing import open_atomically
from climber.base.source_digest import source_digest
from climber.wall.rock.mesh import TriangleMesh

KEPT = 32  # rocks, of up to 7 MB each; the least recently used go first
# The code that shapes a prepared mesh, with the decoder of text files and the rotations.
SOURCES = (Path(__file__).parent, Path(reading.__file__), Path(vectors.__file__))


def folder() -> Path:
    return platformdirs.user_cache_path("climber", False) / "rock"


def cached(
    key: str, make: Callable[[], tuple[TriangleMesh, TriangleMesh]]
) -> tuple[TriangleMesh, TriangleMesh]:
    """The two meshes stored under a key, or else those from ``make``, which are then stored.

    A cache that cannot be read or written only costs time.
    """
    digest = hashlib.sha256((key + source_digest(*SOURCES)).encode())
    path = folder() / f"{digest.hexdigest()[:32]}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
        with path.open("rb") as file, np.load(file) as saved:
            arrays = [saved[f"arr_{i}"] for i in range(4)]
        with suppress(OSError):
            path.touch()
        return TriangleMesh(*arrays[:2]), TriangleMesh(*arrays[2:])
    drawn, collision = make()
    with suppress(OSError, InputError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with open_atomically(path) as draft:
            np.savez(draft, *drawn, *collision)
        for old in sorted(path.parent.glob("*.npz"), key=lambda p: p.stat().st_mtime)[:-KEPT]:
            old.unlink()
    return drawn, collision
