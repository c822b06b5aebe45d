"""Keeps the stages' machine code between runs, and has it built where there is none.

Numba takes a second and 100 MB to load, so only the process that builds the code imports it.
"""

import hashlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

import platformdirs

from climber.base.errors import InputError
from climber.base.files.writing import check_writable

ALMOST = 0.99  # the most progress that is told before the end
_CHECK = hashlib.sha256().digest_size
_BUILDER = """
import json, sys
sys.path[:], modules = json.loads(sys.stdin.read())
from climber.base.compiled.builder import build
build(modules, sys.argv[1])
"""

_listeners: list[Callable[[float], None]] = []
_progress: float | None = None


def cache_root() -> Path:
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("climber", False)
    return Path(root, "kernels")


def compile_progress() -> float | None:
    """The share that is done of a compile under way, or None. Any thread may ask."""
    return _progress


def on_compiling(listener: Callable[[float], None]) -> None:
    """Have it told the share that is done, from 0 to 1, whenever there is a compile."""
    _listeners.append(listener)


def sealed(code: bytes) -> bytes:
    """With a checksum, as to run a damaged file would crash the process."""
    return hashlib.sha256(code).digest() + code


def machine_code(names: Mapping[str, str]) -> list[bytes]:
    """For some modules, given the name of each one's file."""
    global _progress
    if all(codes := [_read(cache_root() / name) for name in names.values()]):
        return codes
    with ExitStack() as stack:
        try:
            _tell(0.0)
            folder = _claim_folder(stack)
            if missing := [module for module, name in names.items() if not _read(folder / name)]:
                _build(missing, folder)
            _tell(1.0)
        finally:
            _progress = None
        if all(codes := [_read(folder / name) for name in names.values()]):
            return codes
    raise RuntimeError("Climber's source has changed since it was imported; start it again")


def _read(path: Path) -> bytes:
    with suppress(OSError):
        if (kept := path.read_bytes()) == sealed(kept[_CHECK:]):
            return kept[_CHECK:]
    return b""


def _tell(done: float) -> None:
    global _progress
    _progress = done
    for listener in _listeners:
        listener(done)


def _claim_folder(stack: ExitStack) -> Path:
    """The cache, once no other process is compiling into it."""
    from filelock import FileLock

    try:
        (folder := cache_root()).mkdir(parents=True, exist_ok=True)
        check_writable(folder / "probe")  # on Windows, tempfile would try for hours
    except (OSError, InputError):  # then it compiles on every run
        return Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
    with suppress(OSError, NotImplementedError):  # without locks, each compiles for itself
        stack.enter_context(FileLock(folder / "compiling.lock"))
    return folder


def _build(modules: list[str], folder: Path) -> None:
    # The builder optimises each module as a whole. Numba would do so again for every formula.
    usual = {key: value for key, value in os.environ.items() if not key.startswith("NUMBA_")}
    with tempfile.TemporaryFile() as orders, tempfile.TemporaryFile() as errors:
        orders.write(json.dumps([list(map(str, sys.path)), modules]).encode())
        orders.seek(0)
        with subprocess.Popen(
            [sys.executable, "-P", "-c", _BUILDER, folder],
            stdin=orders,
            stdout=subprocess.PIPE,
            stderr=errors,
            env=usual | {"NUMBA_OPT": "0"},
        ) as builder:
            try:
                for line in builder.stdout or ():
                    if line.startswith(b"done "):
                        _tell(min(ALMOST, float(line.split()[1])))
                builder.wait()
            finally:
                builder.kill()
        if builder.returncode:
            errors.seek(0)
            raise RuntimeError(f"compiling failed:\n{errors.read().decode(errors='replace')}")
