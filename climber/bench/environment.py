"""Times what the environments add to their ticks: a step, and a reset onto a new wall."""

import math
from collections.abc import Iterator
from contextlib import closing

import numpy as np

from climber.bench.clock import Stopwatch, timed
from climber.bench.metrics import Metric
from climber.env.actions import TARGET_TICKS
from climber.env.environment import ClimberEnv, ClimberEnvV1
from climber.wall.catalog import load_wall

WALLS = ("ladder", "slab", "overhang", "vertical")
STEPS = 40  # on each
SWAY = 0.3  # of the targets' full speed
SWAY_STEPS = 16  # in one period


def measure_environments(rounds: int) -> Iterator[Metric]:
    for name, kind in (("v0", ClimberEnv), ("v1", ClimberEnvV1)):
        with closing(kind(WALLS[0])) as env:
            steps, resets = zip(*(_round(env) for _ in range(rounds)), strict=True)
        title = f"a step of Climber-{name}, over its bare ticks"
        yield Metric(f"step_{name}", title, "times", steps, most=1.15)
        yield Metric(f"new_wall_{name}", "  a reset onto a new wall", "ticks", resets, most=20)


def _round(env: ClimberEnv) -> tuple[float, float]:
    """A step over the ticks in it, and a reset over one of those ticks."""
    resets = steps = 0.0
    ticks = Stopwatch()
    action = np.zeros(env.action_space.shape or (), np.float32)
    for wall in map(load_wall, WALLS):
        resets += timed(env.reset, options={"wall": wall})
        ticks.watch(env._simulation, "step")
        for step in range(STEPS):
            action[:3] = SWAY * math.sin(math.tau * step / SWAY_STEPS)
            steps += timed(env.step, action)
    return steps / ticks.seconds, resets / ticks.seconds * STEPS * TARGET_TICKS
