"""Lets a user's fatigue model decide each tick's reserves, in place of the built-in one."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from climber.base.terms import HANDS, Array, Flags
from climber.sim.assembly import Climber


class Muscles(NamedTuple):
    """The input of a fatigue model. Its rows are both forearms, the keyjoints and the trunk."""

    t: float  # s at the start of the tick
    reserves: Array  # (7,) 0 to 1, then
    efforts: Array  # (7,) in the tick, as shares of fresh strength
    usual: Array  # (7,) the reserves that the built-in model gives after it
    held: Flags  # (4,) whether each limb is on anything
    endurance: float  # s, the body's setting
    recovery: float  # s, likewise
    memory: dict[str, Any]  # the model's own, which snapshots keep


FatigueModel: TypeAlias = Callable[[Muscles], Array]  # it gives the reserves after the tick


def reserves_of(climber: Climber) -> Array:
    forearms = [forearm.reserve for forearm in climber.limbs.state.forearms]
    return np.append(forearms, climber.ragdoll.reserves.left)


def apply_fatigue_model(
    model: FatigueModel, climber: Climber, before: Array, t: float, memory: dict[str, Any]
) -> None:
    """Replace the reserves that the built-in model has just made from those ``before``."""
    forearms = climber.limbs.state.forearms
    groups = climber.ragdoll.reserves
    anchors = climber.ragdoll.anchors
    efforts = np.append([forearm.effort for forearm in forearms], groups.efforts)
    usual = reserves_of(climber)
    after = model(
        Muscles(t, before, efforts, usual, anchors.held, groups.endurance, groups.recovery, memory)
    )
    groups.left[:] = after[len(HANDS) :]
    for hand, forearm in enumerate(forearms):
        forearm.reserve = after[hand]
        anchors.strengths[hand] = forearm.strength * anchors.seating[hand]
