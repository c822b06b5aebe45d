"""turn a shared code into a wall file"""

import argparse
import json
from pathlib import Path

from climber.base.errors import InputError
from climber.base.files.overwrite_rule import Outputs
from climber.base.files.reading import user_folder
from climber.base.files.writing import write_atomically
from climber.base.shell_words import quote
from climber.base.values import identifier
from climber.cli.options import add_force, argument_type


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("code", metavar="CODE", nargs="+", help="from climber share, or from a wall's page")
    add("--out", metavar="F.toml", type=Path, help="the file (default: among the game's My walls)")
    add("--name", metavar="TEXT", type=argument_type(identifier), help="to call it")
    add_force(parser)


def execute(options: argparse.Namespace) -> None:
    """Make the wall, and write it."""
    from climber.app.saves.folder import WALLS
    from climber.sharing.codes import keep_wall, wall_of

    wall = wall_of(" ".join(options.code), options.name or "")
    if (out := options.out) is None:
        out = keep_wall(wall, user_folder() / WALLS)
    elif out.suffix.lower() != ".toml":
        raise InputError(f"{out}: --out must end in .toml")
    else:
        with Outputs("receive", options.force) as outputs:
            outputs.claim(out)
            write_atomically(out, wall.text.encode())
    if options.json:
        result = {"format": 1, "name": wall.name, "grade": wall.grade or None, "file": str(out)}
        print(json.dumps(result))
    else:
        print(", ".join(filter(None, (wall.name, wall.grade, wall.description))))
        print(f"Wrote {out}. To climb it:\n  climber play {quote(str(out.absolute()))}")
