"""How much good a grip is to a limb, from where the body is."""

import math

import numpy as np

from climber.body.anchors import Anchors
from climber.body.dynamics import Posture
from climber.body.grip import Grip
from climber.terms import Array, Flags

FULL_SUPPORT = (
    1.68  # body weights: a grip that gives this much leaves its keyjoint its whole budget
)
LEAST_BUDGET = 0.02  # of the whole, however poor the grip
SQUARE_ON = (
    0.5  # the cosine of the angle off a grip's best direction, within which it loses nothing
)
BEARING_DOWN = 0.8  # of a grip's worth, to a limb that can only bear straight down on it
_DOWN = (0.0, 0.0, -1.0)


def budget_shares(body: Posture, anchors: Anchors, pulling: Flags, weight: float) -> Array:
    """The share of its budget that each grip leaves to its keyjoint.

    It is the cube of the grip: the joules that a force can give in a tick go with its square, and
    a climber on a poor hold dares to use less of it. It goes by the line of the limb and not by
    the load, which the budget itself changes.
    """
    lines = body.keyjoints - body.tips
    along = (lines * anchors.best).sum(axis=1) / np.sqrt((lines**2).sum(axis=1))
    cosines = np.array([np.where(pulling, along, -along), -anchors.best[:, 2]])
    in_line, down = np.minimum(1.0, (1 + cosines) / (1 + SQUARE_ON))
    support = (
        np.maximum(in_line, BEARING_DOWN * down) * anchors.holding * anchors.strengths / weight
    )
    shares = np.clip((support / FULL_SUPPORT) ** 3, LEAST_BUDGET, 1.0)
    return np.asarray(shares * anchors.strengths)


def promise(grip: Grip, line: Array, pulling: bool) -> float:
    """Body weights that a grip would hold. ``line`` leads from it to the keyjoint."""
    way = line / max(math.hypot(*line), 1e-9) * (1 if pulling else -1)
    # A limb can steer its force some way off its own line, and gravity asks for downward.
    ways = (way + np.array(_DOWN) * lean for lean in (0.0, 0.4, 0.8))
    return max(grip.capacity(way / max(math.hypot(*way), 1e-9)) for way in ways)
