"""The ragdoll in its world: pinned to holds, stepped by the engine, and metered."""

from dataclasses import replace

import numpy as np

from climber.body.anchors import Anchors
from climber.body.dynamics import blank_posture, locate, totals
from climber.body.grip import Grip
from climber.body.meter import Exertion, Readings, measure
from climber.body.skeleton import LINKS, TIP_LINKS, Skeleton, engine_urdf
from climber.body.structures import Structures
from climber.energy.ledger import EXTERNAL, WORK_SIZE
from climber.physics.world import Pin, World
from climber.terms import GRAVITY, HANDS, Array
from climber.wall.model import Wall
from climber.wall.purchase import Purchase
from climber.wall.solids import Solids

TEARING = 8.0  # body weights along any axis, past which a pin gives way within the step


class Ragdoll:
    def __init__(self, skeleton: Skeleton, wall: Wall) -> None:
        self.skeleton, self.weight = skeleton, skeleton.mass * GRAVITY
        self.bones = skeleton.bones._replace(tips=skeleton.bones.tips.copy())
        self.solids = Solids(wall)
        urdf, tearing = engine_urdf(self.bones), TEARING * self.weight
        self.world = World(wall, urdf, skeleton.frictions, skeleton.untouching, tearing)
        self.structures = Structures(wall, self.solids, self.world)
        self.body = blank_posture(self.bones)
        self.anchors = Anchors()
        self.carriers = np.full(4, -1)  # of each anchor; -1 for a free limb
        self._pose, self._velocity = self.body.pose.copy(), self.body.velocity.copy()
        self.begin_tick()

    def place(self, pose: Array, velocity: Array, anchors: Anchors) -> None:
        """Start from a state."""
        self.body.pose[:], self.body.velocity[:], self.anchors = pose, velocity, anchors
        locate(self.bones, self.body)
        self.world.place(pose, velocity)
        self._pin()

    def lead_with(self, foot: int, heel: bool) -> None:
        """Make a free foot's tip its heel, or its toe again."""
        self.bones.tips[foot] = self.skeleton.heel if heel else self.skeleton.bones.tips[foot]
        locate(self.bones, self.body)

    def grab(self, limb: int, purchase: Purchase, grip: Grip) -> None:
        """Anchor a limb just where its tip is. Pinning it across a gap would fling the body."""
        rotation, shift = self.structures.carriage(self.structures.carrier(purchase))
        at_tip = replace(purchase, point=(self.body.tips[limb] - shift) @ rotation)
        self.anchors.attach(limb, at_tip, grip, self.weight)
        self.anchors.carry(limb, rotation, shift)
        self._pin()

    def let_go(self, limb: int) -> None:
        self.anchors.detach(limb)
        self._pin()

    def _pin(self) -> None:
        pins = []
        for limb, purchase in enumerate(self.anchors.purchases):
            self.carriers[limb] = carrier = self.structures.carrier(purchase) if purchase else -1
            if purchase:
                on_link = self.bones.tips[limb] - self.bones.centres[TIP_LINKS[limb]]
                pins.append(Pin(TIP_LINKS[limb], on_link, carrier - 1, purchase.point))
        self.world.pin(pins)

    def begin_tick(self) -> None:
        self.readings = Readings(np.zeros(WORK_SIZE), np.zeros((5, 3)), np.zeros(LINKS, np.bool_))

    def end_tick(self) -> None:
        if self.structures.movers:
            self.structures.locate()
            for limb, carrier in enumerate(self.carriers.tolist()):
                if carrier > 0:
                    self.anchors.carry(limb, *self.structures.carriage(carrier))

    def step(self, exertion: Exertion, seconds: float, wrists: bool, outside: bool) -> None:
        """One physics step. The flags say whether those parts of the exertion are in use."""
        world, torques = self.world, exertion.drive + exertion.posture + exertion.tissue
        if wrists:
            for hand in HANDS:
                world.twist(TIP_LINKS[hand], exertion.wrists[hand])
        if outside:
            world.push(exertion.outside[:3], self.body.origins[0])
            world.twist(0, exertion.outside[3:6])
            torques += exertion.outside[6:]
        if self.structures.movers:
            reactions = np.zeros((len(self.structures.twists), 3))
            np.subtract.at(reactions, self.carriers[:2], exertion.wrists)
            self.structures.drive(seconds, reactions)
        world.step(torques, seconds)
        world.read(self._pose, self._velocity)
        measure(
            self.bones,
            self.body,
            self._pose,
            self._velocity,
            exertion,
            self.carriers,
            self.structures.read(seconds),
            world.pin_forces(),
            world.contacts(),
            seconds,
            self.readings,
        )

    def overwrite_velocity(self, velocity: Array) -> None:
        """What the `reset` law does, and nothing else may. The energy is booked as external."""
        before = totals(self.bones, self.body)[2]
        self.body.velocity[:] = velocity
        self.world.overwrite_velocity(self.body.pose, velocity)
        self.readings.work[EXTERNAL] += totals(self.bones, self.body)[2] - before
