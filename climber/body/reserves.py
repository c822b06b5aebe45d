"""Fatigue of the large muscles: a reserve for each keyjoint's limb, and one for the trunk.

A group's effort is the largest share of its fresh strength that any of its hinges is using. Above
its critical effort the reserve drains by the excess, and below it the reserve comes back.
"""

import math

import numpy as np

from climber.base.compiled import Struct, entry_point, floats, inline, ints
from climber.base.terms import TICK, Array, Indices
from climber.body.anatomy import role_of
from climber.body.forearms import strength_at
from climber.body.model import TRUNK, BodyModel
from climber.body.work_meter import TickTotals

TRUNK_GROUP = 4  # after the four keyjoints'
GROUPS = 5
TIRELESS = -1  # in place of a group's number
CRITICAL = (0.15, 0.15, 0.35, 0.35, 0.15)  # efforts that each group can keep up
# Each reserve as a time at full strength, and its half-time of recovery, over the forearm's.
ENDURANCES = (0.88, 0.88, 2.5, 2.5, 0.88)
RECOVERY = 0.5


class Reserves(Struct):
    groups: Indices = ints("hinges")
    endurance: float = floats()  # s, of the forearms
    recovery: float = floats()  # s, likewise
    left: Array = floats(GROUPS)  # 0 to 1
    efforts: Array = floats(GROUPS)  # in the latest tick

    def __init__(self, model: BodyModel, endurance: float, recovery: float) -> None:
        super().__init__(endurance=endurance, recovery=recovery, left=1.0)
        # The calf and the shoulder girdle bear their usual loads on tendons and ligaments.
        served = model.serves.sum(axis=0)
        in_trunk = model.limbs[1:] == TRUNK
        ankles = np.array([role_of(name) == "ankle" for name in model.hinge_names])
        self.groups = np.where(in_trunk, TRUNK_GROUP, model.limbs[1:])
        self.groups[ankles | (in_trunk & (served == 1))] = TIRELESS


@inline
def hinge_strength(reserves: Reserves, hinge: int) -> float:
    """The share of a hinge's peak torque that fatigue has left."""
    group = reserves.groups[hinge]
    return 1.0 if group == TIRELESS else strength_at(reserves.left[group])


@entry_point
def tire_muscles(reserves: Reserves, model: BodyModel, tick_totals: TickTotals) -> None:
    """Drain or refill each reserve for one tick's torques."""
    for group in range(GROUPS):
        effort = 0.0
        for hinge in range(model.sizes.hinges):
            if reserves.groups[hinge] == group:
                torque = tick_totals.torques[hinge]
                effort = max(effort, abs(torque) / model.strengths[hinge, int(torque > 0)])
        reserves.efforts[group] = effort
        left = reserves.left[group]
        if effort > CRITICAL[group]:
            left -= (effort - CRITICAL[group]) * TICK / (ENDURANCES[group] * reserves.endurance)
        else:
            rate = math.log(2) / (RECOVERY * reserves.recovery)
            left += (1 - left) * (1 - effort / CRITICAL[group]) * rate * TICK
        reserves.left[group] = max(0.0, left)
