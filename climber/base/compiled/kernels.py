"""Functions of arrays that Numba compiles on their first call, and caches in its own way."""

import hashlib
import re
from functools import cache
from pathlib import Path
from typing import cast

from climber.base.compiled.formulas import Function
from climber.base.compiled.store import cache_root

_PACKAGE = Path(__file__).parents[2]
_IMPORT = re.compile(rb"^from climber\.([\w.]+) import", re.MULTILINE)


def kernel(function: Function) -> Function:
    """The formulas that it calls must be marked before it is."""
    import numba

    from climber.base.compiled.lowering import teach_formulas

    teach_formulas()
    usual = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = str(_cache_folder(function.__module__))  # type: ignore[attr-defined]
    try:
        return cast(Function, numba.njit(cache=True, error_model="numpy")(function))
    except RuntimeError:  # nowhere to write a cache: compile on every run instead
        return cast(Function, numba.njit(error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = usual  # type: ignore[attr-defined]


@cache
def _cache_folder(module: str) -> Path:
    # Numba notices a change in a kernel's own file, but not in a kernel or a constant that it
    # imports. So the folder is named after all the source that the module stands on.
    sources = {module: _source(module)}
    waiting = [module]
    while waiting:
        for name in _IMPORT.findall(sources[waiting.pop()]):
            if (imported := f"climber.{name.decode()}") not in sources:
                sources[imported] = _source(imported)
                waiting.append(imported)
    digest = hashlib.sha256(bytes(_PACKAGE) + b"".join(sources[n] for n in sorted(sources)))
    return cache_root() / digest.hexdigest()[:16]


@cache
def _source(module: str) -> bytes:
    path = _PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")
    return path.read_bytes() if path.exists() else b""
