"""A child process that compiles entry points into the cache, and prints its progress."""

import gc
import importlib
from pathlib import Path

from climber.base.compiled.entry_points import ENTRY_POINTS
from climber.base.compiled.fingerprint import reachable
from climber.base.compiled.jitables import Source
from climber.base.compiled.numba_types import register_jitables
from climber.base.compiled.sharing import own_cost
from climber.base.compiled.sizes import Sizes

GARBAGE = 1_000_000  # new objects between collections. Numba makes so many that it adds up.


def build(names: list[list[str]], lengths: list[int] | None, folder: str) -> None:
    """Compile some entry points into a folder, given the module and the name of each."""
    gc.set_threshold(GARBAGE)
    for module, _ in names:
        importlib.import_module(module)
    sizes = Sizes(*lengths) if lengths else None
    missing = [e for e in ENTRY_POINTS if [e.source.__module__, e.source.__name__] in names]
    left = {f: own_cost(f) for f in reachable(each.source for each in missing)}
    whole = sum(left.values())

    def report(source: Source) -> None:
        if left.pop(source, None):
            print("done", 1 - sum(left.values()) / whole, flush=True)

    register_jitables(report)
    for each in missing:
        each.load(sizes, Path(folder))
        report(each.source)
