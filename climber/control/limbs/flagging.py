"""Flags a free leg against a barn door.

On one hand and one foot, the body swings about the line between them. The free foot goes out to
the side of that line that swings toward the wall. There its weight balances, and its toe presses.
"""

import math

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import UP, crossed, unit
from climber.body.dynamics import totals
from climber.body.ragdoll import Ragdoll
from climber.control.limbs.aims import Aim
from climber.control.targets.target_pose import TargetPose

LEAST_LEVER = 0.015  # m of the weight's lever about that line. The wrist stills less than this.
ASIDE = 0.55  # m from the line, for the reference body
STRETCH = 0.93  # of the leg's reach
MOST_SLAB = 0.15  # the upward part of the face's normal, past which the body leans on the wall


def flag(ragdoll: Ragdoll, target: TargetPose, aims: list[Aim | None], allowed: bool) -> None:
    """Start or end a flag. A foot that has any other order is left alone."""
    left, right, left_foot, right_foot = ragdoll.anchors.held.tolist()
    if not (allowed and left != right and left_foot != right_foot):
        for foot in (2, 3):
            if (aim := aims[foot]) and aim.flagging:
                aims[foot] = None
        return
    free = 2 + left_foot
    aim = aims[free]
    if (aim is None or aim.flagging) and target.face[2, 2] < MOST_SLAB:
        place = _place(ragdoll, target, int(right), free, aim)
        aims[free] = None if place is None else Aim(place, idle=True, flagging=True)


def _place(
    ragdoll: Ragdoll, target: TargetPose, hand: int, free: int, present: Aim | None
) -> Array | None:
    """Where the free foot goes, if it is needed. A flag keeps the side that it began on."""
    model = ragdoll.model
    points = ragdoll.anchors.points
    standing = points[5 - free]
    line = unit(points[hand] - standing)
    out = ragdoll.anchors.faces[5 - free, 2]
    side = unit(crossed(out, line))  # a push off the wall on this side turns the body one way
    if present:
        way = float((present.point - standing) @ side)
    else:
        way = float(crossed(np.array(totals(model, ragdoll.body).com) - standing, UP) @ line)
        if abs(way) < LEAST_LEVER * model.scale:
            return None
    beside = standing + math.copysign(ASIDE * model.scale, way) * side
    # Down that side, as far as the leg goes.
    hip = target.targets[free] - beside
    along = float(hip @ line)
    spare = (STRETCH * model.reach[free]) ** 2 - float(hip @ hip) + along**2
    return np.asarray(beside + (along - math.sqrt(max(spare, 0.0))) * line)
