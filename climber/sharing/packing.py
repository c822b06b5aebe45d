"""Packs small numbers into one large one, each as a digit of its own base."""

from climber.base.errors import InputError
from climber.wall.grades import FONT

GRADES = ("", *FONT)
GRADE_BASE = 32
LENGTH_BASE = 48  # of the count of a whole number's bits
MOST_PLACES = 7  # after a decimal's point


class Packer:
    """``Unpacker`` reads the numbers back from ``value``, in the same order."""

    def __init__(self) -> None:
        self.value = 0
        self._scale = 1

    def digit(self, value: int, base: int) -> None:
        """A number from 0 to ``base`` - 1."""
        if not 0 <= value < base:
            raise InputError("it is too large for a code")
        self.value += self._scale * value
        self._scale *= base

    def whole(self, value: int) -> None:
        """A number from 0 up. A smaller one takes less room."""
        self.digit(bits := value.bit_length(), LENGTH_BASE)
        if bits:
            self.digit(value - (lowest := 1 << bits - 1), lowest)

    def decimal(self, value: float) -> None:
        """A number of either sign, to as many places as it has."""
        places = next((n for n in range(MOST_PLACES) if round(value, n) == value), MOST_PLACES)
        self.digit(places, MOST_PLACES + 1)
        self.digit(value < 0, 2)
        self.whole(round(abs(value) * 10**places))

    def grade(self, font: str) -> None:
        """A Font grade. Any other text is packed as no grade."""
        self.digit(GRADES.index(font) if font in GRADES else 0, GRADE_BASE)


class Unpacker:
    def __init__(self, value: int) -> None:
        self.rest = value

    def digit(self, base: int) -> int:
        self.rest, value = divmod(self.rest, base)
        return value

    def whole(self) -> int:
        if not (bits := self.digit(LENGTH_BASE)):
            return 0
        return (lowest := 1 << bits - 1) + self.digit(lowest)

    def decimal(self) -> float:
        places = self.digit(MOST_PLACES + 1)
        sign = -1 if self.digit(2) else 1
        return float(sign * self.whole() / 10**places)

    def choice(self, choices: tuple[str, ...], base: int) -> str:
        """One of a list that a later version may have added to."""
        if (index := self.digit(base)) >= len(choices):
            raise InputError("it needs a newer Climber")
        return choices[index]

    def grade(self) -> str:
        return self.choice(GRADES, GRADE_BASE)
