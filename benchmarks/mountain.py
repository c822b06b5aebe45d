"""Solves mountains, and measures the game on one.

python benchmarks/mountain.py line left|right FILE    a script for a whole mountain, all by one side
python benchmarks/mountain.py play FILE ...           whether such scripts get to the summit
python benchmarks/mountain.py pitches SEED ...        each pitch of some mountains, from its belay
python benchmarks/mountain.py player SEED ...         model players' ascents; --hurried has no rests
python benchmarks/mountain.py frames WALL SECONDS     frames and memory against the crag's

`line` saves its file at each belay, and goes on from the last one that the file gets to.
`frames` plays the script that is beside a mountain's wall file.
"""

import argparse
import resource
import sys
import time
from collections import deque
from pathlib import Path

from climber import Settings, Simulation, load_script, load_wall, run
from climber.base.files.writing import write_atomically
from climber.base.vectors import length
from climber.bench.game import measure_frames
from climber.levels import joules, level_named
from climber.levels.playtest.on_the_mountain import MountainPlayer
from climber.solver.limits import SECONDS
from climber.solver.mountain import Ascent, StoppedError
from climber.solver.scripts.conversion import lines_of
from climber.solver.scripts.leader import Leader
from climber.solver.scripts.writer import json_lines
from climber.solver.search.session import OutOfBudgetError, SearchSession
from climber.wall.format.reader import parse_wall
from climber.wall.mountain.plan import PITCHES, SIDES

CRAG_SECONDS = 12.0
PITCH_SECONDS = 600.0  # for the solver
MOST_FAILURES = 5  # of pitches, in a whole line
STILL = 0.01  # m/s
SEEDS_APART = 100  # as a search goes on to the next seed at each setback


def tops_pitch(session, leader, side, seed=0):
    """Climb on to the next belay by one side, and say how it went."""
    mountain = session.wall.mountain
    pitch = mountain.pitch_at(leader.frame.com[2])
    name = (
        f"seed {mountain.seed} pitch {pitch.number} {side} ({pitch.lines[SIDES.index(side)].kind})"
    )
    started = time.process_time()
    try:
        Ascent(session, leader, seed).prove_pitch(side)
    except (StoppedError, OutOfBudgetError) as cause:
        print(f"{name}: stopped at {leader.frame.com[2]:.1f} m. {cause}", flush=True)
        return False
    least = min(step.frame.least_reserve for step in leader.take_steps())
    cost = time.process_time() - started
    print(f"{name}: topped at {leader.frame.t:.0f} s in {cost:.0f} s of CPU;", end="")
    print(f" the least reserve was {least:.2f}", flush=True)
    return True


def resume(leader, lines):
    """Take the leader to the last ledge on which an earlier script still stands."""
    standing = leader.mark()
    for frame in leader.play([*lines, {"wait": 3, "twist": None}]):
        if frame.state == "ground" and all(frame.planted) and length(frame.com_velocity) < STILL:
            leader.take_steps()
            standing = leader.mark()
    leader.go_back(standing)


def line(options):
    wall = load_wall("mountain")
    with SearchSession(wall, Settings(), SECONDS.high) as session, Simulation(wall) as simulation:
        leader = Leader(simulation)
        if options.file.exists():
            resume(leader, lines_of(options.file.read_text("utf-8")))
        failures = 0
        while leader.frame.outcome != "topped" and failures <= MOST_FAILURES:
            belay = leader.mark()
            if tops_pitch(session, leader, options.side, SEEDS_APART * failures):
                script = json_lines([{"format": 1}, *leader.script.lines])
                write_atomically(options.file, script.encode())
            else:
                failures += 1
                leader.go_back(belay)
        return leader.frame.outcome != "topped"


def play(options):
    wall = load_wall("mountain")
    outcomes = []
    for file in options.files:
        with Simulation(wall) as simulation:
            (last,) = deque(run(simulation, load_script(file, wall)), maxlen=1)
        print(f"{file}: {last.outcome} at {last.com[2]:.0f} m after {last.t / 60:.1f} minutes")
        residual = abs(last.energy.residual) / last.energy.gross_muscle_work
        print(f"    with a residual of {residual:.2%} of the muscle work")
        if last.outcome == "topped":
            medals = level_named("mountain").medals(last.t, joules(last))
            print(f"    and the medals {medals.time} for time and {medals.joules} for joules")
        outcomes.append(last.outcome)
    return set(outcomes) != {"topped"}


def pitches(options):
    """The sides take turns."""
    jobs = [(seed, pitch) for seed in options.seeds for pitch in range(1, PITCHES + 1)]
    topped = 0
    for seed, pitch in jobs:
        wall = parse_wall(f"[mountain]\nseed = {seed}\npitch = {pitch}")
        with SearchSession(wall, Settings(), PITCH_SECONDS) as session, Simulation(wall) as sim:
            topped += tops_pitch(session, Leader(sim), SIDES[(seed + pitch) % 2])
    print(f"{topped} of {len(jobs)} pitches topped")
    return topped < len(jobs)


def player(options):
    level = level_named("mountain")
    tops = 0
    for seed in options.seeds:
        with Simulation(level.wall(), level.settings) as simulation:
            climber = MountainPlayer(simulation, seed, rests=not options.hurried)
            for number, pitch in enumerate(climber.ascend(), start=1):
                reserve = simulation.frame.least_reserve
                print(f"pitch {number} ({pitch.line.kind}), ending with a reserve of {reserve:.2f}")
                for clip, failure in pitch.failures:
                    print(f"    back to {clip or 'the ground'}. {failure}", flush=True)
            minutes = climber.checkpoints.seconds(simulation.frame) / 60
            print(
                f"seed {seed}: {simulation.frame.outcome} after {minutes:.1f} minutes", flush=True
            )
            tops += simulation.frame.outcome == "topped"
    return tops < len(options.seeds)


def frames(options):
    """Both at one quality by default, so that neither is helped by a step down."""
    rates = {}
    for name, seconds in (("crag", CRAG_SECONDS), (options.wall, options.seconds)):
        intervals = measure_frames(name, seconds, options.quality).intervals
        rates[name] = len(intervals) / sum(intervals)
        megabytes = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        slow = sum(each > 0.1 for each in intervals)
        print(
            f"{name}: {rates[name]:.1f} frames a second, the longest {max(intervals):.3f} s,",
            end="",
        )
        print(f" {slow} of {len(intervals)} over 0.1 s; at most {megabytes:.0f} MB")
    print(f"The mountain has {rates[options.wall] / rates['crag']:.0%} of the crag's rate")
    return 0


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    commands = parser.add_subparsers(required=True)
    each = commands.add_parser("line")
    each.add_argument("side", choices=SIDES)
    each.add_argument("file", type=Path)
    each.set_defaults(measure=line)
    each = commands.add_parser("play")
    each.add_argument("files", type=Path, nargs="+")
    each.set_defaults(measure=play)
    each = commands.add_parser("pitches")
    each.add_argument("seeds", type=int, nargs="+")
    each.set_defaults(measure=pitches)
    each = commands.add_parser("player")
    each.add_argument("seeds", type=int, nargs="+")
    each.add_argument("--hurried", action="store_true")
    each.set_defaults(measure=player)
    each = commands.add_parser("frames")
    each.add_argument("wall")
    each.add_argument("seconds", type=float)
    each.add_argument("--quality", default="medium")
    each.set_defaults(measure=frames)
    options = parser.parse_args()
    return int(options.measure(options))


if __name__ == "__main__":
    sys.exit(main())
