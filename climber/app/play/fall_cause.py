"""Watches a climb, and says after a fall what began it and what might help."""

import math
from collections.abc import Iterable

from climber.base.terms import CARRIED, FEET, HANDS, KEYJOINTS, LIMBS
from climber.body.forearms import strength_at
from climber.control.limbs.aims import CATCH
from climber.control.limbs.dyno import FLY, LAUNCH
from climber.sim.budget_use import BudgetUse
from climber.sim.frame import Event, Frame
from climber.sim.outcome import SAME_FALL

TIRED = 0.35  # of a reserve, below which its muscles have a part in a fall
MOST_LINES = 2
CATCH_ADVICE = "Catch as the ring turns green."


class FallCause:
    """``lines`` is set when the last hand comes off, and cleared when one is on again.

    Whatever slips after that follows from the fall, and is not blamed for it.
    """

    def __init__(self, frame: Frame) -> None:
        self.lines: list[str] = []  # the most important first
        self._before = frame
        self._hands_on = {hand for hand in HANDS if frame.holds[hand]}
        self._budget_use = BudgetUse()
        self._slips: dict[int, tuple[float, str]] = {}  # when and why, for limbs that are still off
        self._ran_out: dict[int, float] = {}  # when each keyjoint was last out of joules
        self._released: dict[int, float] = {}  # when each hand last let go

    def update(self, frame: Frame, events: Iterable[Event]) -> None:
        """Take in a frame, and the events since the last one."""
        if frame.dyno == FLY and not self._hands_on and _is_at_hold(frame):
            # On a low wall the climber lands before the simulation has judged the catch.
            self.lines = [f"The hands got to the hold, but did not close in time. {CATCH_ADVICE}"]
        for event in events:
            if event.kind == "grab":
                self._grab(LIMBS.index(event.limb))
            elif event.kind in ("release", "slip"):
                self._come_off(frame, event)
            elif event.kind == "mistimed" and not self._hands_on:
                self.lines = [f"{event.detail} {CATCH_ADVICE}"]
            elif event.kind == "jump" and self.lines:
                self.lines = ["You jumped off the wall."]
        if frame.state in CARRIED and frame.state != "fall" and frame.outcome == "unfinished":
            self.lines = []  # the climber left the holds on purpose
        self._budget_use.update(frame, frame.t - self._before.t)
        self._ran_out |= {k: frame.t for k, out in enumerate(self._budget_use.run_out) if out}
        self._before = frame

    def _grab(self, limb: int) -> None:
        self._slips.pop(limb, None)
        if limb in HANDS:
            self._hands_on.add(limb)
            self.lines = []

    def _come_off(self, frame: Frame, event: Event) -> None:
        limb = LIMBS.index(event.limb)
        if event.kind == "slip":
            self._slips[limb] = frame.t, event.detail
        elif limb in HANDS:
            self._released[limb] = frame.t
        if self._hands_on == {limb}:
            lines = self._slipped(frame) if event.kind == "slip" else self._let_go(frame, limb)
            self.lines = lines[:MOST_LINES]
        elif event.kind == "slip" and not self._hands_on and self._has_stood(frame):
            self.lines = [event.detail]
        self._hands_on.discard(limb)

    def _has_stood(self, frame: Frame) -> bool:
        """Whether the climber had kept a balance with no hands, until the latest slip."""
        others = sorted(t for t, _ in self._slips.values())[:-1]
        return frame.t - max([*others, *self._released.values()], default=0.0) > SAME_FALL

    def _slipped(self, frame: Frame) -> list[str]:
        recent = [(k, why) for k, (t, why) in self._slips.items() if frame.t - t < SAME_FALL]
        (first, cause), *later = recent
        tired = tired_muscles(frame)
        if first in FEET and frame.trunk_reserve < TIRED:  # which is why the foot came off
            return [*tired, cause]
        if first in FEET:
            return [cause, next(why for limb, why in later if limb in HANDS)]
        return [cause, *tired, *self._out_of_joules(frame), *(why for _, why in later)]

    def _let_go(self, frame: Frame, hand: int) -> list[str]:
        if frame.dyno in (LAUNCH, FLY):
            short = "The dyno fell short. Higher feet and better holds give a longer jump."
            return [short, *tired_muscles(frame), *self._out_of_joules(frame)]
        other = 1 - hand
        if LIMBS[other] in frame.missing:
            return [
                "Your hand caught nothing. Draw the hips in first, and move it only a little way."
            ]
        if self._released.get(other) == frame.t:
            return ["You let go with both hands."]
        names = [LIMBS[each].replace("_", " ") for each in (hand, other)]
        cause = f"You let go with your {names[0]} while the {names[1]} had no hold."
        return [f"{cause} Keep one on while the other moves."]

    def _out_of_joules(self, frame: Frame) -> list[str]:
        recent = [limb for limb, t in self._ran_out.items() if frame.t - t < SAME_FALL]
        if not recent:
            return []
        name = KEYJOINTS[min(recent)].replace("_", " ")
        return [f"The {name} was out of joules. A better hold or a rest gives it more."]


def _is_at_hold(frame: Frame) -> bool:
    aims = ((frame.aims[hand], frame.tips[hand]) for hand in HANDS)
    return any(aim is not None and math.dist(aim, tip) < CATCH for aim, tip in aims)


def tired_muscles(frame: Frame) -> list[str]:
    """A line that names the more tired shoulder and the trunk, if they are tired; or no line."""
    hand = min(HANDS, key=lambda hand: frame.keyjoint_reserves[hand])
    reserves = {
        KEYJOINTS[hand].replace("_", " "): float(frame.keyjoint_reserves[hand]),
        "trunk": frame.trunk_reserve,
    }
    tired = {name: strength_at(left) for name, left in reserves.items() if left < TIRED}
    if not tired:
        return []
    (name, strength), *others = tired.items()
    more = "".join(f", and the {other} to {share:.0%}" for other, share in others)
    advice = "Steep walls tire it." if name == "trunk" else "Straight arms spare the shoulders."
    return [f"The {name} was down to {strength:.0%} of its strength{more}. {advice}"]
