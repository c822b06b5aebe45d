"""Turns a run's frames and events into sound cues, a wind speed and a breathing effort."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from climber.base.terms import CARRIED, FEET, HANDS, LIMBS
from climber.base.vectors import easing, length
from climber.sim.budget_use import BudgetUse
from climber.sim.frame import Event, Frame
from climber.sim.impacts import Impacts

PANS = dict(zip(LIMBS, (-0.35, 0.35, -0.2, 0.2), strict=True))
# The effect for each kind of event that always sounds the same.
EVENT_EFFECTS = {
    "release": "release",
    "slipping": "slipping",
    "slip": "slip",
    "chalked": "chalk",
    "launch": "leap",
    "jump": "leap",
    "cling": "grab_rock",
    "clip": "clip",
    "belay": "clip",
    "caught": "catch",
    "seen": "seen",
    "topped": "topped",
    "fell": "fell",
}
SOFTEST = 0.55  # the level of a grab at rest, or of a slow step
# The speeds, in m/s, at which a grab, a step and a landing reach their loudest.
HARDEST_GRAB = 1.5
SPRINT = 6.5
HARDEST_LANDING = 7.0
STILL_AIR = (1.2, 0.12)  # the wind heard in a calm: m/s at the ground, and m/s more per metre up
EASY_LOAD = 0.25  # the share of a hand's capacity below which gripping adds no effort
FULL_WORK = 4.0  # J of work in a tick that counts as full effort
STRAIN_PAUSE = 2.5  # s between two sounds of a budget that has run out
WINDED_SECONDS = 1.2  # time constant of a rising effort
RECOVERY_SECONDS = 5.0  # time constant of a falling effort


class Cue(NamedTuple):
    """A request to play an effect now."""

    name: str
    level: float = 1.0
    pan: float = 0.0  # -1 is left and 1 is right


class FrameSound(NamedTuple):
    """The cues and the ambience for one frame."""

    cues: list[Cue]
    wind: float  # m/s past the ears
    effort: float  # 0 to 1


class CueTracker:
    """Follows the frames of one run, in order. Frames may be skipped."""

    def __init__(self) -> None:
        self._impacts = Impacts()
        self._effort = 0.0
        self._budget_use = BudgetUse()
        self._since_strain = math.inf  # s

    def update(self, frame: Frame, events: Iterable[Event], seconds: float) -> FrameSound:
        """The sound of a frame, given the events and the seconds since the last call."""
        speed = length(frame.com_velocity)
        cues = list(_cues(frame, events, speed))
        landing, steps = self._impacts.detect(frame)
        if landing:
            cues.append(Cue("landing", min(landing / HARDEST_LANDING, 1.0)))
        cues += [Cue("step", _level(speed / SPRINT), PANS[LIMBS[foot]]) for foot in steps]
        self._budget_use.update(frame, seconds)
        self._since_strain += seconds
        run_out = self._budget_use.run_out.any()
        if run_out and self._since_strain > STRAIN_PAUSE:
            self._since_strain = 0.0
            cues.append(Cue("strain"))
        strain = 1.0 if run_out else _strain(frame, speed)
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
    """A cue's level, from ``SOFTEST`` at an intensity of 0 to 1 at an intensity of 1 or more."""
    return SOFTEST + (1 - SOFTEST) * min(intensity, 1.0)


def _strain(frame: Frame, speed: float) -> float:
    """How hard the body is working in this frame, from 0 to 1."""
    reserves = *frame.reserves.tolist(), *frame.keyjoint_reserves.tolist(), frame.trunk_reserve
    fatigue = 1 - min(reserves)
    if frame.state in CARRIED:
        return min(max(0.7 * speed / SPRINT, fatigue), 1.0)
    load = max((frame.loads[hand] for hand in HANDS if frame.holds[hand]), default=0.0)
    gripping = max(float(load) - EASY_LOAD, 0.0) / (1 - EASY_LOAD)
    return min(gripping + 0.7 * fatigue + max(sum(frame.work.tolist()), 0.0) / FULL_WORK, 1.0)
