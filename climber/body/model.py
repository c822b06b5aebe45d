"""The body as arrays: its links, hinges, limbs and shapes, at a climber's height and mass.

Link 0 is the root, with its origin at its centre of mass, and hinge j turns link j + 1. A limb's
own hinges run from its keyjoint to its tip. Any other is the trunk's, and may serve several limbs.
"""

import math
from functools import lru_cache

import numpy as np

from climber.base.algebra import clip
from climber.base.compiled import ANY, Struct, bools, floats, inline, ints
from climber.base.errors import located
from climber.base.terms import FEET, GRAVITY, LIMBS, SEGMENTS, Array, Flags, Indices
from climber.body.anatomy import BENDS, NAMED_HINGES, SIDES, role_of
from climber.body.links import MergedBody, Place, merge_links, reference_body
from climber.body.model_file import text_of
from climber.body.profiles import extra_height
from climber.body.sizes import sizes_of
from climber.body.urdf import Inertial

TRUNK = -1  # in place of a limb's number
# The engine's stops stand this far inside the URDF's range, in radians. They act only once they
# have been passed, so a blow carries a hinge beyond them for a step.
STOP_INSET = math.radians(3)
LOAD_GYRATION = 0.12  # m, the radius of gyration of a load, which is worn round the hips


class BodyModel(Struct):
    """All that is fixed about a body. Simulations share one, so nothing may change it."""

    mass: float = floats()  # with any load
    own_weight: float = floats()  # N, without it. A grip's body weights are of this.
    scale: float = floats()  # its height over the reference body's, by which fixed lengths grow

    # For each link
    parents: Indices = ints("links")  # -1 for the root
    limbs: Indices = ints("links")  # the limb that it is part of, or TRUNK
    offsets: Array = floats("links", 3)  # its origin in its parent's frame
    axes: Array = floats("links", 3)  # of the hinge that turns it
    masses: Array = floats("links")
    centres: Array = floats("links", 3)  # of mass
    inertias: Array = floats("links", 3)  # principal, along the link's axes
    rest_origins: Array = floats("links", 3)  # in the root's frame, with every hinge at 0

    # For each hinge
    stops: Array = floats("hinges", 2)  # radians
    strengths: Array = floats("hinges", 2)  # N·m toward the lower stop, and toward the upper
    top_rates: Array = floats("hinges", 2)  # rad/s each way, at which a muscle has no force left
    curvatures: Array = floats("hinges")  # of Hill's curve of force against speed; 0 is a line
    trunk_hinges: Indices = ints(ANY)

    # For each limb
    first_hinges: Indices = ints(4)  # its own run from this one up to the one that turns its tip
    bend_hinges: Indices = ints(4)  # the elbow or the knee
    tip_links: Indices = ints(4)
    chains: Indices = ints(4, "hinges")  # the hinges from the root to its tip, then zeros
    chain_lengths: Indices = ints(4)
    serves: Flags = bools(4, "hinges")  # whether each hinge is in its chain
    tips: Array = floats(4, 3)  # in its tip link
    heels: Array = floats(4, 3)  # likewise; a hand's is its tip
    upper_lengths: Array = floats(4)  # m from the keyjoint to the elbow or the knee
    lower_lengths: Array = floats(4)  # m from there to a hand's tip, or to the ankle
    reach: Array = floats(4)  # m from the keyjoint to the tip at full stretch

    # Every collision shape is a capsule
    shape_links: Indices = ints("shapes")
    shape_ends: Array = floats("shape_ends", 3)
    shape_radii: Array = floats("shapes")
    shape_pairs: Indices = ints(ANY, 2)  # those that can touch each other

    # What a frame shows
    segment_links: Indices = ints("segments")
    segment_offsets: Array = floats("segments", 3)
    frame_hinges: Indices = ints("hinges")  # in the order of its joint angles

    # Compiled code does not see the rest.
    height: float
    own_mass: float
    missing: tuple[str, ...]  # of LIMBS
    trunk_centre: Array  # of mass, in the root's frame
    hinge_names: tuple[str, ...]
    joint_names: tuple[str, ...]  # the same, in the order of a frame's
    ranges: Array  # (hinges, 2) radians, as the URDF gives them
    given_damping: dict[int, float]  # N·m·s/rad, of the hinges for which the URDF gives it
    neighbours: tuple[tuple[int, int], ...]  # links that overlap at their joint, and never collide
    head_shape: int
    segment_names: tuple[str, ...]
    segment_stretches: Array  # each segment's length over the reference body's, besides the scale

    def hinges_of(self, limb: int) -> slice:
        """A limb's own hinges."""
        return slice(self.first_hinges.item(limb), self.tip_links.item(limb))

    @property
    def trunk_shapes(self) -> Flags:
        """Whether each shape is on the trunk or the head."""
        return np.asarray(self.limbs[self.shape_links] == TRUNK)


