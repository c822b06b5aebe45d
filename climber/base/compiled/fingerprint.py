"""Names machine code after all that went into it, so that a stale copy is never used."""

import hashlib
import sys
from collections.abc import Callable, Iterable, Iterator
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from climber.base.compiled.formulas import FORMULAS
from climber.base.compiled.records import Struct

Source = Callable[..., Any]


def called(sources: Iterable[Source]) -> list[Source]:
    """Some functions, and every formula that they lead to."""
    found = list(sources)
    for source in found:
        for value in _globals(source):
            if callable(value) and value in FORMULAS and FORMULAS[value].source not in found:
                found.append(FORMULAS[value].source)
    return found


def fingerprint(sources: Iterable[Source], salt: str) -> str:
    """Of the functions' code, and of the constants and the records that they use."""
    parts, records = [salt, sys.version], []
    for source in called(sources):
        parts += [source.__name__, *_code(source.__code__), repr(source.__annotations__)]
        parts += map(_value, _globals(source))
        records += [kind for kind in source.__annotations__.values() if _is_record(kind)]
    seen = list(dict.fromkeys(records))
    for record in seen:
        parts.append(repr(record.layout))
        seen += [f.kind for f in record.layout.values() if f.linked and f.kind not in seen]
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:16]


def _is_record(kind: object) -> bool:
    return isinstance(kind, type) and issubclass(kind, Struct)


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _code(whole: CodeType) -> Iterator[str]:
    for code in _codes(whole):
        constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
        yield f"{code.co_code.hex()} {code.co_names} {constants}"


def _globals(source: Source) -> list[object]:
    names = (name for code in _codes(source.__code__) for name in code.co_names)
    return [source.__globals__[name] for name in names if name in source.__globals__]


def _value(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"{value.dtype} {value.shape} {value.tobytes().hex()}"
    if isinstance(value, ModuleType) or callable(value):
        return f"{value.__name__} {value in FORMULAS and FORMULAS[value].inlined}"
    return repr(value)
