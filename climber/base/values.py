"""Checks on single values. Each returns the clean value or raises with the cause alone."""

import math
import numbers
import re
import reprlib
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Generic, TypeAlias, TypeVar

from climber.base.errors import InputError, located, unknown
from climber.base.terms import Vector

T = TypeVar("T")
Check: TypeAlias = Callable[[object], T]

MAX_ID_LENGTH = 64
MAX_WORD_LENGTH = 256  # far longer than any of our own words

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")  # and halves of a surrogate pair
_GAP = re.compile(r"[ \t-\r\x1c-\x1f\x85\u2028\u2029]+")  # plain spaces, tabs and line ends


def checked(name: str, check: Check[T], value: object) -> T:
    """Return ``check(value)``. If the check fails, its message starts with ``name``."""
    with located(name):
        return check(value)


def show(value: object) -> str:
    """A value as text for a message: short, and with null, true and false spelled as in JSON."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) and value.bit_length() > 256:
        return "a huge number"
    return reprlib.repr(value)


def fold_id(name: str) -> str:
    """The form in which ids are compared, which ignores letter case and stray spaces."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def fold_word(word: str) -> str:
    """The form in which keywords are compared: ``Left-Hand`` becomes ``left_hand``."""
    return re.sub("[ -]", "_", fold_id(word.strip()[:MAX_WORD_LENGTH]))


@dataclass(frozen=True)
class Number:
    """A check for a finite number within a range, or the text of one. It returns a float."""

    low: float
    high: float
    unit: str = ""

    def __call__(self, value: object) -> float:
        if isinstance(value, bool) or not isinstance(value, numbers.Real | str):
            raise InputError(f"must be a number, not {show(value)}")
        try:
            number = float(value)
        except OverflowError:
            number = math.inf
        except ValueError:
            raise InputError(f"must be a plain number such as 1.5, not {show(value)}") from None
        if not math.isfinite(number):
            raise InputError(f"must be a finite number, not {show(value)}")
        if not self.low <= number <= self.high:
            raise InputError(f"must be from {self}, not {number:.12g}")
        return number

    def __str__(self) -> str:
        return f"{self.low:.12g} to {self.high:.12g} {self.unit}".strip()

    def whole(self, value: object) -> int:
        """The same check, for an integer."""
        number = self(value)
        if not number.is_integer():
            raise InputError(f"must be a whole number, not {number:.12g}")
        return int(number)

    def pair(self, value: object) -> tuple[float, float]:
        """A list of two such numbers."""
        first, second = self.several(value, 2)
        return first, second

    def vector(self, value: object) -> Vector:
        """A list of three such numbers."""
        x, y, z = self.several(value, 3)
        return x, y, z

    def several(self, value: object, *counts: int) -> list[float]:
        """A list of such numbers, of one of the given lengths."""
        if not isinstance(value, list | tuple) or len(value) not in counts:
            wanted = " or ".join(map(str, counts))
            raise InputError(f"must be a list of {wanted} numbers, not {show(value)}")
        return [self(item) for item in value]


@dataclass(frozen=True)
class Word:
    """A check for one of a fixed set of keywords. ``what`` names the set in messages."""

    what: str
    words: Iterable[str]

    def __call__(self, value: object) -> str:
        if not isinstance(value, str):
            raise InputError(f"must be one of {', '.join(self.words)}, not {show(value)}")
        word = fold_word(value)
        if word not in self.words:
            raise InputError(unknown(self.what, word[:MAX_ID_LENGTH], self.words))
        return word


class Reference(Generic[T]):
    """A check for the id of something that a file has defined. It returns that thing."""

    def __init__(self, what: str, defined: Mapping[str, T]) -> None:
        self._what = what
        self._defined = defined
        self._spellings = {fold_id(name): name for name in defined}

    def __call__(self, value: object) -> T:
        name = identifier(value)
        if fold_id(name) not in self._spellings:
            raise InputError(unknown(self._what, name, self._defined))
        return self._defined[self._spellings[fold_id(name)]]


def text(value: object) -> str:
    """One line of text, without stray spaces. A no-break or a wide space within it stays."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise InputError(f"must be text in quotes, not {show(value)}")
    line = _GAP.sub(" ", value.strip()) if isinstance(value, str) else show(value)
    if _CONTROL.search(line):
        raise InputError(f"must not hold control characters, as {show(value)} does")
    return line


def identifier(value: object) -> str:
    """A short name that the user chose."""
    name = " ".join(text(value).split())
    if not 0 < len(name) <= MAX_ID_LENGTH:
        raise InputError(f"must be 1 to {MAX_ID_LENGTH} characters long, not {len(name)}")
    return name


def flag(value: object) -> bool:
    """True or false, or the text of either."""
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and fold_word(value) in ("true", "false"):
        return fold_word(value) == "true"
    raise InputError(f"must be true or false, not {show(value)}")


def version(newest: int) -> Check[int]:
    """A check for a file format's version number, which refuses one above ``newest``."""

    def check(value: object) -> int:
        number = Number(1, 1e6).whole(value)
        if number > newest:
            raise InputError(f"version {number} needs a newer Climber; this one reads {newest}")
        return number

    return check
