"""Keeps the frames of the latest fall or top, to be watched in slow motion."""

from collections import deque
from dataclasses import dataclass
from functools import cached_property

from climber.base.terms import CARRIED, TICKS_PER_SECOND
from climber.sim.frame import Event, Frame
from climber.sim.settings import Settings
from climber.wall.model import Wall

KEPT_TICKS = 12 * TICKS_PER_SECOND  # enough for the longest fall, with its cause
LEAD_TICKS = 90  # shown before the hands come off, or before the last grab
ON_FOOT_TICKS = 3 * TICKS_PER_SECOND  # shown before the end of a run on foot
TAIL_TICKS = 60  # shown after the landing, the catch or the top


@dataclass(frozen=True, eq=False)
class Excerpt:
    """A few seconds of a run. As in a replay's take, ticks count from its first frame."""

    kind: str  # fall or top
    wall: Wall
    frames: list[Frame]
    run_settings: Settings

    @cached_property
    def events(self) -> list[tuple[int, Event]]:
        return [(tick, event) for tick, frame in enumerate(self.frames) for event in frame.events]

    def settings(self, tick: int = 0) -> Settings:
        return self.run_settings


class LastMoment:
    """Is given every frame. Its ``excerpt`` outlasts restarts, until the next fall or top."""

    def __init__(self, wall: Wall) -> None:
        self._wall = wall
        self._recent: deque[Frame] = deque(maxlen=KEPT_TICKS)
        self._tail = 0  # ticks that the excerpt still gains
        self.excerpt: Excerpt | None = None

    def cut(self) -> None:
        """Time has jumped, so the next frame does not follow the last."""
        self._recent.clear()
        self._tail = 0

    def add(self, frame: Frame) -> None:
        self._recent.append(frame)
        if self._tail and (kept := self.excerpt):
            self._tail -= 1
            self.excerpt = Excerpt(kept.kind, kept.wall, [*kept.frames, frame], kept.run_settings)

    def keep(self, kind: str, settings: Settings) -> None:
        """The latest frame is that of a ``top``, or the end of a ``fall``."""
        frames = list(self._recent)
        first = max(_first_shown(kind, frames), 0)
        self.excerpt = Excerpt(kind, self._wall, frames[first:], settings)
        self._tail = TAIL_TICKS


def _first_shown(kind: str, frames: list[Frame]) -> int:
    """The index of a frame a little before the hands came off, or before their last move."""
    on_foot = frames[-1].state in CARRIED
    for index in reversed(range(len(frames))):
        frame = frames[index]
        if kind == "fall":
            is_cause = any(frame.holds[:2])
        else:
            is_cause = any(each.kind == "grab" and "hand" in each.limb for each in frame.events)
        if is_cause and not (on_foot and index < len(frames) - ON_FOOT_TICKS):
            return index - LEAD_TICKS
    return len(frames) - ON_FOOT_TICKS
