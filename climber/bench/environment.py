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
            steps, new, known = zip(*(_round(env) for _ in range(rounds)), strict=True)
        title = f"a step of Climber-{name}, over its bare ticks"
        yield Metric(f"step_{name}", title, "times", steps, most=1.15)
        yield Metric(f"new_wall_{name}", "  a reset onto a new wall", "ticks", new, most=20)
        yield Metric(f"known_wall_{name}", "  and onto one of its latest walls", "ticks", known)


def _round(env: ClimberEnv) -> tuple[float, float, float]:
    """A step over the ticks in it, and each kind of reset over one of those ticks."""
    new = steps = 0.0
    ticks = Stopwatch()
    action = np.zeros(env.action_space.shape or (), np.float32)
    walls = list(map(load_wall, WALLS))
    for wall in walls:
        new += timed(env.reset, options={"wall": wall})
        ticks.watch(env._simulation, "step")
        for step in range(STEPS):
            action[:3] = SWAY * math.sin(math.tau * step / SWAY_STEPS)
            steps += timed(env.step, action)
    stepping = ticks.seconds
    known = sum(timed(env.reset, options={"wall": wall}) for wall in walls)
    tick = stepping / (STEPS * TARGET_TICKS)
    return steps / stepping, new / tick, known / tick
