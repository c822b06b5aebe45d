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
    ("slopers", "gym", "Stay under the hold"),
    ("machine", "moving", "Holds that move"),
    ("gale", "weather", "Move in the lulls"),
    ("wallrun", "on foot", "Wall running"),
    ("technique", "gym", "Pull the way the hold faces"),
    ("stealth", "on foot", "Stay unseen"),
    ("prow", "rock", "Steep rock"),
    ("vertical", "gym", "Small holds"),
    ("fridge", "gym", "Compression"),
    ("corner", "gym", "Bridging"),
    ("traverse", "gym", "Matching hands"),
    ("overhang", "gym", "Straight arms"),
    ("cliff", "rope", "Rock on the rope"),
    ("lead", "rope", "Trust the rope"),
    ("dyno", "gym", "Jump for it"),
    ("hooks", "gym", "Heels and toes"),
    ("ferry", "moving", "Timing"),
    ("razors", "gym", "Crimps"),
    ("rooftops", "on foot", "Every move on foot"),
    ("spire", "rope", "Endurance"),
    ("cave", "gym", "Feet on in a roof"),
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
