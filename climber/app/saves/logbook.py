"""The tries and the tick of each wall, the rules for a tick, and their file."""

import datetime
import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from climber.app.saves.progress import COUNT
from climber.app.saves.saved_file import parse_json_object, parse_records
from climber.base.errors import InputError
from climber.base.values import Check, Word, flag, show, text

FORMAT = 1
TICKS = ("onsight", "flash", "redpoint")


class LoggedWall(NamedTuple):
    """What the logbook calls a wall, and where the wall can be found again."""

    name: str
    grade: str = ""
    level: str = ""  # the name of the level or the daily route that it is
    file: str = ""  # or else its path, with ``#NAME`` for a problem


class WallLog(NamedTuple):
    """The history of one wall. Dates are as in 2027-03-01."""

    wall: LoggedWall = LoggedWall("")
    tries: int = 0
    last_tried: str = ""
    saw_beta: bool = False  # a hint, the solver's climb or another climber's ghost
    tick: str = ""  # one of TICKS, from the first clean top
    ticked_on: str = ""
    ticked_at_try: int = 0

    def style_of_top(self, *, helped: bool, hung: bool) -> str:
        """How the latest try topped: one of ``TICKS``, or ``repeat``, ``dogged`` or ``helped``."""
        if helped:
            return "helped"
        if hung:
            return "dogged"
        if self.tick:
            return "repeat"
        if self.tries > 1:
            return "redpoint"
        return "flash" if self.saw_beta else "onsight"

    def with_tick(self, tick: str, today: datetime.date) -> "WallLog":
        """The log with a tick, unless it has one."""
        if self.tick:
            return self
        return self._replace(tick=tick, ticked_on=today.isoformat(), ticked_at_try=self.tries)


Logbook = Mapping[str, WallLog]  # by ``climb_key``, with the latest to change last


def _date(value: object) -> str:
    try:
        return text(value) and datetime.date.fromisoformat(text(value)).isoformat()
    except ValueError:
        raise InputError(f"must be a date such as 2027-03-01, not {show(value)}") from None


def _tick(value: object) -> str:
    return text(value) and Word("tick", TICKS)(value)


_CHECKS: dict[str, Check[Any]] = {
    **dict.fromkeys(LoggedWall._fields, text),
    "tries": COUNT,
    "last_tried": _date,
    "saw_beta": flag,
    "tick": _tick,
    "ticked_on": _date,
    "ticked_at_try": COUNT,
}


def parse_logbook(stored: str, source: str) -> Logbook:
    top = parse_json_object(stored, source, "logbook", FORMAT)
    records = parse_records(top, FORMAT, source, "wall", _CHECKS)
    return {key: _log_of(values) for key, values in records.items()}


def _log_of(values: dict[str, Any]) -> WallLog:
    wall = LoggedWall(*(values.pop(name) for name in LoggedWall._fields))
    return WallLog(wall, **values)


def logbook_text(logbook: Logbook) -> str:
    walls = {}
    for key, log in logbook.items():
        history = log._asdict()
        walls[key] = history.pop("wall")._asdict() | history
    return json.dumps({"format": FORMAT, "walls": walls}, indent=1) + "\n"
