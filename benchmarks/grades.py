"""How the grades and the solver's beta compare with real MoonBoard problems.

python benchmarks/grades.py grades FOLDER --out DIR [--count N | --aside] [SETUP ...]
python benchmarks/grades.py tops FOLDER [--count N | --aside] [SETUP ...]
python benchmarks/grades.py angles FOLDER [--count N] [SETUP ...]
python benchmarks/grades.py betas FOLDER
python benchmarks/grades.py setting FOLDER [--count N]

They use N of the benchmarks that each set-up was fitted on. With --aside they use all that were set
aside, and take half an hour or more on two cores. `grades` resumes from DIR.
"""

import argparse
import json
import multiprocessing
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from board_data import SETUPS, split
from scipy.stats import binomtest, bootstrap, spearmanr

from climber.boards.exports.export import read_problems
from climber.boards.fitting.hold_quality import grip_for
from climber.boards.geometry.moonboard import GRID, moonboard
from climber.boards.problem import Problem
from climber.boards.setting import generate_on_board, shipped_board
from climber.jobs.batch import WorkerOptions
from climber.sim.simulation import compile_simulation
from climber.solver import solve
from climber.solver.grading.batch import grade_many
from climber.solver.grading.reference import reference_settings
from climber.solver.grading.scale import LEVEL_RANGE, grade_at, level_of_way
from climber.solver.limits import GRADING_SECONDS
from climber.solver.model.planning import plan_way
from climber.wall.grades import step

ELITE = reference_settings()
ELITE_GRADE = "7C+"  # that the profile stands for


def with_interval(statistic, *samples):
    """A statistic, and its 95% interval by the bootstrap."""
    found = bootstrap(samples, statistic, paired=True, vectorized=False, rng=0, method="percentile")
    low, high = found.confidence_interval
    return f"{statistic(*samples):.2f} ({low:.2f} to {high:.2f})"


def share(flags):
    """A count, and the 95% interval of its share."""
    low, high = binomtest(int(sum(flags)), len(flags)).proportion_ci()
    return f"{sum(flags)} of {len(flags)} ({low:.0%} to {high:.0%})"


def rho(a, b):
    return spearmanr(a, b).statistic


def level(wall):
    way = plan_way(wall, ELITE.body)
    return level_of_way(way, ELITE.body) if way else LEVEL_RANGE[1]


def sample(options, setup):
    """The benchmarks that were set aside, or some of those that were fitted on."""
    aside, fitted = split(options.folder, setup)
    problems = [problem for problem in fitted if problem.benchmark]
    order = np.random.default_rng(7).permutation(len(problems))
    return aside if options.aside else [problems[i] for i in order[: options.count]]


def grades(options, setups):
    all_errors, all_seconds = [], []
    for name, setup in setups.items():
        board = shipped_board(setup.name)
        problems = sample(options, setup)
        walls = [board.wall(problem) for problem in problems]
        rows = grade_many(walls, ELITE, GRADING_SECONDS, 0, WorkerOptions(), options.out / name)
        listed = np.array([step(problem.grade) for problem in problems])
        ranks = np.array([row["difficulty"] + 100 * (not row["solved"]) for row in rows])
        graded = [(row, real) for row, real in zip(rows, listed, strict=True) if row["grade"]]
        errors = np.array([abs(step(row["grade"]) - real) for row, real in graded])
        within = [step(row["grade_low"]) <= real <= step(row["grade_high"]) for row, real in graded]
        alike = board.with_grips(dict.fromkeys(board.grips, grip_for(0.0)))
        alike_levels = np.array([level(alike.wall(problem)) for problem in problems])
        print(f"{setup.name}: proved {share([row['solved'] for row in rows])}")
        print(f"  Spearman {with_interval(rho, ranks, listed)}")
        print(f"  with all holds alike {with_interval(rho, alike_levels, listed)}")
        print(f"  mean error {with_interval(np.mean, errors)}; in the range {share(within)}")
        print(f"  median seconds {with_interval(np.median, [row['seconds'] for row in rows])}")
        all_errors += errors.tolist()
        all_seconds += [row["seconds"] for row in rows]
    print(f"All: mean error {with_interval(np.mean, all_errors)}", end="; ")
    print(f"median seconds {with_interval(np.median, all_seconds)}")


