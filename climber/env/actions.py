"""The two ways to act. Each turns an action into the commands that a player could give."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from climber.base.errors import InputError
from climber.base.terms import HANDS, LIMBS, TICK, Array, Flags, Vector
from climber.base.values import show
from climber.base.vectors import vector
from climber.env.places import Goals
from climber.env.surroundings import egocentric_axes
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.wall.model import Wall

TARGET_TICKS = 6  # for each continuous action
SHIFT_SPEED = 0.9  # m/s at full scale, as the game's keys
TURN_SPEED = 180.0  # degrees a second at full scale
AIM_SPAN = 1.3  # reaches from the keyjoint at full scale: leaning makes up the rest
PRESSED = 0.5  # above this, a number that stands for a button holds it down

REACH_TICKS = 72  # at most, for a limb to arrive
OTHER_TICKS = 12  # for every other discrete action
SHIFT = 0.15  # m
TURN = 30.0  # degrees

BODY_MOVES = {
    "wait": Command(),
    "shift up": Command(shift=(0.0, SHIFT, 0.0)),
    "shift down": Command(shift=(0.0, -SHIFT, 0.0)),
    "shift left": Command(shift=(-SHIFT, 0.0, 0.0)),
    "shift right": Command(shift=(SHIFT, 0.0, 0.0)),
}
FOOT_MOVES = {
    "run forward": Command(move=(0.0, 1.0)),
    "run back": Command(move=(0.0, -1.0)),
    "run left": Command(move=(-1.0, 0.0)),
    "run right": Command(move=(1.0, 0.0)),
    "stop": Command(move=(0.0, 0.0)),
    "turn left": Command(turn=(TURN, 0.0)),
    "turn right": Command(turn=(-TURN, 0.0)),
    "jump": Command(jump=True),
    "pull on": Command(pull_on=True),
}


class StepCommands(NamedTuple):
    """The commands for the ticks of one step of the environment."""

    first: Command
    ticks: int
    rest: Command = Command()  # for each tick after the first
    limb: int | None = None  # the step ends early when this one has a hold


class HoldActions:
    """The discrete actions: send a limb to the place in one of its slots, or move the body."""

    def __init__(self, slots: int, on_foot: bool) -> None:
        self._slots = slots
        self._others = BODY_MOVES | FOOT_MOVES if on_foot else BODY_MOVES
        self.names = [f"reach {limb} {slot}" for limb in LIMBS for slot in range(slots)]
        self.names += self._others
        self.space: spaces.Space[Any] = spaces.Discrete(len(self.names))

    def commands(self, action: object, wall: Wall, frame: Frame, places: Goals) -> StepCommands:
        """Check an action, and turn it into commands."""
        (number,) = numbers_in(action, 1).tolist()
        if not (number.is_integer() and 0 <= number < len(self.names)):
            raise InputError(f"action: {number:g} is not in {self.space}")
        return self.numbered(int(number), wall, frame, places)

    def numbered(self, number: int, wall: Wall, frame: Frame, places: Goals) -> StepCommands:
        if other := self._others.get(self.names[number]):
            return StepCommands(other, OTHER_TICKS)
        limb, slot = divmod(number, self._slots)
        if slot >= len(places[limb]) or _is_last_hand(frame, limb):
            return StepCommands(Command(), OTHER_TICKS)
        return StepCommands(
            Command(reach={LIMBS[limb]: places[limb][slot]}), REACH_TICKS, limb=limb
        )

    def mask(self, wall: Wall, frame: Frame, places: Goals) -> Flags:
        """True for each action, except the reaches that would do nothing."""
        counts = [0 if _is_last_hand(frame, i) else len(each) for i, each in enumerate(places)]
        filled = [slot < count for count in counts for slot in range(self._slots)]
        return np.array([*filled, *(True for _ in self._others)])


class TargetActions:
    """Numbers from -1 to 1: the targets' velocity, each limb's button and aim, and the stick."""

    def __init__(self, on_foot: bool) -> None:
        self._size = 3 + 4 * len(LIMBS) + 5 * on_foot
        self.space: spaces.Space[Any] = spaces.Box(-1.0, 1.0, (self._size,), np.float32)

    def commands(self, action: object, wall: Wall, frame: Frame, places: Goals) -> StepCommands:
        """Check an action, and turn it into commands."""
        return self._from_numbers(numbers_in(action, self._size).clip(-1, 1), frame)

    def _from_numbers(self, numbers: Array, frame: Frame) -> StepCommands:
        shift, limbs, stick = numbers[:3], numbers[3:19], numbers[19:]
        aim = {}
        reach = {}
        for limb, (button, *way) in enumerate(limbs.reshape(len(LIMBS), 4).tolist()):
            if button > PRESSED:
                aim[LIMBS[limb]] = aim_point(frame, limb, way)
            elif frame.holds[limb] is None and any(way):
                reach[LIMBS[limb]] = aim_point(frame, limb, way)
        rest = Command(shift=vector(shift * SHIFT_SPEED * TICK))
        if len(stick):
            right, forward, turn, jump, pull_on = stick.tolist()
            rest = replace(
                rest,
                move=(right, forward),
                turn=(turn * TURN_SPEED * TICK, 0.0),
                jump=jump > PRESSED,
                pull_on=pull_on > PRESSED,
            )
        return StepCommands(replace(rest, aim=aim, reach=reach), TARGET_TICKS, rest)


def aim_point(frame: Frame, limb: int, way: list[float]) -> Vector:
    """The place that three numbers of an action stand for."""
    offset = AIM_SPAN * frame.reach[limb] * (way @ egocentric_axes(frame))
    return vector(frame.keyjoints[limb] + offset)


def _is_last_hand(frame: Frame, limb: int) -> bool:
    """Whether this is the only one of two hands on a hold. As in the game, it stays on."""
    return frame.present(HANDS) != [limb] and [h for h in HANDS if frame.holds[h]] == [limb]


def numbers_in(action: Any, count: int) -> Array:
    """An action as a flat array of ``count`` finite floats. Raises ``InputError``."""
    try:
        given = np.asarray(action)
    except (TypeError, ValueError):
        given = np.array(None)
    if given.dtype.kind not in "iuf" or given.size != count:
        wanted = f"{count} numbers" if count > 1 else "one whole number"
        raise InputError(f"action: must be {wanted}, not {show(action)}")
    if not np.isfinite(given).all():
        raise InputError(f"action: must be finite, not {show(given.tolist())}")
    return given.astype(float).ravel()
