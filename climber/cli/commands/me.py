"""write the settings of a climber with your size and strength"""

import argparse
import json
import re
from pathlib import Path
from typing import TYPE_CHECKING

from climber.base.errors import InputError
from climber.base.files.overwrite_rule import Outputs
from climber.base.files.writing import write_atomically
from climber.base.measurements import length, mass
from climber.base.values import Number, Word
from climber.body.profiles import BUILDS
from climber.cli.options import add_force, argument_type
from climber.sim.setting_groups import HEIGHT, MASS, BodySettings
from climber.sim.settings import FORMAT
from climber.wall.grades import font_grades

if TYPE_CHECKING:
    from climber.sim.own_climber import Person

APE_INDEX = Number(-0.2, 0.25, "m")
ADDED = Number(-100, 150, "kg")
EDGE = Number(6, 40, "mm")
HANG_TIME = Number(3, 20, "s")
LONGEST_HANG = Number(1, 300, "s")
LIGHTEST = 0.2  # body weights in all, in a test


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser._negative_number_matcher = re.compile(r"-\.?\d")  # or -2cm would be an option
    add = parser.add_argument
    add("--out", metavar="F.toml", type=Path, required=True, help="the settings file to write")
    add_force(parser)

    add = parser.add_argument_group("size", "A unit may follow a number, as in 163cm.").add_argument
    add("--height", metavar="M", type=argument_type(length(HEIGHT)), required=True, help="metres")
    add("--mass", metavar="KG", type=argument_type(mass(MASS)), required=True, help="kilograms")
    add(
        "--ape-index",
        metavar="M",
        type=argument_type(length(APE_INDEX)),
        help="fingertip span less height, in metres (default: the usual)",
    )
    add(
        "--build",
        type=argument_type(Word("build", BUILDS)),
        default=BUILDS[0],
        help=f"whose proportions: {' or '.join(BUILDS)} (default: %(default)s)",
    )

    add = parser.add_argument_group("strength", "Give a grade, a hang or both.").add_argument
    add("--grade", metavar="G", type=argument_type(_grade), help="your best boulder, Font or V")
    add(
        "--hang-load",
        metavar="KG",
        type=argument_type(mass(ADDED)),
        help="the most that you can add in a hang on two hands; negative if taken off",
    )
    add(
        "--hang-time",
        metavar="S",
        type=argument_type(HANG_TIME),
        default=10.0,
        help="how long that hang is (default: %(default)g)",
    )
    add(
        "--longest-hang",
        metavar="S",
        type=argument_type(LONGEST_HANG),
        help="your longest hang on two hands, with nothing added",
    )
    add(
        "--edge",
        metavar="MM",
        type=argument_type(length(EDGE)),
        default=20.0,
        help="the depth of the edge in both hangs (default: %(default)g)",
    )
    add(
        "--pull-up-load",
        metavar="KG",
        type=argument_type(mass(ADDED)),
        help="the most that you can add in one pull-up",
    )


def execute(options: argparse.Namespace) -> None:
    """Work the figures out, and write them."""
    from climber.sim.own_climber import ape_index_of, body_of

    if options.grade is None and options.hang_load is None and options.longest_hang is None:
        raise InputError("give --grade, --hang-load or --longest-hang, to say how strong you are")
    with Outputs("me", options.force) as outputs:
        outputs.claim(options.out)
        body = body_of(_person(options))
        write_atomically(options.out, _settings_text(body).encode())
    ape_index = round(ape_index_of(body.height, body.build, body.span), 3)
    if options.json:
        settings = {f"body.{name}": value for name, value in _figures(body).items()}
        result = {"format": 1, "out": str(options.out), "ape_index": ape_index}
        print(json.dumps(result | {"settings": settings}))
    else:
        print(
            f"A climber of {body.height:.2f} m and {body.mass:.0f} kg with a {body.build} build "
            f"and an ape index of {100 * ape_index:+z.0f} cm.\n"
            f"One fresh hand holds {body.fingers * body.mass:.0f} kg on a 20 mm edge.\n"
            f"Wrote {options.out}. Give it to play, solve or grade with --config."
        )


def _grade(text: object) -> str:
    """The grade as it was given, as a V grade may cover two Font grades."""
    font_grades(text)
    return str(text)


def _person(options: argparse.Namespace) -> "Person":
    from climber.body.strength_tests import Hang
    from climber.sim.own_climber import Person

    def weights(flag: str, added: float) -> float:
        if (total := 1 + added / options.mass) < LIGHTEST:
            raise InputError(f"{flag}: {added:g} kg leaves next to nothing of {options.mass:g} kg")
        return float(total)

    depth = options.edge / 1000
    heaviest = longest = pull_up = None
    if options.hang_load is not None:
        heaviest = Hang(weights("--hang-load", options.hang_load), options.hang_time, depth)
    if options.longest_hang is not None:
        longest = Hang(1.0, options.longest_hang, depth)
    if options.pull_up_load is not None:
        pull_up = weights("--pull-up-load", options.pull_up_load)
    return Person(
        height=options.height,
        mass=options.mass,
        build=options.build,
        ape_index=options.ape_index,
        grade=options.grade,
        heaviest_hang=heaviest,
        longest_hang=longest,
        pull_up=pull_up,
    )


def _figures(body: BodySettings) -> dict[str, object]:
    return {"profile": body.profile, **body.given}


def _settings_text(body: BodySettings) -> str:
    lines = (f"{name} = {json.dumps(value)}\n" for name, value in _figures(body).items())
    return f"format = {FORMAT}\n\n[body]\n{''.join(lines)}"
