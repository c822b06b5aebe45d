"""Digests of values and functions that are the same in every process and folder.

They are stored in journals. They cover the names of classes and the order of their fields, so
renaming a class or reordering its fields changes stored digests.
"""

import dataclasses
import functools
import hashlib
import inspect
import re
import sys
from collections.abc import Iterable, Iterator, Mapping
from types import CodeType, FunctionType, MethodType, ModuleType

import numpy as np

from climber.body.model_file import ModelFile
from climber.jobs.task import is_users_own

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")


def fingerprint(thing: object) -> str:
    """Sixteen hex digits for a value, such as a wall, a script or a function.

    A user's function is covered with the constants and helpers that it uses, but not its comments.
    An installed one is covered only by its name.
    """
    digest = hashlib.sha256()
    for piece in _pieces(thing, {}):
        digest.update(b"%d:" % len(piece) + piece)
    return digest.hexdigest()[:16]


def urdf_digests(models: Iterable[object]) -> dict[str, str]:
    """``{"urdfs": digest}`` for the users' files among values of ``body.model``, or else nothing.

    Settings that are stored as JSON keep only a file's path, which an edit does not change.
    """
    texts = [model.text for model in models if isinstance(model, ModelFile)]
    return {"urdfs": fingerprint(texts)} if texts else {}


def _pieces(thing: object, inside: dict[int, object]) -> Iterator[bytes]:
    """The bytes to hash. ``inside`` holds the containers being visited, by id, to stop cycles."""
    if isinstance(thing, np.ndarray) and thing.dtype != object:
        yield f"{thing.dtype}{thing.shape}".encode() + thing.tobytes()
    elif id(thing) in inside:
        yield b"itself"
    elif (parts := _parts(thing)) is None:
        yield _ADDRESS.sub("", repr(thing)).encode(errors="backslashreplace")
    else:
        yield f"{type(thing).__name__} of {len(parts)}".encode()
        for part in parts:
            yield from _pieces(part, inside | {id(thing): thing})


def _parts(thing: object) -> list[object] | None:
    """The values that make up a thing, or None if its repr is enough."""
    thing = getattr(thing, "py_func", thing)  # the function under Numba's wrapper
    if isinstance(thing, list | tuple):
        return list(thing)
    if isinstance(thing, Mapping):
        return list(thing.items())
    if isinstance(thing, set | frozenset):
        return [*sorted(map(fingerprint, thing))]
    if isinstance(thing, CodeType):
        return [thing.co_code, thing.co_consts, thing.co_names]
    if isinstance(thing, functools.partial):
        return [thing.func, thing.args, thing.keywords]
    if isinstance(thing, MethodType):
        return [thing.__func__, thing.__self__]
    if isinstance(thing, ModuleType):
        return _members(thing) if is_users_own(thing) else [thing.__name__]
    if isinstance(thing, FunctionType | type):
        if not _is_own(thing):
            return [thing.__module__, thing.__qualname__]
        return [*thing.__bases__, *_members(thing)] if isinstance(thing, type) else _uses(thing)
    if dataclasses.is_dataclass(thing) and not _is_own(type(thing)):
        # An optional field counts only when it is used, so adding one changes no stored digest.
        # It goes with its name, since its place no longer says which it is.
        fields = [each for each in dataclasses.fields(thing) if each.compare]
        fields = [each for each in fields if each.metadata.get("digested", True)]
        values = {each.name: getattr(thing, each.name) for each in fields}
        optional = {each.name: each for each in fields if each.metadata.get("optional")}
        needed = [value for name, value in values.items() if name not in optional]
        used = [name for name, each in optional.items() if values[name] != _usual(each, thing)]
        return [*needed, *((name, values[name]) for name in used)]
    if hasattr(thing, "__dict__") and _is_own(type(thing)):
        return [type(thing), vars(thing)]
    return None


def _usual(field: dataclasses.Field[object], owner: object) -> object:
    """The value at which an optional field is left out: its default, unless it has a ``usual``."""
    if usual := field.metadata.get("usual"):
        return usual(owner)
    return (
        field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
    )


def _is_own(thing: FunctionType | type) -> bool:
    """Whether it is the user's code, as opposed to an installed library's or Climber's."""
    module = sys.modules.get(thing.__module__)
    return module is None or thing.__module__ == "__main__" or is_users_own(module)


def _members(space: ModuleType | type) -> list[object]:
    members = vars(space).items()
    return [item for item in members if not item[0].startswith("__") or inspect.isfunction(item[1])]


def _uses(function: FunctionType) -> list[object]:
    """A function's code and defaults, and the globals and enclosed values that it names."""
    names = set[str]()
    waiting = [function.__code__]
    while waiting:
        code = waiting.pop()
        names.update(code.co_names)
        waiting += [inner for inner in code.co_consts if isinstance(inner, CodeType)]
    used = {name: function.__globals__[name] for name in sorted(names & set(function.__globals__))}
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    return [function.__code__, function.__defaults__, function.__kwdefaults__, used, enclosed]
