"""The crouch that takes a drop. It is deeper and lasts longer the faster the feet came down."""

from dataclasses import dataclass

import numpy as np

from climber.base.terms import HANDS, TICK
from climber.base.vectors import clamp, interpolate
from climber.movement.animation.poses import LimbTarget, Pair
from climber.movement.context import Context
from climber.movement.headings import axes
from climber.movement.sensing.probes import Surface

LIGHT = 1.1  # times the speed of a jump, up to which a landing needs no crouch
HEAVY = 0.6  # of the way from there to a hard landing, at which the crouch is at its deepest
RUNNING_ON = 0.2  # of a runner's speed along the stick, by which the landing counts as slower
DEPTHS = (0.14, 0.46)  # m lower than standing, for the reference body
SECONDS = (0.1, 0.6)  # from the touch until the climber starts to rise
HANDS_DOWN = 0.22  # m of crouch, from which the hands go for the floor and a jump must wait
HAND_PLACE = (0.36, 0.4, 0.04)  # m outward and ahead of the centre of mass, and over the floor


@dataclass
class Landing:
    depth: float  # m
    seconds: float  # that are left at the bottom

    @classmethod
    def at(cls, context: Context, speed: float) -> "Landing | None":
        """The crouch for a speed into the floor, or None if the knees' own give will do."""
        parameters = context.parameters
        light = LIGHT * parameters.jump
        speed -= RUNNING_ON * max(0.0, float(context.velocity @ context.stick.direction))
        if speed <= light:
            return None
        span = HEAVY * (max(parameters.hard_landing, speed) - light)
        weight = clamp((speed - light) / span, 0, 1)
        depth, seconds = (interpolate(weight, (0, 1), ends) for ends in (DEPTHS, SECONDS))
        return cls(depth * context.scale, seconds)

    def step(self) -> float:
        """Move on by a tick, and return the metres of crouch that the legs make for."""
        self.seconds -= TICK
        return self.depth if self.seconds > 0 else 0.0

    def is_deep(self, context: Context, sink: float) -> bool:
        """Whether the body is low, or on its way there, with the knees bent by ``sink`` metres."""
        return (self.depth if self.seconds > 0 else sink) > HANDS_DOWN * context.scale

    @staticmethod
    def hands(context: Context, floor: Surface) -> Pair:
        """Each hand goes as far toward the floor in front as its arm lets it."""
        outward, forward, over = np.multiply(HAND_PLACE, context.scale)
        offsets = np.array([[-outward, forward, 0.0], [outward, forward, 0.0]])
        points = context.position + offsets @ axes(context.animator.heading)
        points[:, 2] += over - (points - floor.point) @ floor.normal / floor.normal[2]
        places: list[LimbTarget] = [
            context.reaching(hand, "floor", points[hand])._replace(twist=-0.3) for hand in HANDS
        ]
        return places[0], places[1]
