"""The end of a muscle-up: a press to straight arms, one foot up, a rock over it, and standing."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import FEET, HANDS, TICK, Array
from climber.base.vectors import UP, at_most, clamp, interpolate, smoothstep
from climber.movement.animation.gait import SOLE
from climber.movement.animation.poses import AnimationPose, LimbTarget
from climber.movement.context import Context
from climber.movement.headings import heading_of
from climber.movement.motor import MotorCommand
from climber.movement.sensing.edges import Edge, edge_near

RISING = 1.0  # m/s of the press
LEAST_PRESS = 0.2  # s
# Times are in seconds from the end of the press, and lengths in metres for the reference body.
# The centre of mass: when, toward the first foot, in from the edge and over it. Then the pitch.
WAY = np.array(
    [
        (0.0, 0.0, -0.2, 0.27, 1.0),
        (0.28, 0.02, -0.13, 0.36, 1.05),
        (0.52, 0.22, 0.05, 0.5, 1.0),
        (0.7, 0.26, 0.09, 0.7, 0.6),
        (0.85, 0.26, 0.1, 0.88, 0.2),
    ]
).T
ROLLS = (0.28, 0.28, 0.08, 0.0, 0.0)  # radians away from the first foot then, which lifts its hip
SMOOTHING = np.linspace(-0.07, 0.07, 5)  # s to each side, over which the way's corners are rounded
STEPS = ((-0.14, 0.26), (0.4, 0.78))  # when the first foot and the second leave and arrive
TOES = ((0.47, 0.15), (0.09, 0.2))  # of each: toward the first foot's side, and in from the edge
SWINGS = (0.1, 0.14)  # that each goes out to its side, to get round the edge
KNEE_OUT = 0.6  # radians more, in the middle of a step
TURN_OUT = (0.55, 0.2)  # radians, of each on the top
NARROW = 0.45  # of the distances to the side, where the edge has no room for more
CLEAR = 0.2  # out from the edge, and over it, that the centre of mass passes
HEADROOM, CROUCHED = 1.9, 0.56  # under a roof lower than the first, it rises only to the second
TRAILING = 0.93  # of its reach, at which a leg's toe drags up the face
# By the pitch: arm's lengths ahead of its shoulder and under it, of a hand that has left the top.
FREE_HAND = ((0.2, 0.8), (0.3, 0.65)), ((0.2, 0.8), (0.85, 0.55))
LETTING_GO = 0.84  # arm's lengths from a shoulder to the edge: straight, with the wrist bent back


@dataclass
class MantleFinish:
    """The step up onto a top. Its points are stored as their carrier stands at rest."""

    carrier: int
    edge: Array
    inward: Array  # a point a metre in from the edge
    start: Array  # (5, 3): the four tips, then the centre of mass
    press: float  # s
    aside: float  # the share of the way's distances to the side, and negative to the left
    highest: float  # m over the edge, of the centre of mass
    pressing: list[bool]  # whether each palm is still down
    seconds: float = 0.0

    @classmethod
    def over(cls, context: Context, edge: Edge) -> "MantleFinish":
        carrier = edge.top.carrier
        probes = context.probes
        scale = context.scale
        tips = context.body.tips
        start = np.array([probes.at_rest(carrier, p) for p in (*tips, context.position)])
        press = max((edge.point[2] + WAY[3, 0] * scale - context.position[2]) / RISING, LEAST_PRESS)
        lip, inward = (probes.at_rest(carrier, p) for p in (edge.point, edge.point - edge.out))
        higher = 1.0 if tips[FEET[1], 2] > tips[FEET[0], 2] else -1.0
        sides = (side for side in (higher, -higher) if _has_room_beside(context, edge, side))
        roof = probes.ray(edge.point + CLEAR * (UP - edge.out), UP, HEADROOM * scale - CLEAR)
        highest = CROUCHED * scale if roof else math.inf
        aside = next(sides, NARROW * higher)
        return cls(carrier, lip, inward, start, press, aside, highest, [True, True])

    @property
    def done(self) -> bool:
        return bool(self.seconds - self.press >= WAY[0, -1])

    def act(self, context: Context) -> None:
        self.seconds += TICK
        edge, inward, *tips, start = (
            context.probes.now(self.carrier, point)
            for point in (self.edge, self.inward, *self.start)
        )
        inward = inward - edge
        right = np.array([inward[1], -inward[0], 0.0])
        scale = context.scale
        axes = scale * np.array([self.aside * right, inward, UP])
        times = self.seconds - self.press + SMOOTHING
        *place, pitch = (float(np.interp(times, WAY[0], row).mean()) for row in WAY[1:])
        centre = edge + place @ axes
        centre[2] = min(centre[2], edge[2] + self.highest)
        # Up first, at the speed that the arms left it with, and then in.
        share = min(1.0, self.seconds / self.press)
        shares = UP * share * (1.3 - 0.3 * share) + (1 - UP) * smoothstep(share)
        centre = start + (centre - start) * shares
        # Until it is over the edge, it keeps out from under it.
        low = smoothstep(1 - (centre - edge)[2] / (2 * CLEAR * scale)) * smoothstep(share * 2)
        centre = centre - inward * low * max(0.0, (centre - edge) @ inward + CLEAR * scale)
        carried = context.probes.motion(self.carrier, centre)[0]
        context.move(MotorCommand(carried + (centre - context.position) / TICK / 2))
        context.animator.turn(heading_of(inward))

        ahead, down = (interpolate(pitch, *row) for row in FREE_HAND)
        free = context.body.keyjoints[:2] + context.arm * (ahead * inward - down * UP)
        hands = [LimbTarget("free", point, -0.15) for point in free]
        for hand in HANDS:
            span = math.dist(context.body.keyjoints[hand], tips[hand]) / context.arm
            self.pressing[hand] &= span < LETTING_GO or times[0] < 0
            if self.pressing[hand]:
                hands[hand] = context.reaching(hand, "edge", tips[hand])._replace(twist=-0.3)
        roll = -self.aside * float(np.interp(times, WAY[0], ROLLS).mean())
        feet = [self._foot(context, foot, tips[foot], edge, axes) for foot in FEET]
        pitch = pitch if math.isinf(self.highest) else max(pitch, WAY[4, 2])
        context.pose(AnimationPose((hands[0], hands[1]), (feet[0], feet[1]), pitch, roll))

    def _foot(
        self, context: Context, foot: int, tip: Array, edge: Array, axes: Array
    ) -> LimbTarget:
        """A foot stays where it was until its turn, and then goes up and over the edge."""
        order = int((foot == FEET[1]) != (self.aside > 0))
        begin, end = STEPS[order]
        step = clamp((self.seconds - self.press - begin) / (end - begin), 0, 1)
        hip = context.body.keyjoints[foot]
        tip = hip + at_most(tip - hip, TRAILING * float(context.model.reach[foot]))
        way = edge + TOES[order] @ axes[:2] + SOLE * UP - tip
        up = smoothstep(step / 0.7)
        over = smoothstep((step - 0.55) / 0.45)
        arc = math.sin(math.pi * step)
        point = tip + way * (UP * up + (1 - UP) * over)
        point += arc * np.array([SWINGS[order] * (1 - 2 * order), -0.1 * (1 - over), 0.08]) @ axes
        if not order:  # out to the side early, so that the knee passes the arm
            point += (up - over) * (way @ axes[0]) * axes[0] / (axes[0] @ axes[0])
        return LimbTarget(
            "high step", point, twist=0.2 + KNEE_OUT * arc + (TURN_OUT[order] - 0.2) * step
        )


def _has_room_beside(context: Context, edge: Edge, side: float) -> bool:
    """Whether the edge goes on, level and clear, to where a foot and its knee would be."""
    way = side * edge.right
    span = TOES[0][0] * context.scale
    there = edge_near(context.probes, edge.point + span * way, edge.out)
    if there is None or math.dist(there.point, edge.point + span * way) > 2 * SOLE:
        return False
    return context.probes.ray(edge.point + CLEAR * UP, way, 2 * span) is None
