"""say how hard walls are, and where their crux is"""

import argparse
import json
from collections import Counter
from dataclasses import replace
from pathlib import Path

from climber.base.errors import InputError
from climber.base.files.names import is_apple_double
from climber.base.values import fold_id
from climber.cli.options import add_force, read_settings
from climber.cli.progress import announce_compiling, say
from climber.cli.searching import add_search, grade_text
from climber.solver.grading.reference import reference_settings
from climber.solver.limits import GRADING_SECONDS
from climber.wall.catalog import load_wall, shipped_walls, split_problem
from climber.wall.model import Wall

MOST_WALLS = 20_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("walls", metavar="WALL", nargs="+", help="shipped walls, wall files, or folders of them")
    add("--jobs", metavar="N", help="processes (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    add("--out", metavar="DIR", type=Path, help="keep results here, and resume from them")
    add_force(parser)
    add_search(parser, GRADING_SECONDS, "for each wall")


def execute(options: argparse.Namespace) -> None:
    """Read every wall, then grade them."""
    from climber.jobs.batch import WorkerOptions

    settings = read_settings(options, reference_settings())
    worker_options = WorkerOptions(jobs=options.jobs, scheduler=options.scheduler)
    names = [name for given in options.walls for name in _walls_in(given)]
    _check_count(len(names))
    climbs = [climb for name in names for climb in _climbs_in(name, options.encoding)]
    _check_count(len(climbs))
    names = [name for name, _ in climbs]
    walls = [wall for _, wall in climbs]
    announce_compiling()
    from climber.sim.simulation import compile_simulation
    from climber.solver.grading.batch import grade_many, with_every_key

    compile_simulation(settings.body)
    all_graded = grade_many(
        walls,
        settings,
        options.seconds,
        options.seed,
        worker_options,
        options.out,
        options.force,
        say,
    )
    if all("error" in graded for graded in all_graded):
        others = f" None of the {len(walls):,} walls could be graded." * (len(walls) > 1)
        raise InputError(f"{all_graded[0]['error'].removesuffix('.')}.{others}")
    rows = [
        {"name": wall.name, "file": name} | with_every_key(graded)
        for name, wall, graded in zip(names, walls, all_graded, strict=True)
    ]
    if options.json:
        print(json.dumps({"format": 1, "walls": rows, "settings": settings.flat()}))
    else:
        for wall, row in zip(_named_apart(climbs), rows, strict=True):
            print(grade_text(wall, row, settings))


def _named_apart(climbs: list[tuple[str, Wall]]) -> list[Wall]:
    """The walls, with its file after the name of each that shares its name."""
    counts = Counter(wall.name for _, wall in climbs)
    return [
        replace(wall, name=f"{wall.name} ({file})") if counts[wall.name] > 1 else wall
        for file, wall in climbs
    ]


def _check_count(count: int) -> None:
    if count > MOST_WALLS:
        raise InputError(f"{count:,} walls; the limit for one command is {MOST_WALLS:,}")


def _climbs_in(given: str, encoding: str | None) -> list[tuple[str, Wall]]:
    """The climb that an argument names, or all of a file's, each with the argument for it alone."""
    wall = load_wall(given, encoding=encoding)
    if split_problem(given)[1]:
        return [(given, wall)]
    own = [] if wall.problem else [(given, wall)]
    problems = (wall.whole.with_problem(problem.name) for problem in wall.whole.problems)
    return own + [(f"{given}#{p.problem}", p) for p in problems if p.has_start and p.has_finish]


def _walls_in(given: str) -> list[str]:
    """The wall files in a folder, or else the argument itself. A shipped wall's name wins."""
    if not given or fold_id(given) in shipped_walls() or not Path(given).is_dir():
        return [given]
    paths = (path for path in Path(given).iterdir() if not is_apple_double(path.name))
    if not (files := sorted(str(path) for path in paths if path.suffix.lower() == ".toml")):
        raise InputError(f"{given}: there is no wall file in this folder")
    return files
