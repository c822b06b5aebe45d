"""Coming down, feet first."""

import math
from dataclasses import dataclass

from climber.base.terms import TICK
from climber.base.vectors import LEVEL, UP, length
from climber.movement.context import Context
from climber.movement.motor import Size
from climber.movement.moves.flight import fly
from climber.movement.state import State
from climber.movement.states.ground import Ground
from climber.movement.states.ragdoll import Ragdoll
from climber.movement.stick import PUSHED

# A climber who is tipped further than this, or turning faster, cannot get the feet underneath.
MOST_TIP = math.radians(50)
MOST_SPIN = (2.0, 5.0)  # rad/s about a level axis, and about the vertical
LETTING_GO = 0.6  # s after which an edge can be caught again
# After a slip the body falls freely until just before it lands, with less time to come upright.
READYING = 0.25  # s
MOST_LATE_TIP = math.radians(35)
DROPPING = 1.5  # m/s
# Off a wall, the limbs leave their climbing pose slowly at first, unless the floor is near.
FIRST_PACE = 0.1  # of the usual
UNFOLDING = 0.65  # s until the usual


@dataclass(kw_only=True)
class Fall(State):
    name = "fall"
    off_edge: bool = False  # so that there is still a moment in which to jump
    pace: float = 1.0  # at which the limbs take up the falling pose

    @classmethod
    def when_over(cls, context: Context, state: State) -> "Fall | None":
        return cls() if state.over else None

    @classmethod
    def off_floor(cls, context: Context, state: State) -> "Fall | None":
        supported = state.supported(context) if isinstance(state, Ground) else context.floor
        return None if supported else cls(off_edge=True)

    @classmethod
    def dropped(cls, context: Context, state: State) -> "Fall | None":
        """The stick is pulled back."""
        return cls._start(context) if context.stick.forward < -PUSHED else None

    @classmethod
    def let_go(cls, context: Context, state: State) -> "Fall | None":
        """The last hold was given up, and not lost, with nothing else to go for."""
        limb_state = context.limbs.state
        events = context.events
        if not any(event.kind == "release" for event in events) or context.anchors.held.any():
            return None
        if context.clipped:  # the rope acts only on the ragdoll
            return None
        if limb_state.dyno or any(limb_state.aims) or not _is_steady(context):
            return None
        return cls._start(context)

    @classmethod
    def found_feet(cls, context: Context, state: State) -> "Fall | None":
        """A climber who slipped is about to land, and is still upright enough to do so well."""
        assert isinstance(state, Ragdoll)
        if not state.slipped or state.stunned or context.limp or context.clipped:
            return None
        drop = -float(context.velocity[2])
        if drop < DROPPING or context.anchors.held.any():
            return None
        floor = context.probes.floor_under(context.position, context.standing + drop * READYING)
        if floor is None or floor.distance < context.standing:
            return None
        if not _is_steady(context, MOST_LATE_TIP):
            return None
        return cls._start(context)

    @classmethod
    def _start(cls, context: Context) -> "Fall":
        context.switch_to_motor()
        context.memory.empty_handed = LETTING_GO
        return cls(pace=FIRST_PACE)

    def act(self, context: Context) -> None:
        context.motor.resize(Size.UPRIGHT)
        if self.pace < 1:
            drop = max(DROPPING, -float(context.velocity[2]))
            near = context.probes.floor_under(context.position, context.standing + drop * READYING)
            self.pace = min(1.0, self.pace + TICK / (READYING / 2 if near else UNFOLDING))
        fly(context, seconds=self.ticks * TICK, pace=self.pace)


def _is_steady(context: Context, most_tip: float = MOST_TIP) -> bool:
    """Whether the trunk is near enough to upright, and the body is hardly turning."""
    keyjoints = context.body.keyjoints
    trunk = keyjoints[:2].sum(axis=0) - keyjoints[2:].sum(axis=0)
    if trunk @ UP < math.cos(most_tip) * length(trunk):
        return False
    spin = context.spin
    return length(spin * LEVEL) < MOST_SPIN[0] and bool(abs(spin[2]) < MOST_SPIN[1])
