"""print the short code of a generated route or a board problem"""

import argparse
import json

from climber.base.errors import located
from climber.cli.options import add_encoding
from climber.cli.progress import say


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "wall", metavar="WALL", help="a file from generate or import, or such as daily-2027-03-01"
    )
    add_encoding(parser)


def execute(options: argparse.Namespace) -> None:
    """Print the code alone, so that it can be piped."""
    from climber.levels.dailies import load_wall_or_daily
    from climber.sharing.codes import code_of

    wall = load_wall_or_daily(options.wall, options.encoding)
    with located(options.wall):
        code = code_of(wall)
    if code.caveat:
        say(f"Note: {code.caveat}")
    if options.json:
        result = {"format": 1, "name": wall.name, "code": code.text, "exact": not code.caveat}
        print(json.dumps(result))
    else:
        print(code.text)
