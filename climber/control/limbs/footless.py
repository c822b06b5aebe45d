"""Keeps the free feet off the ground on a footless route, where they may bear no weight."""

import math

import numpy as np

from climber.base.terms import FEET, Array
from climber.body.ragdoll import Ragdoll
from climber.control.limbs.aims import Aim

# In metres for the reference body.
CLEARANCE = 0.2  # from a lifted toe down to the ground
FOLDED = 0.55  # from a hip to its toe, at the least
LOWEST_HIP = 0.15  # above the ground at the start
OUTWARD = 0.25  # the share of a lifted foot's way that is to its own side, against 1 forward


def lifted_foot(hip: Array, face: Array, foot: int, scale: float) -> Array:
    """Where to hold a free foot: under its hip, or as far in front as the folded leg needs."""
    drop = max(0.0, float(hip[2]) - CLEARANCE * scale)
    ahead = math.sqrt(max(0.0, (FOLDED * scale) ** 2 - drop**2))
    right = face[0]
    way = np.cross((0.0, 0.0, 1.0), right) + right * (OUTWARD if foot == FEET[1] else -OUTWARD)
    point: Array = hip + ahead * way / np.linalg.norm(way)
    point[2] = CLEARANCE * scale
    return point


def lift_feet(ragdoll: Ragdoll, face: Array, aims: list[Aim | None]) -> None:
    """Give each foot with no orders a place above the ground, while it would hang down to it."""
    model = ragdoll.model
    held = ragdoll.anchors.held
    for foot in FEET:
        if held[foot] or ((aim := aims[foot]) and not aim.idle):
            continue
        hip = ragdoll.body.keyjoints[foot]
        is_low = hip[2] < model.reach[foot] + CLEARANCE * model.scale / 2
        if is_low and (held[0] or held[1]):
            aims[foot] = Aim(lifted_foot(hip, face, foot, model.scale), idle=True, flagging=True)
        elif held[0] or held[1] or is_low:  # else the place may be the harness's
            aims[foot] = None
