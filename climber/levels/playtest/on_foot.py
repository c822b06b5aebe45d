"""A model player on a course. It goes by where it is on the script's path, and not by the clock."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from climber.base.algebra import clip
from climber.base.terms import TICKS_PER_SECOND
from climber.levels.playtest.errors import REACTION, HumanErrors
from climber.levels.playtest.on_the_wall import FailedTryError, WallPlayer
from climber.sim.command import Command
from climber.sim.frame import Frame
from climber.sim.scripts.script import Script
from climber.sim.simulation import Simulation

STILL = 0.5  # m/s, under which a player reacts to a moment, and cannot see it coming
CLOCK_PULL = 0.002  # m for each tick, so that where the path stands still it goes by the sentries
MOST_STALL_TICKS = 30  # at one place on the path, after which the player goes on regardless
STEERING = 12.0  # degrees of the view for each metre to one side of the path
MOST_STEERING = 10.0
RUN_ON_TICKS = 8 * TICKS_PER_SECOND


class CoursePlayer:
    """Follows the ``path`` that a timed script's own run took."""

    def __init__(self, simulation: Simulation, errors: HumanErrors, path: Sequence[Frame]) -> None:
        self._simulation = simulation
        self._errors = errors
        self._path = path
        self._on_holds = WallPlayer(simulation, errors)
        self._place = 0  # the tick of the path that the player has got to
        self._stalled = 0
        self._look = tuple(simulation.frame.look.tolist())
        # Metres to the right of the path, which are seen only after a reaction time.
        self._offsets = deque([0.0], maxlen=round(REACTION * TICKS_PER_SECOND))

    def run(self, script: Script) -> None:
        """Raises ``FailedTryError`` after a fall."""
        for tick, command in sorted(script.commands.items()):
            if self._simulation.frame.state == "climb":
                self._on_holds.follow(command)
                self._place = tick
                continue
            is_still = math.hypot(*self._path[tick].com_velocity) < STILL
            due = tick if is_still else tick + self._errors.mistiming()
            while self._place < min(due, len(self._path) - 1):
                self._step(Command())
            if is_still:
                for _ in range(self._errors.delay(REACTION)):
                    self._step(Command())
                self._place = tick
            if command.look:
                self._look = command.look[0] + self._errors.look(), command.look[1]
            self._step(command)
        for _ in range(RUN_ON_TICKS):
            if self._simulation.frame.outcome == "unfinished":
                self._step(Command())

    def _step(self, command: Command) -> None:
        steering = clip(STEERING * self._offsets[0], -MOST_STEERING, MOST_STEERING)
        look = self._look[0] + steering, self._look[1]
        frame = self._simulation.step(replace(command, look=look))
        if frame.outcome == "fell":
            raise FailedTryError("The player fell, or was seen.")
        self._find_place(frame)
        there = self._path[self._place]
        (x, y, _), (east, north, _) = frame.com - there.com, there.com_velocity
        speed = math.hypot(east, north)
        is_running = frame.state == "ground" and speed > STILL
        self._offsets.append((x * north - y * east) / speed if is_running else 0.0)

    def _find_place(self, frame: Frame) -> None:
        def mismatch(tick: int) -> float:
            return math.dist(frame.com, self._path[tick].com) + CLOCK_PULL * abs(tick - frame.tick)

        least = max(0, self._place + (1 if self._stalled > MOST_STALL_TICKS else -1))
        last = len(self._path) - 1
        place = min((min(tick, last) for tick in range(least, self._place + 3)), key=mismatch)
        self._stalled = self._stalled + 1 if place <= max(least, self._place) else 0
        self._place = place
