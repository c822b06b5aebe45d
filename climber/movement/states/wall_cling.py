"""Stuck to a wall that is tagged for it."""

from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.energy.ledger import CLING
from climber.movement.animation.poses import Gesture, Place
from climber.movement.context import Rig
from climber.movement.headings import UP, flat, heading_of, length, rightward
from climber.movement.motor.motor import Carry, Kick
from climber.movement.state import State

# For the URDF's body, in metres.
STANDOFF = 0.3
HANDS_AT = ((-0.3, 0.68), (0.3, 0.56))  # right of the centre of mass, and above it
FEET_AT = ((-0.22, -0.66), (0.22, -0.5))
APPROACH = 0.05  # m/s toward the wall
HOLDING = 10.0  # 1/s
TURNING = 0.35  # of the way round to the wall that a tick takes


@dataclass(kw_only=True)
class WallCling(State):
    """Its places are as their carrier stands at rest."""

    name = "wall_cling"
    carrier: int
    spot: Array  # on the wall
    off: Array  # a metre out from that

    @classmethod
    def touched(cls, rig: Rig, state: State) -> "WallCling | None":
        if rig.memory.empty_handed > 0:
            return None
        velocity = rig.velocity * (1 - UP)
        ways = [-flat(bump.normal) for bump in rig.carriage.motion.bumps]
        for way in (*ways, flat(velocity), flat(rig.stick.wish)):
            if not way.any():
                continue
            within = STANDOFF * rig.scale + length(velocity) * TICK
            wall = rig.senses.wall(rig.position, way, 4 * within)
            if wall is None or "cling" not in wall.tags:
                continue
            closing = -(velocity - rig.senses.motion(wall.carrier, wall.point)[0]) @ wall.normal
            pushing = closing > -APPROACH and (ways or rig.stick.wish @ wall.normal < 0)
            if (closing > APPROACH or pushing) and (
                wall.distance < STANDOFF * rig.scale + closing * TICK
            ):
                rig.memory.course = None
                spot = rig.position + rig.velocity * TICK
                spot = spot - ((spot - wall.point) @ wall.normal) * wall.normal
                spot, off = (
                    rig.senses.at_rest(wall.carrier, p) for p in (spot, spot + wall.normal)
                )
                return cls(carrier=wall.carrier, spot=spot, off=off)
        return None

    def normal(self, rig: Rig) -> Array:
        return flat(
            rig.senses.now(self.carrier, self.off) - rig.senses.now(self.carrier, self.spot)
        )

    def act(self, rig: Rig) -> None:
        senses, scale, normal = rig.senses, rig.scale, self.normal(rig)
        carried = senses.motion(self.carrier, rig.position)[0]
        if self.ticks:
            gap = senses.now(self.carrier, self.spot) + STANDOFF * scale * normal - rig.position
            rig.carry(Carry(carried + HOLDING * gap * min(1.0, self.ticks / HOLDING)))
        else:
            rig.carry(Carry(rig.velocity, Kick(CLING, carried)))
            spot = senses.now(self.carrier, self.spot)
            spot = rig.position - ((rig.position - spot) @ normal) * normal
            self.spot, self.off = (senses.at_rest(self.carrier, p) for p in (spot, spot + normal))

        rig.puppet.turn(heading_of(-normal), TURNING)
        spot, right = senses.now(self.carrier, self.spot), rightward(heading_of(-normal))
        points = spot + 0.035 * normal + scale * np.array([*HANDS_AT, *FEET_AT]) @ (right, UP)
        left, other = (rig.reaching(hand, "cling", points[hand]) for hand in (0, 1))
        feet = Place("cling", points[2], 0.6, 0.2), Place("cling", points[3], 0.6, 0.2)
        rig.pose(Gesture((left, other), feet))
        self.over = senses.wall(rig.position, -normal, 2 * STANDOFF * scale) is None
