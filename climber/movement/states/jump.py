"""Rising, from the ground or off a wall."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import UP, level_direction
from climber.energy.ledger import JUMP
from climber.movement.context import Context
from climber.movement.headings import ahead, heading_of
from climber.movement.motor import Impulse
from climber.movement.moves.flight import fly
from climber.movement.state import State
from climber.movement.states.ground import Ground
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
    impulse: Impulse

    @classmethod
    def start(cls, context: Context, velocity: Array, axes: Array | None = None) -> "Jump":
        context.stick.use_press()
        context.memory.take_off = float(context.position[2])
        return cls(impulse=Impulse(JUMP, velocity, np.ones(3) if axes is None else axes))

    @classmethod
    def from_floor(cls, context: Context, state: State) -> "Jump | None":
        if (
            not context.stick.pressed(context.parameters.buffer_seconds)
            or not context.motor.motion.upright
            or (isinstance(state, Ground) and state.is_recovering(context))
        ):
            return None
        carried = context.probes.motion(
            context.floor.carrier if context.floor else 0, context.position
        )[0]
        return cls.start(context, carried + context.parameters.jump * UP, UP)

    @classmethod
    def in_coyote_time(cls, context: Context, state: State) -> "Jump | None":
        late = state.ticks * TICK > context.parameters.coyote_seconds + TICK / 2
        return (
            None
            if late or not getattr(state, "off_edge", False)
            else cls.from_floor(context, state)
        )

    @classmethod
    def off_wall(cls, context: Context, state: State) -> "Jump | None":
        """Out of a wall run, with the speed along the wall kept."""
        assert isinstance(state, WallRun)
        if not context.stick.pressed(0.0):
            return None
        along = context.velocity - (context.velocity @ state.normal) * state.normal
        return cls.start(
            context, along * (1 - UP) + context.parameters.jump * (UP + KICK_OFF * state.normal)
        )

    @classmethod
    def wall_jump(cls, context: Context, state: State) -> "Jump | None":
        assert isinstance(state, WallCling)
        stick = context.stick
        parameters = context.parameters
        normal = state.normal(context)
        if not stick.pressed(parameters.buffer_seconds):
            return None
        view = ahead(math.radians(stick.heading))
        side = 1 if view[0] * normal[1] - view[1] * normal[0] > -1e-6 else -1
        context.memory.course = heading_of(-normal) + side * math.radians(parameters.wall_jump_turn)
        view_heading = math.degrees(heading_of(normal)) - side * parameters.wall_jump_view
        stick.swing = math.remainder(view_heading - stick.heading, 360)
        down = -math.sin(math.radians(stick.pitch)) > LOOKING_DOWN + 1e-9
        way = math.cos(WALL_JUMP_SLOPE) * ahead(context.memory.course)
        way += math.sin(WALL_JUMP_SLOPE) * (-UP if down else UP)
        return cls.start(
            context,
            context.probes.motion(state.carrier, context.position)[0] + parameters.wall_jump * way,
        )

    @classmethod
    def from_holds(cls, context: Context, state: State) -> "Jump | None":
        if not context.stick.pressed(0.0) or not context.anchors.held.any():
            return None
        away = level_direction(context.target.face[2])
        context.switch_to_motor()
        context.memory.empty_handed = LETTING_GO
        context.memory.ran_wall = context.memory.climbed_wall = True
        return cls.start(
            context, context.velocity + context.parameters.jump * (LEAP[0] * away + LEAP[1] * UP)
        )

    def act(self, context: Context) -> None:
        fly(context, None if self.ticks else self.impulse)
        self.over = bool(context.velocity[2] <= context.parameters.gravity * TICK / 100)
