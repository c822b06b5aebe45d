"""The daily route: one for each date, the same for everyone, and harder as the week goes on."""

import datetime
import hashlib
import os
from dataclasses import dataclass, replace
from functools import cached_property

from climber.levels.level import Level
from climber.levels.medals import joule_marks, time_marks
from climber.solver.setting.route_setter import set_route
from climber.wall.catalog import load_wall
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import wall_text
from climber.wall.model import Wall

PREFIX = "daily-"
# From Monday: the idea, degrees of overhang, and the setter's hardness.
WEEK = (
    ("A gentle slab", -10.0, 0.1),
    ("Straight up", 0.0, 0.1),
    ("Steep, on jugs", 12.0, 0.05),
    ("A thin slab", -12.0, 0.25),
    ("Smaller holds", 0.0, 0.2),
    ("Steeper, on jugs", 22.0, 0.1),
    ("A leaning wall", 8.0, 0.2),
)
# The medians of benchmarks/levels.py's mouse player over such routes.
SECONDS_A_MOVE = 1.5
JOULES_A_METRE = 1250.0


@dataclass(frozen=True)
class Daily(Level):
    """A level whose wall is set from a date, and that has no script."""

    text: str  # of its wall's file

    def wall(self) -> Wall:
        return self._outline

    def script(self) -> None:
        return None

    @cached_property
    def _outline(self) -> Wall:
        return parse_wall(self.text, self.name)


def daily(date: datetime.date) -> Level:
    """The level of a date. It simulates nothing, and takes a few milliseconds."""
    day = f"{date.year:04}-{date.month:02}-{date.day:02}"
    idea, overhang, hardness = WEEK[date.weekday()]
    seed = int.from_bytes(hashlib.sha256(day.encode()).digest()[:4])
    wall = replace(
        set_route(seed, overhang=overhang, hardness=hardness),
        name=f"Daily {day}",
        description=f"{idea}. Everyone gets this route on this date.",
    )
    ups = [hold.at[1] for hold in wall.holds.values() if hold.is_handhold]
    seconds = time_marks(SECONDS_A_MOVE * (len(ups) - 1))
    joules = joule_marks(JOULES_A_METRE * (max(ups) - min(ups)))
    return Daily(PREFIX + day, "daily", idea, seconds, joules, wall_text(wall))


def daily_named(name: str) -> Level | None:
    """The level with a name such as ``daily-2027-03-01``, or None for any other name."""
    try:
        date = datetime.date.fromisoformat(name.removeprefix(PREFIX))
    except ValueError:
        return None
    return daily(date) if name == f"{PREFIX}{date.isoformat()}" else None


def load_wall_or_daily(name: str, encoding: str | None) -> Wall:
    """A shipped wall or a wall file, or else the daily route of that name."""
    level = None if os.path.lexists(name) else daily_named(name)
    return level.wall() if level else load_wall(name, encoding=encoding)
