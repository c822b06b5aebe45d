"""Turns the player's keys and mouse on foot, and on and off a wall, into one command a tick."""

import math
from dataclasses import replace

from climber.base.terms import Vector
from climber.sim.command import Command
from climber.sim.frame import Frame

MOST_LOOK_OFFSET = 10.0  # degrees from facing the wall, at which a climber's look is put back
MOST_TURN = 180.0  # degrees in one tick


class OnFootInput:
    """Remembers what happened between ticks, so that no press is too quick to count."""

    def __init__(self) -> None:
        self.grasping = False  # whether the key for pulling on is down
        self._turn = [0.0, 0.0]
        self._jump = self._pull_on = False
        self._move: tuple[float, float] | None = None  # as last sent; a rewind may have moved it
        self._held_on_foot = [0.0, 0.0, 0.0]  # the stick that was held on foot

    def turn(self, left: float, up: float) -> None:
        """Look round, by these degrees."""
        self._turn[0] += left
        self._turn[1] += up

    def jump(self) -> None:
        """Press jump once."""
        self._jump = True

    def pull_on(self) -> None:
        """Ask for the holds that are near, or soon will be."""
        self._pull_on = True

    def push(self, axis: int) -> None:
        """A movement key on this axis was pressed again, so it counts on the wall too."""
        self._held_on_foot[axis] = 0.0

    def command(self, stick: Vector) -> Command:
        """The next tick's command on foot. ``stick`` is right, forward and out, each -1 to 1."""
        self._held_on_foot = list(stick)
        left, up = (min(max(angle, -MOST_TURN), MOST_TURN) for angle in self._turn)
        command = Command(turn=(left, up), pull_on=self._pull_on or self.grasping)
        return self._with_move(command, stick[:2])

    def on_the_wall(self, stick: Vector) -> Vector:
        """The stick for climbing, without any key that has been held since being on foot."""
        pairs = list(zip(stick, self._held_on_foot, strict=True))
        self._held_on_foot = [old if now == old else 0.0 for now, old in pairs]
        right, up, out = (0.0 if now == old else now for now, old in pairs)
        return right, up, out

    def climbing(self, frame: Frame, command: Command, stick: Vector) -> Command:
        """Add the look, and any jump, mantle, pull-on or lowering, to a climbing command."""
        facing = frame.heading - frame.hip_twist  # the wall, however the hips are turned
        offset = abs(math.remainder(frame.look[0] - facing, 360)), abs(frame.look[1])
        if frame.state == "climb" and max(offset) > MOST_LOOK_OFFSET:
            command = replace(command, look=(facing, 0.0))
        if self._pull_on:
            command = replace(command, pull_on=True)
        mantle = frame.can_mantle and stick[1] > 0
        on_rope = frame.state == "ragdoll" and frame.rope is not None and frame.rope.hanging
        lower = on_rope and stick[1] < 0
        return self._with_move(command, (0.0, float(mantle - lower)))

    def _with_move(self, command: Command, move: tuple[float, float]) -> Command:
        if self._jump or move != self._move:
            command = replace(command, move=None if move == self._move else move, jump=self._jump)
        self._move = move
        self._turn = [0.0, 0.0]
        self._jump = False
        self._pull_on = False
        return command
