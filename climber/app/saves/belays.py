"""The belay at which each unfinished climb of a mountain stands, and their file."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from climber.app.saves.progress import SCORE
from climber.app.saves.saved_file import parse_json_object, parse_records
from climber.base.errors import InputError
from climber.base.values import Check, flag, show, text
from climber.wall.format.mountain_reader import PITCH
from climber.wall.format.route_reader import CHALK

FORMAT = 1


class SavedBelay(NamedTuple):
    """All of a climb so far that matters to the rest of it."""

    pitch: int  # that comes next
    chalk: int  # dips left
    seconds: float
    joules: float
    hung: bool
    aids: tuple[str, ...]


Belays = Mapping[str, SavedBelay]  # by ``climb_key``


def _aids(value: object) -> tuple[str, ...]:
    if not isinstance(value, list):
        raise InputError(f"must be a list, not {show(value)}")
    return tuple(map(text, value))


_CHECKS: dict[str, Check[Any]] = dict(
    zip(SavedBelay._fields, (PITCH.whole, CHALK.whole, SCORE, SCORE, flag, _aids), strict=True)
)


def parse_belays(stored: str, source: str) -> Belays:
    top = parse_json_object(stored, source, "list of belays", FORMAT)
    records = parse_records(top, FORMAT, source, "climb", _CHECKS)
    return {key: SavedBelay(**fields) for key, fields in records.items()}


def belays_text(belays: Belays) -> str:
    climbs = {key: belay._asdict() for key, belay in belays.items()}
    return json.dumps({"format": FORMAT, "climbs": climbs}, indent=1) + "\n"
