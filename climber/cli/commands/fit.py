"""fit a MoonBoard's grip table to the grades of its problems"""

import argparse
import json
import sys
from pathlib import Path

from climber.base.errors import InputError
from climber.base.files.overwrite_rule import Outputs
from climber.base.values import Number, checked
from climber.boards.problem import DEFAULT_RULES, Problem
from climber.boards.sheets.context import ReadContext
from climber.cli.board_options import add_read_options, read_context_of
from climber.cli.options import add_force
from climber.cli.progress import announce_compiling, say

LEAST_PROBLEMS = 10
MOST_PROBLEMS = 20_000  # a fit of this many takes about ten minutes


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("files", metavar="FILE", nargs="+", help="exports of one set-up, as `import` reads them")
    add("--out", metavar="F.csv", type=Path, required=True, help="the grip table to write")
    add("--ease", metavar="F.csv", help="ratings to start from: position, left_ease, right_ease")
    add("--set-aside", metavar="N", default="0", help="leave out a seeded N of the benchmarks")
    add_read_options(parser)
    add_force(parser)


def execute(options: argparse.Namespace) -> None:
    """Fit, and write the table."""
    from tqdm import tqdm

    from climber.boards.fitting.ease import read_ease
    from climber.boards.fitting.grip_fit import fit_table, set_aside
    from climber.boards.geometry.grips import write_grips
    from climber.solver.grading.scale import reference_settings

    count = checked("--set-aside", Number(0, MOST_PROBLEMS).whole, options.set_aside)
    context = read_context_of(options)
    ease = read_ease(options.ease, context) if options.ease else {}
    aside, fitted = set_aside(_usable(options.files, context), count)
    if not LEAST_PROBLEMS <= len(fitted) <= MOST_PROBLEMS:
        raise InputError(
            f"{', '.join(options.files)}: {len(fitted):,} graded MoonBoard problems; "
            f"a fit takes from {LEAST_PROBLEMS} to {MOST_PROBLEMS:,}"
        )
    with Outputs("fit", options.force, (*options.files, options.ease)) as outputs:
        outputs.claim(options.out)
        for note in context.notes + context.mappings.notes():
            say(f"Note: {note}")
        announce_compiling()
        body = reference_settings().body
        pause = 0.2 if sys.stderr.isatty() else 30
        with tqdm(total=len(fitted), unit="problem", mininterval=pause) as bar:
            fit = fit_table(fitted, ease, body, bar.update)
        write_grips(fit.table, options.out)
    if options.json:
        result = {"format": 1, "out": str(options.out), "holds": len(fit.table)}
        result |= {"problems": fit.problems, "error": fit.error, "set_aside": [p.id for p in aside]}
        print(json.dumps(result))
    else:
        print(f"Fitted {len(fit.table)} holds to {fit.problems:,} problems, ", end="")
        print(f"with a root mean square error of {fit.error:.2f} Font steps.\nWrote {options.out}")


def _usable(files: list[str], context: ReadContext) -> list[Problem]:
    """Read the problems that the fit can model. Notes on the others are added to the context."""
    from climber.boards.exports.export import Export
    from climber.boards.geometry.board import DEFAULT_ANGLE

    problems = []
    for file in files:
        records = Export(Path(file), context).records()
        problems += [record.problem for record in records if record.problem]
        if bad := [record for record in records if not record.problem]:
            first = f"{bad[0].place}: {bad[0].fault}"
            if len(bad) == len(records):
                raise InputError(f"{file}, {first}")
            context.notes.append(f"{file}: left out {len(bad):,} bad records, the first at {first}")
    if len(boards := {problem.board for problem in problems} - {""}) > 1:
        named = ", ".join(sorted(boards))
        raise InputError(f"{', '.join(files)}: these are of several set-ups: {named}")
    usable = [
        problem
        for problem in problems
        if problem.grade and not problem.has_placements and not problem.feet
        if problem.rules == DEFAULT_RULES and not problem.mirrored
    ]
    if left_out := len(problems) - len(usable):
        context.notes.append(
            f"left out {left_out:,} that have no grade, are not on a MoonBoard, are mirrored, "
            "or have footholds or rules of their own"
        )
    if no_angle := sum(problem.angle is None for problem in usable):
        context.notes.append(f"{no_angle:,} give no angle, and were fitted at {DEFAULT_ANGLE:g}°")
    return usable
