"""generate a crag and write it as a mesh"""

import argparse
import json
from pathlib import Path

from climber.base.files.overwrite_rule import Outputs
from climber.base.values import Number
from climber.cli.options import add_force, argument_type
from climber.wall.format.rock_reader import CRAG_RANGES, CRAG_SIZE, SEED
from climber.wall.rock.formats.mesh_files import format_of, write_mesh
from climber.wall.rock.generator import Crag, generate
from climber.wall.rock.prepare import SLOW_TRIANGLES
from climber.wall.rock.progress import Progress

TRIANGLES = Number(10_000, 4_000_000)


_HELP = {
    "overhang": "degrees that the front leans past vertical",
    "ledges": "how many to a square metre",
    "cracks": "how many to a metre round it",
    "bulges": "their height, over the usual",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.add_argument(
        "--out", metavar="F", type=Path, required=True, help="an .obj, .stl, .ply or .glb file"
    )
    parser.add_argument(
        "--seed", metavar="N", type=argument_type(SEED.whole), default=Crag.seed, help="which crag"
    )
    parser.add_argument(
        "--size",
        metavar=("WIDTH", "DEPTH", "HEIGHT"),
        nargs=3,
        type=argument_type(CRAG_SIZE),
        default=Crag.size,
        help="metres (default: {} {} {})".format(*Crag.size),
    )
    for key, check in CRAG_RANGES.items():
        parser.add_argument(
            f"--{key}",
            metavar="X",
            type=argument_type(check),
            default=getattr(Crag, key),
            help=f"{_HELP[key]} (default: %(default)g)",
        )
    parser.add_argument(
        "--triangles",
        metavar="N",
        type=argument_type(TRIANGLES.whole),
        help="about how many (default: a vertex every 2.5 cm)",
    )
    add_force(parser)


def execute(options: argparse.Namespace) -> None:
    """Write the crag at full detail."""
    format_of(options.out)
    numbers = {key: getattr(options, key) for key in CRAG_RANGES}
    crag = Crag(options.seed, tuple(options.size), **numbers)
    is_slow = (options.triangles or crag.triangles) > SLOW_TRIANGLES
    with Outputs("rock", options.force) as outputs:
        outputs.claim(options.out)
        with Progress(options.out.name, is_slow) as progress:
            progress.stage(0, "shaping")
            mesh = generate(crag, options.triangles)
            progress.stage(0.6, "writing")
            write_mesh(options.out, mesh)
    if options.json:
        print(json.dumps({"format": 1, "out": str(options.out), "triangles": len(mesh.faces)}))
    else:
        print(f"Wrote {options.out}: {len(mesh.faces):,} triangles")
