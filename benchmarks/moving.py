"""Times walls with 100 and with 1,000 moving blocks, and prints the ratios as rows of a table."""

import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from climber import Command, Simulation, load_wall
from climber.base.terms import LIMBS, TICKS_PER_SECOND

COUNTS = (100, 1000)
REPEATS = 5
MOTIONS = (
    "sway = { offset = [0.3, 0, 0], period = 4 }",
    "swing = { angle = 20, period = 3 }",
    "turn = { axis = [0, 0, 1], period = 6 }",
    "hang = { mass = 80 }",
)
ON_HOLDS = """format = 1
panels = [{ id = "main", origin = [0, 0, 0], size = [3, 4] }]
holds = [
    { id = "l", panel = "main", at = [-0.25, 2.8], kind = "jug" },
    { id = "r", panel = "main", at = [0.25, 2.8], kind = "jug" },
]
route = { start = { left_hand = "l", right_hand = "r" }, finish = ["l"], finish_seconds = 10 }
"""
ON_FOOT = "format = 1\nspawn = { at = [1.5, 0, 0] }\ngoal = { at = [1.5, 200, 0] }\n"
SENTRIES = "".join(
    f"[[sentries]]\npath = [[{3 * i - 46.5}, 8, 0]]\nheading = 180\n" for i in range(32)
)
RUN = Command(move=(0.0, 1.0))
CASES = {
    "on holds": (ON_HOLDS, None),
    "limp": (ON_HOLDS, Command(release=LIMBS, limp=True)),
    "running between them": (ON_FOOT, RUN),
    "the same, with 32 sentries": (ON_FOOT + SENTRIES, RUN),
}


def blocks(count: int) -> str:
    """Rows of ten, 3 m apart, with every kind of motion."""
    return "".join(
        f"[[blocks]]\ncentre = [{3 * (i % 10) - 12}, {3 * (i // 10) + 3}, 1.5]\n"
        f"size = [1, 1, 2]\n{MOTIONS[i % len(MOTIONS)]}\n"
        for i in range(count)
    )


def least_seconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def load(path: Path) -> None:
    Simulation(load_wall(path)).close()


def play_second(sim: Simulation, command: Command | None) -> None:
    sim.reset()
    for _ in range(TICKS_PER_SECOND):
        sim.step(command)


def measure(text: str, command: Command | None) -> tuple[float, float]:
    """The seconds to load a wall, and to simulate one second on it."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "blocks.toml")
        path.write_text(text, encoding="utf-8")
        loading = least_seconds(partial(load, path))
        with Simulation(load_wall(path)) as sim:
            return loading, least_seconds(partial(play_second, sim, command))


for name, (start, command) in CASES.items():
    few, many = (measure(start + blocks(count), command) for count in COUNTS)
    cells = [f"{a:.3f} s, {b:.3f} s: {b / a:.1f}×" for a, b in zip(few, many, strict=True)]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)
