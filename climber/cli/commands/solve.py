"""find a way up a wall, and write it as a script"""

import argparse
import json
import sys
import time
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

from climber.base.errors import InputError
from climber.base.files.writing import write_atomically
from climber.cli.options import (
    WALL_HELP,
    add_force,
    named_paths,
    open_outputs,
    read_settings,
    urdf_path,
)
from climber.cli.progress import announce_compiling, say
from climber.cli.searching import add_search
from climber.wall.catalog import load_wall, wall_files

if TYPE_CHECKING:
    from climber.solver.search.session import Progress
    from climber.solver.solving import Solution

TERMINAL_SECONDS = 0.2  # between two reports of progress, on a terminal
LOG_SECONDS = 5.0  # the same, in a file or a pipe


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("wall", metavar="WALL", help=WALL_HELP)
    add("--script", metavar="F", type=Path, help="write the solution, for `run`")
    add("--picture", metavar="F.png", type=Path, help="draw the moves on the wall")
    add_force(parser)
    add_search(parser, None, "for the search (default: 60, and more on a high wall)")


def execute(options: argparse.Namespace) -> None:
    """Search, then list the moves."""
    settings = read_settings(options)
    wall = settings.vary(load_wall(options.wall, encoding=options.encoding))
    if options.picture and options.picture.suffix.lower() != ".png":
        raise InputError(f"{options.picture}: --picture must end in .png")
    paths = named_paths(options, "script", "picture")
    files = {}
    with open_outputs(options, urdf_path(settings.body.model), *wall_files(wall)) as outputs:
        outputs.claim(*paths.values())
        announce_compiling()
        from climber.solver.solving import solve

        with _ProgressLine() as status:
            solution = solve(
                wall,
                settings,
                seconds=options.seconds,
                seed=options.seed,
                other_heights=bool(options.script),
                second_way=True,
                on_progress=status.show,
            )
        if options.script and solution.solved:
            write_atomically(options.script, solution.script.encode())
            files["script"] = str(options.script)
        if options.picture:
            from climber.render.export.solution import save_solution_picture

            say(f"Drawing {options.picture} ...")
            save_solution_picture(wall, solution, options.picture)
            files["picture"] = str(options.picture)
    if options.json:
        names = ("solved", "high_point", "stopped_by", "tries", "seconds")
        result = {"format": 1, "wall": wall.name} | {
            name: getattr(solution, name) for name in names
        }
        result["moves"] = [asdict(move) for move in solution.moves]
        second = solution.second_way
        result["second_way"] = second and [asdict(move) for move in second.moves]
        print(json.dumps(result | files))
    else:
        print(
            _as_text(wall.name, solution), *(f"Wrote {path}" for path in files.values()), sep="\n"
        )


def _as_text(name: str, solution: "Solution") -> str:
    search = f"{solution.tries} tries in {solution.seconds:.1f} s"
    lines = [f"{name}: {'solved' if solution.solved else 'no way found'}, after {search}"]
    lines += _numbered(solution)
    if solution.second_way:
        lines += ["A second way:", *_numbered(solution.second_way)]
    if not solution.solved:
        lines += [f"The high point is {solution.high_point:.2f} m up. {solution.stopped_by}"]
    return "\n".join(lines)


def _numbered(solution: "Solution") -> list[str]:
    return [f"{i:4}. {m.t:6.2f} s  {m.words}" for i, m in enumerate(solution.moves, start=1)]


class _ProgressLine:
    """Redraws one line on a terminal. A log gets a line now and then."""

    def __init__(self) -> None:
        self._terminal = sys.stderr.isatty()
        self._due = 0.0

    def show(self, progress: "Progress") -> None:
        if (now := time.monotonic()) >= self._due:
            self._due = now + (TERMINAL_SECONDS if self._terminal else LOG_SECONDS)
            line = f"Solving: {progress.tries} tries, high point {progress.high_point:.2f} m"
            print(line, end="\r" if self._terminal else "\n", file=sys.stderr, flush=True)

    def __enter__(self) -> "_ProgressLine":
        return self

    def __exit__(self, *_: object) -> None:
        if self._terminal and self._due:
            print(file=sys.stderr)
