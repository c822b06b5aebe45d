"""Fits the shipped grip tables, and calibrates the constants of a move's demands.

python benchmarks/grip_tables.py fit FOLDER [SETUP ...]
python benchmarks/grip_tables.py calibrate FOLDER [SETUP ...] [--only CONSTANT ...]

Neither sees the benchmarks that are set aside. A calibration gives each set-up a quality of its
own, and keeps to one angle for each, so it learns nothing of how grades change with the angle.
It prints constants for climber/solver/model/demands.py, after which the tables need a new fit.
"""

import argparse
from collections import Counter
from pathlib import Path

import numpy as np
from board_data import SETUPS, first_guesses, split
from scipy.optimize import least_squares

from climber.boards.fitting import grip_fit
from climber.boards.fitting.hold_quality import quality_of
from climber.boards.fitting.planned_ways import PlannedWays
from climber.boards.geometry.grips import write_grips
from climber.boards.geometry.mini import grid_board
from climber.boards.geometry.shipped_grips import table_path
from climber.boards.setting import shipped_board
from climber.solver.grading.reference import reference_settings
from climber.solver.model.demands import WEIGHTS

BODY = reference_settings().body
ESTIMATED = ("span_power", "statics_power", "turn")  # the constants that no calibration moves
CALIBRATED = tuple(name for name in WEIGHTS._fields if name not in ESTIMATED)
CALIBRATING_PROBLEMS = 1200  # of each set-up
PRIOR = 3.0  # steps of error that are as bad as changing a constant by a factor of e


def fit(options, setups):
    folder = options.folder
    for setup in setups:
        board = grid_board(first_guesses(folder, setup), setup.name, " guess")
        result = grip_fit.fit_table(split(folder, setup)[1], board, BODY)
        write_grips(result.table, table_path(setup.name))
        sizes = np.percentile([1000 * grip.size for grip in result.table.values()], (10, 50, 90))
        kinds = dict(Counter(grip.kind for grip in result.table.values()))
        print(f"{setup.name}: {result.problems} problems, error {result.error:.2f} steps;", end=" ")
        print(f"10%, 50% and 90% of the sizes {sizes.round()} mm; {kinds}", flush=True)


def calibrate(options, setups):
    planned = [planned_ways(options.folder, setup) for setup in setups]
    start = np.log([getattr(WEIGHTS, name) for name in options.only])

    def weights_of(logs):
        return WEIGHTS._replace(**dict(zip(options.only, np.exp(logs).tolist(), strict=True)))

    def residuals(logs):
        parts = [PRIOR * (logs - start)]
        for ways, holds in planned:
            ways.weights = weights_of(logs)
            moved, errors = grip_fit.adjust_holds(ways, holds, holds, BODY.fingers)
            qualities, rotations = np.array(moved) - holds
            parts += [
                np.sqrt(grip_fit.problem_weights(ways, errors)) * errors,
                np.sqrt(grip_fit.QUALITY_RIDGE) * (qualities - qualities.mean()),
                np.sqrt(grip_fit.ROTATION_RIDGE) * rotations,
            ]
        return np.concatenate(parts)

    for name, value in weights_of(least_squares(residuals, start, max_nfev=5).x)._asdict().items():
        print(f"{name}: {value:.2f}")


def planned_ways(folder, setup):
    """The ways up some problems at a set-up's usual angle, on its shipped holds, and those."""
    problems = split(folder, setup)[1]
    [(angle, _)] = Counter(problem.angle for problem in problems).most_common(1)
    problems = [problem for problem in problems if problem.angle == angle]
    order = np.random.default_rng(0).permutation(len(problems))
    chosen = sorted((problems[i] for i in order), key=lambda problem: not problem.benchmark)
    board = shipped_board(setup.name)
    numbers = {name: number for number, name in enumerate(board.grips)}
    rows = [(quality_of(grip), np.radians(grip.rotation)) for grip in board.grips.values()]
    ways = PlannedWays(chosen[:CALIBRATING_PROBLEMS], board, numbers, BODY)
    return ways, grip_fit.Holds(*np.array(rows).T)


if __name__ == "__main__":
    parts = {"fit": fit, "calibrate": calibrate}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("folder", type=Path)
    parser.add_argument("setups", nargs="*", metavar="SETUP", help=f"of {', '.join(SETUPS)}")
    parser.add_argument("--only", nargs="+", choices=CALIBRATED, default=CALIBRATED)
    chosen = parser.parse_args()
    parts[chosen.part](chosen, [SETUPS[name] for name in chosen.setups or SETUPS])
