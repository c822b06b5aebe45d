"""Says in a climber's words why a limb slipped, and what might help."""

import math

import numpy as np

from climber.base.terms import HANDS, LIMBS, Array
from climber.body.anchors import Anchors
from climber.body.grip import HOOKS
from climber.wall.hold_names import HoldNames

_WAYS = (("to the left", "to the right"), ("down", "up"), ("into the wall", "out from the wall"))
SECOND_WAY = 0.45  # of the force, from which a second direction is worth naming
WRONG_WAY = 0.6  # of the limb's strength: a capacity below this is the direction's fault
BADLY_SEATED = 0.7  # of the grip
PUMPED = 0.8  # of fresh strength


def explain_slip(anchors: Anchors, limb: int, use: str, names: HoldNames) -> str:
    """Two sentences: the limb, its hold and the cause; and then the advice."""
    site = anchors.sites[limb]
    assert site is not None
    who = LIMBS[limb].replace("_", " ").capitalize() + f" ({use} hook)" * (use in HOOKS)
    what = "the bare wall" if site.kind == "face" else names.of_site(site)
    if anchors.loads[limb] <= 1:
        return f"{who} was torn off {what} by a jolt. Take it more gently, or with a foot on."
    cause, advice = _hand_cause(anchors, limb) if limb in HANDS else _foot_cause(anchors, limb, use)
    return f"{who} slipped off {what}: {cause}. {advice}."


def _hand_cause(anchors: Anchors, hand: int) -> tuple[str, str]:
    site = anchors.sites[hand]
    assert site is not None
    if site.kind == "face":
        return "a palm holds only what is pressed into it", "Take a hold with the other hand"
    if (seating := anchors.seating[hand]) < BADLY_SEATED:
        return "an undercling holds little above the shoulder", "Get the feet higher first"
    if (left := anchors.strengths[hand] / seating) < PUMPED:
        cause = f"the forearm was pumped, down to {left:.0%} of its strength"
        return cause, "Shake out on a good hold first, or move on sooner"
    if _is_wrong_way(anchors, hand):
        return _wrong_way_cause(anchors, hand)
    if not anchors.held[2:].any():
        return "the fingers could not hold the body with no foot on", "Keep a foot on"
    return "too much weight was on the fingers", "Bring the hips in, and stand over the feet"


def _foot_cause(anchors: Anchors, foot: int, use: str) -> tuple[str, str]:
    site = anchors.sites[foot]
    assert site is not None
    if use in HOOKS:
        return f"the hook was pulled {_direction(anchors, foot)}", "Leave more weight on the hands"
    if site.kind == "face":
        return "a smear needs weight pressing into it", "Lean out on straight arms, or use a hold"
    if anchors.seating[foot] < BADLY_SEATED:
        return "a toe cannot pull", "Keep the hips above it, or hook it"
    if _is_wrong_way(anchors, foot):
        cause = f"it was pushed {_direction(anchors, foot)}, and does not hold that way"
        return cause, "Keep some weight over that foot"
    return "it was too small for that much weight", "Share the weight with the other foot"


def _is_wrong_way(anchors: Anchors, limb: int) -> bool:
    capacity = math.hypot(*anchors.forces[limb]) / anchors.loads[limb]
    return bool(capacity < WRONG_WAY * anchors.strengths[limb] * anchors.holding[limb])


def _direction(anchors: Anchors, limb: int) -> str:
    return _in_words(anchors.faces[limb] @ anchors.forces[limb])


def _wrong_way_cause(anchors: Anchors, hand: int) -> tuple[str, str]:
    """Its advice is only along the wall, as any hold takes a little pull outward."""
    pulled = _direction(anchors, hand)
    best = _in_words(anchors.faces[hand] @ anchors.best[hand] * (1, 1, 0))
    if best == pulled:
        return "it was too poor for that much weight", "Take a better hold"
    cause = f"it was pulled {pulled}, and does not hold that way"
    if best == "up":
        return cause, "It holds a pull up, so take it only below the shoulders"
    return cause, f"Move the body so as to pull it {best}"


def _in_words(parts: Array) -> str:
    """A vector that is given as right, up and out."""
    first, second, _ = np.argsort(-np.abs(parts)).tolist()
    named = [first, second] if abs(parts[second]) > SECOND_WAY * math.hypot(*parts) else [first]
    return " and ".join(_WAYS[axis][int(parts[axis] > 0)] for axis in named)
