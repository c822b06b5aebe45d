"""Running up a wall that was met head-on."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.movement.animation.gait import Tread
from climber.movement.animation.poses import Gesture, Place
from climber.movement.context import Rig
from climber.movement.headings import UP, clamp, heading_of, rightward
from climber.movement.motor.motor import Carry
from climber.movement.moves.ledge_catch import CLEARED, LOOKING, edge_ahead, hands_to
from climber.movement.state import State
from climber.movement.states.wall_run import TOWARD

# For the URDF's body, in metres.
FOOT_REACH = 0.55  # from the centre of mass to a wall that a foot can be put on
STANDOFF = 0.28
FEET_BELOW = 0.72
TRAVEL = 0.4
OVER_EDGE = 0.48  # that the shoulders rise past an edge which the feet would not get onto
MOST_LIFT = 3.0  # times gravity, and the most braking for such an edge
CLOSING = 8.0  # 1/s
TURNING = 0.3  # of the way round to the wall that a tick takes


@dataclass(kw_only=True)
class WallClimb(State):
    name = "wall_climb"
    normal: Array
    top: float  # m: the height that the centre of mass is making for
    braking: float = 1.0  # times gravity, at the most

    @classmethod
    def head_on(cls, rig: Rig, state: State) -> "WallClimb | None":
        rules, memory = rig.rules, rig.memory
        if memory.climbed_wall or state.over:
            return None
        within = FOOT_REACH * rig.scale + max(0.0, float(rig.velocity @ rig.facing)) * TICK
        wall = rig.senses.wall(rig.position, rig.facing, within)
        if wall is None or "cling" in wall.tags:
            return None
        square = -rig.facing @ wall.normal >= math.sin(math.radians(TOWARD[1]))
        going = rig.velocity @ wall.normal < -1 or rig.stick.wish @ wall.normal < 0
        top = memory.take_off + rules.wall_climb_height * rules.jump_height
        apex = rig.position[2] + rig.velocity[2] ** 2 / (2 * rules.gravity)
        if not (square and going and apex < top):
            return None
        memory.climbed_wall, memory.course = True, None
        return cls(normal=wall.normal, top=top)

    def act(self, rig: Rig) -> None:
        rules, scale = rig.rules, rig.scale
        # The feet are under the centre of mass, and still have a wall when it has passed the top.
        wall = rig.senses.wall(rig.position - FEET_BELOW * scale * UP, -self.normal, scale)
        wall = wall or rig.senses.wall(rig.position, -self.normal, scale)
        carried = rig.senses.motion(wall.carrier if wall else 0, rig.position)[0] * (1 - UP)
        rise, sinking = float(rig.velocity[2]), rules.gravity / max(rules.wall_climb_height, 1)
        wanted = math.sqrt(2 * sinking * max(0.0, self.top - rig.position[2])) - sinking * TICK
        pull = rules.gravity * TICK
        rise += clamp(wanted - rise, -self.braking * pull, MOST_LIFT * pull)
        distance = wall.distance if wall else STANDOFF * scale
        away = CLOSING * (STANDOFF * scale - distance)
        rig.carry(Carry(carried + away * self.normal + rise * UP, None, wall))

        rig.puppet.turn(heading_of(-self.normal), TURNING)
        right = rightward(heading_of(-self.normal))
        on_wall = rig.position - (distance + away * TICK) * self.normal
        homes = on_wall + scale * (np.outer((-0.12, 0.12), right) - FEET_BELOW * UP)
        carrier = wall.carrier if wall else 0
        tread = Tread(homes, self.normal, rig.velocity[2] * UP, carrier, TRAVEL * scale, False)
        paw = 0.15 * math.cos(math.tau * rig.puppet.stride.phase)
        hands = Place("paw", (0.08, 0.3, 0.3 - paw), 0.4), Place("paw", (0.08, 0.3, 0.3 + paw), 0.4)
        edges = edge_ahead(rig, LOOKING)
        rig.pose(Gesture(hands_to(rig, edges) if edges else hands, tread))
        if edges:
            self._stop_for(rig, float(edges[0].point[2]))
        self.over = bool(wall is None or rig.velocity[2] <= pull / 100)

    def _stop_for(self, rig: Rig, edge: float) -> None:
        """Or the shoulders would pass a low edge before the hands had shut on it."""
        shoulders = rig.ragdoll.body.keyjoints[:2, 2].mean()
        highest = float(rig.position[2] + edge + OVER_EDGE * rig.scale - shoulders)
        if highest < self.top < edge + CLEARED * rig.scale:
            self.top, self.braking = highest, MOST_LIFT
