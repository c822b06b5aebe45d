"""Has missing machine code compiled, and reports the progress.

A child process compiles, so that a window stays responsive, Ctrl-C acts at once, and the compiler's
memory is given back.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path

from climber.base.compiled.cache import cached_keys
from climber.base.compiled.sizes import Sizes

ALMOST = 0.99  # the most progress that is reported before the end
_BUILDER = """
import json, sys
sys.path[:], modules, sizes = json.loads(sys.stdin.read())
from climber.base.compiled.builder import build
build(modules, sizes, sys.argv[1])
"""

_listeners: list[Callable[[float], None]] = []
_progress: float | None = None


def compile_progress() -> float | None:
    """The share that is done of a compile under way, or None. Any thread may ask."""
    return _progress


def on_compiling(listener: Callable[[float], None]) -> None:
    """Have it told the share that is done, from 0 to 1, whenever there is a compile."""
    _listeners.append(listener)


def build_missing(modules: Mapping[str, str], sizes: Sizes | None, folder: Path) -> None:
    """Compile entry points into a folder, given the module of each by its key.

    It first waits for any other process that is compiling there.
    """
    from filelock import FileLock

    global _progress
    with ExitStack() as stack:
        try:
            _report(0.0)
            with suppress(OSError, NotImplementedError):  # without locks, each compiles for itself
                stack.enter_context(FileLock(folder / "compiling.lock"))
            kept = cached_keys(folder)
            if missing := [module for key, module in modules.items() if key not in kept]:
                _run_builder(list(dict.fromkeys(missing)), sizes, folder)
            _report(1.0)
        finally:
            _progress = None


def _report(done: float) -> None:
    global _progress
    _progress = done
    for listener in _listeners:
        listener(done)


def _run_builder(modules: list[str], sizes: Sizes | None, folder: Path) -> None:
    with tempfile.TemporaryFile() as orders, tempfile.TemporaryFile() as errors:
        orders.write(json.dumps([list(map(os.fspath, sys.path)), modules, sizes]).encode())
        orders.seek(0)
        command: list[str | Path] = [sys.executable, "-P", "-c", _BUILDER, folder]
        with subprocess.Popen(
            command, stdin=orders, stdout=subprocess.PIPE, stderr=errors
        ) as builder:
            try:
                for line in builder.stdout or ():
                    if line.startswith(b"done "):
                        _report(min(ALMOST, float(line.split()[1])))
                builder.wait()
            finally:
                builder.kill()
        if builder.returncode:
            errors.seek(0)
            raise RuntimeError(f"compiling failed:\n{errors.read().decode(errors='replace')}")
