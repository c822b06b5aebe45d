"""The ragdoll in its world: pinned to holds, stepped by the engine, and metered."""

import numpy as np

from climber.body.anchors import Anchors
from climber.body.dynamics import blank_posture, locate, totals
from climber.body.meter import Exertion, Readings, measure
from climber.body.skeleton import LINKS, TIP_LINKS, Skeleton, engine_urdf
from climber.energy.ledger import EXTERNAL, WORK_SIZE
from climber.physics.world import World
from climber.terms import HANDS, Array
from climber.wall.model import Hold
from climber.wall.solids import Boxes


class Ragdoll:
    def __init__(self, skeleton: Skeleton, solids: Boxes) -> None:
        self.skeleton = skeleton
        self.bones = skeleton.bones
        self.world = World(solids, engine_urdf(self.bones), skeleton.frictions, skeleton.untouching)
        self.body = blank_posture(self.bones)
        self.anchors = Anchors()
        self._pose, self._velocity = self.body.pose.copy(), self.body.velocity.copy()
        self.begin_tick()

    def place(self, pose: Array, velocity: Array, anchors: Anchors) -> None:
        """Start from a state."""
        self.body.pose[:], self.body.velocity[:], self.anchors = pose, velocity, anchors
        locate(self.bones, self.body)
        self.world.place(pose, velocity)
        self._pin()

    def grab(self, limb: int, hold: Hold) -> None:
        """Anchor a limb just where its tip is. Pinning it across a gap would fling the body."""
        self.anchors.attach(limb, hold, self.body.tips[limb], self.skeleton.mass)
        self._pin()

    def let_go(self, limb: int) -> None:
        self.anchors.detach(limb)
        self._pin()

    def _pin(self) -> None:
        tips, centres = self.bones.tips, self.bones.centres
        self.world.pin(
            (link, tips[limb] - centres[link], self.anchors.points[limb])
            for limb, link in enumerate(TIP_LINKS)
            if self.anchors.held[limb]
        )

    def begin_tick(self) -> None:
        self.readings = Readings(np.zeros(WORK_SIZE), np.zeros((5, 3)), np.zeros(LINKS, np.bool_))

    def step(self, exertion: Exertion, seconds: float, wrists: bool, outside: bool) -> None:
        """One physics step. The flags say whether those parts of the exertion are in use."""
        world = self.world
        if wrists:
            for hand in HANDS:
                world.twist(TIP_LINKS[hand], exertion.wrists[hand])
        if outside:
            world.push(exertion.outside[:3], self.body.origins[0])
            world.twist(0, exertion.outside[3:])
        world.step(exertion.drive + exertion.posture + exertion.tissue, seconds)
        world.read(self._pose, self._velocity)
        measure(
            self.bones,
            self.body,
            self._pose,
            self._velocity,
            exertion,
            self.anchors.held,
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
