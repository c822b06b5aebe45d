"""Rays against a world's solids. They pass through the climber."""

from typing import NamedTuple

import numpy as np

from climber.base.terms import Array
from climber.physics.engine import bullet
from climber.physics.world import World

_SOLIDS = 2  # the engine's filter group for things that stand still, and for moving panels


class Hit(NamedTuple):
    distance: float
    point: Array
    normal: Array
    panel: int  # -1 for the ground or rock


def cast(world: World, start: Array, direction: Array, length: float) -> Hit | None:
    """The first solid along a unit direction. One that the ray starts inside does not count."""
    ((body, _, share, point, normal),) = bullet.rayTest(
        start.tolist(),
        (start + length * direction).tolist(),
        collisionFilterMask=_SOLIDS,
        physicsClientId=world.client,
    )
    if body < 0:
        return None
    return Hit(share * length, np.array(point), np.array(normal), world.panels.get(body, -1))
