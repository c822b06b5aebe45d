"""Finds the value of one setting at which a run starts to pass a test, by halving."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, NamedTuple

from climber.base.errors import InputError
from climber.base.values import Number, Word, checked, flag, fold_word, show
from climber.jobs.journal import JournalEntry
from climber.jobs.task import JsonObject
from climber.lab.axes import check_ends, rounded, setting_key, setting_value
from climber.lab.measures import MEASURES
from climber.sim.settings import Settings

HALVINGS = 8  # with no tolerance
MOST_HALVINGS = 24  # which the digits of a value can still tell apart
ENDS = 2  # the first runs of a search
TOLERANCE = Number(1e-9, 1e9)
OUTCOME = Word("outcome", ("topped", "fell", "unfinished"))

_TEST = re.compile(r"([\w\s]+)(<=|>=|==|!=|=|<|>)(.+)")
_SIGNS = {"<": "lt", "<=": "le", ">": "gt", ">=": "ge", "=": "eq", "!=": "ne"}


class Finding(NamedTuple):
    """The result of one search."""

    finding: str  # above or below, the side on which it passes; or always, never or error
    threshold: float | None = None  # the value nearest the change that passed
    fails_at: float | None = None  # the nearest that did not
    error: str | None = None


@dataclass(frozen=True)
class Bisect:
    """A search between two values of a setting. It assumes that the answer changes only once.

    ``until`` is the test: an outcome such as ``topped``, or a measure, as in ``arrival < 0.3``.
    It halves the range eight times, or until that is no wider than ``tolerance``.
    """

    setting: str
    low: float
    high: float
    _: KW_ONLY
    log: bool = False
    until: str = "topped"
    tolerance: float | None = None

    def __post_init__(self) -> None:
        key = setting_key(self.setting)
        if not isinstance(Settings().flat()[key], float | None):
            raise InputError(f"{key} has no values in between, so it cannot be bisected")
        ends = [setting_value(key, end) for end in (self.low, self.high)]
        clean = {"setting": key, "low": min(ends), "high": max(ends), "log": flag(self.log)}
        clean["until"] = " ".join(map(str, parse_test(self.until)))
        if self.tolerance is not None:
            clean["tolerance"] = checked("tolerance", TOLERANCE, self.tolerance)
        for name, value in clean.items():
            object.__setattr__(self, name, value)
        check_ends(self.low, self.high, self.log)

    @cached_property
    def most_runs(self) -> int:
        """The most runs that one search takes, with its two ends."""
        low = self.low
        halvings = 0
        while not self._is_narrow(low, self.high, halvings):  # a log range is widest at the top
            low = self._middle(low, self.high)
            halvings = halvings + 1
        return ENDS + halvings

    def passes(self, result: JsonObject) -> bool:
        """Whether a run's measures pass the test. A run that lacks the measure fails it."""
        name, sign, wanted = parse_test(self.until)
        return result.get(name) is not None and getattr(operator, _SIGNS[sign])(
            result[name], wanted
        )

    def value(self, step: int, earlier: Callable[[int], JournalEntry]) -> float | Finding:
        """The value to try at a step, or the finding if the search is over by then.

        ``earlier`` gives the run of an earlier step.
        """
        if step < ENDS:
            return (self.low, self.high)[step]
        first, second = earlier(0), earlier(1)
        if first.error or second.error:
            return Finding("error", error=first.error or second.error)
        rising = self.passes(second.result)
        if self.passes(first.result) == rising:
            return Finding("always" if rising else "never")
        low = self.low
        high = self.high
        taken = ENDS
        while taken < self.most_runs and not self._is_narrow(low, high, taken - ENDS):
            middle = self._middle(low, high)
            if taken == step:
                return middle
            if (entry := earlier(taken)).error:
                return Finding("error", error=entry.error)
            low, high = (low, middle) if self.passes(entry.result) == rising else (middle, high)
            taken += 1
        return Finding("above", high, low) if rising else Finding("below", low, high)

    def _middle(self, low: float, high: float) -> float:
        return rounded(math.sqrt(low * high) if self.log else (low + high) / 2)

    def _is_narrow(self, low: float, high: float, halvings: int) -> bool:
        if self.tolerance is None:
            return halvings >= HALVINGS
        return high - low <= self.tolerance or halvings >= MOST_HALVINGS


def parse_test(text: object) -> tuple[str, str, Any]:
    """Split a test into a measure, a sign and a value. The text is never evaluated."""
    if isinstance(text, str) and fold_word(text) in OUTCOME.words:
        return "outcome", "=", fold_word(text)
    if not isinstance(text, str) or not (match := _TEST.fullmatch(text.strip()[:200])):
        raise InputError(f"a test is an outcome or such as 'arrival < 0.3', not {show(text)}")
    name = Word("measure", MEASURES)(match[1])
    sign = match[2].replace("==", "=")
    if name == "cause":
        raise InputError("a cause is free text, so test the outcome instead")
    if name != "outcome":
        return name, sign, Number(-1e12, 1e12)(match[3])
    if sign not in ("=", "!="):
        raise InputError(f"an outcome is tested with = or !=, not {sign}")
    return name, sign, OUTCOME(match[3])
