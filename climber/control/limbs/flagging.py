"""Where a free leg flags, to stop a barn door.

On one hand and one foot, the body swings about the line between them. The free foot goes out to
the side of that line that swings toward the wall. There its weight balances, and its toe presses.
"""

import math

import numpy as np

from climber.base.terms import Array
from climber.base.vectors import UP, crossed, unit
from climber.body.dynamics import totals
from climber.body.ragdoll import Ragdoll
from climber.control.targets.target_pose import TargetPose

# In metres for the reference body.
LEAST_LEVER = 0.015  # of the weight about that line. The wrist stills less than this.
ASIDE = 0.35  # from the line
STRETCH = 0.85  # of the leg's reach
MOST_SLAB = 0.15  # the upward part of the face's normal, past which the body leans on the wall


def flag_place(ragdoll: Ragdoll, target: TargetPose, hand: int, free: int) -> Array | None:
    """The point for the free foot, or None if the body is in balance without it."""
    model = ragdoll.model
    points = ragdoll.anchors.points
    standing = points[5 - free]
    line = unit(points[hand] - standing)
    lever = float(crossed(np.array(totals(model, ragdoll.body).com) - standing, UP) @ line)
    if target.face[2, 2] > MOST_SLAB or abs(lever) < LEAST_LEVER * model.scale:
        return None
    side = unit(crossed(ragdoll.anchors.faces[5 - free, 2], line))
    beside = standing + math.copysign(ASIDE * model.scale, lever) * side
    # Down that side, as far as the leg goes.
    hip = target.targets[free] - beside
    along = float(hip @ line)
    spare = (STRETCH * model.reach[free]) ** 2 - float(hip @ hip) + along**2
    return np.asarray(beside + (along - math.sqrt(max(spare, 0.0))) * line)
