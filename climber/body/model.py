"""The ragdoll's fixed facts as arrays, read from its URDF and scaled to a height and a mass.

Parts on fixed joints are merged into the link that carries them, as every link costs the engine
time. Link 0 is the trunk, with its origin at its centre of mass; hinge j turns link j + 1.
"""

import math
from dataclasses import dataclass, field
from functools import lru_cache
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

import numpy as np

from climber.base.compiled import ANY, Struct, floats, ints
from climber.base.files.reading import shipped
from climber.base.terms import GRAVITY, KEYJOINTS, LIMBS, SEGMENTS, Array, Indices
from climber.base.terms import HINGES as HINGES
from climber.body.profiles import Proportion, extra_height, proportion
from climber.physics.articulation import ArticulationSpec

LINKS = HINGES + 1
DOFS = HINGES + 6
FIRST_HINGE = (0, 4, 8, 13, 18)  # limb k owns the hinges from entry k up to entry k + 1
BEND = 3  # the place of the elbow or the knee among its limb's hinges
TIP_LINKS = (4, 8, 13, 18)
SHAPES = 16  # for collisions

# The engine's stops stand this far inside the URDF's range, in radians. They act only once they
# have been passed, so a blow carries a hinge beyond them for a step.
STOP_INSET = math.radians(3)
CLOTH_FRICTION = 0.35
SHOE_FRICTION = 0.9


class BodyModel(Struct):
    """The arrays that compiled code needs."""

    parents: Indices = ints(LINKS)  # -1 for the trunk
    limbs: Indices = ints(LINKS)  # -1 for the trunk
    offsets: Array = floats(LINKS, 3)  # each link's origin in its parent's frame
    axes: Array = floats(LINKS, 3)
    masses: Array = floats(LINKS)
    mass: float = floats()
    centres: Array = floats(LINKS, 3)  # of mass
    inertias: Array = floats(LINKS, 3)  # principal, along the link's axes
    stops: Array = floats(HINGES, 2)  # radians
    strengths: Array = floats(HINGES, 2)  # N·m toward the lower stop, and toward the upper
    tips: Array = floats(4, 3)  # in each limb's last link
    reach: Array = floats(4)  # as the skeleton has it
    scale: float = floats()
    shape_links: Indices = ints(SHAPES)  # every collision shape is a capsule
    shape_ends: Array = floats(2 * SHAPES, 3)
    shape_radii: Array = floats(SHAPES)
    shape_pairs: Indices = ints(ANY, 2)  # the shapes that can touch each other

    heels: Array = floats(4, 3)  # in each foot's link; a hand's is its tip

    height: float
    weight: float  # N
    hinge_names: tuple[str, ...]
    ranges: Array  # (hinges, 2) radians, as the URDF gives them
    segment_links: Indices
    segment_offsets: Array
    segment_stretches: Array  # each segment's length over the URDF's, besides the scale
    articulation: ArticulationSpec


@dataclass
class _Link:
    parent: int
    offset: Array
    joint: Element | None
    lumps: list[tuple[float, Array, Array]] = field(default_factory=list)  # mass, centre, inertia
    capsules: list[tuple[Array, Array, float]] = field(default_factory=list)

    def absorb(self, part: Element, at: Array, change: Proportion) -> None:
        stretch = _stretch(part.attrib["name"], change.length)
        if (inertial := part.find("inertial")) is not None:
            moments = np.array([_number(inertial, "inertia", f"i{a}{a}") for a in "xyz"])
            centre = _numbers(inertial, "origin", "xyz") * _stretch(
                part.attrib["name"], change.centre
            )
            mass = _number(inertial, "mass", "value") * change.mass
            self.lumps.append((mass, at + centre, moments * change.mass * change.length**2))
        for collision in part.findall("collision"):
            roll, pitch, _ = _numbers(collision, "origin", "rpy")
            axis = np.array(
                [np.sin(pitch) * np.cos(roll), -np.sin(roll), np.cos(pitch) * np.cos(roll)]
            )
            half = axis.round(4) * _number(collision, "geometry/*", "length") / 2 * stretch
            middle = at + _numbers(collision, "origin", "xyz") * stretch
            radius = _number(collision, "geometry/*", "radius")
            self.capsules.append((middle - half, middle + half, radius))

    def merged(self) -> tuple[float, Array, Array]:
        mass = sum(lump[0] for lump in self.lumps)
        centre = np.sum([m * at for m, at, _ in self.lumps], axis=0) / mass
        squares = [(m, (at - centre) ** 2, own) for m, at, own in self.lumps]
        return mass, centre, np.sum([own + m * (s.sum() - s) for m, s, own in squares], axis=0)


