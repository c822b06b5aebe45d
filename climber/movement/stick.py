"""What the player is asking for on foot, and the view that it is relative to."""

import math
from dataclasses import dataclass

import numpy as np

from climber.base.terms import TICK, Array
from climber.base.vectors import clamp

DEAD = 0.05  # of the stick's travel
PUSHED = 0.5  # of it, from which the stick counts as forward, back or to a side
STEEPEST_VIEW = 89.0  # degrees
SWING_RATE = 8.0  # 1/s at which the view eases round by itself
MOST_SWING = 9.0  # degrees a tick
PULL_ON_SECONDS = 1.0


@dataclass
class Stick:
    heading: float = 0.0  # degrees, of the view
    pitch: float = 0.0
    swing: float = 0.0  # degrees that the view has still to ease through
    right: float = 0.0
    forward: float = 0.0
    handled: bool = False  # whether the stick or the view was moved in this tick
    down: bool = False  # the jump button
    press_age: float = math.inf  # s since a press that has not been used
    pull_age: float = math.inf

    def update(
        self,
        move: tuple[float, float] | None,
        look: tuple[float, float] | None,
        turn: tuple[float, float],
        jump: bool,
        pull_on: bool,
    ) -> None:
        """Take in one tick's input."""
        before = self.right, self.forward
        if move is not None:
            size = math.hypot(*move)
            self.right, self.forward = (part / max(size, 1.0) * (size > DEAD) for part in move)
        if look is not None:
            (self.heading, self.pitch) = look
            self.swing = 0.0
        self.handled = before != (self.right, self.forward) or look is not None or any(turn)
        if self.handled or self.swing:
            eased = clamp(self.swing * (1 - math.exp(-SWING_RATE * TICK)), -MOST_SWING, MOST_SWING)
            eased = self.swing if abs(self.swing) < DEAD else eased
            self.swing -= eased
            self.heading = math.remainder(self.heading + turn[0] + eased, 360)
            self.pitch = clamp(self.pitch + turn[1], -STEEPEST_VIEW, STEEPEST_VIEW)
        self.press_age = 0.0 if jump and not self.down else self.press_age + TICK
        self.pull_age = 0.0 if pull_on else self.pull_age + TICK
        self.down = jump

    @property
    def direction(self) -> Array:
        """The stick in the world, level and no longer than 1."""
        cos, sin = math.cos(math.radians(self.heading)), math.sin(math.radians(self.heading))
        right = self.right
        forward = self.forward
        return np.array([right * cos - forward * sin, right * sin + forward * cos, 0.0])

    @property
    def pulling_on(self) -> bool:
        return self.pull_age <= PULL_ON_SECONDS

    def pressed(self, within: float) -> bool:
        """Whether jump was pressed so recently, and not yet used."""
        return self.press_age <= within + TICK / 2

    def use_press(self) -> None:
        self.press_age = math.inf
