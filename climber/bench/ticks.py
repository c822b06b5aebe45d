"""Times each kind of tick, interleaved with the yardstick so that noise affects all alike."""

import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing

from climber.bench import workloads
from climber.bench.metrics import Metric
from climber.bench.workloads import CommandWorkload, Workload
from climber.physics.yardstick import EngineWatch, Yardstick

WALL = "vertical"
TURNS = 20  # into which each workload's pass is cut
YARDSTICK_TICKS = 10  # before every turn
FEW_HOLDS, MANY_HOLDS = 50, 5000
# Processor time leaves out other programs, but Windows counts it only 64 times a second.
CLOCK = time.perf_counter if sys.platform == "win32" else time.thread_time
OTHER_WALLS = {"gale": "in wind", "machine": "on moving panels", "crag": "on rock"}

Round = dict[str, float]  # seconds for one tick of each workload, and for one reset


def measure_ticks(rounds: int, tell: Callable[[float], None]) -> list[Metric]:
    """The metrics of every workload. ``tell`` is called with the share that is done."""
    with ExitStack() as stack:
        yardstick = stack.enter_context(closing(Yardstick()))
        loads = {key: stack.enter_context(closing(load)) for key, load in _workloads()}
        twin = stack.enter_context(closing(workloads.climbing(WALL)))
        taken = []
        for done in range(rounds):
            tell(done / rounds)
            taken.append(_round(yardstick, loads, twin))
    return list(_metrics(taken))


def _workloads() -> Iterator[tuple[str, Workload]]:
    yield "climbing", workloads.climbing(WALL)
    yield "holding", workloads.holding(WALL)
    yield "running", workloads.running()
    yield "few", workloads.gym(FEW_HOLDS)
    yield "many", workloads.gym(MANY_HOLDS)
    for name in OTHER_WALLS:
        yield name, workloads.climbing(name)
    if humanoid := workloads.Humanoid.if_installed():
        yield "mujoco", humanoid


def _timed(work: Callable[..., object], *arguments: int) -> float:
    started = CLOCK()
    work(*arguments)
    return CLOCK() - started


def _round(yardstick: Yardstick, loads: Mapping[str, Workload], twin: CommandWorkload) -> Round:
    """Time one pass of every workload, and return the seconds for one tick of each.

    ``twin`` repeats the climb with a timer on each call to the engine, which would slow the climb
    that is timed as a whole.
    """
    seconds = dict.fromkeys([*loads, "yardstick"], 0.0)
    watch = EngineWatch(CLOCK)
    for load in loads.values():
        load.begin()
    for turn in range(TURNS):
        for key, load in loads.items():
            seconds["yardstick"] += _timed(yardstick.advance, YARDSTICK_TICKS)
            ticks = load.ticks * (turn + 1) // TURNS - load.ticks * turn // TURNS
            seconds[key] += _timed(load.advance, ticks) / load.ticks
            if key == "climbing":
                with watch.watching():
                    twin.advance(ticks)
    seconds["yardstick"] /= TURNS * len(loads) * YARDSTICK_TICKS
    return seconds | {"engine": watch.seconds / twin.ticks, "reset": _timed(twin.begin)}


def _metrics(rounds: list[Round]) -> Iterator[Metric]:
    def over(key: str, unit: str = "yardstick") -> list[float]:
        return [each[key] / each[unit] for each in rounds]

    def micros(key: str) -> list[float]:
        return [1e6 * each[key] for each in rounds]

    ours = [(each["climbing"] - each["engine"]) / each["yardstick"] for each in rounds]
    yield Metric("yardstick", "the yardstick's tick", "us", micros("yardstick"))
    yield Metric("climbing_time", "our tick, climbing", "us", micros("climbing"))
    yield Metric("climbing", "our tick, climbing", "yardsticks", over("climbing"), most=1.2)
    yield Metric("engine", "  the engine's part", "yardsticks", over("engine"), most=0.8)
    yield Metric("own", "  our code's part", "yardsticks", ours, most=0.4)
    yield Metric("holding", "our tick, holding", "yardsticks", over("holding"))
    yield Metric("running", "our tick, running", "yardsticks", over("running"))
    for name, where in OTHER_WALLS.items():
        yield Metric(name, f"our tick, climbing {where}", "yardsticks", over(name))
    title = f"our tick, aiming with assisted feet, {FEW_HOLDS} holds"
    yield Metric("assisted", title, "yardsticks", over("few"))
    title = f"  with {MANY_HOLDS:,} holds"
    yield Metric("many_holds", title, "times that", over("many", "few"), most=1.2)
    yield Metric("reset", "reset", "ticks", over("reset", "climbing"), most=30)
    if "mujoco" in rounds[0]:
        title = "MuJoCo Humanoid, for the same simulated time"
        yield Metric("mujoco", title, "yardsticks", over("mujoco"))
