"""Running up a wall that was met head-on."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import UP, clamp
from climber.movement.animation.gait import WalkingSurface
from climber.movement.animation.poses import AnimationPose, LimbTarget
from climber.movement.context import Context
from climber.movement.headings import heading_of, rightward
from climber.movement.motor import MotorCommand
from climber.movement.moves.ledge_catch import CLEARED, LOOKING, edge_ahead, hands_to
from climber.movement.state import State
from climber.movement.states.wall_run import TOWARD

# For the reference body, in metres.
FOOT_REACH = 0.55  # from the centre of mass to a wall that a foot can be put on
STANDOFF = 0.28
FEET_BELOW = 0.72
TRAVEL = 0.4
OVER_EDGE = 0.48  # that the shoulders rise past an edge which the feet would not get onto
MOST_LIFT = 3.0  # times gravity, and the most braking for such an edge
CLOSING = 8.0  # 1/s
MOST_SECONDS = 1.55  # a run that takes longer is a body that scrapes up the wall
TURNING = 0.3  # of the way round to the wall that a tick takes


@dataclass(kw_only=True)
class WallClimb(State):
    name = "wall_climb"
    normal: Array
    top: float  # m: the height that the centre of mass is making for
    braking: float = 1.0  # times gravity, at the most

    @classmethod
    def head_on(cls, context: Context, state: State) -> "WallClimb | None":
        parameters = context.parameters
        memory = context.memory
        if memory.climbed_wall or state.over:
            return None
        within = (
            FOOT_REACH * context.scale + max(0.0, float(context.velocity @ context.facing)) * TICK
        )
        wall = context.probes.wall(context.position, context.facing, within)
        if wall is None or "cling" in wall.tags:
            return None
        square = -context.facing @ wall.normal >= math.sin(math.radians(TOWARD[1]))
        going = context.velocity @ wall.normal < -1 or context.stick.direction @ wall.normal < 0
        top = memory.take_off + parameters.wall_climb_height * parameters.jump_height
        apex = context.position[2] + context.velocity[2] ** 2 / (2 * parameters.gravity)
        if not (square and going and apex < top):
            return None
        memory.climbed_wall = True
        memory.course = None
        return cls(normal=wall.normal, top=top)

    def act(self, context: Context) -> None:
        parameters = context.parameters
        scale = context.scale
        # The feet are under the centre of mass, and still have a wall when it has passed the top.
        wall = context.probes.wall(context.position - FEET_BELOW * scale * UP, -self.normal, scale)
        wall = wall or context.probes.wall(context.position, -self.normal, scale)
        carried = context.probes.motion(wall.carrier if wall else 0, context.position)[0] * (1 - UP)
        rise = float(context.velocity[2])
        sinking = parameters.gravity / max(parameters.wall_climb_height, 1)
        wanted = math.sqrt(2 * sinking * max(0.0, self.top - context.position[2])) - sinking * TICK
        pull = parameters.gravity * TICK
        rise += clamp(wanted - rise, -self.braking * pull, MOST_LIFT * pull)
        distance = wall.distance if wall else STANDOFF * scale
        away = CLOSING * (STANDOFF * scale - distance)
        context.move(MotorCommand(carried + away * self.normal + rise * UP, None, wall))

        context.animator.turn(heading_of(-self.normal), TURNING)
        right = rightward(heading_of(-self.normal))
        on_wall = context.position - (distance + away * TICK) * self.normal
        homes = on_wall + scale * (np.outer((-0.12, 0.12), right) - FEET_BELOW * UP)
        carrier = wall.carrier if wall else 0
        surface = WalkingSurface(
            homes, self.normal, context.velocity[2] * UP, carrier, TRAVEL * scale, False
        )
        paw = 0.24 * math.cos(math.tau * context.animator.gait.phase)
        hands = (
            LimbTarget("paw", (0.13, 0.45, 0.47 - paw), 0.4),
            LimbTarget("paw", (0.13, 0.45, 0.47 + paw), 0.4),
        )
        edges = edge_ahead(context, LOOKING)
        context.pose(AnimationPose(hands_to(context, edges) if edges else hands, surface))
        if edges:
            self._stop_for(context, float(edges[0].point[2]))
        has_stopped = context.velocity[2] <= pull / 100 or self.ticks * TICK > MOST_SECONDS
        self.over = bool(wall is None or has_stopped)

    def _stop_for(self, context: Context, edge: float) -> None:
        """Brake for a low edge, or the shoulders would pass it before the hands had shut on it."""
        shoulders = context.body.keyjoints[:2, 2].mean()
        highest = float(context.position[2] + edge + OVER_EDGE * context.scale - shoulders)
        if highest < self.top < edge + CLEARED * context.scale:
            self.top = highest
            self.braking = MOST_LIFT
