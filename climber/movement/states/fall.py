"""Coming down, feet first."""

from dataclasses import dataclass

from climber.movement.context import Rig
from climber.movement.motor.flight import fly
from climber.movement.motor.motor import Size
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
    def when_over(cls, rig: Rig, state: State) -> "Fall | None":
        return cls() if state.over else None

    @classmethod
    def off_floor(cls, rig: Rig, state: State) -> "Fall | None":
        supported = state.supported(rig) if isinstance(state, Ground) else rig.floor
        return None if supported else cls(off_edge=True)

    @classmethod
    def dropped(cls, rig: Rig, state: State) -> "Fall | None":
        """The stick is pulled back."""
        return cls._start(rig) if rig.stick.forward < -PUSHED else None

    @classmethod
    def let_go(cls, rig: Rig, state: State) -> "Fall | None":
        """The last hold was given up, and not lost, with nothing else to go for."""
        doings, events = rig.limbs.doings, rig.limbs.events
        if not any(event.kind == "release" for event in events) or rig.ragdoll.anchors.held.any():
            return None
        if rig.clipped:  # the rope acts only on the ragdoll
            return None
        if doings.dyno or any(doings.aims) or rig.ragdoll.body.rotations[0, 2, 2] < UPRIGHT:
            return None
        return cls._start(rig)

    @classmethod
    def _start(cls, rig: Rig) -> "Fall":
        rig.take_up()
        rig.memory.empty_handed = LETTING_GO
        return cls()

    def act(self, rig: Rig) -> None:
        rig.carriage.resize(Size.UPRIGHT)
        fly(rig)
