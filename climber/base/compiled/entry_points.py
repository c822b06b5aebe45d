"""Marks the compiled functions that Python calls in a tick, and binds each to its machine code."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from pathlib import Path
from pickle import UnpicklingError
from typing import Any, cast

from climber.base.compiled.building import build_missing
from climber.base.compiled.cache import (
    Locator,
    cache_root,
    cached_keys,
    key_of,
    note_use,
    writable_folder,
)
from climber.base.compiled.fingerprint import is_struct
from climber.base.compiled.jitables import (
    JITABLES,
    REGISTERING,
    Function,
    Jitable,
    Source,
    full_name,
)
from climber.base.compiled.sizes import Sizes


@dataclass(eq=False)
class EntryPoint:
    source: Source
    is_sized: bool  # whether any of its structs depends on the body
    loaded: dict[Sizes | None, Callable[..., Any]] = field(default_factory=dict)

    def load(self, sizes: Sizes | None, folder: Path) -> None:
        """From a folder of the cache, into which it is compiled if it is not there."""
        from climber.base.compiled.numba_types import compile_entry_point

        locator = Locator(folder, self.key(sizes))
        try:
            code = compile_entry_point(self.source, self._own(sizes), locator)
        except (EOFError, UnpicklingError):  # a file of the cache was cut short
            locator.delete()
            code = compile_entry_point(self.source, self._own(sizes), locator)
        self.loaded[self._own(sizes)] = code

    def key(self, sizes: Sizes | None) -> str:
        return key_of(self.source, self._own(sizes))

    def is_waiting(self, sizes: Sizes | None) -> bool:
        """Whether it could be loaded for these sizes, and has not been."""
        return self._own(sizes) not in self.loaded and (sizes is not None or not self.is_sized)

    def _own(self, sizes: Sizes | None) -> Sizes | None:
        return sizes if self.is_sized else None


ENTRY_POINTS: list[EntryPoint] = []
_lock = threading.Lock()


def entry_point(function: Function) -> Function:
    """Its annotations give its types: structs, ``bool``, ``int`` and ``float``."""
    *kinds, _ = function.__annotations__.values()
    sized = next((i for i, kind in enumerate(kinds) if is_struct(kind) and kind.is_sized), None)
    marked = EntryPoint(function, sized is not None)
    loaded = marked.loaded

    @wraps(function)
    def run(*arguments: Any) -> object:
        sizes = None if sized is None else arguments[sized].sizes
        if (code := loaded.get(sizes)) is None:
            prepare(sizes)
            code = loaded[sizes]
        return code(*arguments)

    ENTRY_POINTS.append(marked)
    JITABLES[run] = Jitable(function)
    return cast(Function, run)


def prepare(sizes: Sizes | None = None, later: tuple[str, ...] = ()) -> None:
    """Load every entry point imported so far, for a body of these sizes.

    Those that have never been compiled are compiled first. With no sizes, it loads only those that
    do not depend on the body. Those whose full names start with one of ``later`` are loaded only if
    they are at hand.
    """
    with _lock:
        if not (waiting := [each for each in ENTRY_POINTS if each.is_waiting(sizes)]):
            return
        kept = cached_keys(cache_root())
        keys = {each: each.key(sizes) for each in waiting}
        keys = {
            each: key
            for each, key in keys.items()
            if key in kept or not full_name(each.source).startswith(later)
        }
        for key in kept.keys() & keys.values():
            note_use(kept[key])
        if missing := {each.source: key for each, key in keys.items() if key not in kept}:
            build_missing(missing, sizes, writable_folder())
        for each in keys:
            with REGISTERING:
                each.load(sizes, writable_folder() if each.source in missing else cache_root())
