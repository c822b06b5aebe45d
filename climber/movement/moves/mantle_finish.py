"""The end of a muscle-up: with the chest over the edge, a foot comes up and takes the weight."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import HANDS, TICK, Array
from climber.movement.animation.gait import SOLE
from climber.movement.animation.poses import Gesture, Place, swinging_arms
from climber.movement.context import Rig
from climber.movement.headings import UP, heading_of, smooth
from climber.movement.motor.motor import Carry
from climber.movement.sensing.edges import Edge

RISING = 1.0  # m/s
LEAST_SECONDS = 0.4
# For the URDF's body, in metres in from the edge and above it.
CROUCH = (0.1, 0.56)  # where the centre of mass ends
TOES = (0.16, 0.06)  # in from it, of the first foot and the second
STEPS = ((0.0, 0.6), (0.35, 1.0))  # the shares of the time in which each foot comes up
CLEAR = 0.2  # out from it, and over it, that the centre of mass passes
KNEE_OUT = 0.3  # that a foot swings to its side, to get round the edge
PITCH = 1.0  # radians


@dataclass
class Clamber:
    """Its places are as their carrier stands at rest."""

    carrier: int
    edge: Array
    inward: Array  # a point a metre in from the edge
    start: Array  # (5, 3): the four tips, then the centre of mass
    seconds: float
    share: float = 0.0

    @classmethod
    def over(cls, rig: Rig, edge: Edge) -> "Clamber":
        carrier, at_rest = edge.top.carrier, rig.senses.at_rest
        start = np.array([at_rest(carrier, p) for p in (*rig.ragdoll.body.tips, rig.position)])
        seconds = (edge.point[2] + CROUCH[1] * rig.scale - rig.position[2]) / RISING
        lip, inward = (at_rest(carrier, point) for point in (edge.point, edge.point - edge.out))
        return cls(carrier, lip, inward, start, max(seconds, LEAST_SECONDS))

    def act(self, rig: Rig) -> None:
        self.share = share = min(1.0, self.share + TICK / self.seconds)
        edge, inward, *tips, centre = (
            rig.senses.now(self.carrier, point) for point in (self.edge, self.inward, *self.start)
        )
        inward, scale = inward - edge, rig.scale
        way = edge + scale * (CROUCH[0] * inward + CROUCH[1] * UP) - centre
        # Up first, at the speed that the arms left it with, and then in.
        centre = centre + way * (UP * share * (1.5 - share / 2) + (1 - UP) * smooth(share))
        # Until it is over the edge, it keeps out from under it.
        low = smooth(1 - (centre - edge)[2] / (2 * CLEAR * scale)) * smooth(share * 4)
        centre = centre - inward * low * max(0.0, (centre - edge) @ inward + CLEAR * scale)
        carried = rig.senses.motion(self.carrier, centre)[0]
        rig.carry(Carry(carried + (centre - rig.position) / TICK / 2))
        rig.puppet.turn(heading_of(inward))

        right, feet = np.array([inward[1], -inward[0], 0.0]), []
        for side, (begin, end), toe, tip in zip((-1, 1), STEPS, TOES, tips[2:], strict=True):
            step = min(1.0, max(0.0, (share - begin) / (end - begin)))
            way = edge + scale * (toe * inward + 0.16 * side * right) + SOLE * UP - tip
            up, over = smooth(step / 0.75), smooth((step - 0.55) / 0.45)
            arc = math.sin(math.pi * step) * scale
            point = tip + way * (UP * up + (1 - UP) * over)
            point += arc * (KNEE_OUT * side * right + 0.08 * UP - 0.1 * inward * (1 - over))
            feet.append(Place("clamber", point, twist=0.6 * arc + 0.2))
        hands = list(swinging_arms(0.0, 0.0))
        for hand in HANDS:
            if math.dist(rig.ragdoll.body.keyjoints[hand], tips[hand]) < 0.9 * scale:
                hands[hand] = rig.reaching(hand, "edge", tips[hand])._replace(twist=-0.3)
        rig.pose(Gesture((hands[0], hands[1]), (feet[0], feet[1]), PITCH))
