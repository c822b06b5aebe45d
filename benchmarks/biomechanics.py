"""Measures the lab's figures on pauses, physics steps and metabolic rate.

python benchmarks/biomechanics.py [pauses] [steps] [turns] [metabolism]
"""

import argparse
import sys
import tempfile
from collections import deque
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from audit import torque_times_turn

from climber import Settings, Simulation, lab, load_wall, run
from climber.base.files.reading import shipped
from climber.base.terms import TICK
from climber.energy.ledger import MET
from climber.levels import LEVELS
from climber.sim.scripts.reader import load_script
from climber.solver.scripts.conversion import lines_of
from climber.solver.scripts.writer import script_of
from climber.wall.catalog import script_beside

PUBLISHED = {4.6: 6.0, 9.1: 8.5}  # METs at each speed in metres a minute
PACES = (0.02, 6.0)  # times the ladder's pauses, between which a speed is looked for
BUDGETS = np.geomspace(0.75, 1.45, 75).round(4).tolist()  # J, under 1% apart
NEIGHBOURS = 15  # budgets over which the chance of a top is averaged
Z = 1.96  # for 95% intervals
WORK = ("muscle_work", "gross_muscle_work", "metabolic")


def paced_ladder(factor):
    """The ladder's script, with each pause some times as long."""
    lines = lines_of((shipped("walls") / "ladder.jsonl").read_text("utf-8"))
    paced = (line | {"wait": factor * line["wait"]} for line in lines if "wait" in line)
    return script_of(paced, load_wall("ladder"))


def pauses():
    """Near its limit a climb is chaotic, so one bisection is not enough to compare two scripts."""
    found = {}
    for factor in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            given = {"script": paced_ladder(factor), "settings": {"wall.overhang": 40}}
            runs = lab.sweep("ladder", vary={"drive.budget": BUDGETS}, out=folder, jobs=1, **given)
            tops = np.array([row["outcome"] == "topped" for row in runs.rows()])
        found[factor] = middle, error = log_threshold(tops)
        low, high = np.exp(middle + Z * error * np.array([-1, 1]))
        print(f"pauses × {factor}: {''.join('.+'[int(top)] for top in tops)}", end=" ")
        print(f"half top on {np.exp(middle):.2f} J ({low:.2f} to {high:.2f})", flush=True)
    change, error = found[2][0] - found[1][0], np.hypot(found[1][1], found[2][1])
    low, moved, high = np.expm1(change + Z * error * np.array([-1, 0, 1]))
    print(f"With the pauses doubled it moves by {moved:+.1%} ({low:+.1%} to {high:+.1%})")


def log_threshold(tops):
    """The log of the budget on which half top, by Spearman and Kärber, and its standard error."""
    if tops[0] or not tops[-1]:
        raise SystemExit("the budgets do not span the threshold")
    step = np.log(BUDGETS[1] / BUDGETS[0])
    chances = np.convolve(np.pad(tops, NEIGHBOURS // 2, "edge"), np.ones(NEIGHBOURS), "valid")
    chances /= NEIGHBOURS
    error = step * np.sqrt((chances * (1 - chances)).sum() * NEIGHBOURS / (NEIGHBOURS - 1))
    return np.log(BUDGETS[0]) + step * ((~tops).sum() - 0.5), error


def steps():
    print(f"{'level':12}{'powers':>10}{'outcome':>12}{'net':>8}{'gross':>8}{'metabolic':>11}")
    lessons = sorted((shipped("walls") / "lessons").glob("*.toml"))
    climbs = [(level.name, level.wall(), level.settings) for level in LEVELS]
    for name, wall, own in climbs + [(path.stem, load_wall(path), None) for path in lessons]:
        if wall.mountain or (script := load_script(script_beside(wall), wall)).commands:
            continue
        settings = own or script.settings
        with Simulation(wall, settings) as simulation:
            frames = list(run(simulation, script))
        usual = frames[-1].energy
        summed = TICK * sum(f.joint_powers.sum() + f.hand_powers.sum() for f in frames)
        with Simulation(wall, settings.override({"physics.steps": 16})) as simulation:
            (last,) = deque(run(simulation, script), maxlen=1)
        net, gross, metabolic = (getattr(last.energy, k) / getattr(usual, k) - 1 for k in WORK)
        print(
            f"{name:12}{summed / usual.muscle_work - 1:10.0e}{last.outcome:>12}"
            f"{net:+8.1%}{gross:+8.1%}{metabolic:+11.1%}",
            flush=True,
        )


def turns():
    for count in (4, 16, 64):
        with Simulation(
            load_wall("ladder"), Settings().override({"physics.steps": count})
        ) as simulation:
            frames = list(run(simulation, paced_ladder(1), seconds=4))
        work = torque_times_turn(frames)
        booked = frames[-1].energy.muscle_work
        print(
            f"{count} steps: {booked:.1f} J in the ledger, {work:.1f} J ({work / booked - 1:+.1%})"
        )


def metabolism():
    """From the start until both hands are on the finish."""
    with Simulation(load_wall("ladder")) as simulation:
        for speed, published in PUBLISHED.items():
            low, high = PACES
            for _ in range(9):
                factor = (low + high) / 2
                first = simulation.reset()
                last = next(f for f in run(simulation, paced_ladder(factor)) if f.finish_progress)
                made = 60 * (last.com[2] - first.com[2]) / last.t
                low, high = (factor, high) if made > speed else (low, factor)
            mets = last.energy.metabolic / (MET * simulation.settings.body.mass * last.t)
            print(f"{made:.1f} m a minute: {mets:.1f} METs, against {published}")


def main():
    parts = {part.__name__: part for part in (pauses, steps, turns, metabolism)}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    for name in parser.parse_args().parts:
        parts[name]()


if __name__ == "__main__":
    sys.exit(main())
