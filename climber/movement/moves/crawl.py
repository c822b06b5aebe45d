"""Getting out from under a roof that is too low to get up under."""

import math
from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import TICK, Array
from climber.body.model import BEND, FIRST_HINGE
from climber.movement.animation.limb_ik import INSET
from climber.movement.context import Rig
from climber.movement.headings import UP, at_most, length
from climber.movement.motor.motor import Carry
from climber.movement.sensing.probes import Surface

# For the URDF's body, in metres.
HEADROOM = 0.9  # from the floor, that getting up needs
STROKE = 0.35  # of travel, in which each limb bends and straightens once

SPEED = 0.7  # m/s
ACCELERATION = 3.0  # m/s²
SETTLING = 0.05  # m/s at which it sinks until something bears it
SWING = 0.25  # radians to each side, of an elbow or a knee
_BENDS = [first + BEND for first in FIRST_HINGE[:4]]
_DIAGONALS = np.array([1.0, -1.0, -1.0, 1.0])  # an arm works with the opposite leg


@dataclass
class Crawl:
    """The body stays as it lies, since to turn over there would fold its limbs into each other."""

    velocity: Array = field(default_factory=lambda: np.zeros(3))  # over the floor, level
    phase: float = 0.0  # radians, of the limbs' stroke

    @staticmethod
    def is_needed(rig: Rig, floor: Surface) -> bool:
        """Whether any part of the trunk or the head lies under a low roof."""
        bones, body = rig.ragdoll.bones, rig.ragdoll.body
        top = floor.point[2] + HEADROOM * rig.scale
        trunk = body.shape_ends[np.repeat(bones.shape_links == 0, 2)]
        return any(rig.senses.ray(end, UP, top - end[2]) for end in trunk if end[2] < top)

    def act(self, rig: Rig, floor: Surface) -> None:
        carried = rig.senses.motion(floor.carrier, rig.position)[0]
        change = at_most(SPEED * rig.stick.wish - self.velocity, ACCELERATION * TICK)
        velocity = self.velocity + change
        slope = -(velocity[:2] @ floor.normal[:2]) / floor.normal[2]
        lift = rig.puppet.blocked[2] / TICK if rig.puppet.blocked.any() else -SETTLING
        start = rig.position + carried * TICK
        rig.carry(Carry(carried + velocity + (slope + lift) * UP, against=floor))
        rig.hold_pose(self._stroke(rig, length(self.velocity) * TICK))
        stopped = (rig.position - start) @ velocity <= 0
        self.velocity = np.zeros(3) if stopped else velocity

    def _stroke(self, rig: Rig, travel: float) -> Array:
        """The hinges' angles after so many more metres."""
        before = math.sin(self.phase)
        self.phase += math.tau * travel / (STROKE * rig.scale)
        angles, stops = rig.ragdoll.body.pose[7:].copy(), rig.ragdoll.bones.stops
        angles[_BENDS] += SWING * _DIAGONALS * (math.sin(self.phase) - before)
        return np.asarray(angles.clip(stops[:, 0] + INSET, stops[:, 1] - INSET))
