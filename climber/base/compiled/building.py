"""Has missing machine code compiled, and reports the progress.

Child processes compile, so that every core is used, a window stays responsive, Ctrl-C acts at once,
and the compiler's memory is given back.
"""

import json
import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from climber.base.compiled.cache import cached_keys, prune
from climber.base.compiled.fingerprint import reachable
from climber.base.compiled.jitables import Source, full_name
from climber.base.compiled.sharing import own_cost, share_out, work_order
from climber.base.compiled.sizes import Sizes

MOST_BUILDERS = 4  # more would mostly compile the same functions, in 400 MB each
ALMOST = 0.99  # the most progress that is reported before the end
_BUILDER = """
import json, sys
sys.path[:], names, sizes = json.loads(sys.stdin.read())
from climber.base.compiled.builder import build
build(names, sizes, *sys.argv[1:])
"""

_listeners: list[Callable[[float], None]] = []
_progress: float | None = None


def compile_progress() -> float | None:
    """The share that is done of a compile under way, or None. Any thread may ask."""
    return _progress


def on_compiling(listener: Callable[[float], None]) -> None:
    """Have it told the share that is done, from 0 to 1, whenever there is a compile."""
    _listeners.append(listener)


def build_missing(keys: Mapping[Source, str], sizes: Sizes | None, folder: Path) -> None:
    """Compile entry points into a folder, given the key of each.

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
            if missing := [source for source, key in keys.items() if key not in kept]:
                _run_builders(missing, sizes, folder)
                prune(folder)
            _report(1.0)
        finally:
            _progress = None


def _report(done: float) -> None:
    global _progress
    _progress = done
    for listener in _listeners:
        listener(done)


def _run_builders(sources: list[Source], sizes: Sizes | None, folder: Path) -> None:
    shares = share_out(sources, min(os.cpu_count() or 1, MOST_BUILDERS))
    left = {full_name(source): own_cost(source) for source in reachable(sources)}
    whole = sum(left.values())
    compiled: SimpleQueue[str | None] = SimpleQueue()  # None is a builder's end

    def listen(builder: subprocess.Popen[bytes]) -> None:
        for line in builder.stdout or ():
            compiled.put(line.decode(errors="replace").strip())
        compiled.put(None)

    with ExitStack() as stack:
        claims = stack.enter_context(tempfile.TemporaryDirectory())
        for share in shares:
            order = work_order(share, shares)
            builder = stack.enter_context(_builder(order, sizes, folder, claims))
            threading.Thread(target=listen, args=(builder,), daemon=True).start()
        running = len(shares)
        while running:
            with suppress(Empty):  # on Windows, Ctrl-C does not end a wait
                if (name := compiled.get(timeout=0.1)) is None:
                    running -= 1
                elif left.pop(name, None):
                    _report(min(ALMOST, 1 - sum(left.values()) / whole))


@contextmanager
def _builder(
    sources: list[Source], sizes: Sizes | None, folder: Path, claims: str
) -> Iterator[subprocess.Popen[bytes]]:
    """A process that compiles some entry points. An exception stops it."""
    names = list(map(full_name, sources))
    with tempfile.TemporaryFile() as orders, tempfile.TemporaryFile() as errors:
        orders.write(json.dumps([list(map(os.fspath, sys.path)), names, sizes]).encode())
        orders.seek(0)
        command: list[str | Path] = [sys.executable, "-P", "-c", _BUILDER, folder, claims]
        with subprocess.Popen(
            command, stdin=orders, stdout=subprocess.PIPE, stderr=errors
        ) as builder:
            try:
                yield builder
                builder.wait()
            finally:
                builder.kill()
        if builder.returncode:
            errors.seek(0)
            raise RuntimeError(f"compiling failed:\n{errors.read().decode(errors='replace')}")
