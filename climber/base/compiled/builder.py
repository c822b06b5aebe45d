"""The child process that compiles entry points into the cache, and prints its progress."""

import gc
import importlib
from pathlib import Path

from climber.base.compiled.cache import cached_keys
from climber.base.compiled.entry_points import ENTRY_POINTS
from climber.base.compiled.fingerprint import reachable
from climber.base.compiled.jitables import Source
from climber.base.compiled.numba_types import register_jitables
from climber.base.compiled.sizes import Sizes

GARBAGE = 1_000_000  # new objects between collections. Numba makes so many that it adds up.


def build(modules: list[str], lengths: list[int] | None, folder: str) -> None:
    """Compile the entry points of some modules that a folder lacks."""
    gc.set_threshold(GARBAGE)
    for module in modules:
        importlib.import_module(module)
    sizes = Sizes(*lengths) if lengths else None
    kept = cached_keys(Path(folder))
    wanted = (each for each in ENTRY_POINTS if each.source.__module__ in modules)
    missing = [each for each in wanted if each.is_waiting(sizes) and each.key(sizes) not in kept]
    # The time that a function takes goes with its length.
    left = {f: len(f.__code__.co_code) for f in reachable(each.source for each in missing)}
    whole = sum(left.values())

    def report(source: Source) -> None:
        if left.pop(source, None):
            print("done", 1 - sum(left.values()) / whole, flush=True)

    register_jitables(report)
    for each in missing:
        each.load(sizes, Path(folder))
        report(each.source)
