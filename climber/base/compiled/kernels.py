"""Functions of arrays of any size, which Numba compiles or loads on their first call."""

from functools import cache, wraps
from pickle import UnpicklingError
from typing import Any, cast

from climber.base.compiled.cache import (
    Locator,
    cache_root,
    cached_dispatcher,
    cached_keys,
    key_of,
    note_use,
    writable_folder,
)
from climber.base.compiled.jitables import JITABLES, REGISTERING, Function, Jitable


def kernel(function: Function) -> Function:
    """It may allocate arrays, and call jitable functions and other kernels."""

    @cache
    def load() -> tuple[Any, Locator]:
        from climber.base.compiled.numba_types import register_jitables

        with REGISTERING:
            register_jitables()
        key = key_of(function)
        if file := cached_keys(cache_root()).get(key):
            note_use(file)
        locator = Locator(cache_root() if file else writable_folder(), key)
        return cached_dispatcher(function, locator, error_model="numpy"), locator

    @wraps(function)
    def run(*arguments: object, **named: object) -> object:
        dispatcher, locator = load()
        try:
            return dispatcher(*arguments, **named)
        except (EOFError, UnpicklingError):  # a file of the cache was cut short
            locator.delete()
            return dispatcher(*arguments, **named)

    JITABLES[run] = Jitable(function, allocates=True)
    return cast(Function, run)
