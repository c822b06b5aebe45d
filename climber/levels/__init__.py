"""The game's levels, their medals, the daily route and checkpoints. None of it needs a display."""

from climber.levels.checkpoints import Checkpoints
from climber.levels.dailies import daily
from climber.levels.level import Level
from climber.levels.medals import MEDALS, MedalMarks, Medals, joules
from climber.levels.order import LEVELS, level_named

__all__ = [
    "LEVELS",
    "MEDALS",
    "Checkpoints",
    "Level",
    "MedalMarks",
    "Medals",
    "daily",
    "joules",
    "level_named",
]
