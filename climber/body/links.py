"""A URDF's links, given a build's proportions and merged into the rigid links that are simulated.

Links on fixed joints are merged into the link that carries them, as every link costs the engine
time. Lengths and masses here are still the file's.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import SEGMENTS, Array
from climber.body.anatomy import Anatomy, read_anatomy
from climber.body.profiles import Proportion, extra_height, proportion
from climber.body.shipped_models import REFERENCE, shipped_text
from climber.body.urdf import Capsule, Inertial, Joint, Link

STUMP = 0.15  # of the mass of a hand or a foot, that is left where it is missing
# The part at the far end of each limb's segment.
_ENDS = {"upper_arm": "forearm", "forearm": "hand", "hand": "hand_tip"}
_ENDS |= {"thigh": "shank", "shank": "foot", "foot": "foot_tip"}


class Place(NamedTuple):
    """Where one of the URDF's links is on a rigid link."""

    link: int
    offset: Array


@dataclass
class RigidLink:
    parent: int  # -1 for the root
    offset: Array  # of its origin, in its parent's frame
    joint: Joint | None
    inertials: list[Inertial] = field(default_factory=list)
    capsules: list[tuple[str, Capsule]] = field(default_factory=list)  # each after its URDF link

    def absorb(self, name: str, part: Link, at: Array, change: Proportion) -> None:
        if part.inertial:
            mass, centre, moments = part.inertial
            centre = at + centre * _along(name, change.centre)
            moments = moments * change.mass * change.length**2
            self.inertials.append(Inertial(mass * change.mass, centre, moments))
        stretch = _along(name, change.length)
        for middle, half, radius in part.capsules:
            self.capsules.append((name, Capsule(at + middle * stretch, half * stretch, radius)))

    def inertial(self) -> Inertial:
        """Of all its parts together. Products of inertia are dropped."""
        mass = sum(each.mass for each in self.inertials)
        centre = np.sum([m * at for m, at, _ in self.inertials], axis=0) / mass
        squares = [(m, (at - centre) ** 2, own) for m, at, own in self.inertials]
        moments = np.sum([own + m * (s.sum() - s) for m, s, own in squares], axis=0)
        return Inertial(mass, centre, moments)


@dataclass(frozen=True, eq=False)
class MergedBody:
    """Link 0 is the root, hinge j turns link j + 1, and a parent comes before its children."""

    anatomy: Anatomy
    links: list[RigidLink]
    places: dict[str, Place]  # by the name of a URDF's link
    build: str

    def origin(self, link: int) -> Array:
        """Of a rigid link, in the root's frame with every hinge at 0."""
        own = self.links[link]
        return own.offset + self.origin(own.parent) if link else own.offset

    def point(self, name: str) -> Array:
        """The same for a URDF's link."""
        return self.origin(self.places[name].link) + self.places[name].offset

    def keyjoint(self, limb: int) -> int:
        """The link that a limb's first hinge turns."""
        first = self.anatomy.limbs[limb][0]
        return next(
            i for i, link in enumerate(self.links) if link.joint and link.joint.name == first
        )

    @property
    def hips(self) -> Place:
        """The point between the hips."""
        left, right = (self.links[self.keyjoint(limb)] for limb in (2, 3))
        middle = (self.origin(self.keyjoint(2)) + self.origin(self.keyjoint(3))) / 2
        carrier = _common_ancestor(self.links, left.parent, right.parent)
        return Place(carrier, middle - self.origin(carrier))

    @property
    def height(self) -> float:
        """As the file states it, or else from the lowest shape or heel to the highest shape."""
        if stated := self.anatomy.urdf.height:
            return stated + extra_height(self.build)
        levels = [
            (self.origin(i) + shape.middle)[2] + way * (abs(shape.half[2]) + shape.radius)
            for i, link in enumerate(self.links)
            for _, shape in link.capsules
            for way in (-1, 1)
        ]
        return float(np.ptp([*levels, self.point("left_heel")[2], self.point("right_heel")[2]]))

    def segment_lengths(self) -> dict[str, float]:
        """Of each of ``SEGMENTS``, along the axis on which a build stretches it."""
        hips = self.origin(self.hips.link) + self.hips.offset
        head = self.links[self.places["head"].link]
        crown = max(shape.middle[2] for name, shape in head.capsules if name == "head")
        lengths = {"trunk": (self.point("head") - hips)[2]}
        lengths["head"] = crown - self.places["head"].offset[2]
        for name in SEGMENTS[2:]:
            side, _, part = name.partition("_")
            has_fingers = part == "hand" and f"{side}_knuckle" in self.places
            end = "knuckle" if has_fingers else _ENDS[part]
            way = self.point(f"{side}_{end}") - self.point(name)
            lengths[name] = way[1] if part == "foot" else -way[2]
        return {name: float(length) for name, length in lengths.items()}


def merge_links(
    text: str, build: str = "male", span: float = 1.0, missing: Collection[str] = ()
) -> MergedBody:
    """Read a URDF. ``span`` lengthens the arms, and the ``missing`` hands and feet are stumps."""
    anatomy = read_anatomy(text)
    urdf = anatomy.urdf
    links = [RigidLink(-1, np.zeros(3), None)]
    places = {urdf.root: Place(0, np.zeros(3))}
    for joint in urdf.joints:
        carrier, at = places[joint.parent]
        at = at + joint.origin * _along(joint.parent, proportion(joint.parent, build, span).length)
        if joint.hinge is None:
            places[joint.child] = Place(carrier, at)
        else:
            places[joint.child] = Place(len(links), np.zeros(3))
            links.append(RigidLink(carrier, at, joint))
    for name, part in urdf.links.items():
        carrier, at = places[name]
        part = _stump(part) if name in missing else part
        links[carrier].absorb(name, part, at, proportion(name, build, span))
    for link in links:
        _check_mass(link, link.joint.child if link.joint else urdf.root)
    if not links[0].capsules:
        raise InputError(f"link {urdf.root!r} needs a collision shape")
    body = MergedBody(anatomy, links, places, build)
    for name, length in body.segment_lengths().items():
        if length <= 0:
            raise InputError(f"link {name!r} has no length, or points the wrong way")
    return body


@cache
def reference_body() -> MergedBody:
    """The body that the figure is modelled on, and that fixed lengths are given for."""
    return merge_links(shipped_text(REFERENCE))


def _stump(part: Link) -> Link:
    """A hand or a foot as a ball at its joint. It keeps its moments, which steady an ankle."""
    at = np.zeros(3)
    inertial = part.inertial and Inertial(STUMP * part.inertial.mass, at, part.inertial.moments)
    balls = tuple(Capsule(at, at, each.radius) for each in part.capsules)
    return part._replace(inertial=inertial, capsules=balls)


def _check_mass(link: RigidLink, name: str) -> None:
    if not math.fsum(each.mass for each in link.inertials) or not link.inertial().moments.all():
        raise InputError(f"link {name!r} needs a mass and moments of inertia, as it moves")


def _along(part: str, factor: float) -> Array:
    """A stretch along a part's length, which is forward for a foot and upright for the rest."""
    return np.array([1, factor, 1] if part.endswith("foot") else [1, 1, factor])


def _common_ancestor(links: list[RigidLink], first: int, second: int) -> int:
    while first != second:
        first, second = min(first, second), links[max(first, second)].parent
    return first
