"""Running along a wall at one side."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import UP, clamp
from climber.energy.ledger import JUMP
from climber.movement.animation.gait import WalkingSurface
from climber.movement.animation.poses import AnimationPose, LimbTarget, chest_twist, swinging_arms
from climber.movement.context import Context
from climber.movement.headings import heading_of, rightward
from climber.movement.motor import Impulse, MotorCommand
from climber.movement.moves.running import top_speed
from climber.movement.state import State

# Degrees by which the body faces toward the wall, from along it. More is head-on.
TOWARD = (2.0, 50.0)
TOWARD_CLING = 25.0  # from this, a jump at a cling wall sticks to it
LEAST_SPEED = 1.0  # m/s along the wall
BLOCKED_AFTER = 0.25  # s, from which a run that is slower than that has met something
# For the reference body, in metres.
STANDOFF = 0.5
FEET_BELOW = (0.72, 0.82)  # the centre of mass: the foot next to the wall, and the other
TRAVEL = 0.6
CLOSING = 7.0  # 1/s
MOST_CLOSING = 40.0  # m/s²
LEAN = 0.38  # radians away from the wall


@dataclass(kw_only=True)
class WallRun(State):
    name = "wall_run"
    normal: Array
    side: int  # 1 with the wall on the right

    @classmethod
    def beside(cls, context: Context, state: State) -> "WallRun | None":
        if context.memory.ran_wall or state.over:
            return None
        reach = context.parameters.wall_run_reach
        for side in (1, -1):
            way = side * rightward(context.animator.heading)
            wall = context.probes.wall(
                context.position, way, reach / math.cos(math.radians(TOWARD[1]))
            )
            if wall is None or wall.distance > reach:
                continue
            toward = math.degrees(math.asin(clamp(-float(context.facing @ wall.normal), -1, 1)))
            clings = "cling" in wall.tags
            if clings and context.memory.course is not None:
                continue
            run = cls(normal=wall.normal, side=side)
            moving = (
                context.velocity @ run.along > LEAST_SPEED
                or context.stick.direction @ run.along > 0
            )
            if moving and TOWARD[0] <= toward < (TOWARD_CLING if clings else TOWARD[1]):
                context.memory.ran_wall = True
                context.memory.course = None
                return run
        return None

    @property
    def along(self) -> Array:
        return np.array([self.side * self.normal[1], -self.side * self.normal[0], 0.0])

    def act(self, context: Context) -> None:
        parameters = context.parameters
        probes = context.probes
        scale = context.scale
        within = max(parameters.wall_run_reach, STANDOFF * scale) * 1.1
        wall = probes.wall(context.position, -self.normal, within)
        self.normal = wall.normal if wall else self.normal
        carried = probes.motion(wall.carrier if wall else 0, context.position)[0]
        velocity = context.velocity - carried
        along = self.along
        speed = float(velocity @ along)
        away = float(velocity @ self.normal)
        speed = max(speed, min(top_speed(context), speed + parameters.acceleration * TICK))
        closing = CLOSING * (STANDOFF * scale - wall.distance) if wall else 0.0
        away += clamp(closing - away, -MOST_CLOSING * TICK, MOST_CLOSING * TICK)
        rise = velocity[2] - parameters.wall_run_gravity * parameters.gravity * TICK
        lift = None if self.ticks else Impulse(JUMP, carried + parameters.wall_run_lift * UP, UP)
        context.move(
            MotorCommand(carried + speed * along + away * self.normal + rise * UP, lift, wall)
        )

        context.animator.turn(heading_of(along), 1 - math.exp(-parameters.wall_run_easing * TICK))
        velocity = context.velocity - carried
        seconds = (self.ticks + 1) * TICK
        distance = (
            float((context.position - wall.point) @ self.normal) if wall else STANDOFF * scale
        )
        homes = context.position - distance * self.normal
        homes = homes + np.outer(FEET_BELOW[:: -self.side], -scale * UP) + 0.08 * along
        over = velocity - (velocity @ self.normal) * self.normal
        surface = WalkingSurface(
            homes, self.normal, over, wall.carrier if wall else 0, TRAVEL * scale, False
        )
        hands = list(swinging_arms(speed, context.animator.gait.phase))
        hands[self.side > 0] = LimbTarget("brush", (0.75, 0.35, -0.19))
        twist = chest_twist(speed, context.animator.gait.phase) / 2  # one arm swings
        context.pose(AnimationPose((hands[0], hands[1]), surface, 0.15, -self.side * LEAN, twist))

        blocked = seconds > BLOCKED_AFTER and velocity @ along < LEAST_SPEED
        ended = probes.wall(context.position, -self.normal, within) is None
        self.over = bool(ended or blocked or seconds > parameters.wall_run_seconds - TICK / 2)
