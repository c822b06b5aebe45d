"""simulate a climb with no window"""

import argparse
from contextlib import nullcontext
from pathlib import Path

from climber.cli.options import (
    add_climb,
    add_force,
    named_paths,
    open_outputs,
    read_climb,
    urdf_path,
)
from climber.cli.progress import say
from climber.cli.recording import add_record, open_recorder
from climber.cli.simulating import print_result, simulate
from climber.lab.report.log import RunLog
from climber.sim.frame import Frame
from climber.sim.loading import slips_from_start
from climber.sim.trace import open_trace
from climber.wall.catalog import wall_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_climb(parser)
    parser.add_argument("--trace", metavar="F.csv", type=Path, help="write a row for each tick")
    add_record(parser)
    parser.add_argument(
        "--report", metavar="F.html", type=Path, help="write a page with an animation and plots"
    )
    add_force(parser)


def execute(options: argparse.Namespace) -> None:
    """Simulate, then print the result and the energy account."""
    wall, script, settings = read_climb(options)
    files = named_paths(options, "trace", "record", "report")
    log = RunLog()
    inputs = options.script, urdf_path(settings.body.model), *wall_files(wall)
    with open_outputs(options, *inputs) as outputs:
        outputs.claim(*files.values())
        with open_recorder(options.record, outputs, repeatable=True) as recorder:
            with open_trace(options.trace) if options.trace else nullcontext() as add_row:

                def watch(frame: Frame) -> None:
                    if add_row:
                        add_row(frame)
                    if options.report:
                        log.add(frame)

                result = simulate(wall, settings, script, options.seconds, watch, recorder)
            if options.report:
                from climber.lab.report.page import save_report

                say(f"Drawing {options.report} ...")
                save_report(wall, settings, log, options.report)
    if slips_from_start(wall, script, result.events):
        from climber.sim.start_search import start_advice

        say(f"The start does not hold; {start_advice(wall, settings)}")
    print_result(result, options.json, **files)
