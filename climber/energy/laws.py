"""The drive laws: each turns the keyjoints' state into a change of their velocities."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np

from climber.base.declarations import declared
from climber.base.terms import GRAVITY, TICK, Array
from climber.energy.joule import FALLING, Account, apply_joule_law, wanted_speed

FALL = np.array(FALLING)
KEY_PUSH = 1.3 * GRAVITY  # m/s²: `force` lifts the body's weight with a little to spare
SPRING_RATE = 10.0  # rad/s, of the springs of `core` and `elastic`
SPRING_DAMPING = 0.05  # of critical, for `elastic`
CORE_DAMPING = 0.5  # of critical


class Joints(NamedTuple):
    """The hinges' state, in the order of a frame's."""

    names: tuple[str, ...]
    angles: Array  # radians
    rates: Array  # rad/s
    torques: Array  # N·m of the muscles, as the last tick's mean


class Moment(NamedTuple):
    """What a law is told that the body does not know."""

    key: Array
    t: float
    memory: dict[str, Any]


class Keyjoints(NamedTuple):
    """The input of a law. Each array but the key has a row for each keyjoint."""

    offsets: Array  # m from each keyjoint to its target
    velocities: Array  # m/s, relative to what the climber holds
    masses: Array  # kg of the body that is lumped at each
    budgets: Array  # J for this tick
    shares: Array  # the most of each budget that cancelling may take
    key: Array  # (3,) the direction of the key that is down, or zero
    launch: Array | None  # in a dyno, the velocities wanted instead of the targets
    t: float  # s at the start of the tick
    joints: Joints
    memory: dict[str, Any]  # the law's own, which snapshots keep


class Drive(NamedTuple):
    """The output of a law: the changes that it asks for in one tick, and their cost."""

    changes: Array  # m/s to add to each keyjoint's velocity, besides what gravity adds
    cancel: Array  # J
    pursue: Array  # J


class Delivery(Enum):
    """How a law's changes reach the body. All but the first are booked as external work."""

    LIMBS = auto()  # by joint torques, into the holds
    KEYJOINTS = auto()  # by an outside force at each keyjoint
    BELLY = auto()  # by one outside force in the middle of the trunk
    OVERWRITE = auto()  # by setting the velocity


@dataclass(frozen=True)
class Law:
    """A drive law: the function that picks each tick's changes, and how they reach the body."""

    drive: Callable[[Keyjoints], Drive]
    delivery: Delivery
    compiled: bool = field(default=False, metadata={"optional": True})
    """Whether the compiled tick applies this law itself, so that it need not call ``answer``."""

    def answer(self, account: Account, joints: Joints, moment: Moment) -> None:
        """Run the law on a copy of an account's state, and store its changes and costs there."""
        state = Keyjoints(
            account.offsets.copy(),
            account.velocities.copy(),
            account.masses.copy(),
            account.budgets.copy(),
            account.shares.copy(),
            moment.key,
            account.launch.copy() if account.launching else None,
            moment.t,
            joints,
            moment.memory,
        )
        account.changes, account.cancel, account.pursue = self.drive(state)


def _joule(state: Keyjoints) -> Drive:
    account = Account(launching=state.launch is not None)
    account.offsets, account.velocities, account.masses, account.budgets, account.shares = state[:5]
    if state.launch is not None:
        account.launch = state.launch
    apply_joule_law(account)
    return Drive(account.changes, account.cancel, account.pursue)


def _unbudgeted(changes: Array) -> Drive:
    return Drive(np.broadcast_to(changes, (4, 3)).copy(), np.zeros(4), np.zeros(4))


def _spring(offsets: Array, velocities: Array, damping: float) -> Drive:
    """A spring that is preloaded to carry the weight at its target."""
    pull = SPRING_RATE**2 * offsets - 2 * damping * SPRING_RATE * velocities
    return _unbudgeted(pull * TICK - FALL)


def _force(state: Keyjoints) -> Drive:
    return _unbudgeted(KEY_PUSH * TICK * state.key)


def _core(state: Keyjoints) -> Drive:
    return _spring(state.offsets.mean(axis=0), state.velocities.mean(axis=0), CORE_DAMPING)


def _elastic(state: Keyjoints) -> Drive:
    return _spring(state.offsets, state.velocities, SPRING_DAMPING)


def _reset(state: Keyjoints) -> Drive:
    distances = np.maximum(np.linalg.norm(state.offsets, axis=1), 1e-12)
    rates = np.array([[wanted_speed(distance) / distance] for distance in distances])
    return _unbudgeted(rates * state.offsets - state.velocities - FALL)


BUILT_IN_LAWS: Mapping[str, Law] = MappingProxyType(
    {
        "force": Law(_force, Delivery.BELLY),
        "core": Law(_core, Delivery.BELLY),
        "elastic": Law(_elastic, Delivery.KEYJOINTS),
        "reset": Law(_reset, Delivery.OVERWRITE),
        "joule": Law(_joule, Delivery.LIMBS, compiled=True),
    }
)


def known_laws() -> Mapping[str, Law]:
    """Every law that ``drive.law`` may name just now, the built-in ones first."""
    return MappingProxyType({**BUILT_IN_LAWS, **declared("law")})
