"""How much good a grip is to a limb, from where the body is."""

import math

import numpy as np

from climber.algebra import dot, row, sub, times, unit
from climber.body.grip import Grip
from climber.compiled import kernel
from climber.terms import Array, Flags

FULL_SUPPORT = 1.6  # body weights: a grip that gives this much leaves its keyjoint the whole budget
LEAST_BUDGET = 0.02  # of the whole, however poor the grip
BEARING_DOWN = 0.8  # of its worth, when a limb can only bear straight down
_SHARPNESS = 12.0  # of the blend between the grip's neighbouring directions
_DOWN = (0.0, 0.0, -1.0)


@kernel
def budget_shares(
    keyjoints: Array,
    tips: Array,
    pulling: Flags,
    directions: Array,
    limits: Array,
    strengths: Array,
    weight: float,
) -> Array:
    """The share of its budget that each grip leaves to its keyjoint.

    The joules that a force can give in a tick go with its square, so the share does too. It goes
    by the line of the limb and not by the load, which the budget itself changes.
    """
    shares = np.empty(4)
    for limb in range(4):
        line = unit(sub(row(keyjoints, limb), row(tips, limb)))
        support = 0.0
        for way, worth in (
            (times(line, 1.0 if pulling[limb] else -1.0), 1.0),
            (_DOWN, BEARING_DOWN),
        ):
            total, blend = 0.0, 0.0
            for face in range(limits.shape[1]):
                nearness = math.exp(_SHARPNESS * dot(row(directions[limb], face), way))
                total, blend = total + nearness * limits[limb, face], blend + nearness
            support = max(support, worth * total / blend / weight)
        shares[limb] = max(LEAST_BUDGET, (min(1.0, support / FULL_SUPPORT) * strengths[limb]) ** 2)
    return shares


def promise(grip: Grip, line: Array, pulling: bool) -> float:
    """Body weights that a grip would hold. ``line`` leads from it to the keyjoint."""
    way = line / max(math.hypot(*line), 1e-9) * (1 if pulling else -1)
    # A limb can steer its force some way off its own line, and gravity asks for downward.
    ways = (way + np.array(_DOWN) * lean for lean in (0.0, 0.4, 0.8))
    return max(grip.capacity(way / max(math.hypot(*way), 1e-9)) for way in ways)
