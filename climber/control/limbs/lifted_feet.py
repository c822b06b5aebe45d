"""Keeps the free feet off the ground, on a footless route and under a steep wall."""

import math

import numpy as np

from climber.base.terms import FEET, Array
from climber.base.vectors import UP, crossed, unit
from climber.body.ragdoll import Ragdoll
from climber.control.limbs.aims import Aim
from climber.control.targets.ik_seeds import wall_intrusion
from climber.control.targets.target_pose import TargetPose

# In metres for the reference body.
CLEARANCE = 0.2  # from a lifted toe down to the ground
ON_GROUND = 0.06  # under which a toe is
FOLDED = 0.7  # from a hip to its toe, at the least
OUTWARD = 0.25  # the share of a lifted foot's way that is to its own side, against 1 forward
TOE_ROOM = 0.05  # from the wall
STEPS = np.linspace(0.0, 1.0, 12)  # shares of that way, at which it looks for the wall


def lifted_foot(target: TargetPose, hip: Array, foot: int) -> Array:
    """Where to hold a free foot: under its hip, or as far in front as the folded leg needs.

    It stops short of the wall.
    """
    scale = target.model.scale
    drop = max(0.0, float(hip[2]) - CLEARANCE * scale)
    ahead = math.sqrt(max(0.0, (FOLDED * scale) ** 2 - drop**2))
    right = target.face[0]
    way = unit(crossed(UP, right) + right * (OUTWARD if foot == FEET[1] else -OUTWARD))
    points = hip + np.outer(ahead * STEPS if ahead else STEPS[:1], way)
    points[:, 2] = CLEARANCE * scale
    blocked = np.flatnonzero(wall_intrusion(target.solids, points[:, None], TOE_ROOM * scale))
    return np.asarray(points[max(blocked[0] - 1, 0) if blocked.size else -1])


def has_no_orders(aim: Aim | None) -> bool:
    """Whether a free foot hangs or is only lifted. One that flags is on its way to the wall."""
    return aim is None or (aim.idle and not aim.closing)


def lift_feet(
    ragdoll: Ragdoll, target: TargetPose, aims: list[Aim | None], may_stand: bool
) -> None:
    """Give each foot with no orders a place above the ground, while it would hang down to it.

    With ``may_stand``, one that is on the ground already is left there.
    """
    model = ragdoll.model
    held = ragdoll.anchors.held
    for foot in FEET:
        if held[foot] or not has_no_orders(aims[foot]):
            continue
        if may_stand and not aims[foot] and ragdoll.body.tips[foot, 2] < ON_GROUND * model.scale:
            continue
        hip = ragdoll.body.keyjoints[foot]
        is_low = hip[2] < model.reach[foot] + CLEARANCE * model.scale / 2
        if is_low and (held[0] or held[1]):
            aims[foot] = Aim(lifted_foot(target, hip, foot), idle=True, flagging=True)
        elif held[0] or held[1] or is_low:  # else the place may be the harness's
            aims[foot] = None
