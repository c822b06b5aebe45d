"""A digest of all that goes into a function's machine code, so that a stale copy is never used.

Numba's own cache notices a change in a function's file, but not in what it imports.
"""

import hashlib
from collections.abc import Iterable, Iterator
from functools import cache
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from climber.base.compiled.jitables import JITABLES, Source
from climber.base.compiled.structs import Struct


def reachable(sources: Iterable[Source]) -> list[Source]:
    """Some functions, and every jitable one that they lead to."""
    found = dict.fromkeys(sources)
    waiting = list(found)
    for source in waiting:
        for callee in _callees(source):
            if callee not in found:
                found[callee] = None
                waiting.append(callee)
    return waiting


def fingerprint(source: Source, salt: str) -> str:
    """Of a function's code and its callees', and of the constants and the structs that they use."""
    parts = [salt, *map(_digest, reachable([source]))]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def is_struct(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Struct)


@cache
def _callees(source: Source) -> list[Source]:
    return [JITABLES[v].source for v in _globals(source) if callable(v) and v in JITABLES]


@cache
def _digest(source: Source) -> str:
    """Of one function alone. Its docstring and its place in its file do not count."""
    parts = [source.__module__, source.__name__, repr(source.__annotations__)]
    for code in _codes(source.__code__):
        constants = [
            "" if each is source.__doc__ and each else each
            for each in code.co_consts
            if not isinstance(each, CodeType)
        ]
        parts.append(f"{code.co_code.hex()} {code.co_names} {constants}")
    parts += map(_value, _globals(source))
    parts += map(_fields, filter(is_struct, source.__annotations__.values()))
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()


@cache
def _fields(kind: type[Struct]) -> str:
    inner = (_fields(field.kind) for field in kind.declared.values() if field.is_struct)
    return f"{kind.declared} {' '.join(inner)}"


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _globals(source: Source) -> list[Any]:
    names = (name for code in _codes(source.__code__) for name in code.co_names)
    return [source.__globals__[name] for name in names if name in source.__globals__]


def _value(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    if isinstance(value, ModuleType):
        return value.__name__
    if callable(value):
        marks = JITABLES[value][1:] if value in JITABLES else getattr(value, "_fields", "")
        return f"{value.__module__}.{value.__name__} {marks}"
    return repr(value)
