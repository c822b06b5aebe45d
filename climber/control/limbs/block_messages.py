"""Says in one line what keeps a limb from the hold that it is reaching for."""

import math

import numpy as np

from climber.base.terms import HANDS, LIMBS
from climber.body.ragdoll import Ragdoll
from climber.control.limbs.aims import Aim
from climber.control.targets.target_pose import TargetPose
from climber.wall.hold_names import HoldNames

BEHIND = 0.03  # m from a keyjoint to its target, past which the body has failed to follow
STRETCHED = 0.96  # of a limb's reach
AT_LIMIT = math.radians(5)  # from a hinge's stop
TAUT = math.radians(26)  # of an elbow or a knee


def explain_block(
    ragdoll: Ragdoll, target: TargetPose, limb: int, aim: Aim, names: HoldNames
) -> str:
    assert aim.site is not None
    what = names.of_site(aim.site)
    who = LIMBS[limb].replace("_", " ")
    return f"The {who} is {aim.gap * 100:.0f} cm from {what}: {_cause(ragdoll, target, limb, aim)}."


def _cause(ragdoll: Ragdoll, target: TargetPose, limb: int, aim: Aim) -> str:
    model = ragdoll.model
    body = ragdoll.body
    angles = body.pose[7:]
    if math.dist(body.keyjoints[limb], target.targets[limb]) > BEHIND:
        return "the other limbs cannot pull the body that far"
    if math.dist(body.keyjoints[limb], aim.point) > STRETCHED * model.reach[limb]:
        taut = np.flatnonzero(ragdoll.anchors.held & (angles[model.bend_hinges] < TAUT))
        if len(taut):
            return f"the {LIMBS[taut[-1]].replace('_', ' ')} holds the body back"
        return f"the {'arm' if limb in HANDS else 'leg'} is at full stretch"
    own = model.hinges_of(limb)
    room = np.abs(model.stops[own] - angles[own, None]).min(axis=1)
    if room.min() < AT_LIMIT:
        joint = model.hinge_names[own][room.argmin()].split("_")[:2]
        return f"the {' '.join(joint)} turns no further"
    return "the wall or the body is in the way"