@inline
def own_hinges(model: BodyModel, limb: int) -> range:
    """A limb's hinges, from its keyjoint out."""
    return range(model.first_hinges[limb], model.tip_links[limb])


@inline
def share_at_speed(model: BodyModel, hinge: int, way: int, rate: float) -> float:
    """The share of its peak torque that a hinge has toward its lower (0) or upper (1) stop."""
    speed = clip((2 * way - 1) * rate / model.top_rates[hinge, way], 0.0, 1.0)
    return float((1 - speed) / (1 + model.curvatures[hinge] * speed))


@lru_cache(maxsize=32)
def build_model(
    height: float,
    mass: float,
    build: str = "male",
    span: float = 1.0,
    muscle: float = 1.0,
    file: str = "human",
    load: float = 0.0,
    missing: tuple[str, ...] = (),
) -> BodyModel:
    """The body that ``body.model`` names, at a size. Torques follow mass times height."""
    with located(file):
        merged = merge_links(text_of(file), build, span, missing)
    segments = _segments(merged)
    shapes = sum(len(link.capsules) for link in merged.links)
    longest = max(map(len, merged.anatomy.limbs))
    model = BodyModel(sizes_of(len(merged.links) - 1, longest, shapes, len(segments)))
    model.height = height
    model.mass = mass + load
    model.own_mass = mass
    model.own_weight = mass * GRAVITY
    model.missing = missing
    model.scale = height / (reference_body().height + extra_height(build))
    builder = _Builder(model, merged, load)
    builder.add_links()
    builder.add_hinges(muscle)
    for limb in range(len(LIMBS)):
        builder.add_limb(limb)
    builder.add_trunk()
    builder.add_shapes()
    builder.add_segments(segments)
    return model


