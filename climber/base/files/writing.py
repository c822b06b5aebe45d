"""Writing a file whole or not at all: it is written as a draft, which then takes its name."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from climber.base.errors import HELD_OPEN, InputError, reason
from climber.base.files.in_use import is_held_open, with_retries
from climber.base.files.names import windows_objection

LOCK_SECONDS = 5.0  # a save takes milliseconds, so whoever has the lock this long has been paused

_drafts: dict[Path, BinaryIO] = {}  # every draft that has not yet taken its name

# While a file is in here, its finished draft goes to that function and does not take its name.
deferred: dict[Path, Callable[[Path], None]] = {}


def check_writable(path: Path) -> None:
    """Refuse an output that cannot be written, before any work is spent on it."""
    _check_name(path)
    with write_errors(path):
        if path.is_dir():
            raise InputError(f"{path}: cannot write here: it is a folder")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path}: cannot write here: it is read-only")
        if not path.parent.is_dir():
            raise InputError(f"{path}: cannot write here: there is no folder {path.parent}")
        if not is_stream(path):
            target = real_path(path)
            if is_held_open(target):
                raise InputError(f"{path}: cannot write here: {HELD_OPEN}")
            draft = _draft_beside(target)
            # As long as the real name, since Windows limits the length of the whole path.
            probe = draft.with_name(draft.name.ljust(len(target.name), "_"))
            probe.touch(exist_ok=False)
            discard(probe)


def make_folder(folder: Path) -> None:
    """Make a folder and its parents, unless it is there."""
    _check_name(folder)
    with write_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Hold a lock on a folder of saves, so that other games and editors wait to change it."""
    from filelock import FileLock, Timeout  # it is slow to import

    with ExitStack() as stack:
        with write_errors(folder):
            try:
                stack.enter_context(FileLock(folder / ".lock", timeout=LOCK_SECONDS))
            except Timeout:
                raise InputError(f"{folder}: another game is saving here") from None
            except NotImplementedError:
                pass  # this drive has no locks, and saving is better than not
        yield


@contextmanager
def open_atomically(path: Path) -> Iterator[BinaryIO]:
    """Open a file that replaces ``path`` only if the block ends without an error."""
    _check_name(path)
    with write_errors(path):
        if is_stream(path):
            with open_stream(path) as file:
                yield file
            return
        target = real_path(path)  # write through a link, not over it
        draft = _draft_beside(target)
        try:
            with draft.open("xb") as file:
                _drafts[draft] = file
                yield file
            if target in deferred:
                deferred[target](draft)
            else:
                install(draft, target)
        except BaseException:
            discard(draft)
            raise


def write_atomically(path: Path, data: bytes) -> None:
    """Write a whole file, or leave what was there."""
    with open_atomically(path) as file:
        file.write(data)


def install(draft: Path, target: Path) -> None:
    """Give a finished draft its name, and the permissions of the file that it replaces."""
    if target.exists():
        with with_retries(lambda: draft.open("ab")) as file:
            os.fsync(file.fileno())  # a network drive may report a full disk only now
        with suppress(OSError):  # some drives have no permissions
            shutil.copymode(target, draft)
    with_retries(lambda: draft.replace(target))
    _drafts.pop(draft, None)


def discard(draft: Path) -> None:
    """Remove a draft."""
    with suppress(OSError):
        with_retries(draft.unlink)
    _drafts.pop(draft, None)


def discard_drafts() -> None:
    """Remove every draft, for a process that is about to end without unwinding."""
    for draft, file in list(_drafts.items()):
        with suppress(OSError, ValueError):
            os.close(file.fileno())  # Windows will not remove an open file
        discard(draft)


@contextmanager
def write_errors(path: Path) -> Iterator[None]:
    """Turn the system's errors into a message that names the path."""
    try:
        yield
    except BrokenPipeError:
        raise  # the reader has left, which is no fault of the path
    except OSError as error:
        raise InputError(f"{path}: cannot write here: {reason(error)}") from None


def is_stream(path: Path) -> bool:
    """Whether it is a pipe, a device or an open descriptor, which is added to, never replaced."""
    return path.exists() and (_descriptor(path) is not None or not path.is_file())


def open_stream(path: Path) -> BinaryIO:
    """Open a pipe, a device or a descriptor for writing."""
    # The shell may have pointed a descriptor at a plain file. A copy shares its place in that file.
    descriptor = _descriptor(path)
    return path.open("wb") if descriptor is None else os.fdopen(os.dup(descriptor), "wb")


def real_path(path: Path) -> Path:
    """The absolute path, with links followed. Unlike ``resolve``, it does not raise on a loop."""
    return Path(os.path.realpath(path))


def _check_name(path: Path) -> None:
    """On Windows, refuse a name that it would misread.

    It would write ``a:b.csv`` into a hidden stream of ``a``, and ``nul.csv`` nowhere.
    """
    if sys.platform != "win32" or str(path).lower() in ("nul", "con"):
        return
    for name in path.parts[bool(path.anchor) :]:
        if objection := windows_objection(name):
            raise InputError(f"{path}: cannot write here: {objection}")


def _descriptor(path: Path) -> int | None:
    name = path.absolute().as_posix()
    if numbered := re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", name):
        return int(numbered[1])
    return {"/dev/stdout": 1, "/dev/stderr": 2}.get(name)


def _draft_beside(path: Path) -> Path:
    return path.with_name(f".climber-{secrets.token_hex(6)}.part")
