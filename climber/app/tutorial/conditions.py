"""Tests of whether the player has done what a step of a lesson asks."""

import math
from collections.abc import Callable, Mapping
from typing import NamedTuple

from climber.base.terms import HANDS, LIMBS
from climber.sim.frame import Event, Frame

HELD_SECONDS = 0.45  # for a key that moves the body
PUMPED = 0.87  # of a forearm's reserve
GOOD_GRIP = 400.0  # N. It is a little under what is rated good, as a grip changes with the stance.


class StepHistory(NamedTuple):
    """The frame at which a step began, the present frame, and what has happened between them."""

    first: Frame
    now: Frame
    events: list[Event]
    held: Mapping[str, float]  # the seconds for which each key that moves the body has been down
    camera: tuple[float, float]  # the radians that the player has orbited, and the zoom's factor


Condition = Callable[[StepHistory], bool]


def both(first: Condition, second: Condition) -> Condition:
    return lambda history: first(history) and second(history)


def limb_on(limb: int, *holds: str) -> Condition:
    return lambda history: history.now.holds[limb] in holds


def a_hand_on(kind: str) -> Condition:
    return lambda history: kind in history.now.hold_kinds[:2]


def a_hand_on_one_of(*holds: str) -> Condition:
    return lambda history: any(hold in holds for hold in history.now.holds[:2])


def took_good_grip(hand: int) -> Condition:
    grabbed = happened("grab", hand)
    return lambda history: grabbed(history) and history.now.capacities[hand] > GOOD_GRIP


def pumped(history: StepHistory) -> bool:
    return bool(history.now.reserves.min() < PUMPED)


def hooked(hook: str) -> Condition:
    return lambda history: any(
        hold and use == hook for hold, use in zip(history.now.holds, history.now.hooks, strict=True)
    )


def happened(kind: str, limb: int | None = None) -> Condition:
    return lambda history: any(
        event.kind == kind and (limb is None or event.limb == LIMBS[limb])
        for event in history.events
    )


def left_start(limb: int) -> Condition:
    """The limb has gone from its start to any other hold."""
    return lambda history: not (history.now.marked_holds[limb] or "start").startswith("start")


def held(action: str, seconds: float = HELD_SECONDS) -> Condition:
    """It goes by the key: a reach moves the body too, and a body at its limit does not move."""
    return lambda history: history.held.get(action, 0.0) >= seconds


def topped(history: StepHistory) -> bool:
    return history.now.outcome == "topped"


def shaken_out(history: StepHistory) -> bool:
    now = history.now
    gains = now.reserves - history.first.reserves
    return any(
        now.holds[hand] is None
        and now.aims[hand] is None
        and (gains[hand] > 0.004 or now.reserves[hand] > 0.97)
        for hand in HANDS
    )


def hip_in(side: int) -> Condition:
    """The player has turned the left hip (-1) or the right (1) to the wall."""
    return lambda history: min(side * (history.now.twist or 0), side * history.now.hip_twist) > 25


def is_turning(history: StepHistory) -> bool:
    return history.now.twist is not None


def looked_round(history: StepHistory) -> bool:
    return abs(math.remainder(history.now.look[0] - history.first.look[0], 360)) > 20


def bolt_in_reach(history: StepHistory) -> bool:
    return (rope := history.now.rope) is not None and bool(rope.in_reach or rope.clipped)


def clipped(history: StepHistory) -> bool:
    return (rope := history.now.rope) is not None and bool(rope.clipped) and not rope.clipping


def is_on_the_wall(history: StepHistory) -> bool:
    return history.now.state == "climb" and any(history.now.holds[:2])
