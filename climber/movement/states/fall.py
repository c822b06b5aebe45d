"""Coming down, feet first."""

from dataclasses import dataclass

from climber.movement.context import Context
from climber.movement.motor import Size
from climber.movement.moves.flight import fly
from climber.movement.state import State
from climber.movement.states.ground import Ground
from climber.movement.stick import PUSHED

UPRIGHT = 0.5  # the least upward part of the spine, for a climber who lets go to land on the feet
LETTING_GO = 0.6  # s after which an edge can be caught again


@dataclass(kw_only=True)
class Fall(State):
    name = "fall"
    off_edge: bool = False  # so that there is still a moment in which to jump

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
        if limb_state.dyno or any(limb_state.aims) or context.body.rotations[0, 2, 2] < UPRIGHT:
            return None
        return cls._start(context)

    @classmethod
    def _start(cls, context: Context) -> "Fall":
        context.switch_to_motor()
        context.memory.empty_handed = LETTING_GO
        return cls()

    def act(self, context: Context) -> None:
        context.motor.resize(Size.UPRIGHT)
        fly(context)
