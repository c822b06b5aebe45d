"""Running along a wall at one side."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.energy.ledger import JUMP
from climber.movement.animation.gait import Tread
from climber.movement.animation.poses import Gesture, Place, swinging_arms
from climber.movement.context import Rig
from climber.movement.headings import UP, clamp, heading_of, rightward
from climber.movement.motor.motor import Carry, Kick
from climber.movement.motor.running import top_speed
from climber.movement.state import State

# Degrees by which the body faces toward the wall, from along it. More is head-on.
TOWARD = (2.0, 50.0)
TOWARD_CLING = 25.0  # from this, a jump at a cling wall sticks to it
LEAST_SPEED = 1.0  # m/s along the wall
BLOCKED_AFTER = 0.25  # s, from which a run that is slower than that has met something
# For the URDF's body, in metres.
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
    def beside(cls, rig: Rig, state: State) -> "WallRun | None":
        if rig.memory.ran_wall or state.over:
            return None
        reach = rig.rules.wall_run_reach
        for side in (1, -1):
            way = side * rightward(rig.puppet.heading)
            wall = rig.senses.wall(rig.position, way, reach / math.cos(math.radians(TOWARD[1])))
            if wall is None or wall.distance > reach:
                continue
            toward = math.degrees(math.asin(clamp(-float(rig.facing @ wall.normal), -1, 1)))
            clings = "cling" in wall.tags
            if clings and rig.memory.course is not None:
                continue
            run = cls(normal=wall.normal, side=side)
            moving = rig.velocity @ run.along > LEAST_SPEED or rig.stick.wish @ run.along > 0
            if moving and TOWARD[0] <= toward < (TOWARD_CLING if clings else TOWARD[1]):
                rig.memory.ran_wall, rig.memory.course = True, None
                return run
        return None

    @property
    def along(self) -> Array:
        return np.array([self.side * self.normal[1], -self.side * self.normal[0], 0.0])

    def act(self, rig: Rig) -> None:
        rules, senses, scale = rig.rules, rig.senses, rig.scale
        within = max(rules.wall_run_reach, STANDOFF * scale) * 1.1
        wall = senses.wall(rig.position, -self.normal, within)
        self.normal = wall.normal if wall else self.normal
        carried = senses.motion(wall.carrier if wall else 0, rig.position)[0]
        velocity, along = rig.velocity - carried, self.along
        speed, away = float(velocity @ along), float(velocity @ self.normal)
        speed = max(speed, min(top_speed(rig), speed + rules.acceleration * TICK))
        closing = CLOSING * (STANDOFF * scale - wall.distance) if wall else 0.0
        away += clamp(closing - away, -MOST_CLOSING * TICK, MOST_CLOSING * TICK)
        rise = velocity[2] - rules.wall_run_gravity * rules.gravity * TICK
        lift = None if self.ticks else Kick(JUMP, carried + rules.wall_run_lift * UP, UP)
        rig.carry(Carry(carried + speed * along + away * self.normal + rise * UP, lift, wall))

        rig.puppet.turn(heading_of(along), 1 - math.exp(-rules.wall_run_easing * TICK))
        velocity, seconds = rig.velocity - carried, (self.ticks + 1) * TICK
        distance = float((rig.position - wall.point) @ self.normal) if wall else STANDOFF * scale
        homes = rig.position - distance * self.normal
        homes = homes + np.outer(FEET_BELOW[:: -self.side], -scale * UP) + 0.08 * along
        over = velocity - (velocity @ self.normal) * self.normal
        tread = Tread(homes, self.normal, over, wall.carrier if wall else 0, TRAVEL * scale, False)
        hands = list(swinging_arms(speed, rig.puppet.stride.phase))
        hands[self.side > 0] = Place("brush", (0.5, 0.22, -0.12))
        rig.pose(Gesture((hands[0], hands[1]), tread, 0.15, -self.side * LEAN))

        blocked = seconds > BLOCKED_AFTER and velocity @ along < LEAST_SPEED
        ended = senses.wall(rig.position, -self.normal, within) is None
        self.over = bool(ended or blocked or seconds > rules.wall_run_seconds - TICK / 2)
