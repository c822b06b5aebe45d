"""The solver's and the grader's figures.

    python benchmarks/solver.py shipped
    python benchmarks/solver.py heights [WALL ...]
    python benchmarks/solver.py random [--count 200]
    python benchmarks/solver.py boards BENCHMARKS.jsonl --out DIR [--alike] [--count N]
    python benchmarks/solver.py plot BENCHMARKS.jsonl --out DIR [--count N]
    python benchmarks/solver.py betas BENCHMARKS.jsonl BETAS.jsonl

`boards` grades the 100 benchmarks that were set aside, or the first N of them, and resumes from
DIR. In `plot`, N is for the holds that are all alike.
"""

import argparse
import json
import statistics
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import bootstrap, spearmanr

from climber import load_wall, shipped_walls
from climber.boards.exports.export import read_problems
from climber.boards.fitting.grip_fit import grip_for, set_aside
from climber.boards.geometry.grips import moonboard_2016
from climber.boards.geometry.moonboard import GRID, moonboard
from climber.boards.problem import Problem
from climber.jobs.batch import WorkerOptions
from climber.levels.remaking import failing_heights, needs_clock
from climber.solver import solve
from climber.solver.grading.batch import grade_many
from climber.solver.grading.scale import reference_settings, steps_of
from climber.solver.limits import GRADING_SECONDS
from climber.solver.setting.route_setter import set_route
from climber.wall.grades import FONT, step

ASIDE = 100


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
        if not needs_clock(wall := load_wall(name)):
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


def graded(options, alike, count):
    problems = set_aside(read_problems(options.files[0]), ASIDE)[0][:count]
    board = moonboard(dict.fromkeys(moonboard_2016(), grip_for(0.0)) if alike else None)
    walls, folder = (
        [board.wall(p) for p in problems],
        options.out / ("alike" if alike else "fitted"),
    )
    crew, settings = WorkerOptions(jobs=options.jobs), reference_settings()
    rows = grade_many(walls, settings, GRADING_SECONDS, 0, crew, folder)
    topped = np.array([r["solved"] and r["searched_with"] == settings.body.fingers for r in rows])
    # Those that the elite profile did not top are ranked hardest.
    ranked = np.array([row["difficulty"] for row in rows]) + 100 * ~topped
    return rows, np.array([step(problem.grade) for problem in problems]), topped, ranked


def boards(options):
    rows, real, topped, ranked = graded(options, options.alike, options.count)

    def rho(a, b):
        return spearmanr(a, b).statistic

    low, high = bootstrap(
        (ranked, real), rho, paired=True, rng=0, n_resamples=2000
    ).confidence_interval
    print(f"Topped by the elite profile: {topped.sum()} of {len(rows)}")
    print(f"Graded at all: {sum(row['solved'] for row in rows)}")
    print(f"Median search {statistics.median(row['search_seconds'] for row in rows):.1f} s")
    print(f"Median grading {statistics.median(row['seconds'] for row in rows):.1f} s")
    print(f"Spearman {rho(ranked, real):.3f} (95%: {low:.2f} to {high:.2f})")
    print(f"  of those topped {rho(ranked[topped], real[topped]):.3f}")
    fingers = np.array([row["fingers"] for row, top in zip(rows, topped, strict=True) if top])
    errors = np.round([steps_of(each) for each in fingers]) - real[topped]
    print(f"  their mean error {np.abs(errors).mean():.2f} Font steps, bias {errors.mean():+.2f}")
    slope, at_7a = np.polyfit(real[topped] - step("7A"), np.log(fingers), 1)
    print(f"  their line: {np.exp(at_7a):.3f} at 7A, and e times in {1 / slope:.1f} steps")


def plot(options):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 4.2), layout="constrained")
    titles = ("Fitted holds", "All holds alike")
    for axes, alike in zip(figure.subplots(1, 2, sharey=True), (False, True), strict=True):
        _, real, topped, ranked = graded(options, alike, options.count if alike else ASIDE)
        across = real + np.random.default_rng(0).uniform(-0.25, 0.25, len(real))
        axes.scatter(across[topped], ranked[topped], 16, "#0072b2", label="topped")
        axes.scatter(
            across[~topped], [1.75] * (~topped).sum(), 22, "#d55e00", marker="x", label="not topped"
        )
        axes.set_xticks(
            steps := range(real.min(), real.max() + 1), [FONT[i] for i in steps], size=8
        )
        rho = spearmanr(ranked, real).statistic
        axes.set_title(f"{titles[alike]}, {len(real)} problems: Spearman {rho:.2f}")
        axes.set_xlabel("Listed grade")
        axes.spines[["top", "right"]].set_visible(False)
    figure.axes[0].set_ylabel("Simulated difficulty, elite profile")
    figure.axes[0].legend(loc="lower right", framealpha=1)
    figure.savefig(options.out / "grades.png", dpi=110)


def betas(options):
    """A hand move is a hand and the hold that it takes."""
    listed = {p.id: p for path in options.files[:-1] for p in read_problems(path)}
    recorded = defaultdict(list)
    for line in Path(options.files[-1]).read_text("utf-8").splitlines():
        beta = json.loads(line)
        recorded[str(beta["id"])].append(beta)
    whole, loose, shares, solved = 0, 0, [], 0
    for name, sequences in recorded.items():
        first, last = sequences[0]["states"][0], sequences[0]["holds"]
        top = max(last, key=lambda hold: GRID[hold].up)
        start = tuple(dict.fromkeys((first["lh"], first["rh"])))
        middle = tuple(hold for hold in last if hold not in (*start, top))
        problem = listed.get(name) or Problem(name, start, middle, (top,))
        solution = solve(moonboard().wall(problem), reference_settings())
        solved += solution.solved
        ours = [(m.limb[0] + "h", m.hold) for m in solution.moves if m.limb.endswith("hand")]
        theirs = [hand_moves(sequence["states"]) for sequence in sequences]
        whole += ours in theirs
        loose += firsts(ours) in map(firsts, theirs)
        shares.append(max(in_common(ours, each) / max(len(ours), len(each)) for each in theirs))
    print(
        f"{solved} of {len(recorded)} topped; the same hand moves as a recorded sequence: {whole}"
    )
    print(f"the same holds, in the same order and by the same hand, matches aside: {loose}")
    print(f"moves in common and in order with the nearest sequence: {statistics.mean(shares):.0%}")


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


def in_common(a, b):
    """The length of the longest common subsequence."""
    row = [0] * (len(b) + 1)
    for move in a:
        before = row[:]
        for j, other in enumerate(b):
            row[j + 1] = before[j] + 1 if move == other else max(row[j], before[j + 1])
    return row[-1]


if __name__ == "__main__":
    parts = {part.__name__: part for part in (shipped, heights, random, boards, plot, betas)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("part", choices=parts)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--out", type=Path)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--alike", action="store_true")
    parser.add_argument("--jobs", type=int)
    chosen = parser.parse_args()
    parts[chosen.part](chosen)
