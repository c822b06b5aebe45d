"""write the settings of a climber with your size and strength"""

import argparse
import json
import re
from pathlib import Path

from climber.base.errors import InputError
from climber.base.files.overwrite_rule import Outputs
from climber.base.files.writing import write_atomically
from climber.body.ape_index import ape_index_of
from climber.body.profiles import BUILDS
from climber.cli.options import add_force, argument_type
from climber.sim.own_measurements import CHECKS, Measurements, describe_body
from climber.sim.setting_groups.body import BodySettings
from climber.sim.settings import FORMAT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # or -2cm would be an option
    add = parser.add_argument
    add("--out", metavar="F.toml", type=Path, required=True, help="the settings file to write")
    add_force(parser)

    add = parser.add_argument_group("size", "A unit may follow a number, as in 163cm.").add_argument
    add("--height", metavar="M", type=argument_type(CHECKS["height"]), required=True, help="metres")
    add("--mass", metavar="KG", type=argument_type(CHECKS["mass"]), required=True, help="kilograms")
    add(
        "--ape-index",
        metavar="M",
        type=argument_type(CHECKS["ape_index"]),
        help="fingertip span less height, in metres (default: the usual)",
    )
    add(
        "--build",
        type=argument_type(CHECKS["build"]),
        default=Measurements.build,
        help=f"whose proportions: {' or '.join(BUILDS)} (default: %(default)s)",
    )

    add = parser.add_argument_group("strength", "Give a grade, a hang or both.").add_argument
    add(
        "--grade",
        metavar="G",
        type=argument_type(CHECKS["grade"]),
        help="your best boulder, Font or V",
    )
    add(
        "--hang-load",
        metavar="KG",
        type=argument_type(CHECKS["hang_load"]),
        help="the most that you can add in a hang on two hands; negative if taken off",
    )
    add(
        "--hang-time",
        metavar="S",
        type=argument_type(CHECKS["hang_time"]),
        default=Measurements.hang_time,
        help="how long that hang is (default: %(default)g)",
    )
    add(
        "--longest-hang",
        metavar="S",
        type=argument_type(CHECKS["longest_hang"]),
        help="your longest hang on two hands, with nothing added",
    )
    add(
        "--edge",
        metavar="MM",
        type=argument_type(CHECKS["edge"]),
        default=Measurements.edge,
        help="the depth of the edge in both hangs (default: %(default)g)",
    )
    add(
        "--pull-up-load",
        metavar="KG",
        type=argument_type(CHECKS["pull_up_load"]),
        help="the most that you can add in one pull-up",
    )


def execute(options: argparse.Namespace) -> None:
    """Work the figures out, and write them."""
    measurements = Measurements(**{name: getattr(options, name) for name in CHECKS})
    if not measurements.has_strength:
        raise InputError("give --grade, --hang-load or --longest-hang, to say how strong you are")
    with Outputs("me", options.force) as outputs:
        outputs.claim(options.out)
        body = measurements.body("--hang-load", "--pull-up-load")
        write_atomically(options.out, _settings_text(body).encode())
    if options.json:
        ape_index = round(ape_index_of(body.height, body.build, body.span), 3)
        settings = {f"body.{name}": value for name, value in _figures(body).items()}
        result = {"format": 1, "out": str(options.out), "ape_index": ape_index}
        print(json.dumps(result | {"settings": settings}))
    else:
        print(describe_body(body))
        print(f"Wrote {options.out}. Give it to play, solve or grade with --config.")


def _figures(body: BodySettings) -> dict[str, object]:
    return {"profile": body.profile, **body.given}


def _settings_text(body: BodySettings) -> str:
    lines = (f"{name} = {json.dumps(value)}\n" for name, value in _figures(body).items())
    return f"format = {FORMAT}\n\n[body]\n{''.join(lines)}"
