"""The state machine: every way from one state to another, and the tick that takes them."""

import copy
import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from climber.base.terms import TICK, Array
from climber.movement.context import Context, Memory
from climber.movement.motor import Motion
from climber.movement.moves.pull_on import pull_on
from climber.movement.state import State
from climber.movement.states.climb import Climb
from climber.movement.states.cover import Cover
from climber.movement.states.fall import Fall
from climber.movement.states.ground import Ground
from climber.movement.states.jump import Jump
from climber.movement.states.ledge import Ledge
from climber.movement.states.muscle_up import MuscleUp
from climber.movement.states.ragdoll import Ragdoll
from climber.movement.states.wall_climb import WallClimb
from climber.movement.states.wall_cling import WallCling
from climber.movement.states.wall_run import WallRun

Transition: TypeAlias = Callable[[Context, State], State | None]

_STANDING = (Ground, Cover)
_CATCHES = (Climb.caught, Ledge.caught)
_LANDINGS = (Ragdoll.hard_landing, Ground.landed)
_TUMBLES = (Ragdoll.gone_limp, Ragdoll.snagged)  # from any other state
_OFF_HOLDS = (Fall.let_go, Ragdoll.off_wall)

# The ways out of each state. The first that applies is taken, and at most one in a tick.
TRANSITIONS: dict[type[State], tuple[Transition, ...]] = {
    Ground: (Climb.caught, Jump.from_floor, Fall.off_floor, Cover.pushed),
    Jump: (*_CATCHES, WallCling.touched, WallClimb.head_on, WallRun.beside, Fall.when_over),
    Fall: (*_CATCHES, *_LANDINGS, Jump.in_coyote_time, WallCling.touched),
    WallRun: (Climb.caught, Ground.landed, Jump.off_wall, Fall.when_over),
    WallClimb: (*_CATCHES, Fall.when_over),
    WallCling: (*_CATCHES, Jump.wall_jump, Fall.dropped, Fall.when_over),
    Cover: (Fall.off_floor, Cover.left),
    Climb: (*_OFF_HOLDS, Climb.stood, Ledge.from_holds, Jump.from_holds),
    Ledge: (*_OFF_HOLDS, Fall.dropped, Climb.when_over, MuscleUp.asked),
    MuscleUp: (*_OFF_HOLDS, MuscleUp.done, Fall.dropped, MuscleUp.failed),
    Ragdoll: (Climb.holding, Fall.found_feet, Ragdoll.rested),
}


class MovementState(NamedTuple):
    state: State
    memory: Memory
    motion: Motion


class StateMachine:
    def __init__(self, context: Context, state: State) -> None:
        self.context = context
        self.state = state

    @property
    def stunned(self) -> bool:
        return isinstance(self.state, Ragdoll) and self.state.stunned

    @property
    def standing(self) -> bool:
        """Whether the climber is on the feet, or getting onto them."""
        return isinstance(self.state, _STANDING)

    @property
    def standing_point(self) -> Array | None:
        """The point that the climber stands upright on, if there is one."""
        upright = self.standing and self.context.motor.motion.upright
        return self.context.floor.point if upright and self.context.floor else None

    def step(self) -> None:
        """Change state if need be. Then carry the body, or leave it ready for the muscles."""
        context = self.context
        memory = self.context.memory
        memory.empty_handed -= TICK
        if context.carried:
            context.find_floor()
            if memory.stick.pulling_on:
                pull_on(context)
        tumbles = () if isinstance(self.state, Ragdoll) else _TUMBLES
        for transition in (*tumbles, *TRANSITIONS[type(self.state)]):
            if state := transition(context, self.state):
                self.state = state
                if not context.carried:
                    memory.stick.pull_age = math.inf
                break
        self.state.act(context)
        self.state.ticks += 1

    def after_muscles(self) -> None:
        """Change state at once if the muscles lost the last hold or caught a first in this tick."""
        transition = Climb.holding if isinstance(self.state, Ragdoll) else Ragdoll.off_wall
        self.state = transition(self.context, self.state) or self.state

    def stun(self) -> None:
        """The climber has hit the ground, and lets go of everything."""
        if not self.context.carried:
            for limb in range(4):
                self.context.limbs.release(limb)
            self.context.limbs.relax()
            self.context.target.steered = False
            self.state = Ragdoll(stunned=True)

    def hand_over_to_rope(self) -> None:
        """The rope is about to come tight on a body that the motor carries."""
        self.context.switch_to_muscles()
        self.context.target.steered = False
        self.state = Ragdoll()

    def save(self) -> MovementState:
        return copy.deepcopy(
            MovementState(self.state, self.context.memory, self.context.motor.motion)
        )

    def restore(self, saved: MovementState) -> None:
        """Go back to what was saved. The ragdoll must be there already."""
        context = self.context
        self.state, context.memory, motion = copy.deepcopy(saved)
        context.motor.stop()
        context.motor.motion = motion
        context.floor = None
        if context.carried:
            context.resume(motion)
