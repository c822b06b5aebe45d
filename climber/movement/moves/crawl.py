"""Getting out from under a roof that is too low to get up under."""

import math
from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import UP, at_most, length
from climber.movement.animation.limb_ik import INSET
from climber.movement.context import Context
from climber.movement.motor import MotorCommand
from climber.movement.sensing.probes import Surface

# For the reference body, in metres.
HEADROOM = 0.9  # from the floor, that getting up needs
STROKE = 0.35  # of travel, in which each limb bends and straightens once

SPEED = 0.7  # m/s
ACCELERATION = 3.0  # m/s²
SETTLING = 0.05  # m/s at which it sinks until something bears it
SWING = 0.25  # radians to each side, of an elbow or a knee
_DIAGONALS = np.array([1.0, -1.0, -1.0, 1.0])  # an arm works with the opposite leg


@dataclass
class Crawl:
    """The body stays as it lies, since to turn over there would fold its limbs into each other."""

    velocity: Array = field(default_factory=lambda: np.zeros(3))  # over the floor, level
    phase: float = 0.0  # radians, of the limbs' stroke

    @staticmethod
    def is_needed(context: Context, floor: Surface) -> bool:
        """Whether any part of the trunk or the head lies under a low roof."""
        model = context.model
        body = context.body
        top = floor.point[2] + HEADROOM * context.scale
        trunk = body.shape_ends[model.trunk_shapes.repeat(2)]
        return any(context.probes.ray(end, UP, top - end[2]) for end in trunk if end[2] < top)

    def act(self, context: Context, floor: Surface) -> None:
        carried = context.probes.motion(floor.carrier, context.position)[0]
        change = at_most(SPEED * context.stick.direction - self.velocity, ACCELERATION * TICK)
        velocity = self.velocity + change
        slope = -(velocity[:2] @ floor.normal[:2]) / floor.normal[2]
        lift = context.animator.blocked[2] / TICK if context.animator.blocked.any() else -SETTLING
        start = context.position + carried * TICK
        context.move(MotorCommand(carried + velocity + (slope + lift) * UP, against=floor))
        context.hold_pose(self._stroke(context, length(self.velocity) * TICK))
        stopped = (context.position - start) @ velocity <= 0
        self.velocity = np.zeros(3) if stopped else velocity

    def _stroke(self, context: Context, travel: float) -> Array:
        """The hinges' angles after so many more metres."""
        before = math.sin(self.phase)
        self.phase += math.tau * travel / (STROKE * context.scale)
        angles = context.body.pose[7:].copy()
        stops = context.model.stops
        angles[context.model.bend_hinges] += SWING * _DIAGONALS * (math.sin(self.phase) - before)
        return np.asarray(angles.clip(stops[:, 0] + INSET, stops[:, 1] - INSET))
