"""Chooses the run to race from a replay file."""

from pathlib import Path

from climber.app.saves.progress import climb_key
from climber.base.errors import InputError
from climber.base.terms import TICKS_PER_SECOND
from climber.sim.replay.reader import load_replay
from climber.sim.replay.take import Take
from climber.wall.model import Wall


def best_take(path: Path, wall: Wall | None = None) -> Take:
    """A replay's fastest top, or else its longest try; on one wall, if that is given."""
    takes = load_replay(path).takes
    if wall is not None:
        key = climb_key(wall)
        walls = {(take.wall.text, take.wall.problem): take.wall for take in takes}
        same = {named for named, each in walls.items() if climb_key(each) == key}
        if not (on_it := tuple(t for t in takes if (t.wall.text, t.wall.problem) in same)):
            other = takes[0].wall.name
            which = "another version of it" if other == wall.name else other
            raise InputError(f"{path}: has no run on {wall.name}; it was recorded on {which}")
        takes = on_it
    return min(takes, key=lambda take: (top_seconds(take) or float("inf"), -len(take.frames)))


def top_seconds(take: Take) -> float | None:
    ticks = (tick for tick, event in take.events if event.kind == "topped")
    return next((tick / TICKS_PER_SECOND for tick in ticks), None)
