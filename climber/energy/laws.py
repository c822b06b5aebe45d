"""The drive laws: each turns the keyjoints' state into a change of their velocities."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from climber.base.errors import InputError
from climber.base.terms import GRAVITY, TICK, Array
from climber.energy.joule import FALLING, Account, apply_joule_law, wanted_speed

FALL = np.array(FALLING)
KEY_PUSH = 1.3 * GRAVITY  # m/s²: `force` lifts the body's weight with a little to spare
SPRING_RATE = 10.0  # rad/s, of the springs of `core` and `elastic`
SPRING_DAMPING = 0.05  # of critical, for `elastic`
CORE_DAMPING = 0.5  # of critical


class Keyjoints(NamedTuple):
    """The input of a law. Each array has a row for each keyjoint."""

    offsets: Array  # m from each keyjoint to its target
    velocities: Array  # m/s, relative to what the climber holds
    masses: Array  # kg of the body that is lumped at each
    budgets: Array  # J for this tick
    shares: Array  # the most of each budget that cancelling may take
    key: Array  # (3,) the direction of the key that is down, or zero
    launch: Array | None = None  # in a dyno, the velocities wanted instead of the targets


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

    def answer(self, account: Account, key: Array) -> None:
        """Run the law on a copy of an account's state, and store its changes and costs there."""
        state = Keyjoints(
            account.offsets.copy(),
            account.velocities.copy(),
            account.masses.copy(),
            account.budgets.copy(),
            account.shares.copy(),
            key,
            account.launch.copy() if account.launching else None,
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

_user_laws: dict[str, Law] = {}
_user_law_files: set[Path] = set()  # those that have been run for the laws that they declare


def known_laws() -> Mapping[str, Law]:
    """A read-only view of every law that ``drive.law`` may name, the built-in ones first."""
    return MappingProxyType(ChainMap(_user_laws, dict(BUILT_IN_LAWS)))


def user_laws_named(names: Iterable[str]) -> dict[str, Law]:
    """The laws of these names, leaving out the built-in ones."""
    return {name: known_laws()[name] for name in names if name not in BUILT_IN_LAWS}


def register_law(name: str, law: Law) -> None:
    """Add a user's law, or replace the user's law of that name."""
    if name in BUILT_IN_LAWS:
        raise InputError(f"{name!r} is a built-in law; give yours another name")
    _user_laws[name] = law


def register_law_file(file: Path, run: Callable[[], None]) -> None:
    """Call ``run``, which registers a file's laws, unless it has already succeeded for the file."""
    if file not in _user_law_files:
        run()
        _user_law_files.add(file)


@contextmanager
def law_scope(user_laws: Mapping[str, Law] | None = None) -> Iterator[None]:
    """Inside the block, the users' laws are only these and any that the block registers.

    The earlier ones come back when it ends. A scope covers every thread of the process.
    """
    outer_laws = _user_laws.copy()
    outer_files = _user_law_files.copy()
    _replace_user_laws(user_laws or {}, set())
    try:
        yield
    finally:
        _replace_user_laws(outer_laws, outer_files)


def _replace_user_laws(laws: Mapping[str, Law], files: set[Path]) -> None:
    _user_laws.clear()
    _user_laws.update(laws)
    _user_law_files.clear()
    _user_law_files.update(files)
