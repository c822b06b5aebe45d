"""The joints and links that a climber's URDF must have, and the checks that they are usable."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import HANDS, LIMBS, SEGMENTS, Array
from climber.body.urdf import Joint, Urdf, parse_urdf

SIDES = ("left", "right")
NARROWEST_RANGE = math.radians(20)  # of a hinge, so that room is left inside its margins
OFF_LINE = 0.001  # m by which a joint may be off its limb's line
OFF_AXIS = 0.01  # by which a named hinge's unit axis may differ from the table's

# The hinges of a left limb, from its keyjoint out, with their axes. A right limb's are mirrored.
ARM_HINGES = {
    "shoulder_raise": (math.sqrt(0.5), math.sqrt(0.5), 0.0),
    "shoulder_spread": (-math.sqrt(0.5), math.sqrt(0.5), 0.0),
    "shoulder_twist": (0.0, 0.0, 1.0),
    "elbow": (1.0, 0.0, 0.0),
}
LEG_HINGES = {
    "hip_flex": (1.0, 0.0, 0.0),
    "hip_spread": (0.0, 1.0, 0.0),
    "hip_twist": (0.0, 0.0, 1.0),
    "knee": (-1.0, 0.0, 0.0),
    "ankle": (1.0, 0.0, 0.0),
}
BENDS = ("elbow", "knee")
# The last named hinge on the way to each of a limb's segments.
ARM_SEGMENTS = {"upper_arm": "shoulder_twist", "forearm": "elbow", "hand": "elbow"}
LEG_SEGMENTS = {"thigh": "hip_twist", "shank": "knee", "foot": "ankle"}


def _named_hinges(limb: int) -> dict[str, Array]:
    mirror = (1, -1, -1) if limb % 2 else (1, 1, 1)
    table = ARM_HINGES if limb in HANDS else LEG_HINGES
    return {f"{SIDES[limb % 2]}_{role}": np.multiply(axis, mirror) for role, axis in table.items()}


# In the order of a frame's first joint angles.
NAMED_HINGES = tuple(name for limb in range(len(LIMBS)) for name in _named_hinges(limb))


class Anatomy(NamedTuple):
    """A checked URDF, with its limbs found."""

    urdf: Urdf
    limbs: tuple[tuple[str, ...], ...]  # each limb's hinges, from its keyjoint out
    neck: Joint  # the joint that the head is on


def role_of(hinge: str) -> str:
    """A named hinge's name without its side, such as ``elbow``; "" for any other hinge."""
    return hinge.partition("_")[2] if hinge in NAMED_HINGES else ""


@lru_cache(maxsize=8)
def read_anatomy(text: str) -> Anatomy:
    urdf = parse_urdf(text)
    joints = {joint.child: joint for joint in urdf.joints}
    points = [f"{limb}_tip" for limb in LIMBS] + [f"{side}_heel" for side in SIDES]
    for name in (*SEGMENTS[1:], *points):
        if name not in joints:
            raise InputError(f"it needs a link named {name!r}, on a joint")
    if not urdf.links["head"].capsules:
        raise InputError("link 'head' needs a collision shape")
    for joint in urdf.joints:
        _check_range(joint)
    limbs = tuple(_limb(urdf, joints, limb) for limb in range(len(LIMBS)))
    _check_sides(joints, limbs)
    return Anatomy(urdf, limbs, joints["head"])


def _check_range(joint: Joint) -> None:
    if (hinge := joint.hinge) is None:
        return
    if hinge.upper - hinge.lower < NARROWEST_RANGE:
        raise InputError(
            f"joint {joint.name!r}: its range is under 20°; widen it, or fix the joint"
        )
    if not role_of(joint.name) and not hinge.lower <= 0 <= hinge.upper:
        raise InputError(f"joint {joint.name!r}: its range must include 0, where it rests")


def _path(joints: dict[str, Joint], link: str) -> list[Joint]:
    """The joints from the root to a link."""
    return [*_path(joints, joints[link].parent), joints[link]] if link in joints else []


