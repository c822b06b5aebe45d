"""What there is to hear in a run: from frames and their events to cues, wind and effort."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from climber.base.terms import CARRIED, FEET, HANDS, LIMBS
from climber.base.vectors import easing, length
from climber.sim.frame import Event, Frame
from climber.sim.impacts import Impacts

PANS = dict(zip(LIMBS, (-0.35, 0.35, -0.2, 0.2), strict=True))
# The events that always sound the same.
EVENT_EFFECTS = {
    "release": "release",
    "slipping": "slipping",
    "slip": "slip",
    "chalked": "chalk",
    "launch": "leap",
    "jump": "leap",
    "cling": "grab_rock",
    "clip": "clip",
    "caught": "catch",
    "seen": "seen",
    "topped": "topped",
    "fell": "fell",
}
SOFTEST = 0.55  # the level of a grab at rest, or of a slow step
HARDEST_GRAB, SPRINT, HARDEST_LANDING = 1.5, 6.5, 7.0  # m/s, from which each is at its loudest
STILL_AIR = (1.2, 0.12)  # m/s that are heard where there is no wind, and more for each metre up
EASY_LOAD = 0.25  # of a hand's capacity, which takes no breath
FULL_WORK = 4.0  # J in a tick, which takes all of it
WINDED_SECONDS, RECOVERY_SECONDS = 1.2, 5.0  # time constants of the breath


class Cue(NamedTuple):
    """An effect to start now."""

    name: str
    level: float = 1.0
    pan: float = 0.0  # -1 is left and 1 is right


class FrameSound(NamedTuple):
    """All that one frame sounds like."""

    cues: list[Cue]
    wind: float  # m/s past the ears
    effort: float  # 0 to 1


class CueTracker:
    """Hears the frames of one run, in order. It may be given only some of them."""

    def __init__(self) -> None:
        self._impacts, self._effort = Impacts(), 0.0

    def update(self, frame: Frame, events: Iterable[Event], seconds: float) -> FrameSound:
        """A frame, with every event since the last one that was heard, this long ago."""
        speed = length(frame.com_velocity)
        cues = list(_cues(frame, events, speed))
        landing, steps = self._impacts.feel(frame)
        if landing:
            cues.append(Cue("landing", min(landing / HARDEST_LANDING, 1.0)))
        cues += [Cue("step", _level(speed / SPRINT), PANS[LIMBS[foot]]) for foot in steps]
        strain = _strain(frame, speed)
        lag = WINDED_SECONDS if strain > self._effort else RECOVERY_SECONDS
        self._effort += easing(seconds, lag) * (strain - self._effort)
        still = STILL_AIR[0] + STILL_AIR[1] * max(float(frame.com[2]), 0.0)
        return FrameSound(
            cues, math.hypot(length(frame.wind - frame.com_velocity), still), self._effort
        )


def _cues(frame: Frame, events: Iterable[Event], speed: float) -> Iterator[Cue]:
    for event in events:
        pan = PANS.get(event.limb, 0.0)
        if event.kind == "grab":
            limb = LIMBS.index(event.limb)
            on_stone = frame.hold_kinds[limb] in ("rock", "ledge")
            name = "foot" if limb in FEET else "grab_rock" if on_stone else "grab"
            yield Cue(name, _level(speed / HARDEST_GRAB), pan)
        elif event.kind in EVENT_EFFECTS:
            yield Cue(EVENT_EFFECTS[event.kind], 1.0, pan)


def _level(intensity: float) -> float:
    return SOFTEST + (1 - SOFTEST) * min(intensity, 1.0)


def _strain(frame: Frame, speed: float) -> float:
    """How hard the body works just now, from 0 to 1."""
    pump = 1 - min(frame.reserves.tolist())
    if frame.state in CARRIED:
        return min(max(0.7 * speed / SPRINT, pump), 1.0)
    load = max((frame.loads[hand] for hand in HANDS if frame.holds[hand]), default=0.0)
    gripping = max(float(load) - EASY_LOAD, 0.0) / (1 - EASY_LOAD)
    return min(gripping + 0.7 * pump + max(sum(frame.work.tolist()), 0.0) / FULL_WORK, 1.0)
