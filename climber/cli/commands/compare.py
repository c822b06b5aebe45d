"""run one scenario under several laws or settings, side by side"""

import argparse
import json

from climber.base.errors import InputError
from climber.cli.experiment_options import add_experiment, given_options, read_vary, split_pair
from climber.cli.options import add_optional_wall, add_settings, read_changes
from climber.cli.progress import announce_compiling, say

FORMAT = 1
USUAL_OUT = "comparison"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.epilog = "With no --vary and no --case, it compares the drive laws."
    add_optional_wall(parser)
    parser.add_argument(
        "--case",
        action="append",
        default=[],
        metavar="KEY=VALUE,...",
        help="the settings of one case, or 'default' for no change; repeat for more",
    )
    add_experiment(parser, "step", USUAL_OUT)
    parser.add_argument("--no-film", action="store_true", help="skip the animation, which is slow")
    add_settings(parser)


def execute(options: argparse.Namespace) -> None:
    """Compare, then print the table and the verdict."""
    from climber.lab.comparison.comparing import compare

    announce_compiling()
    settings = read_changes(options)
    vary = read_vary(options)
    cases = [_case(text) for text in options.case]
    result = compare(
        options.wall,
        vary,
        cases=cases,
        out=options.out or USUAL_OUT,
        settings=settings,
        film=not options.no_film,
        tell=say,
        **given_options(options, "trial", "script", "seconds", "table", "force", "encoding"),
    )
    files = list(map(str, result.files))
    if options.json:
        print(json.dumps({"format": FORMAT, "cases": result.rows, "files": files}))
    else:
        print(f"{result}\n\nWrote {result.files[0].parent}: ", end="")
        print(", ".join(path.name for path in result.files))


def _case(text: str) -> dict[str, str]:
    if text.strip().lower() == "default":
        return {}
    example = "drive.budget=2,drive.cancel_share=1"
    pairs = [split_pair("--case", part, example) for part in text.split(",")]
    if len(dict(pairs)) < len(pairs):
        raise InputError(f"--case: a setting is given twice in {text!r}")
    return dict(pairs)
