"""Stuck to a wall that is tagged for it."""

from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import UP, length, level_direction
from climber.energy.ledger import CLING
from climber.movement.animation.poses import AnimationPose, LimbTarget
from climber.movement.context import Context
from climber.movement.headings import heading_of, rightward
from climber.movement.motor import Impulse, MotorCommand
from climber.movement.state import State

# For the reference body, in metres.
STANDOFF = 0.3
HANDS_AT = ((-0.3, 0.68), (0.3, 0.56))  # right of the centre of mass, and above it
FEET_AT = ((-0.22, -0.66), (0.22, -0.5))
APPROACH = 0.05  # m/s toward the wall
HOLDING = 10.0  # 1/s
TURNING = 0.35  # of the way round to the wall that a tick takes


@dataclass(kw_only=True)
class WallCling(State):
    """Its points are stored as their carrier stands at rest."""

    name = "wall_cling"
    carrier: int
    spot: Array  # on the wall
    off: Array  # a metre out from that

    @classmethod
    def touched(cls, context: Context, state: State) -> "WallCling | None":
        if context.memory.empty_handed > 0:
            return None
        velocity = context.velocity * (1 - UP)
        ways = [-level_direction(contact.normal) for contact in context.motor.motion.contacts]
        for way in (*ways, level_direction(velocity), level_direction(context.stick.direction)):
            if not way.any():
                continue
            within = STANDOFF * context.scale + length(velocity) * TICK
            wall = context.probes.wall(context.position, way, 4 * within)
            if wall is None or "cling" not in wall.tags:
                continue
            closing = -(velocity - context.probes.motion(wall.carrier, wall.point)[0]) @ wall.normal
            pushing = closing > -APPROACH and (ways or context.stick.direction @ wall.normal < 0)
            if (closing > APPROACH or pushing) and (
                wall.distance < STANDOFF * context.scale + closing * TICK
            ):
                context.memory.course = None
                spot = context.position + context.velocity * TICK
                spot = spot - ((spot - wall.point) @ wall.normal) * wall.normal
                spot, off = (
                    context.probes.at_rest(wall.carrier, p) for p in (spot, spot + wall.normal)
                )
                return cls(carrier=wall.carrier, spot=spot, off=off)
        return None

    def normal(self, context: Context) -> Array:
        return level_direction(
            context.probes.now(self.carrier, self.off) - context.probes.now(self.carrier, self.spot)
        )

    def act(self, context: Context) -> None:
        probes = context.probes
        scale = context.scale
        normal = self.normal(context)
        carried = probes.motion(self.carrier, context.position)[0]
        if self.ticks:
            gap = probes.now(self.carrier, self.spot) + STANDOFF * scale * normal - context.position
            context.move(MotorCommand(carried + HOLDING * gap * min(1.0, self.ticks / HOLDING)))
        else:
            context.move(MotorCommand(context.velocity, Impulse(CLING, carried)))
            spot = probes.now(self.carrier, self.spot)
            spot = context.position - ((context.position - spot) @ normal) * normal
            self.spot, self.off = (probes.at_rest(self.carrier, p) for p in (spot, spot + normal))

        context.animator.turn(heading_of(-normal), TURNING)
        spot = probes.now(self.carrier, self.spot)
        right = rightward(heading_of(-normal))
        points = spot + 0.035 * normal + scale * np.array([*HANDS_AT, *FEET_AT]) @ (right, UP)
        left, other = (context.reaching(hand, "cling", points[hand]) for hand in (0, 1))
        feet = LimbTarget("cling", points[2], 0.6, 0.2), LimbTarget("cling", points[3], 0.6, 0.2)
        context.pose(AnimationPose((left, other), feet))
        self.over = probes.wall(context.position, -normal, 2 * STANDOFF * scale) is None
