"""measure speed and memory on this machine"""

import argparse
import json

from climber.app.window.display import NoDisplayError
from climber.base.values import Number, Word, checked
from climber.bench.metrics import Metric, table
from climber.cli.progress import announce_compiling, say

FORMAT = 1
PARTS = ("ticks", "environment", "start", "frames", "memory")
ROUNDS = Number(1, 100)
USUAL_MINUTES, LONG_MINUTES = 2, 60  # simulated, over which memory is watched
MOST_GAMES = 3


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "parts", metavar="PART", nargs="*", help=f"any of {', '.join(PARTS)} (default: all)"
    )
    parser.add_argument(
        "--rounds", metavar="N", default=5, help="repeats of each timing (default: %(default)s)"
    )
    parser.add_argument(
        "--long",
        action="store_true",
        help="also time a first start, and watch memory for a whole simulated hour",
    )


def execute(options: argparse.Namespace) -> None:
    """Measure, and print the table. A missed target does not change the exit status."""
    parts = [Word("part", PARTS)(part) for part in options.parts] or PARTS
    rounds = checked("--rounds", ROUNDS.whole, options.rounds)
    announce_compiling()
    from climber.bench import environment, frames, fresh_process, machine, ticks
    from climber.sim.simulation import compile_simulation

    compile_simulation()
    metrics: list[Metric] = []
    about = machine.describe()
    skipped = {}
    if "ticks" in parts:
        metrics += ticks.measure_ticks(rounds, lambda done: say(f"Timing ticks: {done:.0%}"))
        if all(metric.key != "mujoco" for metric in metrics):
            skipped["mujoco"] = "it is not installed; pip install 'gymnasium[mujoco]'"
    if "environment" in parts:
        say("Timing the environments")
        metrics += environment.measure_environments(rounds)
    if "start" in parts:
        say("Timing the start")
        metrics.append(fresh_process.measure_start(rounds))
    if "frames" in parts:
        say("Timing the game and the editor, in a window")
        try:
            more, about["renderer"] = frames.measure_game(min(rounds, MOST_GAMES))
            metrics += more
            if options.long:
                metrics.append(frames.measure_first_start())
        except NoDisplayError as error:
            skipped["frames"] = str(error)
    if "memory" in parts:
        say("Watching memory")
        metrics += fresh_process.measure_memory(LONG_MINUTES if options.long else USUAL_MINUTES)

    if options.json:
        found = {metric.key: metric.as_json() for metric in metrics}
        print(
            json.dumps({"format": FORMAT, "machine": about, "figures": found, "skipped": skipped})
        )
        return
    print(", ".join(f"{key}: {value}" for key, value in about.items()), end="\n\n")
    print(table(metrics))
    for part, why in skipped.items():
        print(f"Skipped {part}: {why}")