def _numbers(element: Element, path: str, key: str) -> Array:
    found = element.find(path)
    return np.array(("0" if found is None else found.get(key, "0")).split(), dtype=float)


def _number(element: Element, path: str, key: str) -> float:
    return float(_numbers(element, path, key)[0])


def _stretch(part: str, factor: float) -> Array:
    """Along a part's length, which is forward for a foot and upright for the rest."""
    return np.array([1, factor, 1] if part.endswith("foot") else [1, 1, factor])


def _read(
    robot: Element, build: str, span: float
) -> tuple[list[_Link], dict[str, tuple[int, Array]]]:
    """The moving links, and where each of the URDF's parts sits on one."""
    links = [_Link(-1, np.zeros(3), None)]
    places = {"trunk": (0, np.zeros(3))}
    for joint in robot.findall("joint"):
        parent, child = (joint.findall(end)[0].attrib["link"] for end in ("parent", "child"))
        carrier, at = places[parent]
        stretch = _stretch(parent, proportion(parent, build, span).length)
        at = at + _numbers(joint, "origin", "xyz") * stretch
        if joint.get("type") == "fixed":
            places[child] = carrier, at
        else:
            places[child] = len(links), np.zeros(3)
            links.append(_Link(carrier, at, joint))
    for part in robot.findall("link"):
        carrier, at = places[part.attrib["name"]]
        links[carrier].absorb(part, at, proportion(part.attrib["name"], build, span))
    return links, places


@lru_cache(maxsize=32)
def build_model(
    height: float, mass: float, build: str = "male", span: float = 1.0, muscle: float = 1.0
) -> BodyModel:
    """The shipped ragdoll at another size. Torques follow mass times height, as its loads do."""
    robot = ElementTree.parse(shipped("models") / "climber.urdf").getroot()
    links, places = _read(robot, build, span)
    joints = [link.joint for link in links if link.joint is not None]
    masses, centres, inertias = map(np.array, zip(*(link.merged() for link in links), strict=True))
    scale = height / (float(robot.attrib["height"]) + extra_height(build))
    torque_scale = mass / masses.sum()
    origins = np.zeros((LINKS, 3))
    origins[0] = centres[0]

    def placed(link: int, at: Array) -> Array:
        return np.asarray((at - origins[link]) * scale)

    def pairs(path: str, *keys: str) -> Array:
        return np.array([[_number(joint, path, key) for key in keys] for joint in joints])

    shapes = [(i, *capsule) for i, link in enumerate(links) for capsule in link.capsules]
    solid = sorted({shape[0] for shape in shapes})
    untouching = tuple((max(i for i in solid if _carries(links, i, j)), j) for j in solid[1:])
    ranges = pairs("limit", "lower", "upper")
    model = BodyModel(
        parents=np.array([link.parent for link in links]),
        limbs=np.searchsorted(FIRST_HINGE, np.arange(LINKS)) - 1,
        offsets=np.array([placed(link.parent, link.offset) for link in links]),
        axes=np.array([np.zeros(3), *(_unit(_numbers(j, "axis", "xyz")) for j in joints)]),
        masses=masses * torque_scale,
        mass=mass,
        scale=scale,
        centres=(centres - origins) * scale,
        inertias=inertias * torque_scale * scale**2,
        stops=ranges + np.array([STOP_INSET, -STOP_INSET]),
        strengths=pairs("strength", "negative", "positive") * torque_scale * scale * muscle,
        tips=np.array([placed(*places[f"{limb}_tip"]) for limb in LIMBS]),
        shape_links=np.array([shape[0] for shape in shapes]),
        shape_ends=np.array([placed(shape[0], end) for shape in shapes for end in shape[1:3]]),
        shape_radii=np.array([shape[3] * scale for shape in shapes]),
        shape_pairs=np.array(
            [
                (a, b)
                for b, (second, *_) in enumerate(shapes)
                for a, (first, *_) in enumerate(shapes[:b])
                if first != second and (first, second) not in untouching
            ]
        ),
    )
    model.reach = reach = np.array([_reach(model, limb) for limb in range(len(KEYJOINTS))])
    stretches = np.array([proportion(name, build, span).length for name in SEGMENTS])
    reach.flags.writeable = stretches.flags.writeable = False  # every frame shares them
    model.height = height
    model.weight = mass * GRAVITY
    model.ranges = ranges
    model.hinge_names = tuple(joint.attrib["name"] for joint in joints)
    model.segment_links = np.array([places[name][0] for name in SEGMENTS])
    model.segment_offsets = np.array([placed(*places[name]) for name in SEGMENTS])
    model.segment_stretches = stretches
    model.heels = model.tips
    model.heels[2:] = placed(*places["left_heel"])
    frictions = tuple(
        SHOE_FRICTION if link in TIP_LINKS[2:] else CLOTH_FRICTION for link in range(LINKS)
    )
    model.articulation = ArticulationSpec(
        engine_urdf(model), frictions, untouching, 8.0 * model.weight
    )
    return model


