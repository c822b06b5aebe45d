"""Start-up and memory, each measured in a fresh process that has no window."""

import time

import climber
from climber.base.terms import TICKS_PER_SECOND
from climber.bench.child import in_child
from climber.bench.metrics import Metric
from climber.wall.catalog import script_beside

WALL = "vertical"
RESETS = 1000
TICKS_BETWEEN_RESETS = 3
MEGABYTE = 1e6


def measure_start(rounds: int) -> Metric:
    """Seconds from launching Python to the first tick, with the compiled code cached."""
    times = [in_child(_start, time.time()) for _ in range(rounds)]
    return Metric("start", "warm start to the first tick, no window", "s", times)


def measure_memory(minutes: int) -> list[Metric]:
    """Resident memory, and its growth over resets and over simulated minutes of climbing."""
    most, resets, climbs = (size / MEGABYTE for size in in_child(_memory, minutes))
    return [
        Metric("memory", "memory, no window", "MB", [most], most=300),
        Metric("reset_growth", f"  growth over {RESETS:,} resets", "MB", [resets], most=10),
        Metric("growth", f"  growth over {minutes} simulated min", "MB", [climbs], most=10),
    ]


def _start(launched: float) -> float:
    climber.Simulation(climber.load_wall(WALL)).step()
    return time.time() - launched


def _memory(minutes: float) -> list[int]:
    """Resident bytes at the most, then their growth over the resets and over the climbing."""
    import psutil

    wall = climber.load_wall(WALL)
    process = psutil.Process()
    script = climber.load_script(script_beside(wall) or WALL, wall)
    simulation = climber.Simulation(wall)

    def climb() -> int:
        simulation.reset()
        return sum(1 for _ in climber.run(simulation, script)) - 1

    climb()
    sizes = [process.memory_info().rss]
    for _ in range(RESETS):
        simulation.reset()
        simulation.step(climber.Command(release=("left_foot",)))
        for _ in range(TICKS_BETWEEN_RESETS - 1):
            simulation.step()
    sizes.append(process.memory_info().rss)
    ticks = 0
    while ticks < minutes * 60 * TICKS_PER_SECOND:
        ticks += climb()
    sizes.append(process.memory_info().rss)
    return [max(sizes), sizes[1] - sizes[0], sizes[2] - sizes[1]]
