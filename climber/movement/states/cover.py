"""With the back to a wall that is tagged for it."""

import math
from dataclasses import dataclass

from climber.base.terms import TICK, Array
from climber.base.vectors import UP, clamp, length
from climber.movement.animation.poses import AnimationPose, LimbTarget
from climber.movement.context import Context
from climber.movement.headings import heading_of, rightward, turn_to
from climber.movement.moves.leg_spring import LegSpring
from climber.movement.sensing.probes import Surface
from climber.movement.state import State
from climber.movement.states.ground import Ground

HEAD_ON = math.cos(math.radians(30))
PUSHING = 0.2  # of the stick, toward the wall, that keeps the climber there
SIDEWAYS = 0.3  # of it, along the wall, that shuffles
# For the reference body, in metres.
FELT_AT = 0.6  # above the floor
TOUCHING = 0.34  # from the centre of mass
STANDOFF = 0.26
EDGE = 0.26  # that the centre of mass stays back from the wall's end
HEAD_ROOM = 0.12  # by which the head stays under the top
CROUCHES = (0.06, 0.42)  # behind a tall wall, and at most
HEAD_DROP = 1.35  # that the head goes down for each metre of crouch, with the stoop
DUCKING = 0.7  # along the wall, from which a lower part is ducked for
LIP = 0.04  # behind the face, where its height is taken
STOOP = 1.2  # radians forward for each metre of crouch
FEET_BACK = 0.5  # m for each metre of crouch, or the hips would run out of range and splay
CLOSING = 8.0  # 1/s
SPEEDING = 8.0  # m/s²
TURNING = 0.4  # of the way round that a tick takes
PEEK = 0.5  # radians
PEEKING = 5.0  # 1/s
STEP_OUT = 1.2  # m/s


@dataclass(kw_only=True)
class Cover(State):
    name = "cover"
    normal: Array
    legs: LegSpring
    peek: float = 0.0  # -1 to 1: round the edge on the climber's left, or right

    @classmethod
    def pushed(cls, context: Context, state: State) -> "Cover | None":
        assert isinstance(state, Ground)
        pushed = context.stick.direction
        if not length(pushed) or context.floor is None or not context.motor.motion.upright:
            return None
        way = pushed / length(pushed)
        wall = _wall(context, context.position, way, TOUCHING * context.scale / HEAD_ON)
        if wall is None or wall.distance > TOUCHING * context.scale or -way @ wall.normal < HEAD_ON:
            return None
        if -pushed @ wall.normal < PUSHING:
            return None
        return cls(normal=wall.normal, legs=state.legs)

    @staticmethod
    def left(context: Context, state: State) -> Ground | None:
        assert isinstance(state, Cover)
        if state.over or -context.stick.direction @ state.normal < PUSHING:
            return Ground(legs=state.legs, out=STEP_OUT * state.normal)
        return None

    def act(self, context: Context) -> None:
        assert context.floor is not None
        scale = context.scale
        legs = self.legs
        wall = _wall(context, context.position, -self.normal, 2 * TOUCHING * scale)
        self.normal = wall.normal if wall else self.normal
        self.over = wall is None
        heading = heading_of(self.normal)
        right = rightward(heading)
        velocity = legs.velocity(context)
        push = float(context.stick.direction @ right)
        way = math.copysign(1, push) * (abs(push) > SIDEWAYS)
        # It looks as far along the wall as it needs to stop.
        speed = float(velocity @ right)
        ahead = context.position + way * (EDGE * scale + speed**2 / (2 * SPEEDING)) * right
        at_edge = bool(way) and _wall(context, ahead, -self.normal, 2 * TOUCHING * scale) is None
        turned = abs(turn_to(context.animator.heading, heading)) < math.pi / 3
        wanted = way * context.parameters.cover_speed * (turned and not at_edge)
        speed += clamp(wanted - speed, -SPEEDING * TICK, SPEEDING * TICK)
        away = CLOSING * (STANDOFF * scale - wall.distance) if wall else 0.0
        legs.move(
            context,
            context.floor,
            speed * right + away * self.normal,
            self._crouch(context, way * right),
        )

        context.animator.turn(heading, TURNING)
        self.peek += PEEKING * TICK * (way * at_edge - self.peek)
        stoop = max(0.0, legs.sink / scale - CROUCHES[0])
        hands = [LimbTarget("cover", (0.31 + 0.4 * stoop, -0.17 + 0.8 * stoop, -0.86), -0.4)] * 2
        if abs(self.peek) > 0.3:
            hands[self.peek < 0] = LimbTarget("peek", (-0.16, 0.41, -0.31), -0.3)
        surface = legs.walking_surface(context, context.floor, wider=1.0, back=FEET_BACK * stoop)
        context.pose(AnimationPose((hands[0], hands[1]), surface, STOOP * stoop, PEEK * self.peek))

    def _crouch(self, context: Context, going: Array) -> float:
        """The metres of crouch that hide the head, here and a little further on, if any can."""
        assert context.floor is not None
        height = context.model.height
        scale = context.scale
        crouch = 0.0
        for place in (context.floor.point, context.floor.point + DUCKING * going):
            over = place + (height + HEAD_ROOM) * UP
            if not context.probes.wall(over, -self.normal, 2 * TOUCHING * scale):
                top = context.probes.ray(over - (STANDOFF * scale + LIP) * self.normal, -UP, height)
                crouch = max(crouch, top.distance / HEAD_DROP if top else 0.0)
        return clamp(crouch, CROUCHES[0] * scale, CROUCHES[1] * scale)


def _wall(context: Context, centre: Array, way: Array, within: float) -> Surface | None:
    assert context.floor is not None
    start = centre * (1 - UP) + (context.floor.point[2] + FELT_AT * context.scale) * UP
    wall = context.probes.wall(start, way, within)
    return wall if wall and "cover" in wall.tags else None
