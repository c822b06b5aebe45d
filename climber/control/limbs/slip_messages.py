"""Says in one line why a limb slipped."""

import math

import numpy as np

from climber.base.terms import HANDS, LIMBS
from climber.body.anchors import Anchors

_WAYS = (("left", "right"), ("down", "up"), ("into the wall", "out from the wall"))
SECOND_WAY = 0.45  # of the force, from which a second direction is worth naming
WRONG_WAY = 0.6  # of the limb's strength: a capacity below this is the direction's fault
BADLY_SEATED = 0.7  # of the grip
PUMPED = 0.95  # of fresh strength


def explain_slip(anchors: Anchors, limb: int, use: str) -> str:
    site = anchors.sites[limb]
    force = anchors.forces[limb]
    assert site is not None
    size = max(math.hypot(*force), 1e-9)
    parts = anchors.faces[limb] @ force / size
    first, second, _ = np.argsort(-np.abs(parts)).tolist()
    named = [first, second] if abs(parts[second]) > SECOND_WAY else [first]
    way = " and ".join(_WAYS[axis][int(parts[axis] > 0)] for axis in named)
    capacity = size / max(anchors.loads[limb], 1e-9)
    strength = anchors.strengths[limb]

    who = LIMBS[limb].replace("_", " ").capitalize() + (f" ({use} hook)" * (use in ("heel", "toe")))
    what = {"face": "the bare wall", "rock": "the rock", "foot": f"foothold {site.id}"}.get(
        site.kind, f"{site.kind} {site.id}"
    )
    if anchors.loads[limb] <= 1:
        return f"{who} was torn off {what} by a jolt."
    line = f"{who} slipped off {what}: {size:.0f} N {way}, where it holds {capacity:.0f} N"
    causes = []
    if capacity < WRONG_WAY * strength * anchors.holding[limb]:
        causes.append(f"{strength * anchors.holding[limb]:.0f} N in its best direction")
    if (seating := anchors.seating[limb]) < BADLY_SEATED:
        hand = "an undercling holds little above the shoulder"
        causes.append(hand if limb in HANDS else "a toe cannot pull unless it hooks")
    if limb in HANDS and strength / seating < PUMPED:
        causes.append(f"the forearm is down to {strength / seating:.0%}")
    return f"{line} ({'; '.join(causes)})." if causes else f"{line}."
