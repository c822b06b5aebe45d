"""A dyno: sink, launch, fly and catch. It only chooses velocities and when to let go."""

import math
from dataclasses import dataclass, field

import numpy as np

from climber.base.terms import FEET, GRAVITY, HANDS, TICK, Array
from climber.base.vectors import crossed
from climber.body.dynamics import totals
from climber.body.ragdoll import Ragdoll
from climber.control.targets.shifting import lower_targets, shift_targets
from climber.control.targets.target_pose import TargetPose, turn_between
from climber.control.whole_body.trunk_motion import keyjoint_motion
from climber.energy.joule import APPROACH_RATE
from climber.wall.contact_site import ContactSite
from climber.wall.placed import Placed

LOAD = "load"
LAUNCH = "launch"
FLY = "fly"

SINK = 0.6  # m that the load would take the body away from the hold, if the limbs let it
MOST_LIFT = 18.0  # m/s²
LOADED = 0.03  # m from the targets
MOST_LOAD_TICKS = 50
MOST_CHARGE_TICKS = 300  # after which one that has not been launched is called off
CATCH_TICKS = 15  # for which the hands are closing, after a timed catch is asked for
MOST_LAUNCH_TICKS = 50
MOST_FLIGHT_TICKS = 60
# At the top of the flight the shoulder is this far from the hold, in arms' lengths.
CATCH_BELOW = 0.8
CATCH_OUT = 0.25
LEAST_RISE = 0.08  # m, so that a sideways dyno still has some time in the air
STEADYING = 8.0  # 1/s at which the launch undoes the trunk's tilt
UP_TO_SPEED = 0.15  # m/s short of the wanted speed, at which the launch is done
LOCKING_TICKS = 1.0  # a limb lets go when it is this near to locking straight
STRAIGHT = 0.985  # of its reach
GIVE = 1 / APPROACH_RATE  # s of falling that the arms give way to after a catch


