"""Limp, or off the wall with nothing held. Only the engine moves the body."""

from dataclasses import dataclass

from climber.energy.ledger import LANDING
from climber.movement.context import Rig
from climber.movement.headings import at_most, length
from climber.movement.motor.motor import Kick
from climber.movement.state import State
from climber.movement.states.ground import Ground, landing_speed

HARDEST = 8.0  # m/s that the ragdoll lands at. The legs take the rest, or it would pass through.
STILL = 0.3  # m/s
SNAGGED_TICKS = 2
RESTING_TICKS = 40  # that still, before the climber gets up


@dataclass(kw_only=True)
class Ragdoll(State):
    name = "ragdoll"
    stunned: bool = False  # every muscle is off until the climber gets up
    resting: int = 0

    @classmethod
    def gone_limp(cls, rig: Rig, state: State) -> "Ragdoll | None":
        if not rig.limp:
            return None
        rig.put_down(_slowed(rig) if rig.carried else None)
        rig.stance.steered = False
        return cls()

    @classmethod
    def snagged(cls, rig: Rig, state: State) -> "Ragdoll | None":
        """A limb is caught in a slot or behind an edge, and the motor would drag it through."""
        if not rig.carried or rig.puppet.snagged < SNAGGED_TICKS:
            return None
        rig.limbs.relax()
        rig.put_down()
        return cls()

    @classmethod
    def off_wall(cls, rig: Rig, state: State) -> "Ragdoll | None":
        if rig.limbs.doings.dyno or any(rig.ragdoll.anchors.sites):
            return None
        rig.stance.steered = False
        return cls()

    @classmethod
    def hard_landing(cls, rig: Rig, state: State) -> "Ragdoll | None":
        if (landing_speed(rig) or 0.0) <= rig.rules.hard_landing:
            return None
        rig.limbs.relax()
        rig.put_down(_slowed(rig))
        return cls(stunned=True)

    @staticmethod
    def rested(rig: Rig, state: State) -> State | None:
        assert isinstance(state, Ragdoll)
        if rig.limp or state.resting < RESTING_TICKS:
            return None
        rig.take_up(tucked=True)
        return Ground.from_lying(rig)

    def act(self, rig: Rig) -> None:
        if rig.hanging:  # it is not lying on whatever it touches
            self.stunned, self.resting = False, 0
            return
        position = rig.position
        touching = self.ticks > 0 and rig.ragdoll.touching
        under = rig.senses.tread(position, rig.standing) if touching else None
        if under and not self.stunned and not rig.ragdoll.anchors.held.any():
            self.stunned = True
            rig.limbs.relax()
        carried = rig.senses.motion(under.carrier if under else 0, position)[0]
        still = touching and length(rig.velocity - carried) < STILL
        self.resting = self.resting + 1 if still else max(0, self.resting - 1)


def _slowed(rig: Rig) -> Kick | None:
    if length(rig.velocity) <= HARDEST or landing_speed(rig) is None:
        return None
    return Kick(LANDING, at_most(rig.velocity, HARDEST))
