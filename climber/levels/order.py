"""The levels, in rising difficulty."""

from collections.abc import Mapping
from typing import NamedTuple

from climber.base.values import fold_id
from climber.levels.dailies import daily_named
from climber.levels.level import Level
from climber.levels.medals import joule_marks, time_marks
from climber.levels.pars import UNMEASURED, Par, read_pars


class _Row(NamedTuple):
    """A level, but for its medals, which come from its par in pars.json."""

    name: str
    kind: str
    idea: str
    technique: str = ""


_ROWS_BY_PROFILE = {
    "beginner_male": (
        _Row("ladder", "gym", "Hand over hand"),
        _Row("slab", "gym", "Trust the feet"),
        _Row("topout", "gym", "Mantling"),
        _Row("gaps", "on foot", "Run and jump"),
        _Row("crag", "rock", "Find your own holds"),
        _Row("pendant", "moving", "A wall that swings"),
        _Row("machine", "moving", "Holds that move"),
        _Row("gale", "weather", "Move in the lulls"),
        _Row("prow", "rock", "Steep rock"),
        _Row("wallrun", "on foot", "Wall running"),
        _Row("vertical", "gym", "Small holds"),
        _Row("traverse", "gym", "Matching hands"),
        _Row("stealth", "on foot", "Stay unseen"),
        _Row("technique", "gym", "Pull the way the hold faces"),
        _Row("overhang", "gym", "Straight arms"),
        _Row("lead", "rope", "Trust the rope"),
        _Row("dyno", "gym", "Jump for it"),
        _Row("hooks", "gym", "Heels and toes"),
        _Row("barndoor", "gym", "Flagging"),
        _Row("corner", "gym", "Bridging"),
        _Row("slopers", "gym", "Stay under the hold"),
        _Row("fridge", "gym", "Opposed holds"),
        _Row("cliff", "rope", "Rock on the rope"),
        _Row("ferry", "moving", "Timing"),
        _Row("layback", "gym", "A hip turned in", "turn"),
    ),
    "intermediate_male": (
        _Row("rooftops", "on foot", "Every move on foot"),
        _Row("razors", "gym", "Side on to a crimp", "turn"),
        _Row("heel", "gym", "A heel hook", "heel hook"),
        _Row("cave", "gym", "Your own feet", "own feet"),
        _Row("dropknee", "gym", "A drop knee", "drop knee"),
        _Row("spire", "rope", "Endurance", "rest"),
        _Row("mountain", "mountain", "Eight pitches"),
    ),
    "advanced_male": (
        _Row("deadpoint", "gym", "A deadpoint", "deadpoint"),
        _Row("squeeze", "gym", "Compression", "compression"),
        _Row("pump", "gym", "Resting", "rest"),
    ),
    "elite_male": (
        _Row("albatross", "gym", "A heel at full span", "heel hook"),
        _Row("egyptian", "gym", "A drop knee at full span", "drop knee"),
    ),
}


def levels_with(pars: Mapping[str, Par]) -> tuple[Level, ...]:
    """The levels in order, with the marks that these pars give."""
    levels = []
    for profile, rows in _ROWS_BY_PROFILE.items():
        for name, kind, idea, technique in rows:
            par = pars.get(name, UNMEASURED)
            marks = time_marks(par.seconds), joule_marks(par.joules)
            levels.append(Level(name, kind, idea, *marks, profile=profile, technique=technique))
    return tuple(levels)


LEVELS = levels_with(read_pars())


def level_named(name: str) -> Level | None:
    """The level or the daily route with this name, or None."""
    name = fold_id(name)
    return next((level for level in LEVELS if level.name == name), None) or daily_named(name)
