"""The values over which a setting is varied: lists, and linear or logarithmic ranges."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from climber.base.errors import InputError, located
from climber.base.values import Number, Word, fold_word, show
from climber.sim.settings import Settings, checked_changes

MAX_VALUES = 100_000
RANGE_END = Number(-1e12, 1e12)
RANGE_COUNT = Number(2, MAX_VALUES)
SCALE = Word("scale", ("linear", "log"))
DIGITS = 9  # of a value in a range, so that a table says 0.3 and not 0.30000000000000004

Axes: TypeAlias = dict[str, tuple[Any, ...]]


def setting_key(spelling: object) -> str:
    """A setting's key as ``Settings.flat`` spells it."""
    key = ".".join(fold_word(part) for part in str(spelling).split("."))
    if key not in Settings().flat():
        Settings().override({key: None})  # which refuses it, and suggests another
    return key


def setting_value(
    key: str, value: object, folder: Path | None = None, encoding: str | None = None
) -> Any:
    """A value, checked and in the form that the setting keeps. The rest is for a URDF's path."""
    if value is None:
        raise InputError(f"{key}: a value is missing")
    return checked_changes({key: value}, folder, encoding)[key]


def rounded(number: float) -> float:
    """A number rounded to ``DIGITS`` significant digits."""
    return float(f"{number:.{DIGITS}g}")


def check_ends(start: float, end: float, log: bool) -> None:
    """Refuse a range whose ends are equal, or a logarithmic one that reaches 0."""
    if start == end:
        raise InputError(f"a range needs two different ends, not {start:g} twice")
    if log and min(start, end) <= 0:
        raise InputError("both ends of a logarithmic range must be above 0")


def range_values(start: float, end: float, count: int, log: bool) -> list[float]:
    """``count`` values from ``start`` to ``end``, both included, spaced evenly or by ratio."""
    check_ends(start, end, log)
    return [rounded(value) for value in (np.geomspace if log else np.linspace)(start, end, count)]


def split_range(text: str, form: str) -> tuple[list[str], bool]:
    """The numbers of a range in a form such as ``FROM:TO``, and whether ``:log`` follows."""
    parts = [part.strip() for part in text.split(":")]
    wanted = form.count(":") + 1
    if len(parts) not in (wanted, wanted + 1) or "," in text:
        raise InputError(f"write a range as {form} or {form}:log, not {show(text)}")
    return parts[:wanted], SCALE(parts[-1] if len(parts) > wanted else "linear") == "log"


def parse_values(text: str) -> list[Any]:
    """The values in a text: ``a,b,c``, ``FROM:TO:COUNT`` or ``FROM:TO:COUNT:log``."""
    if ":" not in text:
        return _split_list(text)
    (start, end, count), log = split_range(text, "FROM:TO:COUNT")
    try:
        number = RANGE_COUNT.whole(count)
    except InputError as cause:
        raise InputError(f"a range's third number is how many values it has, and {cause}") from None
    return range_values(RANGE_END(start), RANGE_END(end), number, log)


def _split_list(text: str) -> list[str]:
    items = re.sub(r"^\[(.*)\]$", r"\1", text.strip()).removesuffix(",").split(",")
    return [item.strip().strip("\"'") for item in items]


def read_axis(
    key: str, values: object, folder: Path | None = None, encoding: str | None = None
) -> tuple[Any, ...]:
    """A setting's values, from their text or from anything that lists them.

    A URDF's relative path starts from ``folder``. ``encoding`` is for one that is not Unicode.
    """
    with located(key):
        if isinstance(values, str):
            # A path may have a colon, which does not make it a range.
            values = _split_list(values) if key == "body.model" else parse_values(values)
        if not isinstance(values, Iterable) or isinstance(values, Mapping):
            raise InputError(f"must be a list of values or a range, not {show(values)}")
        listed = list(itertools.islice(values, MAX_VALUES + 1))
        if not 0 < len(listed) <= MAX_VALUES:
            raise InputError(f"needs 1 to {MAX_VALUES:,} values")
    cleaned = tuple(setting_value(key, value, folder, encoding) for value in listed)
    ((commonest, times),) = Counter(cleaned).most_common(1)
    if times > 1:
        raise InputError(f"{key}: {show(commonest)} is given twice")
    return cleaned


def read_axes(vary: Iterable[tuple[str, object]], encoding: str | None = None) -> Axes:
    """Each varied setting's checked values, by its key."""
    axes: Axes = {}
    for spelling, values in vary:
        if (key := setting_key(spelling)) in axes:
            raise InputError(f"{key} is varied twice; list all its values at once")
        axes[key] = read_axis(key, values, encoding=encoding)
    return axes


def value_text(value: object, digits: int = 4) -> str:
    """A setting's value for a label."""
    if isinstance(value, tuple):
        return "+".join(value) or "none"
    if isinstance(value, float):
        return f"{float(f'{value:.{digits}g}'):.12g}"
    return str(value).lower() if isinstance(value, bool) else str(value)
