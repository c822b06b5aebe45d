"""Times each kind of tick, interleaved with the yardstick so that noise affects all alike."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing

from climber.bench import workloads
from climber.bench.clock import Stopwatch, timed
from climber.bench.metrics import Metric
from climber.bench.workloads import CommandWorkload, Workload
from climber.physics.yardstick import Yardstick, engine_calls_wrapped

WALL = "vertical"
TURNS = 20  # into which each workload's pass is cut
YARDSTICK_TICKS = 10  # before every turn
FEW_HOLDS, MANY_HOLDS = 50, 5000
OTHER_WALLS = {
    "machine": "on moving panels",
    "crag": "on rock",
    "lead": "on the rope",
    "mountain": "on the mountain",
}
OTHERS_TARGET = 1.2  # yardsticks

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
    yield "rigid", workloads.climbing(WALL, "rigid")
    yield "gale", workloads.climbing("gale")
    yield "holding", workloads.holding(WALL)
    yield "running", workloads.running()
    yield "few", workloads.gym(FEW_HOLDS)
    yield "many", workloads.gym(MANY_HOLDS)
    for name in OTHER_WALLS:
        yield name, workloads.climbing(name)
    if humanoid := workloads.Humanoid.if_installed():
        yield "mujoco", humanoid


def _round(yardstick: Yardstick, loads: Mapping[str, Workload], twin: CommandWorkload) -> Round:
    """Time one pass of every workload, and return the seconds for one tick of each.

    ``twin`` repeats the climb with a timer on each call to the engine, which would slow the climb
    that is timed as a whole.
    """
    seconds = dict.fromkeys([*loads, "yardstick"], 0.0)
    watch = Stopwatch()
    for load in loads.values():
        load.begin()
    for turn in range(TURNS):
        for key, load in loads.items():
            seconds["yardstick"] += timed(yardstick.advance, YARDSTICK_TICKS)
            ticks = load.ticks * (turn + 1) // TURNS - load.ticks * turn // TURNS
            seconds[key] += timed(load.advance, ticks) / load.ticks
            if key == "climbing":
                with engine_calls_wrapped(watch.timing):
                    twin.advance(ticks)
    seconds["yardstick"] /= TURNS * len(loads) * YARDSTICK_TICKS
    return seconds | {"engine": watch.seconds / twin.ticks, "reset": timed(twin.begin)}


def _metrics(rounds: list[Round]) -> Iterator[Metric]:
    def over(key: str, unit: str = "yardstick") -> list[float]:
        return [each[key] / each[unit] for each in rounds]

    def micros(key: str) -> list[float]:
        return [1e6 * each[key] for each in rounds]

    ours = [(each["climbing"] - each["engine"]) / each["yardstick"] for each in rounds]
    yield Metric("yardstick", "the yardstick's tick", "us", micros("yardstick"))
    yield Metric("climbing_time", "our tick, climbing", "us", micros("climbing"))
    yield Metric("climbing", "our tick, climbing", "yardsticks", over("climbing"), most=0.9)
    yield Metric("engine", "  the engine's part", "yardsticks", over("engine"))
    yield Metric("own", "  our code's part", "yardsticks", ours)
    yield Metric("rigid", "the same with the rigid body", "yardsticks", over("rigid"), most=0.6)
    yield Metric("holding", "our tick, holding", "yardsticks", over("holding"))
    yield Metric("gale", "our tick, climbing in wind", "yardsticks", over("gale"))
    others = {name: f"climbing {where}" for name, where in OTHER_WALLS.items()}
    for key, what in (others | {"running": "running"}).items():
        yield Metric(key, f"our tick, {what}", "yardsticks", over(key), most=OTHERS_TARGET)
    title = f"our tick, aiming with assisted feet, {FEW_HOLDS} holds"
    yield Metric("assisted", title, "yardsticks", over("few"), most=OTHERS_TARGET)
    title = f"  with {MANY_HOLDS:,} holds"
    yield Metric("many_holds", title, "times that", over("many", "few"), most=1.2)
    yield Metric("reset", "reset", "ticks", over("reset", "climbing"), most=30)
    if "mujoco" in rounds[0]:
        title = "MuJoCo Humanoid, for the same simulated time"
        yield Metric("mujoco", title, "yardsticks", over("mujoco"))