def _unit(axis: Array) -> Array:
    return axis / np.linalg.norm(axis)


def _carries(links: list[_Link], carrier: int, link: int) -> bool:
    parent = links[link].parent
    return parent == carrier or (parent > 0 and _carries(links, carrier, parent))


def _reach(model: BodyModel, limb: int) -> float:
    """With the elbow or the knee straight, and the toe pointed."""
    y, z = model.tips[limb, 1:]
    point = model.stops[TIP_LINKS[limb] - 1, 0] if limb >= 2 else 0.0
    tip = np.array(
        [0, y * np.cos(point) - z * np.sin(point), y * np.sin(point) + z * np.cos(point)]
    )
    chain = model.offsets[FIRST_HINGE[limb] + 2 : TIP_LINKS[limb] + 1]
    return float(np.linalg.norm(chain.sum(axis=0) + tip))


def engine_urdf(model: BodyModel) -> str:
    """The merged and scaled ragdoll, for the engine to load."""

    def text(values: Array) -> str:
        return " ".join(map(repr, values.tolist()))

    lines = ['<robot name="ragdoll">']
    for link in range(LINKS):
        xx, yy, zz = model.inertias[link].tolist()
        lines.append(
            f'<link name="{link}"><inertial><origin xyz="{text(model.centres[link])}"/>'
            f'<mass value="{model.masses[link]}"/>'
            f'<inertia ixx="{xx}" iyy="{yy}" izz="{zz}" ixy="0" ixz="0" iyz="0"/></inertial>'
        )
        for shape in np.flatnonzero(model.shape_links == link):
            first, second = model.shape_ends[2 * shape : 2 * shape + 2]
            x, y, z = second - first
            length = math.hypot(x, y, z)
            radius = f'radius="{model.shape_radii[shape]}"'
            form = f'capsule {radius} length="{length}"' if length else f"sphere {radius}"
            turn = f"0 {math.atan2(math.hypot(x, y), z)} {math.atan2(y, x)}"
            lines.append(
                f'<collision><origin xyz="{text((first + second) / 2)}" rpy="{turn}"/>'
                f"<geometry><{form}/></geometry></collision>"
            )
        lines.append("</link>")
        if link:
            lower, upper = model.stops[link - 1].tolist()
            lines.append(
                f'<joint name="{link}" type="revolute"><parent link="{model.parents[link]}"/>'
                f'<child link="{link}"/><origin xyz="{text(model.offsets[link])}"/>'
                f'<axis xyz="{text(model.axes[link])}"/>'
                f'<limit lower="{lower}" upper="{upper}" effort="0" velocity="100"/></joint>'
            )
    return "\n".join([*lines, "</robot>"])