class _Builder:
    """Fills in a model from a merged URDF, scaled to the model's height and mass."""

    def __init__(self, model: BodyModel, merged: MergedBody, load: float) -> None:
        self._model = model
        self._merged = merged
        self._length_factor = model.height / merged.height
        self._mass_factor = model.own_mass / np.sum([link.inertial().mass for link in merged.links])
        if load:
            carrier, hips = merged.hips
            mass = load / self._mass_factor
            moments = np.full(3, mass * LOAD_GYRATION**2)
            merged.links[carrier].inertials.append(Inertial(mass, hips, moments))
        inertials = [link.inertial() for link in merged.links]
        self._masses, self._centres, self._moments = map(np.array, zip(*inertials, strict=True))
        self._origins = np.zeros_like(self._centres)  # each link's, in its URDF frame
        self._origins[0] = self._centres[0]

    def _scaled(self, link: int, at: Array) -> Array:
        """A point of a merged link, in the model's frame of that link."""
        return np.asarray((at - self._origins[link]) * self._length_factor)

    def add_links(self) -> None:
        model, links = self._model, self._merged.links
        model.parents[:] = [link.parent for link in links]
        model.offsets[:] = [self._scaled(link.parent, link.offset) for link in links]
        model.masses = self._masses * self._mass_factor
        model.centres = (self._centres - self._origins) * self._length_factor
        model.inertias = self._moments * self._mass_factor * self._length_factor**2
        model.limbs[:] = TRUNK
        for link in range(1, len(links)):
            model.rest_origins[link] = model.rest_origins[links[link].parent] + model.offsets[link]

    def add_hinges(self, muscle: float) -> None:
        model = self._model
        joints = [link.joint for link in self._merged.links if link.joint]
        hinges = [joint.hinge for joint in joints if joint.hinge]
        model.hinge_names = names = tuple(joint.name for joint in joints)
        model.axes[1:] = [hinge.axis for hinge in hinges]
        model.ranges = np.array([(hinge.lower, hinge.upper) for hinge in hinges])
        model.stops = model.ranges + np.array([STOP_INSET, -STOP_INSET])
        strengths = np.array([hinge.strength for hinge in hinges])
        model.strengths = strengths * self._mass_factor * self._length_factor * muscle
        model.top_rates[:] = [hinge.speed[:2] for hinge in hinges]
        model.curvatures[:] = [1 / hinge.speed.half - 2 for hinge in hinges]
        model.given_damping = {i: h.damping for i, h in enumerate(hinges) if h.damping is not None}
        others = [name for name in names if name not in NAMED_HINGES]
        model.joint_names = (*NAMED_HINGES, *others)
        model.frame_hinges[:] = [names.index(name) for name in model.joint_names]

    def add_limb(self, limb: int) -> None:
        model, places = self._model, self._merged.places
        own = [model.hinge_names.index(name) for name in self._merged.anatomy.limbs[limb]]
        bend = next(hinge for hinge in own if role_of(model.hinge_names[hinge]) in BENDS)
        first, tip_link = own[0], own[-1] + 1
        model.first_hinges[limb] = first
        model.bend_hinges[limb] = bend
        model.tip_links[limb] = tip_link
        model.limbs[first + 1 : tip_link + 1] = limb
        hinges = [link - 1 for link in _ancestry(model, tip_link)[1:]]
        model.chains[limb, : len(hinges)] = hinges
        model.chain_lengths[limb] = len(hinges)
        model.serves[limb, hinges] = True

        model.tips[limb] = model.heels[limb] = tip = self._scaled(*places[f"{LIMBS[limb]}_tip"])
        model.upper_lengths[limb] = -model.offsets[first + 2 : bend + 2, 2].sum()
        model.lower_lengths[limb] = -model.offsets[bend + 2 : tip_link + 1, 2].sum()
        if limb in FEET:
            model.heels[limb] = self._scaled(*places[f"{SIDES[limb % 2]}_heel"])
        else:
            model.lower_lengths[limb] -= tip[2]
        # At full stretch the elbow or the knee is straight, and the toe is pointed.
        angle = model.stops[tip_link - 1, 0] if limb in FEET else 0.0
        cos, sin = np.cos(angle), np.sin(angle)
        pointed = np.array([0, tip[1] * cos - tip[2] * sin, tip[1] * sin + tip[2] * cos])
        to_tip_link = model.offsets[first + 2 : tip_link + 1].sum(axis=0)
        model.reach[limb] = np.linalg.norm(to_tip_link + pointed)

    def add_trunk(self) -> None:
        model = self._model
        links = np.flatnonzero(model.limbs == TRUNK)
        model.trunk_hinges = links[1:] - 1
        centres = (model.rest_origins + model.centres)[links]
        model.trunk_centre = np.average(centres, axis=0, weights=model.masses[links])

    def add_shapes(self) -> None:
        model = self._model
        owned = [(i, *each) for i, link in enumerate(self._merged.links) for each in link.capsules]
        links = [link for link, _, _ in owned]
        model.shape_links[:] = links
        model.shape_radii[:] = [shape.radius * self._length_factor for _, _, shape in owned]
        model.shape_ends[:] = [
            self._scaled(link, end)
            for link, _, (middle, half, _) in owned
            for end in (middle - half, middle + half)
        ]
        model.head_shape = [name for _, name, _ in owned].index("head")
        solid = sorted(set(links))
        model.neighbours = tuple(
            (max(above for above in _ancestry(model, link)[:-1] if above in solid), link)
            for link in solid[1:]
        )
        model.shape_pairs = np.array(
            [
                (a, b)
                for b, second in enumerate(links)
                for a, first in enumerate(links[:b])
                if first != second and (first, second) not in model.neighbours
            ]
        )

    def add_segments(self, segments: dict[str, Place]) -> None:
        model = self._model
        model.segment_names = tuple(segments)
        model.segment_links[:] = [place.link for place in segments.values()]
        model.segment_offsets[:] = [self._scaled(*place) for place in segments.values()]
        own, usual = self._merged.segment_lengths(), reference_body().segment_lengths()
        factor = self._length_factor / model.scale
        stretches = {name: own[name] / usual[name] * factor for name in SEGMENTS}
        stretches["chest"] = stretches["trunk"]
        model.segment_stretches = np.array([stretches.get(name, 1.0) for name in segments])


def _ancestry(model: BodyModel, link: int) -> list[int]:
    """The links from the root to this one."""
    return [*_ancestry(model, model.parents.item(link)), link] if link else [0]


def _segments(merged: MergedBody) -> dict[str, Place]:
    """Those that a frame shows: ``SEGMENTS``, the chest if there are more, then other solid links.

    The chest is the link that the neck is on. With every hinge at 0 its frame is the trunk's.
    """
    hips = merged.hips
    segments = {"trunk": hips} | {name: merged.places[name] for name in SEGMENTS[1:]}
    shown = {place.link for place in segments.values()}
    chest = merged.places[merged.anatomy.neck.parent].link
    others = [
        i for i, link in enumerate(merged.links) if link.capsules and i not in {*shown, chest}
    ]
    if chest != hips.link or others:
        at_hips = merged.origin(hips.link) + hips.offset
        segments["chest"] = Place(chest, at_hips - merged.origin(chest))
    for link in others:
        name = merged.links[link].capsules[0][0]
        segments[f"{name} (link)" if name in segments else name] = Place(link, np.zeros(3))
    return segments
