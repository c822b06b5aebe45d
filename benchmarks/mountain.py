"""Solves mountains, and measures the game on one.

python benchmarks/mountain.py line left|right FILE    a script for a whole mountain, all by one side
python benchmarks/mountain.py pitches SEED ...        each pitch of some mountains, from its belay
python benchmarks/mountain.py frames WALL SECONDS     frames and memory against the crag's

`frames` plays the script that is beside a mountain's wall file.
"""

import argparse
import resource
import sys
import time
from pathlib import Path

from climber import Settings, Simulation, load_wall
from climber.app.timing import measure_frames
from climber.base.files.writing import write_atomically
from climber.solver.limits import SECONDS
from climber.solver.mountain import Ascent, StoppedError
from climber.solver.scripts.leader import Leader
from climber.solver.scripts.writer import json_lines
from climber.solver.search.session import OutOfBudgetError, SearchSession
from climber.wall.format.reader import parse_wall
from climber.wall.mountain.plan import PITCHES, SIDES

CRAG_SECONDS = 12.0


def solved(wall, sides):
    """The script of a climb of one pitch for each side, or None if it was stopped."""
    with SearchSession(wall, Settings(), SECONDS.high) as session, Simulation(wall) as simulation:
        leader = Leader(simulation)
        ascent = Ascent(session, leader, seed=0)
        for pitch, side in zip(
            wall.mountain.pitches[wall.mountain.pitch - 1 :], sides, strict=False
        ):
            started = time.process_time()
            name = f"seed {wall.mountain.seed} pitch {pitch.number} {side}"
            name += f" ({pitch.lines[SIDES.index(side)].kind})"
            try:
                ascent.climb_pitch(side)
            except (StoppedError, OutOfBudgetError) as cause:
                print(f"{name}: stopped at {leader.frame.com[2]:.1f} m. {cause}", flush=True)
                return None
            leader.take_steps()
            cost = time.process_time() - started
            print(f"{name}: topped at {leader.frame.t:.0f} s, in {cost:.0f} s", flush=True)
        return json_lines([{"format": 1}, *leader.script.lines])


def line(options):
    if (script := solved(load_wall("mountain"), [options.side] * PITCHES)) is None:
        return 1
    write_atomically(options.file, script.encode())
    return 0


def pitches(options):
    """The sides take turns."""
    jobs = [(seed, pitch) for seed in options.seeds for pitch in range(1, PITCHES + 1)]
    topped = 0
    for seed, pitch in jobs:
        wall = parse_wall(f"[mountain]\nseed = {seed}\npitch = {pitch}")
        topped += solved(wall, [SIDES[(seed + pitch) % 2]]) is not None
    print(f"{topped} of {len(jobs)} pitches topped")
    return topped < len(jobs)


def frames(options):
    """Both at one quality, so that neither is helped by a step down."""
    rates = {}
    for name, seconds in (("crag", CRAG_SECONDS), (options.wall, options.seconds)):
        intervals = measure_frames(name, seconds, "medium").intervals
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
    each = commands.add_parser("pitches")
    each.add_argument("seeds", type=int, nargs="+")
    each.set_defaults(measure=pitches)
    each = commands.add_parser("frames")
    each.add_argument("wall")
    each.add_argument("seconds", type=float)
    each.set_defaults(measure=frames)
    options = parser.parse_args()
    return int(options.measure(options))


if __name__ == "__main__":
    sys.exit(main())
