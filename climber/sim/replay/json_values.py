"""Commands and the small parts of a frame as JSON's values, and back by their declared types."""

import dataclasses
from collections.abc import Mapping
from functools import cache
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import Array
from climber.base.values import Check, show
from climber.sim.command import Command
from climber.sim.frame import read_only

LARGEST = 1e30  # no figure comes near it, and its square is finite

_NOTHING = Command()
_COMMAND_FIELDS = tuple(field.name for field in dataclasses.fields(Command))


def plain(value: Any) -> Any:
    """A value as JSON's types. JSON keeps every bit of a float, and the order of a mapping."""
    if value is None or type(value) in (str, float, int, bool):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): plain(item) for key, item in value.items()}
    return [plain(item) for item in value]


def plain_command(command: Command) -> dict[str, Any]:
    """The fields of a command that differ from the empty one, as JSON's types."""
    given = ((name, plain(getattr(command, name))) for name in _COMMAND_FIELDS)
    return {name: value for name, value in given if repr(value) != _usual(name)}


@cache
def _usual(name: str) -> str:
    return repr(plain(getattr(_NOTHING, name)))  # text tells 0.0 from -0.0


def read_command(stored: object) -> Command:
    if not isinstance(stored, dict):
        raise InputError(f"a command must be an object, not {show(stored)}")
    checks = field_checks(Command)
    for name in stored:
        if name not in checks:
            raise InputError(f"a command has {show(name)}, which needs a newer Climber")
    return Command(**{name: checks[name](value) for name, value in stored.items()})


@cache
def field_checks(kind: type) -> dict[str, Check[Any]]:
    """For each field of a class, what turns its plain form back."""
    return {name: _check(hint) for name, hint in get_type_hints(kind).items()}


def _check(hint: Any) -> Check[Any]:
    origin = get_origin(hint)
    arguments = get_args(hint)
    if hint == Array:
        point = _tuple([_number] * 3)
        return lambda value: read_only(np.array(point(value), float))
    if hint is float:
        return _number
    if hint in (str, int, bool, NoneType):
        return lambda value: _as(hint, value)
    if origin in (Union, UnionType):
        return _either([_check(each) for each in arguments])
    if origin is Mapping:
        item = _check(arguments[1])
        return lambda value: {key: item(each) for key, each in _as(dict, value).items()}
    if origin is tuple and arguments[-1] is ...:
        item = _check(arguments[0])
        return lambda value: tuple(map(item, _as(list, value)))
    if origin is tuple:
        return _tuple([_check(each) for each in arguments])
    return _named_tuple(hint)


def _as(kind: type, value: object) -> Any:
    if type(value) is not kind:
        raise InputError(f"{show(value)} is not a {kind.__name__}")
    return value


def _number(value: object) -> float:
    if not isinstance(value, int | float) or not abs(value) <= LARGEST:
        raise InputError(f"{show(value)} is not a finite number")
    return value


def _either(checks: list[Check[Any]]) -> Check[Any]:
    def check(value: object) -> Any:
        if value is None:
            return checks[-1](value)  # None comes last, and is the commonest
        for each in checks[:-1]:
            try:
                return each(value)
            except InputError:
                continue
        return checks[-1](value)

    return check


def _tuple(checks: list[Check[Any]]) -> Check[Any]:
    def check(value: object) -> tuple[Any, ...]:
        if len(items := _as(list, value)) != len(checks):
            raise InputError(f"{show(value)} is not a list of {len(checks)}")
        return tuple(each(item) for each, item in zip(checks, items, strict=True))

    return check


def _named_tuple(kind: Any) -> Check[Any]:
    """Fields that a later version added are passed over, and those it lacks take their default."""
    checks = field_checks(kind)
    needed = checks.keys() - kind._field_defaults

    def check(value: object) -> Any:
        given = _as(dict, value)
        if missing := needed - given.keys():
            raise InputError(f"{min(missing)!r} is missing")
        return kind(**{name: each(given[name]) for name, each in checks.items() if name in given})

    return check
