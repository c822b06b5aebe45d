"""set a new route at a chosen grade, and prove that it goes"""

import argparse
import json
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from climber.base.errors import InputError
from climber.base.files.writing import write_atomically
from climber.base.shell_words import quote
from climber.base.values import checked
from climber.cli.options import add_force, open_outputs, read_settings, urdf_path
from climber.cli.progress import announce_compiling, say
from climber.cli.searching import add_search, grade_text
from climber.sim.settings import Settings
from climber.solver.grading.scale import reference_settings
from climber.solver.limits import GRADING_SECONDS
from climber.wall.format.writer import write_wall
from climber.wall.grades import parse_grade
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.solver.grading.grader import Grade
    from climber.solver.solving import Solution

# Up to this difficulty the default climber is given a try, so that the proof needs no settings.
USUAL_CLIMBER = 0.85
PROOF_SECONDS = 20.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("--grade", metavar="G", required=True, help="Font or V, such as 6B or V4")
    add("--out", metavar="F.toml", type=Path, required=True, help="the wall file to write")
    add("--script", metavar="F", type=Path, help="its proof (default: beside it, as .jsonl)")
    add("--overhang", metavar="A", help="degrees past vertical (default: to suit the grade)")
    add_force(parser)
    add_search(parser, GRADING_SECONDS, "in all")


def execute(options: argparse.Namespace) -> None:
    """Set, prove and write."""
    settings = read_settings(options, reference_settings())
    out = options.out
    wanted = checked("--grade", parse_grade, options.grade)
    if out.suffix.lower() != ".toml":
        raise InputError(f"{out}: --out must end in .toml")
    script = options.script or out.with_suffix(".jsonl")
    with open_outputs(options, urdf_path(settings.body.model)) as outputs:
        outputs.claim(out, script)
        announce_compiling()
        wall, result, proved, proof = _set_and_prove(wanted, settings, options)
        write_wall(wall, out)
        write_atomically(script, proof.script.encode())

    from climber.solver.grading.batch import as_record

    graded = as_record(result)
    if options.json:
        files = {"file": str(out), "script": str(script), "settings": proved.flat()}
        print(json.dumps({"format": 1, "name": wall.name, "wanted": wanted} | graded | files))
        return
    if result.grade != wanted:
        say(f"No try came out at {wanted}; this is the nearest.")
    print(grade_text(replace(wall, grade=""), graded))
    proof_words = [_word(out), "--script", _word(script)]
    proof_words += [word for path in options.laws for word in ("--laws", _word(Path(path)))]
    film = _word(out.with_suffix(".gif"))
    print(f"Wrote {out} and {script}. To climb it, to check the proof, and to film that:")
    print(f"  {_command('play', _word(out))}")
    print(f"  {_command('run', *proof_words)}")
    print(f"  {_command('render', *proof_words, '--out', film)}")


def _set_and_prove(
    wanted: str, settings: Settings, options: argparse.Namespace
) -> tuple[Wall, "Grade", Settings, "Solution"]:
    """A wall, its grade, and a climb of it with that climb's settings."""
    from climber.solver.setting.set_to_grade import generate
    from climber.solver.solving import solve

    def tell(result: "Grade") -> None:
        say(f"Setting {wanted}: this try {f'is {result.grade}' if result.grade else 'did not go'}.")

    wall, result = generate(
        wanted,
        seed=options.seed,
        settings=settings,
        overhang=options.overhang,
        seconds=options.seconds,
        on_round=tell,
    )
    easy = settings == reference_settings() and result.difficulty < USUAL_CLIMBER
    if easy and (plain := solve(wall, seconds=PROOF_SECONDS)).solved:
        return wall, result, Settings(), plain
    return wall, result, settings.override({"body.fingers": result.searched_with}), result.solution


def _word(path: Path) -> str:
    """A path as an argument that cannot be taken for an option."""
    return f".{os.sep}{path}" if str(path).startswith("-") else str(path)


def _command(*words: str) -> str:
    """A command line, quoted for this system's shell."""
    return " ".join(map(quote, ["climber", *words]))
