"""Marks the stages of the tick, and binds each to its machine code."""

import ctypes
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, cast

from climber.base.compiled.fingerprint import Source, fingerprint
from climber.base.compiled.formulas import FORMULAS, Formula, Function
from climber.base.compiled.processor import load, maker
from climber.base.compiled.store import machine_code

_C_TYPES: dict[object, Any] = {bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_double}


@dataclass
class Stage:
    source: Source
    run: Callable[..., Any]

    @property
    def symbol(self) -> str:
        return f"{self.source.__module__}.{self.source.__name__}"


STAGES: dict[str, list[Stage]] = {}  # by module
_waiting: list[Stage] = []
_engines: list[object] = []  # they own the code
_lock = threading.Lock()


def entry_point(function: Function) -> Function:
    """Its annotations give its types: records, ``bool``, ``int`` and ``float``."""

    def first_run(*arguments: object) -> object:
        prepare()
        return marked.run(*arguments)

    @wraps(function)
    def run(*arguments: object) -> object:
        return marked.run(*arguments)

    marked = Stage(function, first_run)
    STAGES.setdefault(function.__module__, []).append(marked)
    _waiting.append(marked)
    FORMULAS[run] = Formula(function, inlined=False)
    return cast(Function, run)


def prepare() -> None:
    """Load every stage imported so far, compiling those that have never been."""
    with _lock:
        if not (stages := _waiting[:]):
            return
        modules = dict.fromkeys(each.source.__module__ for each in stages)
        names = {module: file_name(module) for module in modules}
        engine = load(machine_code(names))
        _engines.append(engine)
        for each in stages:
            *given, result = (
                kind and (_C_TYPES.get(kind) or kind.pointer)
                for kind in each.source.__annotations__.values()
            )
            each.run = ctypes.PYFUNCTYPE(result, *given)(engine.get_function_address(each.symbol))
        del _waiting[: len(stages)]


def file_name(module: str) -> str:
    return f"{module}-{fingerprint((each.source for each in STAGES[module]), maker())}.bin"
