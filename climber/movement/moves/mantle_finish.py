"""The end of a muscle-up: with the chest over the edge, a foot comes up and takes the weight."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import HANDS, TICK, Array
from climber.base.vectors import UP, smoothstep
from climber.movement.animation.gait import SOLE
from climber.movement.animation.poses import AnimationPose, LimbTarget, swinging_arms
from climber.movement.context import Context
from climber.movement.headings import heading_of
from climber.movement.motor import MotorCommand
from climber.movement.sensing.edges import Edge

RISING = 1.0  # m/s
LEAST_SECONDS = 0.4
# For the reference body, in metres in from the edge and above it.
CROUCH = (0.1, 0.56)  # where the centre of mass ends
TOES = (0.16, 0.06)  # in from it, of the first foot and the second
STEPS = ((0.0, 0.6), (0.35, 1.0))  # the shares of the time in which each foot comes up
CLEAR = 0.2  # out from it, and over it, that the centre of mass passes
KNEE_OUT = 0.3  # that a foot swings to its side, to get round the edge
PITCH = 0.9  # radians
LETTING_GO = 1.4  # arm's lengths from a shoulder to its hand's place on the edge


@dataclass
class MantleFinish:
    """The step up onto a top. Its points are stored as their carrier stands at rest."""

    carrier: int
    edge: Array
    inward: Array  # a point a metre in from the edge
    start: Array  # (5, 3): the four tips, then the centre of mass
    seconds: float
    share: float = 0.0

    @classmethod
    def over(cls, context: Context, edge: Edge) -> "MantleFinish":
        carrier = edge.top.carrier
        at_rest = context.probes.at_rest
        start = np.array([at_rest(carrier, p) for p in (*context.body.tips, context.position)])
        seconds = (edge.point[2] + CROUCH[1] * context.scale - context.position[2]) / RISING
        lip, inward = (at_rest(carrier, point) for point in (edge.point, edge.point - edge.out))
        return cls(carrier, lip, inward, start, max(seconds, LEAST_SECONDS))

    def act(self, context: Context) -> None:
        self.share = share = min(1.0, self.share + TICK / self.seconds)
        edge, inward, *tips, centre = (
            context.probes.now(self.carrier, point)
            for point in (self.edge, self.inward, *self.start)
        )
        inward = inward - edge
        scale = context.scale
        way = edge + scale * (CROUCH[0] * inward + CROUCH[1] * UP) - centre
        # Up first, at the speed that the arms left it with, and then in.
        centre = centre + way * (UP * share * (1.5 - share / 2) + (1 - UP) * smoothstep(share))
        # Until it is over the edge, it keeps out from under it.
        low = smoothstep(1 - (centre - edge)[2] / (2 * CLEAR * scale)) * smoothstep(share * 4)
        centre = centre - inward * low * max(0.0, (centre - edge) @ inward + CLEAR * scale)
        carried = context.probes.motion(self.carrier, centre)[0]
        context.move(MotorCommand(carried + (centre - context.position) / TICK / 2))
        context.animator.turn(heading_of(inward))

        right = np.array([inward[1], -inward[0], 0.0])
        feet = []
        for side, (begin, end), toe, tip in zip((-1, 1), STEPS, TOES, tips[2:], strict=True):
            step = min(1.0, max(0.0, (share - begin) / (end - begin)))
            way = edge + scale * (toe * inward + 0.16 * side * right) + SOLE * UP - tip
            up = smoothstep(step / 0.75)
            over = smoothstep((step - 0.55) / 0.45)
            arc = math.sin(math.pi * step) * scale
            point = tip + way * (UP * up + (1 - UP) * over)
            point += arc * (KNEE_OUT * side * right + 0.08 * UP - 0.1 * inward * (1 - over))
            feet.append(LimbTarget("clamber", point, twist=0.6 * arc + 0.2))
        hands = list(swinging_arms(0.0, 0.0))
        for hand in HANDS:
            if math.dist(context.body.keyjoints[hand], tips[hand]) < LETTING_GO * context.arm:
                hands[hand] = context.reaching(hand, "edge", tips[hand])._replace(twist=-0.3)
        context.pose(AnimationPose((hands[0], hands[1]), (feet[0], feet[1]), PITCH))
