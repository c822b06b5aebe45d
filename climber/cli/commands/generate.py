"""set a new route or problem at a chosen grade, and prove that it goes"""

import argparse
import json
import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from climber.base.errors import InputError
from climber.base.files.writing import write_atomically
from climber.base.shell_words import quote
from climber.base.values import checked, fold_id, identifier
from climber.cli.options import add_force, argument_type, open_outputs, read_settings, urdf_path
from climber.cli.progress import announce_compiling, say
from climber.cli.searching import add_search, grade_text
from climber.sim.settings import Settings
from climber.solver.grading.reference import reference_settings
from climber.solver.limits import GRADING_SECONDS
from climber.wall.catalog import load_whole_wall, shipped_walls, wall_files, wall_stem
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import write_wall
from climber.wall.grades import parse_grade
from climber.wall.model import Wall

if TYPE_CHECKING:
    from climber.solver.grading.grader import Grade
    from climber.solver.solving import Solution

# Up to this difficulty the default climber is given a try, so that the proof needs no settings.
USUAL_CLIMBER = 0.8
PROOF_SECONDS = 20.0


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = parser.add_argument
    add("--grade", metavar="G", required=True, help="Font or V, such as 6B or V4")
    holds = parser.add_mutually_exclusive_group().add_argument
    holds("--board", metavar="NAME", help="set it on a MoonBoard, such as 2016 or 'Mini 2025'")
    holds("--on", metavar="WALL", help="set it on this wall's own holds")
    where = parser.add_mutually_exclusive_group(required=True).add_argument
    where("--out", metavar="F.toml", type=Path, help="the wall file to write")
    where("--add", action="store_true", help="add it to the problems in the file of --on")
    add("--name", metavar="TEXT", type=argument_type(identifier), help="to call it")
    add("--script", metavar="F", type=Path, help="its proof (default: beside it, as .jsonl)")
    add(
        "--overhang",
        "--angle",
        metavar="A",
        help="degrees past vertical (default: to suit the grade)",
    )
    add_force(parser)
    add_search(parser, GRADING_SECONDS, "in all")


def execute(options: argparse.Namespace) -> None:
    """Set, prove and write."""
    settings = read_settings(options, reference_settings())
    wanted = checked("--grade", parse_grade, options.grade)
    _check_options(options)
    on = load_whole_wall(options.on, encoding=options.encoding) if options.on else None
    out = options.out
    script = options.script or (out and out.with_suffix(".jsonl"))
    inputs = wall_files(on) if on else []
    with open_outputs(options, urdf_path(settings.body.model), *inputs) as outputs:
        outputs.claim(out, script)
        announce_compiling()
        wall, result = _set(wanted, on, settings, options)
        proof = _plainest_proof(wall, result, settings)
        if out:
            _write_alone(wall, out)
        elif not script:
            outputs.claim(script := Path(wall.source).with_name(f"{wall_stem(wall)}.jsonl"))
        write_atomically(script, proof.script.encode())
        if options.add:
            _add_to_file(wall, options.encoding)
    _report(options, wanted, wall, result, str(out or wall.reference), script, proof, settings)


def _check_options(options: argparse.Namespace) -> None:
    if options.out and options.out.suffix.lower() != ".toml":
        raise InputError(f"{options.out}: --out must end in .toml")
    if options.add and (not options.on or fold_id(options.on) in shipped_walls()):
        raise InputError("--add takes --on with a wall file of your own; otherwise give --out")
    if options.on and options.overhang is not None:
        raise InputError("--overhang does not go with --on, whose wall has its own angle")


def _set(
    wanted: str, on: Wall | None, settings: Settings, options: argparse.Namespace
) -> tuple[Wall, "Grade"]:
    from climber.boards.setting import generate_on_board
    from climber.solver.setting.on_wall import generate_on
    from climber.solver.setting.set_to_grade import generate

    def tell(result: "Grade") -> None:
        say(
            f"Setting {wanted}: this try {f'is {result.grade}' if result.solved else 'did not go'}."
        )

    shared: dict[str, Any] = {"seed": options.seed, "settings": settings, "on_round": tell}
    shared["seconds"] = options.seconds
    if on:
        return generate_on(on, wanted, name=options.name or "", **shared)
    shared["overhang"] = options.overhang
    if options.board is not None:
        return generate_on_board(options.board, wanted, name=options.name or "", **shared)
    wall, result = generate(wanted, **shared)
    return replace(wall, name=options.name or wall.name), result


def _plainest_proof(wall: Wall, result: "Grade", settings: Settings) -> "Solution":
    """A climb by the default climber, which needs no settings, or else the grade's own."""
    from climber.solver.solving import solve

    if settings == reference_settings() and result.difficulty < USUAL_CLIMBER:
        with suppress(InputError):  # that climber may not fit the start
            if (plain := solve(wall, seconds=PROOF_SECONDS)).solved:
                return plain
    return result.solution


def _write_alone(wall: Wall, out: Path) -> None:
    """Write a climb as a wall of its own, which names any photos from its own folder."""
    from climber.editor.photos import for_folder

    alone = replace(wall, problems=(), problem="", problem_of=None)
    write_wall(for_folder(alone, Path(wall.source).parent, out.parent), out)


def _add_to_file(wall: Wall, encoding: str | None) -> None:
    """Append a wall's last problem to its file as that is now, and keep the comments."""
    from climber.editor.patch import patched

    now = load_whole_wall(Path(wall.source), encoding=encoding)
    text = patched(now, replace(now, problems=(*now.problems, wall.problems[-1])))
    parse_wall(text, wall.source)  # it may have been edited meanwhile, and no longer suit
    write_atomically(Path(wall.source), text.encode())


def _report(
    options: argparse.Namespace,
    wanted: str,
    wall: Wall,
    result: "Grade",
    file: str,
    script: Path,
    proof: "Solution",
    settings: Settings,
) -> None:
    from climber.sim.scripts.reader import parse_script
    from climber.solver.grading.batch import as_record

    graded = as_record(result)
    code = None if options.on else _code(wall)
    if options.json:
        proved = parse_script(proof.script, wall).settings
        files = {"file": file, "script": str(script), "settings": proved.flat(), "code": code}
        print(json.dumps({"format": 1, "name": wall.name, "wanted": wanted} | graded | files))
        return
    if result.grade != wanted:
        say(f"No try came out at {wanted}; this is the nearest.")
    print(grade_text(replace(wall, grade=""), graded, settings))
    if options.board is not None:
        print(f"  {wall.description}")
    proof_words = [_word(file), "--script", _word(script)]
    proof_words += [word for path in options.laws for word in ("--laws", _word(path))]
    film = _word((options.out or script).with_suffix(".gif"))
    print(f"Wrote {file} and {script}. To climb it, to check the proof, and to film that:")
    print(f"  {_command('play', _word(file))}")
    print(f"  {_command('run', *proof_words)}")
    print(f"  {_command('render', *proof_words, '--out', film)}")
    if code:
        print(f"Its code, to share it: {code}")


def _code(wall: Wall) -> str | None:
    from climber.sharing.codes import code_of

    with suppress(InputError):  # such as for an angle with more digits than a code keeps
        return code_of(wall).text
    return None


def _word(path: Path | str) -> str:
    """A path as an argument that cannot be taken for an option."""
    return f".{os.sep}{path}" if str(path).startswith("-") else str(path)


def _command(*words: str) -> str:
    """A command line, quoted for this system's shell."""
    return " ".join(map(quote, ["climber", *words]))
