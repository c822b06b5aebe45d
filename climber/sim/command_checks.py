"""Refuses a command that cannot be carried out, before any of it is."""

import math
from collections.abc import Mapping
from numbers import Real
from typing import Any

from climber.base.errors import InputError, unknown
from climber.base.terms import FEET, LIMBS, Vector
from climber.base.values import show
from climber.body.grip import HOOKS
from climber.sim.command import FREE, Command
from climber.wall.contact_site import ContactSite
from climber.wall.model import Wall
from climber.wall.rules import (
    check_hands_may_share,
    check_limb_may_take,
    check_on_problem,
    foot_refusal,
)

MOST_PUSH = 1000.0  # N·s along each axis. That much throws a body at 14 m/s.
MOST_DISTANCE = 1e5  # m
MOST_TWIST = 180.0  # degrees
MOST_TURN = 36_000.0  # degrees
_LIMB_FIELDS = dict.fromkeys(("release", "aim", "reach", "grab"), LIMBS[:]) | {
    "hook": LIMBS[2:],
    "dyno": LIMBS[:2],
    "chalk": LIMBS[:2],
}
_PLAIN = vars(Command())
_VECTORS = {
    "shift": (MOST_DISTANCE, 3),
    "push": (MOST_PUSH, 3),
    "turn": (MOST_TURN, 2),
    "move": (1.0, 2),
    "look": (MOST_TURN, 2),
}


def check_command(command: Command, wall: Wall) -> bool:
    """Refuse a bad command. It returns whether any field is given, as most are empty."""
    if not isinstance(command, Command):
        raise InputError(f"a step takes a Command, not a {type(command).__name__}")
    given = False
    for name, value in vars(command).items():
        plain = _PLAIN.get(name)
        if value is not plain and not (type(value) is type(plain) is dict and not value):
            given = True
            _check_field(name, value, wall)
    return given


def check_start(wall: Wall, start: Mapping[int, ContactSite | None]) -> None:
    """Refuse a foot whose starting point is on a surface that the route's rules keep it from."""
    for foot in FEET:
        if (site := start.get(foot)) and (why := foot_refusal(wall.route, site.panel)):
            place = f"{wall.reference or wall.name}: route.start"
            raise InputError(f"{place}: {why}, so the {LIMBS[foot]} cannot start on {site.id!r}")


def _check_field(name: str, value: Any, wall: Wall) -> None:
    if name in _VECTORS:
        _check_vector(name, value, *_VECTORS[name])
    if name == "twist" and not (isinstance(value, str) and value == FREE):
        _check_number(name, value, MOST_TWIST)
    if name == "clip" and isinstance(value, str) and value not in LIMBS[:2]:
        raise InputError(f"clip: {unknown('hand', value, LIMBS[:2])}")
    if (allowed := _LIMB_FIELDS.get(name)) is None:
        return
    if isinstance(value, str):
        raise InputError(f"{name}: must be a collection of limbs, not one name")
    for limb in value:
        if limb not in LIMBS:
            raise InputError(f"{name}: {unknown('limb', str(limb), LIMBS)}")
        if limb not in allowed:
            raise InputError(f"{name}: only for {' and '.join(allowed)}, not {limb}")
    for limb, what in value.items() if isinstance(_PLAIN[name], dict) else ():
        if name == "hook":
            if what not in HOOKS:
                raise InputError(unknown("hook", str(what), HOOKS))
        elif name == "aim":
            _check_vector(f"aim of {limb}", what, MOST_DISTANCE)
        elif not isinstance(what, str):
            _check_vector(f"point for {limb}", what, MOST_DISTANCE)
        elif what not in wall.holds:
            check_on_problem(wall, what)
            raise InputError(unknown("hold", what, wall.holds))
    if name in ("reach", "dyno"):
        check_goals(value, wall)


def check_goals(goals: Mapping[str, str | Vector], wall: Wall) -> None:
    """Refuse the holds of a reach or a dyno that the route's rules keep from those limbs."""
    named = {limb: goal for limb, goal in goals.items() if isinstance(goal, str)}
    for limb, name in named.items():
        check_on_problem(wall, name)
        check_limb_may_take(wall.holds[name], limb, wall.route)
    if LIMBS[0] in named and named[LIMBS[0]] == named.get(LIMBS[1]):
        check_hands_may_share(wall, named[LIMBS[0]])


def _check_vector(name: str, vector: tuple[float, ...], most: float, size: int = 3) -> None:
    # One NaN would silently turn the whole body to NaN.
    if not hasattr(vector, "__len__") or len(vector) != size:
        raise InputError(f"{name}: must be {'three' if size == 3 else 'two'} numbers")
    for value in vector:
        _check_number(name, value, most)


def _check_number(name: str, value: float, most: float) -> None:
    if not isinstance(value, float | Real) or not -math.inf < value < math.inf:
        raise InputError(f"{name}: {value!r} is not a finite number")
    if abs(value) > most:
        raise InputError(f"{name}: {show(value)} is past the limit of {most:g}")