def _limb(urdf: Urdf, joints: dict[str, Joint], limb: int) -> tuple[str, ...]:
    """Its hinges. The animator's closed-form IK needs the named ones laid out as in the tables."""
    tip = f"{LIMBS[limb]}_tip"
    axes = _named_hinges(limb)
    path = _path(joints, tip)
    hinges = [joint.name for joint in path if joint.hinge]
    if [name for name in hinges if name in NAMED_HINGES] != list(axes):
        raise InputError(f"the way to {tip!r} needs the hinges {', '.join(axes)}, in that order")
    keyjoint = list(axes)[:3]
    own = hinges[hinges.index(keyjoint[0]) :]
    path = path[[joint.name for joint in path].index(keyjoint[0]) :]
    if [joint.name for joint in path[:3]] != keyjoint or any(j.origin.any() for j in path[1:3]):
        raise InputError(f"{', '.join(keyjoint)} must follow each other at one point")
    for joint in path:
        if (
            joint.hinge
            and joint.name in axes
            and abs(joint.hinge.axis - axes[joint.name]).max() > OFF_AXIS
        ):
            wanted = " ".join(f"{part + 0:.4g}" for part in axes[joint.name])
            raise InputError(f"joint {joint.name!r}: its axis must be {wanted}")
    _check_segments(path, limb)
    _check_straight(path, limb)
    _check_no_branches(urdf, joints, own)
    if limb not in HANDS:
        heel = [j.name for j in _path(joints, f"{SIDES[limb % 2]}_heel") if j.hinge]
        if own[-1] != list(axes)[-1] or heel != hinges:
            raise InputError(f"{tip!r} and its heel must be fixed to the link that the ankle turns")
    return tuple(own)


def _check_segments(path: list[Joint], limb: int) -> None:
    side = SIDES[limb % 2]
    turned_by = {}
    hinge = ""
    for joint in path:
        hinge = joint.name if joint.name in NAMED_HINGES else hinge
        turned_by[joint.child] = hinge
    for part, role in (ARM_SEGMENTS if limb in HANDS else LEG_SEGMENTS).items():
        if turned_by.get(f"{side}_{part}") != f"{side}_{role}":
            raise InputError(
                f"link '{side}_{part}' must be turned by '{side}_{role}', "
                f"on the way to {path[-1].child!r}"
            )


def _check_sides(joints: dict[str, Joint], limbs: tuple[tuple[str, ...], ...]) -> None:
    across = {j.name: sum(k.origin[0] for k in _path(joints, j.child)) for j in joints.values()}
    for (left, *_), (right, *_) in (limbs[:2], limbs[2:]):
        if across[left] >= across[right]:
            raise InputError(f"joint {left!r}: it must lie to the left of {right!r}; X is right")


def _check_straight(path: list[Joint], limb: int) -> None:
    """With every hinge at 0, a limb hangs straight down, as far as its wrist's tip or its ankle."""
    roles = [role_of(joint.name) for joint in path]
    end = len(path) if limb in HANDS else roles.index("ankle") + 1
    bend = roles.index(BENDS[limb // 2])
    for joint in path[3:end]:
        if abs(joint.origin[:2]).max() > OFF_LINE:
            raise InputError(f"joint {joint.name!r}: it must lie straight below its parent")
    for part in (path[3 : bend + 1], path[bend + 1 : end]):
        if sum(joint.origin[2] for joint in part) > -OFF_LINE:
            raise InputError(f"joint {part[-1].name!r}: it must lie below its parent")


def _check_no_branches(urdf: Urdf, joints: dict[str, Joint], own: list[str]) -> None:
    for joint in urdf.joints:
        on_limb = any(above.name == own[0] for above in _path(joints, joint.parent))
        if joint.hinge and on_limb and joint.name not in own:
            raise InputError(f"joint {joint.name!r}: a hinge may not branch off a limb")