@dataclass
class Dyno:
    catches: dict[int, ContactSite]  # by hand
    phase: str = LOAD
    ticks: int = 0  # in this phase
    is_charging: bool = False  # it stays in its load until it is told to launch
    charge: float = 0.0  # the share of its load that is done
    awaits_catch: bool = False  # its hands stay open until they are told to close
    closing_ticks: float = math.inf  # left of a timed catch
    passed_at: int | None = None  # the last tick of its flight with an open hand at the hold
    _was_late: bool = False
    _sink: float = 0.0  # m that the body had to go, in its load
    _rotation: Array = field(default_factory=lambda: np.eye(3))

    def ask_for_timing(self) -> None:
        """Leave the launch and the catch to the player."""
        self.is_charging = self.awaits_catch = True

    def obey(self, *, launch: bool, catch: bool) -> None:
        if launch and self.is_charging:
            self.is_charging = False
            self._launch()
        elif catch and self.awaits_catch and self.phase != LOAD:
            self.awaits_catch = False
            self.closing_ticks = CATCH_TICKS
            self._was_late = self.passed_at is not None

    def _launch(self) -> None:
        self.phase = LAUNCH
        self.ticks = 0

    def _go_on_loading(self, ragdoll: Ragdoll, target: TargetPose, most_ticks: int) -> None:
        left = float(np.abs(target.targets - ragdoll.body.keyjoints).max())
        self._sink = max(self._sink, left)
        is_loaded = left < LOADED or self.ticks > most_ticks
        self.charge = 1.0 if is_loaded else max(self.charge, 1 - left / self._sink)
        if is_loaded and not self.is_charging:
            self._launch()

    def load(self, ragdoll: Ragdoll, target: TargetPose, placed: Placed) -> None:
        way = target.face[:2] @ (self._hold(placed) - target.targets[list(HANDS)].mean(axis=0))
        shift_targets(target, np.array([*(-SINK * way / max(math.hypot(*way), 1e-9)), 0.0]))
        self._rotation = target.square.copy()

    def _hold(self, placed: Placed) -> Array:
        return np.asarray(np.mean([placed.now(p).point for p in self.catches.values()], axis=0))

    def _ballistic(self, ragdoll: Ragdoll, target: TargetPose, placed: Placed) -> Array:
        """The velocity that would coast to the catch, and arrive with no rise left."""
        hands = list(self.catches)
        arm = ragdoll.model.reach[0] * np.array([0, -CATCH_BELOW, CATCH_OUT]) @ target.face
        way = self._hold(placed) + arm - ragdoll.body.keyjoints[hands].mean(axis=0)
        seconds = math.sqrt(2 * max(way[2], LEAST_RISE, math.hypot(*way[:2]) / 4) / GRAVITY)
        return np.asarray(way / seconds + np.array([0, 0, GRAVITY * seconds / 2]))

    def wanted(self, ragdoll: Ragdoll, target: TargetPose, placed: Placed) -> Array | None:
        """Each keyjoint's wanted velocity, once the load is over."""
        if self.phase == LOAD:
            return None
        body = ragdoll.body
        spin = STEADYING * turn_between(body.rotations[0], self._rotation)
        # The legs trail the trunk, and it is the whole body that flies.
        com_velocity = totals(ragdoll.model, body).com_velocity
        lag = body.velocity[:3] - com_velocity
        velocity = self._ballistic(ragdoll, target, placed)
        # Asked for more than they can give, the limbs would buy height by flying off the wall.
        velocity[2] = min(velocity[2], com_velocity[2] + (MOST_LIFT + GRAVITY) * TICK)
        velocity += lag
        velocity[2] -= GRAVITY * TICK
        return np.asarray(velocity + crossed(spin, body.keyjoints - body.origins[0]))

    def advance(self, ragdoll: Ragdoll, target: TargetPose, placed: Placed) -> list[int]:
        """Move on by a tick, and return the anchored limbs that let go now."""
        body = ragdoll.body
        held = ragdoll.anchors.held
        self.ticks += 1
        self.closing_ticks -= 1
        if self.phase == LOAD:
            self._go_on_loading(ragdoll, target, MOST_LOAD_TICKS)
            return []
        leaving = [limb for limb in range(4) if held[limb] and self._locking(ragdoll, limb)]
        if self.phase == LAUNCH:
            wanted = self._ballistic(ragdoll, target, placed)
            way = wanted / np.linalg.norm(wanted)
            fast = (wanted - totals(ragdoll.model, body).com_velocity) @ way < UP_TO_SPEED
            feet = [foot for foot in FEET if held[foot]]
            spent = bool(feet) and set(feet) <= set(leaving)
            if not (fast or spent or self.ticks > MOST_LAUNCH_TICKS):
                return [limb for limb in leaving if limb in FEET]
            self.phase = FLY
            self.ticks = 0
            rise = wanted * wanted[2] / GRAVITY * np.array([1, 1, 0.5])
            for hand in HANDS:  # a hand stays on if it will still reach at the top
                far = math.dist(body.keyjoints[hand] + rise, body.tips[hand])
                if held[hand] and (hand in self.catches or far > ragdoll.model.reach[hand]):
                    leaving.append(hand)
        return leaving

    @property
    def steers(self) -> bool:
        """Whether it chooses the trunk's velocity, in place of the targets."""
        return self.phase != LOAD

    @property
    def over(self) -> bool:
        if self.phase == LOAD:
            return self.ticks > MOST_CHARGE_TICKS
        has_missed = self.passed_at is not None and self.ticks > self.passed_at + CATCH_TICKS
        return self.phase == FLY and (self.ticks > MOST_FLIGHT_TICKS or has_missed)

    @property
    def is_open_handed(self) -> bool:
        """Whether its hands would pass the hold without taking it."""
        return self.awaits_catch or self.closing_ticks < 0

    def mistiming(self) -> str:
        """Why an open-handed dyno has missed, or "" if no timing would have caught it."""
        if self.passed_at is None:
            return ""
        if self.awaits_catch:
            return "The hands got to the hold, but did not close."
        return f"The hands closed too {'late' if self._was_late else 'early'}."

    @staticmethod
    def _locking(ragdoll: Ragdoll, limb: int) -> bool:
        body = ragdoll.body
        line = body.keyjoints[limb] - body.tips[limb]
        velocity = np.array(keyjoint_motion(ragdoll.model, body, limb, body.velocity))
        ahead = np.linalg.norm(line + velocity * LOCKING_TICKS * TICK)
        return bool(line @ velocity > 0 and ahead > STRAIGHT * ragdoll.model.reach[limb])


def give_with_catch(ragdoll: Ragdoll, target: TargetPose) -> None:
    """Move the targets to where the body is falling, so that the arms do not stop it dead."""
    # The hand closed short of its aim. The target's arm, which got there, would jerk the body up.
    target.adopt(ragdoll.body.pose, limbs=ragdoll.anchors.held)
    fall = ragdoll.body.velocity[2] * GIVE - GRAVITY * GIVE**2 / 2
    lower_targets(target, max(-fall, 0.0))
