"""Rising, from the ground or off a wall."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.energy.ledger import JUMP
from climber.movement.context import Rig
from climber.movement.headings import UP, ahead, flat, heading_of
from climber.movement.motor.flight import fly
from climber.movement.motor.motor import Kick
from climber.movement.state import State
from climber.movement.states.wall_cling import WallCling
from climber.movement.states.wall_run import WallRun

WALL_JUMP_SLOPE = math.radians(45)  # up, or down
LOOKING_DOWN = 0.5  # the view's part along straight down, past which a wall jump goes down
KICK_OFF = 0.6  # of a jump's speed: away from the wall, out of a run along it or up it
LEAP = (0.7, 0.6)  # of a jump's speed, away and up, from holds
LETTING_GO = 0.4  # s after which an edge can be caught again


@dataclass(kw_only=True)
class Jump(State):
    name = "jump"
    kick: Kick

    @classmethod
    def start(cls, rig: Rig, velocity: Array, axes: Array | None = None) -> "Jump":
        rig.stick.use_press()
        rig.memory.take_off = float(rig.position[2])
        return cls(kick=Kick(JUMP, velocity, np.ones(3) if axes is None else axes))

    @classmethod
    def from_floor(cls, rig: Rig, state: State) -> "Jump | None":
        if not rig.stick.pressed(rig.rules.buffer_seconds) or rig.carriage.motion.tucked:
            return None
        carried = rig.senses.motion(rig.floor.carrier if rig.floor else 0, rig.position)[0]
        return cls.start(rig, carried + rig.rules.jump * UP, UP)

    @classmethod
    def in_coyote_time(cls, rig: Rig, state: State) -> "Jump | None":
        late = state.ticks * TICK > rig.rules.coyote_seconds + TICK / 2
        return None if late or not getattr(state, "off_edge", False) else cls.from_floor(rig, state)

    @classmethod
    def off_wall(cls, rig: Rig, state: State) -> "Jump | None":
        """Out of a wall run, with the speed along the wall kept."""
        assert isinstance(state, WallRun)
        if not rig.stick.pressed(0.0):
            return None
        along = rig.velocity - (rig.velocity @ state.normal) * state.normal
        return cls.start(rig, along * (1 - UP) + rig.rules.jump * (UP + KICK_OFF * state.normal))

    @classmethod
    def wall_jump(cls, rig: Rig, state: State) -> "Jump | None":
        assert isinstance(state, WallCling)
        stick, rules, normal = rig.stick, rig.rules, state.normal(rig)
        if not stick.pressed(rules.buffer_seconds):
            return None
        view = ahead(math.radians(stick.heading))
        side = 1 if view[0] * normal[1] - view[1] * normal[0] > -1e-6 else -1
        rig.memory.course = heading_of(-normal) + side * math.radians(rules.wall_jump_turn)
        view_heading = math.degrees(heading_of(normal)) - side * rules.wall_jump_view
        stick.swing = math.remainder(view_heading - stick.heading, 360)
        down = -math.sin(math.radians(stick.pitch)) > LOOKING_DOWN + 1e-9
        way = math.cos(WALL_JUMP_SLOPE) * ahead(rig.memory.course)
        way += math.sin(WALL_JUMP_SLOPE) * (-UP if down else UP)
        return cls.start(
            rig, rig.senses.motion(state.carrier, rig.position)[0] + rules.wall_jump * way
        )

    @classmethod
    def from_holds(cls, rig: Rig, state: State) -> "Jump | None":
        if not rig.stick.pressed(0.0) or not rig.ragdoll.anchors.held.any():
            return None
        away = flat(rig.stance.face[2])
        rig.take_up()
        rig.memory.empty_handed = LETTING_GO
        rig.memory.ran_wall = rig.memory.climbed_wall = True
        return cls.start(rig, rig.velocity + rig.rules.jump * (LEAP[0] * away + LEAP[1] * UP))

    def act(self, rig: Rig) -> None:
        fly(rig, None if self.ticks else self.kick)
        self.over = bool(rig.velocity[2] <= rig.rules.gravity * TICK / 100)
