"""What every group of settings shares: checks, dotted keys, and changes by a key."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import cache
from typing import Any, Self, get_type_hints

from climber.base.errors import InputError
from climber.base.values import Check, Number, show

SHARE = Number(0, 1)


def known_name(names: Check[str], value: object, noun: str) -> str:
    """The name, or a refusal that says how a user's own is loaded."""
    try:
        return names(value)
    except InputError as cause:
        raise InputError(f"{cause}; {noun} of your own is loaded with --laws FILE.py") from None


def or_none(check: Check[float]) -> Check[float | None]:
    return lambda value: None if value is None else check(value)


@cache
def _kinds(group: Any) -> dict[str, Any]:
    """The type of each field of a group, with its check."""
    hints = get_type_hints(group, include_extras=True)
    return {each.name: hints[each.name] for each in fields(group)}


@dataclass(frozen=True, kw_only=True)
class SettingsGroup:
    """Settings whose fields are each a further group, or annotated with their check."""

    def __post_init__(self) -> None:
        group: type = type(self)
        for name, kind in _kinds(group).items():
            value = getattr(self, name)
            if hasattr(kind, "__metadata__"):
                try:
                    object.__setattr__(self, name, kind.__metadata__[0](value))
                except InputError as cause:
                    raise InputError(f"{name}: {cause}") from None
            elif not isinstance(value, kind):
                raise InputError(f"{name}: must be a {kind.__name__}, not {show(value)}")

    def _leaves(self, prefix: str = "") -> Iterator[tuple[str, object]]:
        for each in fields(self):
            value = getattr(self, each.name)
            if isinstance(value, SettingsGroup):
                yield from value._leaves(f"{prefix}{each.name}.")
            else:
                yield prefix + each.name, value

    def _with(self, key: str, value: Any) -> Self:
        name, _, rest = key.partition(".")
        if rest:
            try:
                value = getattr(self, name)._with(rest, value)
            except InputError as cause:
                raise InputError(f"{name}.{cause}") from None
        return replace(self, **{name: value})
