"""The solver's figures. benchmarks/grades.py has those on real board problems.

python benchmarks/solver.py shipped
python benchmarks/solver.py heights [WALL ...]
python benchmarks/solver.py random [--count 200]
"""

import argparse
import statistics
import time

import numpy as np

from climber import load_wall, shipped_walls
from climber.levels.remaking import failing_heights, needs_clock
from climber.solver import solve
from climber.solver.setting.route_setter import set_route


def timed(wall, settings=None):
    started = time.process_time()
    return solve(wall, settings), time.process_time() - started


def shipped(_):
    for name in shipped_walls():
        if not (wall := load_wall(name)).spawn:
            solution, seconds = timed(wall)
            print(f"{name}: {solution.solved} in {seconds:.1f} s {solution.stopped_by}", flush=True)


def heights(options):
    """Whether the solver's scripts also top 3 cm shorter and taller."""
    for name in options.files or shipped_walls():
        if not (needs_clock(wall := load_wall(name)) or wall.mountain):
            solution, seconds = timed(wall)
            failing = failing_heights(wall, solution.script)
            result = f"fails at {failing}" if failing else "tops at all three heights"
            print(f"{name}: {result}; solved in {seconds:.1f} s", flush=True)


def random(options):
    solved, times = 0, []
    for seed in range(1000, 1000 + options.count):
        overhang, hardness = np.random.default_rng(seed).uniform((-20, 0), (30, 0.6))
        solution, seconds = timed(set_route(seed, overhang, hardness))
        solved += solution.solved
        times.append(seconds)
        if not solution.solved:
            print(
                f"seed {seed}, {overhang:.0f}°, {hardness:.2f}: {solution.stopped_by}", flush=True
            )
    median, most = statistics.median(times), max(times)
    print(f"{solved} of {len(times)} topped; median {median:.1f} s of CPU, longest {most:.1f} s")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (shipped, heights, random)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--count", type=int, default=200)
    chosen = parser.parse_args()
    parts[chosen.part](chosen)
