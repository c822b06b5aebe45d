"""open the wall editor"""

import argparse
import json
import os

from climber.base.errors import InputError, located
from climber.base.files.reading import read_as_written
from climber.cli.options import WALL_HELP, add_quality, add_settings, read_changes
from climber.wall.catalog import split_problem
from climber.wall.format.reader import MAX_BYTES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "wall",
        metavar="WALL",
        nargs="?",
        help=f"{WALL_HELP}, which need not exist yet (default: a new wall)",
    )
    add_quality(parser)
    parser.add_argument(
        "--force", action="store_true", help="save over other programs' changes without asking"
    )
    add_settings(parser)


def execute(options: argparse.Namespace) -> None:
    """Edit until the window is closed."""
    from climber.app.game import open_shell
    from climber.app.navigation import Navigation
    from climber.app.window.display import NoDisplayError
    from climber.editor.opening import editable_wall, locate

    changes = read_changes(options)
    file, problem = (None, "") if options.wall is None else split_problem(options.wall)
    path = None if file is None else locate(file)
    if path and os.path.lexists(path):  # so that an error in it is printed, with no window
        toml = read_as_written(path, "wall file", MAX_BYTES, options.encoding)
        wall = editable_wall(toml, str(path))
        if problem:
            with located(str(path)):
                wall.problem_named(problem)
    try:
        with open_shell(changes, quality=options.quality) as shell:
            named = f"{path}#{problem}" if problem else path
            Navigation(shell).open_editor(named, options.encoding, options.force)
            shell.run()
    except NoDisplayError as error:
        raise InputError(f"the editor cannot open a window: {error}") from None
    if options.json:
        print(json.dumps({"format": 1}))
