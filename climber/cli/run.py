"""simulate a climb with no window"""

import argparse
from pathlib import Path

from climber.cli.climb import report, simulate
from climber.cli.options import add_climb, check_output, read_script, read_settings
from climber.sim.trace import open_trace
from climber.wall.catalog import load_wall


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_climb(parser)
    parser.add_argument("--trace", metavar="F.csv", type=Path, help="write a row for each tick")


def execute(options: argparse.Namespace) -> None:
    """Simulate, then print the result and the energy account."""
    settings, wall = read_settings(options), load_wall(options.wall)
    script = read_script(options, wall)
    if options.trace is None:
        report(simulate(wall, settings, script, options.seconds, lambda _: None), options.json)
        return
    check_output(options.trace, options, wall)
    with open_trace(options.trace) as add_row:
        result = simulate(wall, settings, script, options.seconds, add_row)
    report(result, options.json, trace=str(options.trace))
