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
    ("crag", "rock", "Find your own holds"),
    ("pendant", "moving", "A wall that swings"),
    ("machine", "moving", "Holds that move"),
    ("gale", "weather", "Move in the lulls"),
    ("prow", "rock", "Steep rock"),
    ("wallrun", "on foot", "Wall running"),
    ("vertical", "gym", "Small holds"),
    ("stealth", "on foot", "Stay unseen"),
    ("technique", "gym", "Pull the way the hold faces"),
    ("traverse", "gym", "Matching hands"),
    ("overhang", "gym", "Straight arms"),
    ("lead", "rope", "Trust the rope"),
    ("dyno", "gym", "Jump for it"),
    ("hooks", "gym", "Heels and toes"),
    ("slopers", "gym", "Stay under the hold"),
    ("fridge", "gym", "Compression"),
    ("cliff", "rope", "Rock on the rope"),
    ("ferry", "moving", "Timing"),
    ("corner", "gym", "Bridging"),
    ("cave", "gym", "Feet on in a roof"),
    ("rooftops", "on foot", "Every move on foot"),
    ("spire", "rope", "Endurance"),
    ("razors", "gym", "Crimps"),
    ("pump", "gym", "Resting"),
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
