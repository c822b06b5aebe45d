"""Compiles the numeric kernels with Numba, and keeps the machine code between runs."""

import hashlib
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import platformdirs

_Function = TypeVar("_Function", bound=Callable[..., Any])
_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(rb"^from climber\.([\w.]+) import", re.MULTILINE)
_LAST_TO_COMPILE = "climber.control.muscles"


def kernel(function: _Function) -> _Function:
    """Compile a function of arrays and numbers on its first call."""
    import numba

    usual = numba.config.CACHE_DIR  # type: ignore[attr-defined]
    numba.config.CACHE_DIR = str(_cache_folder(function.__module__))  # type: ignore[attr-defined]
    try:
        return cast(_Function, numba.njit(cache=True, error_model="numpy")(function))
    except RuntimeError:  # nowhere to write a cache: compile on every run instead
        return cast(_Function, numba.njit(error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = usual  # type: ignore[attr-defined]


def is_cold() -> bool:
    """Whether the next simulation must compile its kernels first."""
    return not any(_cache_folder(_LAST_TO_COMPILE).glob("control_*/*.nbc"))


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
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("climber", False)
    return Path(root, "kernels", digest.hexdigest()[:16])


@cache
def _source(module: str) -> bytes:
    path = _PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")
    return path.read_bytes() if path.exists() else b""
