"""The levels, in rising difficulty."""

from collections.abc import Mapping

from climber.base.values import fold_id
from climber.levels.dailies import daily_named
from climber.levels.level import Level
from climber.levels.medals import joule_marks, time_marks
from climber.levels.pars import UNMEASURED, Par, read_pars

# The wall, its kind and its idea. Its medals come from its par, in pars.json.
_ROWS = (
    ("ladder", "gym", "Hand over hand"),
    ("slab", "gym", "Trust the feet"),
    ("topout", "gym", "Mantling"),
    ("gaps", "on foot", "Run and jump"),
    ("corner", "gym", "Bridging"),
    ("traverse", "gym", "Matching hands"),
    ("vertical", "gym", "Small holds"),
    ("crag", "rock", "Find your own holds"),
    ("lead", "rope", "Trust the rope"),
    ("wallrun", "on foot", "Wall running"),
    ("overhang", "gym", "Straight arms"),
    ("stealth", "on foot", "Stay unseen"),
    ("dyno", "gym", "Jump for it"),
    ("pendant", "moving", "A wall that swings"),
    ("ferry", "moving", "Timing"),
    ("slopers", "gym", "Stay under the hold"),
    ("gale", "weather", "Move in the lulls"),
    ("technique", "gym", "Pull the way the hold faces"),
    ("machine", "moving", "Holds that move"),
    ("fridge", "gym", "Compression"),
    ("cave", "gym", "Feet on in a roof"),
    ("cliff", "rope", "Rock on the rope"),
    ("prow", "rock", "Steep rock"),
    ("hooks", "gym", "Heels and toes"),
    ("rooftops", "on foot", "Every move on foot"),
    ("pump", "gym", "Resting"),
    ("spire", "rope", "Endurance"),
    ("razors", "gym", "Crimps"),
)


def levels_with(pars: Mapping[str, Par]) -> tuple[Level, ...]:
    """The levels in order, with the marks that these pars give."""
    levels = []
    for name, kind, idea in _ROWS:
        par = pars.get(name, UNMEASURED)
        levels.append(Level(name, kind, idea, time_marks(par.seconds), joule_marks(par.joules)))
    return tuple(levels)


LEVELS = levels_with(read_pars())


def level_named(name: str) -> Level | None:
    """The level or the daily route with this name, or None."""
    name = fold_id(name)
    return next((level for level in LEVELS if level.name == name), None) or daily_named(name)
