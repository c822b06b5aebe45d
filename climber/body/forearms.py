"""Forearm fatigue and chalk. Every force here is a share of what fresh fingers hold on that hold.

Above its critical force a forearm drains its reserve, and below it the reserve comes back. An
unbroken grip shuts off the forearm's blood, which lowers the critical force until the hand opens.
"""

import math

from climber.base.compiled import Struct, entry_point, floats, jitable
from climber.base.terms import TICK

# With these, pulling flat out for 7 s in every 10 levels off near 41% of the maximum, which is the
# critical force that Giles (2019) measured in that way.
OPEN_CRITICAL = 0.48  # the critical force with the blood flowing
SHUT_CRITICAL = 0.07  # and with none
SHUTTING_EFFORT = 0.3  # that shuts it off altogether
SHUTTING_SECONDS = 8.0
OPENING_SECONDS = 1.5

SPENT_STRENGTH = 0.15  # what is left with no reserve
BENT_ARM = 0.6  # the extra effort of the same pull with the elbow shut
RAISED_RECOVERY = 0.6  # of the rate for a hand that is shaken out below the shoulder

CHALK_PER_GRAB = 0.06
CHALK_SECONDS = 90.0  # of gripping, that wear off a full coat


@jitable
def strength_at(reserve: float) -> float:
    return SPENT_STRENGTH + (1 - SPENT_STRENGTH) * reserve


class Forearm(Struct):
    endurance: float = floats()  # s: the reserve, as a time at full strength
    recovery: float = floats()  # s in which a shaken-out arm gets back half of what it lacks
    reserve: float = floats()
    effort: float = floats()  # in the latest tick
    shut: float = floats()
    chalk: float = floats()

    def __init__(self, endurance: float, recovery: float) -> None:
        super().__init__(endurance=endurance, recovery=recovery, reserve=1.0, chalk=1.0)

    @property
    def strength(self) -> float:
        return strength_at(self.reserve)


@entry_point
def load_forearm(arm: Forearm, pull: float, bend: float, shaken: bool) -> None:
    """One tick of a pull, with the elbow bent by some radians."""
    arm.effort = effort = pull * (1 + BENT_ARM * math.sin(bend / 2) ** 2)
    shutting = min(1.0, effort / SHUTTING_EFFORT) - arm.shut
    arm.shut += shutting * TICK / (SHUTTING_SECONDS if shutting > 0 else OPENING_SECONDS)
    critical = OPEN_CRITICAL + (SHUT_CRITICAL - OPEN_CRITICAL) * arm.shut
    if effort > critical:
        arm.reserve = max(0.0, arm.reserve - (effort - critical) * TICK / arm.endurance)
    else:
        rate = math.log(2) / arm.recovery * (1.0 if shaken else RAISED_RECOVERY)
        arm.reserve += (1 - arm.reserve) * (1 - effort / critical) * rate * TICK


@jitable
def wear_chalk(arm: Forearm, amount: float) -> None:
    arm.chalk = max(0.0, arm.chalk - amount)
