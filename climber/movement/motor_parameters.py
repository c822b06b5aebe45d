"""The on-foot motor's parameters and their presets. ``MotorSettings`` says what each means."""

import math
from dataclasses import dataclass, replace

AT_ONCE = 10_000.0  # m/s²


@dataclass(frozen=True)
class MotorParameters:
    gravity: float = 9.81
    acceleration: float = 7.0
    speed: float = 4.0
    sprint: float = 6.0
    sprint_seconds: float = 0.75
    braking_factor: float = 0.9
    braking: float = 0.0
    jump: float = 3.5
    steering: float = 4.0
    coyote_seconds: float = 0.1
    buffer_seconds: float = 0.1
    hard_landing: float = 8.0
    wall_run_lift: float = 1.8
    wall_run_reach: float = 1.0
    wall_run_easing: float = 3.5
    wall_run_gravity: float = 0.25
    wall_run_seconds: float = 1.5
    wall_climb_height: float = 1.5
    wall_jump: float = 6.0
    wall_jump_turn: float = 120.0
    wall_jump_view: float = 50.0
    cover_speed: float = 1.2

    @property
    def jump_height(self) -> float:
        return math.pow(self.jump, 2) / (2 * self.gravity)


PRESETS = {
    "human": MotorParameters(),
    "arcade": replace(
        MotorParameters(),
        gravity=20.0,
        acceleration=AT_ONCE,
        braking_factor=1.0,
        braking=15.0,
        jump=8.0,
        steering=15.0,
        hard_landing=18.0,
        wall_run_lift=2.0,
        wall_jump=20.0,
    ),
}
