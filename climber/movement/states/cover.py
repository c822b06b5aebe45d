"""With the back to a wall that is tagged for it."""

import math
from dataclasses import dataclass

from climber.base.terms import TICK, Array
from climber.movement.animation.poses import Gesture, Place
from climber.movement.context import Rig
from climber.movement.headings import UP, clamp, heading_of, rightward, turn_to
from climber.movement.motor.leg_spring import Footing
from climber.movement.sensing.probes import Surface
from climber.movement.state import State
from climber.movement.states.ground import Ground

HEAD_ON = math.cos(math.radians(30))
PUSHING = 0.2  # of the stick, toward the wall, that keeps the climber there
SIDEWAYS = 0.3  # of it, along the wall, that shuffles
# For the URDF's body, in metres.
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
    footing: Footing
    peek: float = 0.0  # -1 to 1: round the edge on the climber's left, or right

    @classmethod
    def pushed(cls, rig: Rig, state: State) -> "Cover | None":
        assert isinstance(state, Ground)
        wish = rig.stick.wish
        if not wish.any() or rig.floor is None or rig.carriage.motion.tucked:
            return None
        way = wish / math.hypot(*wish)
        wall = _wall(rig, rig.position, way, TOUCHING * rig.scale / HEAD_ON)
        if wall is None or wall.distance > TOUCHING * rig.scale or -way @ wall.normal < HEAD_ON:
            return None
        if -wish @ wall.normal < PUSHING:
            return None
        return cls(normal=wall.normal, footing=state.footing)

    @staticmethod
    def left(rig: Rig, state: State) -> Ground | None:
        assert isinstance(state, Cover)
        if state.over or -rig.stick.wish @ state.normal < PUSHING:
            return Ground(footing=state.footing, out=STEP_OUT * state.normal)
        return None

    def act(self, rig: Rig) -> None:
        assert rig.floor is not None
        scale, footing = rig.scale, self.footing
        wall = _wall(rig, rig.position, -self.normal, 2 * TOUCHING * scale)
        self.normal, self.over = wall.normal if wall else self.normal, wall is None
        heading = heading_of(self.normal)
        right, velocity = rightward(heading), footing.velocity(rig)
        push = float(rig.stick.wish @ right)
        way = math.copysign(1, push) * (abs(push) > SIDEWAYS)
        # It looks as far along the wall as it needs to stop.
        speed = float(velocity @ right)
        ahead = rig.position + way * (EDGE * scale + speed**2 / (2 * SPEEDING)) * right
        at_edge = bool(way) and _wall(rig, ahead, -self.normal, 2 * TOUCHING * scale) is None
        turned = abs(turn_to(rig.puppet.heading, heading)) < math.pi / 3
        wanted = way * rig.rules.cover_speed * (turned and not at_edge)
        speed += clamp(wanted - speed, -SPEEDING * TICK, SPEEDING * TICK)
        away = CLOSING * (STANDOFF * scale - wall.distance) if wall else 0.0
        footing.carry(
            rig, rig.floor, speed * right + away * self.normal, self._crouch(rig, way * right)
        )

        rig.puppet.turn(heading, TURNING)
        self.peek += PEEKING * TICK * (way * at_edge - self.peek)
        stoop = max(0.0, footing.sink / scale - CROUCHES[0])
        hands = [Place("cover", (0.2 + stoop / 4, -0.12 + stoop / 2, -0.54 + stoop / 3), -0.4)] * 2
        if abs(self.peek) > 0.3:
            hands[self.peek < 0] = Place("peek", (-0.1, 0.26, -0.2), -0.3)
        tread = footing.tread(rig, rig.floor, wider=1.0, back=FEET_BACK * stoop)
        rig.pose(Gesture((hands[0], hands[1]), tread, STOOP * stoop, PEEK * self.peek))

    def _crouch(self, rig: Rig, going: Array) -> float:
        """Low enough to hide the head, here and a little further on, if the body gets so low."""
        assert rig.floor is not None
        height, scale, crouch = rig.ragdoll.skeleton.height, rig.scale, 0.0
        for place in (rig.floor.point, rig.floor.point + DUCKING * going):
            over = place + (height + HEAD_ROOM) * UP
            if not rig.senses.wall(over, -self.normal, 2 * TOUCHING * scale):
                top = rig.senses.ray(over - (STANDOFF * scale + LIP) * self.normal, -UP, height)
                crouch = max(crouch, top.distance / HEAD_DROP if top else 0.0)
        return clamp(crouch, CROUCHES[0] * scale, CROUCHES[1] * scale)


def _wall(rig: Rig, centre: Array, way: Array, within: float) -> Surface | None:
    assert rig.floor is not None
    start = centre * (1 - UP) + (rig.floor.point[2] + FELT_AT * rig.scale) * UP
    wall = rig.senses.wall(start, way, within)
    return wall if wall and "cover" in wall.tags else None
