"""draw a climb's last frame as a PNG, or all of it as a GIF"""

import argparse
from pathlib import Path

from climber.base.errors import InputError
from climber.cli.options import add_climb, add_force, open_outputs, read_climb, urdf_path
from climber.cli.pictures import draw_climb
from climber.cli.simulating import print_result
from climber.wall.catalog import wall_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add_climb(parser)
    parser.add_argument(
        "--out", metavar="F.png|F.gif", type=Path, required=True, help="the picture to write"
    )
    add_force(parser)


def execute(options: argparse.Namespace) -> None:
    """Check everything, then simulate and draw."""
    wall, script, settings = read_climb(options)
    if options.out.suffix.lower() not in (".png", ".gif"):
        raise InputError(f"{options.out}: --out must end in .png or .gif")
    inputs = options.script, urdf_path(settings.body.model), *wall_files(wall)
    with open_outputs(options, *inputs) as outputs:
        outputs.claim(options.out)
        result = draw_climb(wall, settings, script, options.seconds, options.out)
    print_result(result, options.json, out=options.out)
