"""Has missing machine code compiled, and reports the progress.

Child processes compile, so that every core is used, a window stays responsive, Ctrl-C acts at once,
and the compiler's memory is given back.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue

from climber.base.compiled.cache import cached_keys, prune
from climber.base.compiled.jitables import Source
from climber.base.compiled.sharing import share_out
from climber.base.compiled.sizes import Sizes

MOST_BUILDERS = 4  # more would mostly compile the same functions, in 400 MB each
ALMOST = 0.99  # the most progress that is reported before the end
_BUILDER = """
import json, sys
sys.path[:], names, sizes = json.loads(sys.stdin.read())
from climber.base.compiled.builder import build
build(names, sizes, sys.argv[1])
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
                builders = min(os.cpu_count() or 1, MOST_BUILDERS)
                _run_builders(share_out(missing, builders), sizes, folder)
                prune(folder)
            _report(1.0)
        finally:
            _progress = None


def _report(done: float) -> None:
    global _progress
    _progress = done
    for listener in _listeners:
        listener(done)


def _run_builders(shares: list[list[Source]], sizes: Sizes | None, folder: Path) -> None:
    news: SimpleQueue[tuple[int, float | None]] = SimpleQueue()
    done = dict.fromkeys(range(len(shares)), 0.0)

    def listen(number: int, builder: subprocess.Popen[bytes]) -> None:
        for line in builder.stdout or ():
            if line.startswith(b"done "):
                news.put((number, float(line.split()[1])))
        news.put((number, None))

    with ExitStack() as stack:
        builders = [stack.enter_context(_builder(share, sizes, folder)) for share in shares]
        for number, builder in enumerate(builders):
            threading.Thread(target=listen, args=(number, builder), daemon=True).start()
        running = len(builders)
        while running:
            with suppress(Empty):  # on Windows, Ctrl-C does not end a wait
                number, share = news.get(timeout=0.1)
                running -= share is None
                done[number] = 1.0 if share is None else share
                _report(min(ALMOST, statistics.fmean(done.values())))


@contextmanager
def _builder(
    sources: list[Source], sizes: Sizes | None, folder: Path
) -> Iterator[subprocess.Popen[bytes]]:
    """A process that compiles some entry points. An exception stops it."""
    names = [(source.__module__, source.__name__) for source in sources]
    with tempfile.TemporaryFile() as orders, tempfile.TemporaryFile() as errors:
        orders.write(json.dumps([list(map(os.fspath, sys.path)), names, sizes]).encode())
        orders.seek(0)
        command: list[str | Path] = [sys.executable, "-P", "-c", _BUILDER, folder]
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
