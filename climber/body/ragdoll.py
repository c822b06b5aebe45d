"""The ragdoll in its world: pinned to holds, stepped by the engine, and metered."""

import copy
from dataclasses import replace

import numpy as np

from climber.base.terms import GRAVITY, HANDS, Array
from climber.body.anchors import Anchors, carry
from climber.body.dynamics import Posture, locate, totals
from climber.body.grip import Grip
from climber.body.model import TIP_LINKS, Skeleton, engine_urdf
from climber.body.rope import Strand
from climber.body.work_meter import Exertion, Meter, clear, measure
from climber.energy.ledger import EXTERNAL
from climber.physics.moving_panels import Structures
from climber.physics.world import Pin, World
from climber.wall.contact_site import ContactSite
from climber.wall.model import Wall
from climber.wall.queries.solids import Solids

TEARING = 8.0  # body weights along any axis, past which a pin gives way within the step


class Ragdoll:
    def __init__(self, skeleton: Skeleton, wall: Wall) -> None:
        self.skeleton, self.weight = skeleton, skeleton.mass * GRAVITY
        self.bones = copy.deepcopy(skeleton.bones)  # a heel hook moves a tip
        self.solids = Solids(wall)
        urdf, tearing = engine_urdf(self.bones), TEARING * self.weight
        self.world = World(wall, urdf, skeleton.frictions, skeleton.untouching, tearing)
        self.structures = Structures(wall, self.solids, self.world)
        self.body = Posture()
        self.anchors = Anchors()
        self.meter = Meter(bones=self.bones, body=self.body, outcome=self.world.outcome)
        self.meter.structures = self.structures
        self.readings, self.carriers = self.meter.readings, self.meter.carriers
        self.carriers[:] = -1
        self.strand: Strand | None = None  # in a tick in which the rope may pull

    @property
    def touching(self) -> bool:
        """Whether anything but its holds pushed on the body in the last tick."""
        return bool(self.readings.impulses[4].any())

    def place(self, pose: Array, velocity: Array, anchors: Anchors) -> None:
        """Start from a state."""
        self.body.pose[:], self.body.velocity[:], self.anchors = pose, velocity, anchors
        locate(self.bones, self.body)
        self.structures.load_near(pose, velocity)
        self.world.place(pose, velocity)
        self._pin()

    def lead_with(self, foot: int, heel: bool) -> None:
        """Make a free foot's tip its heel, or its toe again."""
        self.bones.tips[foot] = self.skeleton.heel if heel else self.skeleton.bones.tips[foot]
        locate(self.bones, self.body)

    def grab(self, limb: int, site: ContactSite, grip: Grip) -> None:
        """Anchor a limb just where its tip is. Pinning it across a gap would fling the body."""
        rotation, shift = self.structures.carriage(self.structures.carrier(site))
        at_tip = replace(site, point=(self.body.tips[limb] - shift) @ rotation)
        self.anchors.attach(limb, at_tip, grip, self.weight)
        self._pin()
        carry(self.anchors, self.meter)

    def let_go(self, limb: int) -> None:
        self.anchors.detach(limb)
        self._pin()

    def _pin(self) -> None:
        pins = []
        for limb, site in enumerate(self.anchors.sites):
            self.carriers[limb] = carrier = self.structures.carrier(site) if site else -1
            if site:
                on_link = self.bones.tips[limb] - self.bones.centres[TIP_LINKS[limb]]
                pins.append(Pin(TIP_LINKS[limb], on_link, carrier - 1, site.point))
        self.world.pin(pins)

    def begin_tick(self) -> None:
        clear(self.readings)

    def end_tick(self) -> None:
        if self.structures.movers:
            self.structures.locate()
            self.structures.load_near(self.body.pose, self.body.velocity)
            carry(self.anchors, self.meter)

    def step(self, exertion: Exertion, seconds: float, wrists: bool, outside: bool) -> None:
        """One physics step. The flags say whether those parts of the exertion are in use."""
        world, moving, strand = self.world, self.structures.movers, self.strand
        if strand:
            strand.take_hold(self.body, exertion)
        if wrists:
            for hand in HANDS:
                world.twist(TIP_LINKS[hand], exertion.wrists[hand])
        if outside or strand:
            world.push(exertion.outside[:3], self.body.origins[0])
            world.twist(0, exertion.outside[3:6])
        if moving:
            self.structures.drive(seconds, self._reactions(exertion) if wrists else None)
        world.step(exertion.torques, seconds)
        world.sense()
        if moving:
            self.structures.read(seconds)
        measure(self.meter, exertion, seconds)
        if strand:
            strand.let_go(self.body, exertion, seconds)

    def _reactions(self, exertion: Exertion) -> Array:
        """The wrists' couples on each carrier."""
        reactions = np.zeros((len(self.structures.twists), 3))
        for hand in HANDS:
            reactions[self.carriers[hand]] -= exertion.wrists[hand]
        return reactions

    def overwrite_velocity(self, velocity: Array) -> None:
        """What the `reset` law does, and nothing else may. The energy is booked as external."""
        before = totals(self.bones, self.body)[2]
        self.body.velocity[:] = velocity
        self.world.overwrite_velocity(self.body.pose, velocity)
        self.readings.work[EXTERNAL] += totals(self.bones, self.body)[2] - before
