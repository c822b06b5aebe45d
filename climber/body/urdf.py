"""Reads a URDF's links and joints as they are written, and refuses what cannot be simulated."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from climber.base.errors import InputError, located
from climber.base.terms import Array
from climber.base.values import Number, checked, version

FORMAT = 1
MOST_LINKS = 200
MOST_HINGES = 40
MOST_SHAPES = 48
NEGLIGIBLE_PRODUCT = 0.1  # of a link's largest moment of inertia. Smaller products are dropped.

LENGTH = Number(-5, 5, "m")
RADIUS = Number(0.005, 1, "m")
ANGLE = Number(-math.tau, math.tau, "radians")
MASS = Number(0, 1000, "kg")
INERTIA = Number(-1000, 1000, "kg·m²")
TORQUE = Number(1, 10_000, "N·m")
RATE = Number(1, 1000, "rad/s")
HALF_SHARE = Number(0.05, 0.5)
DAMPING = Number(0, 100, "N·m·s/rad")
HEIGHT = Number(0.3, 5, "m")
DIRECTION = Number(-1000, 1000)


class Inertial(NamedTuple):
    mass: float
    centre: Array
    moments: Array  # principal, along the link's axes


class Capsule(NamedTuple):
    """A sphere is one of no length."""

    middle: Array
    half: Array  # from its middle to one end of its axis
    radius: float


class Link(NamedTuple):
    inertial: Inertial | None
    capsules: tuple[Capsule, ...]


class Speed(NamedTuple):
    """How a shortening muscle loses its force. The default is nearly no limit."""

    negative: float = 40.0  # rad/s toward the lower limit, at which no torque is left
    positive: float = 40.0
    half: float = 0.5  # the share of the torque that is left at half of that


class Hinge(NamedTuple):
    axis: Array  # of unit length
    lower: float  # radians
    upper: float
    strength: tuple[float, float]  # N·m toward the lower limit, and toward the upper
    speed: Speed
    damping: float | None  # N·m·s/rad, if the file gives it


class Joint(NamedTuple):
    name: str
    parent: str
    child: str
    origin: Array  # in the parent's frame
    hinge: Hinge | None  # None for a fixed joint


@dataclass(frozen=True, eq=False)
class Urdf:
    root: str
    links: dict[str, Link]
    joints: tuple[Joint, ...]  # depth first from the root, with siblings in the file's order
    height: float | None  # m, if the file states it


def parse_urdf(text: str) -> Urdf:
    try:
        robot = ElementTree.fromstring(text.lstrip())
    except (ElementTree.ParseError, UnicodeError) as error:
        raise InputError(f"not valid XML: {error}") from None
    if robot.tag != "robot":
        raise InputError(f"not a URDF: its top element is <{robot.tag[:40]}>, not <robot>")
    checked("format", version(FORMAT), robot.get("format", FORMAT))
    links = {}
    for name, element in _named(robot, "link"):
        with located(f"link {name!r}"):
            links[name] = _link(element)
    joints = []
    for name, element in _named(robot, "joint"):
        with located(f"joint {name!r}"):
            joints.append(_joint(name, element, links))
    _limit(sum(joint.hinge is not None for joint in joints), MOST_HINGES, "hinges")
    _limit(sum(len(link.capsules) for link in links.values()), MOST_SHAPES, "collision shapes")
    height = checked("height", HEIGHT, robot.get("height")) if "height" in robot.attrib else None
    root = _root(links, joints)
    ordered = tuple(_depth_first(root, joints))
    if len(ordered) < len(joints):
        raise InputError("some joints form a loop")
    return Urdf(root, links, ordered, height)


def _limit(count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(f"{count} {what}; the limit is {most}")


def _named(robot: Element, tag: str) -> Iterator[tuple[str, Element]]:
    elements = robot.findall(tag)
    _limit(len(elements), MOST_LINKS, f"{tag}s")
    seen = set()
    for element in elements:
        if not (name := element.get("name", "").strip()):
            raise InputError(f"a <{tag}> has no name")
        if name in seen:
            raise InputError(f"two {tag}s are named {name!r}")
        seen.add(name)
        yield name, element


def _root(links: dict[str, Link], joints: list[Joint]) -> str:
    children = [joint.child for joint in joints]
    if twice := [name for name in links if children.count(name) > 1]:
        raise InputError(f"link {twice[0]!r} is the child of two joints")
    roots = [name for name in links if name not in children]
    if len(roots) != 1:
        found = ", ".join(map(repr, roots[:5])) or "none"
        raise InputError(f"exactly one link must be no joint's child; found {found}")
    return roots[0]


def _depth_first(parent: str, joints: list[Joint]) -> Iterator[Joint]:
    for joint in joints:
        if joint.parent == parent:
            yield joint
            yield from _depth_first(joint.child, joints)


def _number(element: Element, tag: str, key: str, check: Number) -> float:
    found = element.find(tag)
    if found is None or key not in found.attrib:
        raise InputError(f"<{element.tag}> needs <{tag} {key}=...>")
    return checked(f"<{tag}> {key}", check, found.attrib[key])


def _triple(element: Element, tag: str, key: str, check: Number, default: str = "0 0 0") -> Array:
    found = element.find(tag)
    words = (default if found is None else found.get(key, default)).split()
    return np.array(checked(f"<{tag}> {key}", check.vector, words))


def _unturned_origin(element: Element) -> Array:
    if _triple(element, "origin", "rpy", ANGLE).any():
        raise InputError(f'the origin of <{element.tag}> must not be turned; give rpy="0 0 0"')
    return _triple(element, "origin", "xyz", LENGTH)


def _link(element: Element) -> Link:
    inertial = element.find("inertial")
    capsules = tuple(map(_capsule, element.findall("collision")))
    return Link(None if inertial is None else _inertial(inertial), capsules)


def _inertial(element: Element) -> Inertial:
    moments = np.array([_number(element, "inertia", f"i{a}{a}", INERTIA) for a in "xyz"])
    if moments.min() < 0:
        raise InputError("a moment of inertia is negative")
    given = element.findall("inertia")[0].attrib
    for key in ("ixy", "ixz", "iyz"):
        if abs(checked(key, INERTIA, given.get(key, 0))) > NEGLIGIBLE_PRODUCT * moments.max():
            raise InputError(f"{key}: the principal axes of inertia must be the link's own")
    return Inertial(_number(element, "mass", "value", MASS), _unturned_origin(element), moments)


def _capsule(element: Element) -> Capsule:
    geometry = element.find("geometry")
    if geometry is None or len(geometry) != 1 or geometry[0].tag not in ("capsule", "sphere"):
        raise InputError("each <collision> must be one <capsule> or one <sphere>")
    form = geometry[0].tag
    length = _number(geometry, form, "length", LENGTH) if form == "capsule" else 0.0
    roll, pitch, yaw = _triple(element, "origin", "rpy", ANGLE)
    x, y, z = np.sin(pitch) * np.cos(roll), -np.sin(roll), np.cos(pitch) * np.cos(roll)
    axis = np.array([x * np.cos(yaw) - y * np.sin(yaw), x * np.sin(yaw) + y * np.cos(yaw), z])
    middle = _triple(element, "origin", "xyz", LENGTH)
    return Capsule(middle, axis.round(4) * length / 2, _number(geometry, form, "radius", RADIUS))


def _joint(name: str, element: Element, links: dict[str, Link]) -> Joint:
    parent, child = (_end(element, tag, links) for tag in ("parent", "child"))
    kind = element.get("type")
    if kind not in ("fixed", "revolute"):
        raise InputError(f"its type must be 'revolute' or 'fixed', not {kind!r}")
    hinge = _hinge(element) if kind == "revolute" else None
    return Joint(name, parent, child, _unturned_origin(element), hinge)


def _end(element: Element, tag: str, links: dict[str, Link]) -> str:
    found = element.find(tag)
    name = "" if found is None else found.get("link", "").strip()
    if name not in links:
        raise InputError(f"its {tag} {name!r} is not a link")
    return name


def _hinge(element: Element) -> Hinge:
    if element.find("mimic") is not None:
        raise InputError("<mimic> is not supported")
    axis = _triple(element, "axis", "xyz", DIRECTION, "1 0 0")
    if not np.linalg.norm(axis):
        raise InputError("its axis has no direction")
    lower, upper = (_number(element, "limit", key, ANGLE) for key in ("lower", "upper"))
    if element.find("strength") is None:
        negative = positive = _number(element, "limit", "effort", TORQUE)
    else:
        negative, positive = (
            _number(element, "strength", k, TORQUE) for k in ("negative", "positive")
        )
    axis /= np.linalg.norm(axis)
    return Hinge(axis, lower, upper, (negative, positive), _speed(element), _damping(element))


def _speed(element: Element) -> Speed:
    if element.find("speed") is None:
        return Speed()
    negative, positive = (_number(element, "speed", key, RATE) for key in ("negative", "positive"))
    return Speed(negative, positive, _number(element, "speed", "half", HALF_SHARE))


def _damping(element: Element) -> float | None:
    if (dynamics := element.find("dynamics")) is None:
        return None
    if checked("<dynamics> friction", DAMPING, dynamics.get("friction", 0)):
        raise InputError("<dynamics> friction is not supported")
    return (
        _number(element, "dynamics", "damping", DAMPING) if "damping" in dynamics.attrib else None
    )
