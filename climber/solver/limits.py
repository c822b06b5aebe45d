"""The time limits of the solver's calls."""

from climber.base.values import Number
from climber.wall.model import Wall
from climber.wall.mountain.plan import HEIGHT

SECONDS = Number(0.1, 86_400, "s")
SOLVING_SECONDS = 60.0  # for a boulder
BOULDER_HEIGHT = 5.0  # m
SECONDS_PER_METRE = 8.0  # more, past that
GRADING_SECONDS = 300.0  # a safeguard: the work is counted in ticks, so that a grade repeats


def usual_seconds(wall: Wall) -> float:
    """The default time limit for solving a wall, which grows with the height of its finish."""
    heights = [wall.holds[name].grip_point[2] for name in wall.route.finish]
    height = min(heights, default=wall.route.finish_height or 0.0)
    height = HEIGHT if wall.mountain else height
    return SOLVING_SECONDS + SECONDS_PER_METRE * max(0.0, float(height) - BOULDER_HEIGHT)
