"""The state machine: every way from one state to another, and the tick that takes them."""

import copy
import math
from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from climber.base.terms import TICK, Array
from climber.movement.context import Memory, Rig
from climber.movement.motor.motor import Motion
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

Way: TypeAlias = Callable[[Rig, State], State | None]

_STANDING = (Ground, Cover)
_CATCHES = (Climb.caught, Ledge.caught)
_LANDINGS = (Ragdoll.hard_landing, Ground.landed)
_TUMBLES = (Ragdoll.gone_limp, Ragdoll.snagged)  # from any other state
_OFF_HOLDS = (Fall.let_go, Ragdoll.off_wall)

# The ways out of each state. The first that applies is taken, and at most one in a tick.
WAYS: dict[type[State], tuple[Way, ...]] = {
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
    Ragdoll: (Climb.holding, Ragdoll.rested),
}


class Saved(NamedTuple):
    state: State
    memory: Memory
    motion: Motion


class Machine:
    def __init__(self, rig: Rig, state: State) -> None:
        self.rig, self.state = rig, state

    @property
    def stunned(self) -> bool:
        return isinstance(self.state, Ragdoll) and self.state.stunned

    @property
    def standing(self) -> bool:
        """Whether the climber is on the feet, or getting onto them."""
        return isinstance(self.state, _STANDING)

    @property
    def footing(self) -> Array | None:
        """The point that the climber stands upright on, if there is one."""
        upright = self.standing and not self.rig.carriage.motion.tucked
        return self.rig.floor.point if upright and self.rig.floor else None

    def step(self) -> None:
        """Change state if need be. Then carry the body, or leave it ready for the muscles."""
        rig, memory = self.rig, self.rig.memory
        memory.empty_handed -= TICK
        if rig.carried:
            rig.feel_floor()
            if memory.stick.pulling_on:
                pull_on(rig)
        tumbles = () if isinstance(self.state, Ragdoll) else _TUMBLES
        for way in (*tumbles, *WAYS[type(self.state)]):
            if state := way(rig, self.state):
                self.state = state
                if not rig.carried:
                    memory.stick.pull_age = math.inf
                break
        self.state.act(rig)
        self.state.ticks += 1

    def after_muscles(self) -> None:
        """A last hold that was lost or a first that was caught in this tick shows in its frame."""
        way = Climb.holding if isinstance(self.state, Ragdoll) else Ragdoll.off_wall
        self.state = way(self.rig, self.state) or self.state

    def stun(self) -> None:
        """The climber has hit the ground, and lets go of everything."""
        if not self.rig.carried:
            for limb in range(4):
                self.rig.limbs.release(limb)
            self.rig.limbs.relax()
            self.rig.stance.steered, self.state = False, Ragdoll(stunned=True)

    def dangle(self) -> None:
        """The rope is about to come tight on a body that the motor carries."""
        self.rig.put_down()
        self.rig.stance.steered, self.state = False, Ragdoll()

    def save(self) -> Saved:
        return copy.deepcopy(Saved(self.state, self.rig.memory, self.rig.carriage.motion))

    def load(self, saved: Saved) -> None:
        """Go back to what was saved. The ragdoll must be there already."""
        rig = self.rig
        self.state, rig.memory, motion = copy.deepcopy(saved)
        rig.carriage.stop()
        rig.carriage.motion, rig.floor = motion, None
        if rig.carried:
            rig.resume(motion)
