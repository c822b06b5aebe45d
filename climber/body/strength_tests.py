"""Works out a climber's figures from the results of hang tests, by the forearms' own model."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq

from climber.base.errors import InputError
from climber.base.terms import TICK
from climber.body.forearms import Forearm, load_forearm
from climber.body.grip import DEPTH_STRENGTHS, DEPTHS

ENDURANCES = (15.0, 200.0)  # s, between which one is looked for
PULL_UP = 1.65  # body weights in the simulation's heaviest, for a pull of 1: 1.56 to 1.87 by size


class Hang(NamedTuple):
    """A hang on two hands and straight arms, until the fingers open."""

    weights: float  # of the body, in all
    seconds: float
    depth: float  # m, of the edge


def fingers_for(hang: Hang, endurance: float) -> float:
    """The weakest fingers that last through a hang."""
    load = hang.weights / 2 / float(np.interp(hang.depth, DEPTHS, DEPTH_STRENGTHS))
    least = brentq(lambda pull: _strength_after(hang, pull, endurance) - pull, 0.0, 1.0, xtol=1e-5)
    return load / float(least)


def endurance_for(short: Hang, long: Hang) -> float:
    """The endurance with which the same fingers fail at the end of both hangs."""

    def mismatch(endurance: float) -> float:
        return fingers_for(long, endurance) - fingers_for(short, endurance)

    if mismatch(ENDURANCES[0]) * mismatch(ENDURANCES[1]) > 0:
        raise InputError(
            f"the two hangs contradict each other: {short.seconds:g} s with {short.weights:.2f} "
            f"body weights, and {long.seconds:g} s with {long.weights:.2f}. Check them, or give one"
        )
    return float(brentq(mismatch, *ENDURANCES, xtol=0.01))


def _strength_after(hang: Hang, pull: float, endurance: float) -> float:
    """What is left of a forearm that has pulled with a share of its fresh strength."""
    forearm = Forearm(endurance, recovery=1.0)
    for _ in range(round(hang.seconds / TICK)):
        load_forearm(forearm, pull, 0.0, False)
    return forearm.strength
