"""A child process that compiles entry points into the cache, and prints its progress."""

import gc
import importlib
from pathlib import Path

from climber.base.compiled.entry_points import ENTRY_POINTS
from climber.base.compiled.jitables import Source, full_name
from climber.base.compiled.numba_types import register_jitables
from climber.base.compiled.sizes import Sizes

GARBAGE = 1_000_000  # new objects between collections. Numba makes so many that it adds up.


def build(names: list[str], lengths: list[int] | None, folder: str, claims: str) -> None:
    """Compile those of some entry points that no other builder has claimed, in order.

    A claim is a folder in ``claims``. It prints the name of each function that it has compiled.
    """
    gc.set_threshold(GARBAGE)
    for name in names:
        importlib.import_module(name.rpartition(".")[0])
    sizes = Sizes(*lengths) if lengths else None
    entry_points = {full_name(each.source): each for each in ENTRY_POINTS}
    register_jitables(_report)
    for name in names:
        try:
            Path(claims, name).mkdir()
        except FileExistsError:
            continue
        entry_points[name].load(sizes, Path(folder))
        _report(entry_points[name].source)


def _report(source: Source) -> None:
    print(full_name(source), flush=True)
