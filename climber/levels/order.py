"""The levels, in rising difficulty."""

from climber.base.values import fold_id
from climber.levels.dailies import daily_named
from climber.levels.level import Level
from climber.levels.medals import joule_marks, time_marks

# The wall, its kind and its idea, then the seconds and the joules that set its medals.
# benchmarks/levels.py measures those.
_ROWS = (
    ("ladder", "gym", "Hand over hand", 19, 3060),
    ("slab", "gym", "Trust the feet", 20, 3760),
    ("topout", "gym", "Mantling", 11, 4040),
    ("gaps", "on foot", "Run and jump", 10, 20700),
    ("corner", "gym", "Bridging", 18, 3730),
    ("traverse", "gym", "Matching hands", 42, 6510),
    ("vertical", "gym", "Small holds", 21, 4000),
    ("crag", "rock", "Find your own holds", 14, 2640),
    ("lead", "rope", "Trust the rope", 43, 10800),
    ("wallrun", "on foot", "Wall running", 8, 16600),
    ("overhang", "gym", "Straight arms", 18, 3800),
    ("stealth", "on foot", "Stay unseen", 38, 36200),
    ("dyno", "gym", "Jump for it", 9, 4090),
    ("pendant", "moving", "A wall that swings", 26, 5810),
    ("ferry", "moving", "Timing", 28, 3160),
    ("slopers", "gym", "Stay under the hold", 14, 3540),
    ("gale", "weather", "Move in the lulls", 30, 6160),
    ("technique", "gym", "Pull the way the hold faces", 27, 4030),
    ("machine", "moving", "Holds that move", 27, 4970),
    ("fridge", "gym", "Compression", 16, 3540),
    ("cave", "gym", "Feet on in a roof", 27, 5850),
    ("cliff", "rope", "Rock on the rope", 36, 7900),
    ("prow", "rock", "Steep rock", 15, 3160),
    ("hooks", "gym", "Heels and toes", 9, 1220),
    ("rooftops", "on foot", "Every move on foot", 59, 78200),
    ("pump", "gym", "Resting", 35, 8750),
    ("spire", "rope", "Endurance", 153, 41400),
    ("razors", "gym", "Crimps", 21, 3730),
)

LEVELS = tuple(
    Level(name, kind, idea, time_marks(seconds), joule_marks(joules))
    for name, kind, idea, seconds, joules in _ROWS
)


def level_named(name: str) -> Level | None:
    """One of LEVELS, or the daily route of any date."""
    name = fold_id(name)
    return next((level for level in LEVELS if level.name == name), None) or daily_named(name)