def angles(options, setups):
    gains = []
    agree = []
    for setup in setups.values():
        board = shipped_board(setup.name)
        for problem in sample(options, setup):
            steep = level(board.wall(problem, 40))
            mirrored = level(board.reflected().wall(replace(problem, mirrored=True), 40))
            gains.append(step(grade_at(steep)) - step(grade_at(level(board.wall(problem, 25)))))
            agree.append(abs(step(grade_at(steep)) - step(grade_at(mirrored))) <= 1)
    print(f"From 25° to 40°, {len(gains)} problems gain {with_interval(np.mean, gains)} steps")
    print(f"Within a step of the mirror image: {share(agree)}")


def timed_solve(name, problem):
    compile_simulation(ELITE.body)
    started = time.process_time()
    solution = solve(shipped_board(name).wall(problem), ELITE, other_heights=False)
    seconds = time.process_time() - started
    print(name, problem.grade, f"{seconds:.0f} s", solution.stopped_by, flush=True)
    return solution.solved, seconds


def tops(options, setups):
    jobs = [(each.name, problem) for each in setups.values() for problem in sample(options, each)]
    with multiprocessing.Pool() as pool:
        topped, seconds = np.array(pool.starmap(timed_solve, jobs, chunksize=1)).T
    is_within = np.array([step(problem.grade) <= step(ELITE_GRADE) for _, problem in jobs])
    topped = topped.astype(bool)
    print(
        f"The elite profile tops {share(topped)}; up to {ELITE_GRADE}, {share(topped[is_within])}"
    )
    print(f"Median seconds {with_interval(np.median, seconds)}")


def betas(options, _):
    """A hand move is a hand and the hold that it takes."""
    files = (options.folder / name for name in SETUPS["2016"].files[:2])
    listed = {problem.id: problem for file in files for problem in read_problems(file)}
    recorded = defaultdict(list)
    for line in (options.folder / "moonboard2016_betas.jsonl").read_text("utf-8").splitlines():
        beta = json.loads(line)
        recorded[str(beta["id"])].append(beta)
    rows = []
    for name, sequences in recorded.items():
        problem = listed.get(name) or problem_of(name, sequences[0])
        solution = solve(moonboard().wall(problem), ELITE, other_heights=False)
        hands = [move for move in solution.moves if move.limb.endswith("hand")]
        ours = firsts([(move.limb[0] + "h", move.hold) for move in hands])
        is_recorded = ours in (firsts(hand_moves(each["states"])) for each in sequences)
        matches = sum(move.kind == "match" and move.hold not in problem.finish for move in hands)
        rows.append((solution.solved, is_recorded, matches, len(hands), len(solution.moves)))
    solved, same, matches, hands, moves = np.array(rows, int).T
    print(f"Topped {share(solved)}; the hand moves of a recorded sequence {share(same)}")
    print(f"Matches, the finish aside: {with_interval(ratio, matches, hands - solved)}")
    print(f"Foot placements for each hand move: {with_interval(ratio, moves - hands, hands)}")


def ratio(counts, totals):
    return counts.sum() / totals.sum()


def problem_of(name, beta):
    first = beta["states"][0]
    top = max(beta["holds"], key=lambda hold: GRID[hold].up)
    start = tuple(dict.fromkeys((first["lh"], first["rh"])))
    return Problem(name, start, tuple(h for h in beta["holds"] if h not in (*start, top)), (top,))


def setting(options, _):
    seconds = []
    for font in ("6A", "6C", "7B"):
        for seed in range(options.count):
            started = time.process_time()
            wall, result = generate_on_board("2016", font, seed=seed)
            seconds.append(time.process_time() - started)
            proof = f"proved with fingers of {result.searched_with}"
            print(f"{font}: {wall.grade} in {seconds[-1]:.0f} s, {proof}; {wall.description}")
    print(f"Median seconds {with_interval(np.median, seconds)}")


def hand_moves(states):
    moves, on = [], dict(states[0])
    for state in states[1:]:
        for hand in ("lh", "rh"):
            if state[hand] not in (None, on[hand]):
                moves.append((hand, state[hand]))
                on[hand] = state[hand]
    return moves


def firsts(moves):
    """The first move to each hold."""
    return [move for i, move in enumerate(moves) if move[1] not in [hold for _, hold in moves[:i]]]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (grades, angles, tops, betas, setting)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("folder", type=Path)
    parser.add_argument("setups", nargs="*", metavar="SETUP", help=f"of {', '.join(SETUPS)}")
    parser.add_argument("--out", type=Path)
    parser.add_argument("--count", type=int, default=10, help="for each set-up or grade")
    parser.add_argument("--aside", action="store_true")
    chosen = parser.parse_intermixed_args()
    parts[chosen.part](chosen, {name: SETUPS[name] for name in chosen.setups or SETUPS})
