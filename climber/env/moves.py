"""The moves that ``Climber-v1`` adds to each way to act, after those of ``Climber-v0``."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from gymnasium import spaces

from climber.base.terms import FEET, HANDS, LIMBS, Flags, Vector
from climber.body.grip import HOOKS
from climber.control.rest_poses import CHALK_TICKS
from climber.env.actions import (
    OTHER_TICKS,
    PRESSED,
    REACH_TICKS,
    SHIFT,
    HoldActions,
    StepCommands,
    TargetActions,
    aim_point,
    numbers_in,
)
from climber.env.places import Goals
from climber.sim.command import FREE, Command
from climber.sim.frame import Frame
from climber.wall.model import Wall
from climber.wall.rules import match_refusal

TWIST = 55.0  # degrees, of a discrete turn
MOST_TWIST = 100.0  # degrees at full scale
DYNO_TICKS = 150  # at most, for one to be caught

MORE_MOVES = {
    "shift in": Command(shift=(0.0, 0.0, -SHIFT)),
    "shift out": Command(shift=(0.0, 0.0, SHIFT)),
    "turn left hip in": Command(twist=-TWIST),
    "turn right hip in": Command(twist=TWIST),
    "square hips": Command(twist=0.0),
    "free hips": Command(twist=FREE),
    **{f"release {limb}": Command(release=(limb,)) for limb in LIMBS},
    **{f"chalk {limb}": Command(chalk=(limb,)) for limb in LIMBS[:2]},
    "clip": Command(clip=True),
    "launch": Command(launch=True),
    "catch": Command(catch=True),
    "go limp": Command(limp=True),
    "tense": Command(limp=False),
}
# Each of these has an action for every slot of the first of its limbs.
_HOOKS = [(use, (foot,)) for use in HOOKS for foot in FEET]
_DYNOS = [(way, hands) for way in ("dyno", "charge") for hands in ((0,), (1,), HANDS)]
SLOT_MOVES = (*_HOOKS, *_DYNOS)
MORE_NUMBERS = 16  # of a continuous action


class AllHoldActions(HoldActions):
    def __init__(self, slots: int, on_foot: bool) -> None:
        super().__init__(slots, on_foot)
        self._first_move = len(self.names)
        self.names += MORE_MOVES
        self._first_slot_move = len(self.names)
        for way, limbs in SLOT_MOVES:
            who = LIMBS[limbs[0]] if len(limbs) == 1 else "both"
            self.names += [f"{way} {who} {slot}" for slot in range(slots)]
        self.space = spaces.Discrete(len(self.names))

    def numbered(self, number: int, wall: Wall, frame: Frame, places: Goals) -> StepCommands:
        if number < self._first_move:
            return super().numbered(number, wall, frame, places)
        if number < self._first_slot_move:
            command = MORE_MOVES[self.names[number]]
            return StepCommands(command, CHALK_TICKS if command.chalk else OTHER_TICKS)
        move, slot = divmod(number - self._first_slot_move, self._slots)
        way, limbs = SLOT_MOVES[move]
        if (goal := _goal(wall, places, limbs, slot)) is None:
            return StepCommands(Command(), OTHER_TICKS)
        goals = {LIMBS[limb]: goal for limb in limbs}
        if way in HOOKS:
            hook = Command(reach=goals, hook=dict.fromkeys(goals, way))
            return StepCommands(hook, REACH_TICKS, limb=limbs[0])
        if way == "charge":
            return StepCommands(Command(dyno=goals, charge=True), OTHER_TICKS)
        return StepCommands(Command(dyno=goals), DYNO_TICKS, limb=limbs[0])

    def mask(self, wall: Wall, frame: Frame, places: Goals) -> Flags:
        filled = [
            _goal(wall, places, limbs, slot) is not None
            for _, limbs in SLOT_MOVES
            for slot in range(self._slots)
        ]
        return np.array([*super().mask(wall, frame, places), *(True for _ in MORE_MOVES), *filled])


def _goal(wall: Wall, places: Goals, limbs: Sequence[int], slot: int) -> str | Vector | None:
    """What is in a slot of the first of some limbs, if they may all take it."""
    if slot >= len(places[limbs[0]]):
        return None
    goal = places[limbs[0]][slot]
    is_match = len(limbs) > 1 and isinstance(goal, str) and match_refusal(wall, goal)
    return None if is_match else goal


class AllTargetActions(TargetActions):
    def __init__(self, on_foot: bool) -> None:
        super().__init__(on_foot)
        self.space: spaces.Space[Any] = spaces.Box(
            -1.0, 1.0, (self._size + MORE_NUMBERS,), np.float32
        )

    def commands(self, action: object, wall: Wall, frame: Frame, places: Goals) -> StepCommands:
        numbers = numbers_in(action, self._size + MORE_NUMBERS).clip(-1, 1)
        step = self._from_numbers(numbers[: self._size], frame)
        turns, twist, *rest = numbers[self._size :].tolist()
        hooks, dynos, chalks, releases = rest[:2], rest[2:4], rest[4:6], rest[6:10]
        charge, catch, clip, limp = (value > PRESSED for value in rest[10:])

        def pressed(values: list[float]) -> tuple[str, ...]:
            return tuple(LIMBS[limb] for limb, value in enumerate(values) if value > PRESSED)

        ways = numbers[3:11].reshape(len(HANDS), 4)[:, 1:]
        dyno = {
            name: aim_point(frame, LIMBS.index(name), ways[LIMBS.index(name)].tolist())
            for name in (() if frame.dyno else pressed(dynos))
        }
        busy = {*dyno, *pressed(chalks), *pressed(releases)}
        busy |= {LIMBS[hand] for hand in HANDS if frame.dyno or frame.chalking[hand]}
        first = replace(
            step.first,
            aim={name: at for name, at in step.first.aim.items() if name not in busy},
            reach={name: at for name, at in step.first.reach.items() if name not in busy},
            hook={
                LIMBS[foot]: HOOKS[value < 0]
                for foot, value in zip(FEET, hooks, strict=True)
                if abs(value) > PRESSED
            },
            twist=MOST_TWIST * twist if turns > PRESSED else None if frame.twist is None else FREE,
            dyno=dyno,
            charge=charge and bool(dyno),
            launch=frame.dyno_charge is not None and not charge,
            catch=catch,
            chalk=tuple(name for name in pressed(chalks) if not frame.chalking[LIMBS.index(name)]),
            release=pressed(releases),
            clip=clip,
            limp=limp,
        )
        return step._replace(first=first)
