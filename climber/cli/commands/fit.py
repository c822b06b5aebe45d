"""fit a board's grip table to the grades of its problems"""

import argparse
import json
import sys
from pathlib import Path

from climber.base.files.overwrite_rule import Outputs
from climber.base.values import Number, checked
from climber.cli.board_options import add_read_options, board_name, read_context_of
from climber.cli.options import add_force, argument_type
from climber.cli.progress import announce_compiling, say

MOST_SET_ASIDE = 20_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("files", metavar="FILE", nargs="+", help="exports of one set-up, or a board's database")
    add("--out", metavar="F.csv", type=Path, required=True, help="the grip table to write")
    add(
        "--board",
        metavar="NAME",
        type=argument_type(board_name),
        default="",
        help="only this set-up or layout",
    )
    add("--placements", metavar="F", help="for frames: a table of placements, or the database")
    add("--grips", metavar="F.csv", help="a grip table to start from")
    add("--ease", metavar="F.csv", help="ratings to start from: position, left_ease, right_ease")
    add("--set-aside", metavar="N", default="0", help="leave out a seeded N of the benchmarks")
    add_read_options(parser)
    add_force(parser)


def execute(options: argparse.Namespace) -> None:
    """Fit, and write the table."""
    from tqdm import tqdm

    from climber.boards.fitting.ease import guesses_from, read_ease
    from climber.boards.fitting.fit_inputs import check_guesses, read_inputs
    from climber.boards.fitting.grip_fit import ROUNDS, fit_table
    from climber.boards.geometry.grips import read_grips, write_grips
    from climber.solver.grading.reference import reference_settings

    count = checked("--set-aside", Number(0, MOST_SET_ASIDE).whole, options.set_aside)
    context = read_context_of(options)
    rated = guesses_from(read_ease(options.ease, context)) if options.ease else {}
    own = read_grips(options.grips, context) if options.grips else {}
    board, problems, aside = read_inputs(
        options.files, context, rated | own, options.board, options.placements, count
    )
    for guesses, source in ((rated, options.ease), (own, options.grips)):
        if guesses:
            check_guesses(guesses, source, board, context)
    inputs = *options.files, options.ease, options.grips, options.placements
    with Outputs("fit", options.force, inputs) as outputs:
        outputs.claim(options.out)
        for note in context.notes + context.mappings.notes():
            say(f"Note: {note}")
        announce_compiling()
        pause = 0.2 if sys.stderr.isatty() else 30
        with tqdm(total=ROUNDS * len(problems), unit="plan", mininterval=pause) as bar:
            fit = fit_table(problems, board, reference_settings().body, bar.update)
        write_grips(fit.table, options.out)
    if options.json:
        result = {"format": 1, "out": str(options.out), "holds": len(fit.table)}
        result |= {"problems": fit.problems, "error": fit.error, "set_aside": [p.id for p in aside]}
        print(json.dumps(result))
    else:
        print(f"Fitted {len(fit.table)} holds to {fit.problems:,} problems, ", end="")
        print(f"with a root mean square error of {fit.error:.2f} Font steps.\nWrote {options.out}")
