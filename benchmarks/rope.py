"""Lets go at many moments of each roped level's script, and measures the catch."""

import math

from climber import Command, Simulation, load_script, run
from climber.base.terms import LIMBS
from climber.levels import LEVELS

EVERY = {"spire": 900}  # ticks between two falls, where it is not 100
FALL_TICKS = 170

for level in (each for each in LEVELS if each.kind == "rope"):
    wall, falls = level.wall(), []
    with Simulation(wall, level.settings) as sim:
        frames = run(sim, load_script(level.script(), wall), check_settings=False)
        every = EVERY.get(level.name, 100)
        for start in [sim.snapshot() for f in frames if f.rope.clipped and f.tick % every == 0]:
            first = sim.restore(start)
            fall = [sim.step(Command(release=LIMBS)), *(sim.step() for _ in range(FALL_TICKS))]
            falls.append(
                (
                    fall[-1].rope.hanging and fall[-1].outcome != "fell",
                    first.com[2] - min(frame.com[2] for frame in fall),
                    max(math.hypot(*frame.rope.force) for frame in fall) / 1000,
                    abs(fall[-1].energy.residual - first.energy.residual),
                )
            )
    caught, drops, peaks, residuals = zip(*falls, strict=True)
    print(
        f"| `{level.name}` | {sum(caught)} of {len(falls)} | {min(drops):.1f} to {max(drops):.1f} "
        f"| {min(peaks):.1f} to {max(peaks):.1f} | {max(residuals):.0f} |"
    )
