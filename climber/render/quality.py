"""The levels of graphics quality, and the choice among them from the time that frames take."""

import math
from statistics import median
from typing import NamedTuple


class Quality(NamedTuple):
    """One level of quality."""

    name: str
    samples: int  # for each pixel, for multisample anti-aliasing
    filtering: int  # of textures: 2 is trilinear, 1 bilinear and 0 nearest
    near_shadows: int  # texels across the sharp shadows round the climber on a large course
    shadows: int = 2  # 2 fall on all that is near, 1 only on walls and floors, 0 nowhere
    low_detail_rock: bool = False  # draw rock's collision mesh, with a third of the triangles
    scale: float = 1.0  # of the window's pixels each way, for the scene; the HUD is always sharp


# Stretching a picture costs a software driver a third of drawing it, so scale goes last.
LEVELS = (
    Quality("high", 4, 2, 2048),
    Quality("medium", 0, 1, 1024),
    Quality("low", 0, 0, 1024, shadows=1, low_detail_rock=True),
    Quality("lower", 0, 0, 1024, shadows=0, low_detail_rock=True),
    Quality("lowest", 0, 0, 1024, shadows=0, low_detail_rock=True, scale=0.5),
)
QUALITIES = {quality.name: quality for quality in LEVELS}

SLOWEST_FRAME = 1 / 33  # s. Slower frames cause a step down.
STEP_UP_SHARE = 0.6  # of that, to step up. No step up costs more than the inverse of this.
WINDOW = (0.6, 5)  # s and frames, at least, over which frames are judged
FIRST_STEP_UP_DELAY = 3.0  # s of quick frames before a step up; it doubles each time that one fails


class QualityGovernor:
    """Lowers the quality while frames are slow, and raises it as far as ``best`` if quick."""

    def __init__(self, best: Quality, *, fixed: bool = False) -> None:
        self._best = self._step = LEVELS.index(best)
        self._worst = self._best if fixed else len(LEVELS) - 1
        self._frames: list[float] = []
        self._quick_for = 0.0
        self._step_up_delay = FIRST_STEP_UP_DELAY
        self._risen = False

    @property
    def quality(self) -> Quality:
        """What to draw the next frame with."""
        return LEVELS[self._step]

    def record_frame(self, seconds: float) -> None:
        """Record how long a frame took. The median is judged, so a single stall is ignored."""
        self._frames.append(seconds)
        span = math.fsum(self._frames)
        if span < WINDOW[0] or len(self._frames) < WINDOW[1]:
            return
        usual = median(self._frames)
        self._frames.clear()
        self._quick_for = self._quick_for + span if usual < STEP_UP_SHARE * SLOWEST_FRAME else 0.0
        if usual > SLOWEST_FRAME and self._step < self._worst:
            self._step_up_delay *= 2 if self._risen else 1
            self._step = self._step + 1
            self._risen = False
        elif self._quick_for > self._step_up_delay and self._step > self._best:
            self._step = self._step - 1
            self._risen = True
            self._quick_for = 0.0
