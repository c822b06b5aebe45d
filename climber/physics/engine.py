"""Imports PyBullet without its banner, and gives it files under names that it can open."""

import os
import re
import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy  # noqa: F401  # PyBullet imports it, which would keep stderr diverted for longer

from climber.base.errors import InputError, reason

__all__ = ["bullet", "engine_file"]

LONGEST_FOLDER = 200  # characters. On Windows the engine opens no path of over 259.

_BANNER = re.compile(rb"pybullet build time: .*\n")


@contextmanager
def engine_file(name: str, data: bytes, beside: Iterable[tuple[str, bytes]] = ()) -> Iterator[str]:
    """The path of a temporary file with these bytes, for the engine to load.

    ``beside`` has the name and the bytes of each file that it refers to.
    PyBullet passes a path to ``fopen`` as UTF-8, and Windows reads that in its ANSI code page.
    Only ASCII is the same in both.
    """
    folder = _make_folder()
    try:
        for each, content in ((name, data), *beside):
            (folder / each).write_bytes(content)
        yield str(folder / name)
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # a virus scanner may still have the file open


def _make_folder() -> Path:
    """A new private folder, in the temporary folder if the engine can open that."""
    usual = tempfile.gettempdir()
    if sys.platform == "win32":  # by default, every user may make a folder in these
        others = [os.getenv("PROGRAMDATA", ""), os.getenv("PUBLIC", "")]
    else:
        others = ["/tmp", "/var/tmp"]
    cause = f"the physics engine needs a name in ASCII, of at most {LONGEST_FOLDER} characters"
    for parent in filter(_is_openable, [usual, *others]):
        # Not mkdtemp, which on Windows tries two billion names in a folder that refuses them.
        folder = Path(parent, f"climber-{secrets.token_hex(8)}")
        try:
            folder.mkdir(mode=0o700)
        except OSError as error:
            cause = reason(error) if parent == usual else cause
        else:
            return folder
    raise InputError(f"{usual}: cannot use this temporary folder: {cause}; set TMPDIR to another")


def _is_openable(folder: str) -> bool:
    if not 0 < len(folder) <= LONGEST_FOLDER:
        return False
    if sys.platform == "win32":
        return folder.isascii()
    return os.fsencode(folder) == folder.encode(errors="replace")


@contextmanager
def _without_banner() -> Iterator[None]:
    """Hold back what is written to stderr, then pass on all but the banner.

    Descriptors belong to the whole process, so this is done only once, under the import lock.
    """
    with ExitStack() as stack:
        with suppress(OSError):  # a windowed program has no stderr
            stderr = stack.enter_context(os.fdopen(os.dup(2), "wb", buffering=0))
            held = stack.enter_context(tempfile.TemporaryFile(buffering=0))

            @stack.callback
            def restore() -> None:
                os.dup2(stderr.fileno(), 2)
                held.seek(0)
                with suppress(OSError):
                    stderr.write(_BANNER.sub(b"", held.readall()))

            os.dup2(held.fileno(), 2)
        yield


with _without_banner():
    import pybullet as bullet
