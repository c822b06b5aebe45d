"""The options that several commands share, and reading what they name."""

import argparse
import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TypeVar

from climber.base.errors import InputError, located
from climber.base.files.overwrite_rule import Outputs
from climber.base.files.reading import check_encoding
from climber.base.files.writing import real_path
from climber.base.values import Check, Word
from climber.body.model_file import ModelFile
from climber.cli.progress import say
from climber.render.quality import QUALITIES
from climber.sim.scripts.reader import TIME, load_script
from climber.sim.scripts.script import Script
from climber.sim.settings import PRESETS, Settings, checked_changes, read_config
from climber.wall.catalog import DEFAULT_WALL, load_wall
from climber.wall.model import Wall

T = TypeVar("T")

WALL_HELP = "a shipped wall's name, a wall file or FILE#PROBLEM"


def add_settings(parser: argparse.ArgumentParser) -> None:
    """Add --preset, --config, --set and --laws, and --encoding for the files that they name."""
    add_encoding(parser)
    group = parser.add_argument_group(
        "settings", "Each of these overrides the one before it, and a script's own."
    )
    group.add_argument("--preset", default="default", help=f"one of {', '.join(PRESETS)}")
    group.add_argument(
        "--config", action="append", default=[], metavar="F.toml", help="a file of settings"
    )
    group.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help=f"one setting; repeat for more. Keys: {', '.join(Settings().flat())}",
    )
    group.add_argument(
        "--laws",
        action="append",
        default=[],
        metavar="F.py",
        help="run this Python file, for the laws and models that it declares",
    )


def add_encoding(parser: argparse.ArgumentParser) -> None:
    """Add --encoding."""
    parser.add_argument(
        "--encoding",
        metavar="NAME",
        type=argument_type(check_encoding),
        help="of the text files that are not Unicode, such as cp1252 or shift_jis",
    )


def add_force(parser: argparse.ArgumentParser) -> None:
    """Add --force."""
    parser.add_argument(
        "--force", action="store_true", help="replace files that this command did not write itself"
    )


def add_quality(parser: argparse.ArgumentParser) -> None:
    """Add --quality."""
    parser.add_argument(
        "--quality",
        type=str.lower,
        choices=("auto", *QUALITIES),
        default="auto",
        help="how finely to draw (default: auto, which keeps the game smooth)",
    )


def add_optional_wall(parser: argparse.ArgumentParser) -> None:
    """Add WALL, with its default."""
    parser.add_argument(
        "wall",
        metavar="WALL",
        nargs="?",
        default=DEFAULT_WALL,
        help=f"{WALL_HELP} (default: {DEFAULT_WALL})",
    )


def add_climb(parser: argparse.ArgumentParser) -> None:
    """Add what describes a climb with no window: the wall, the script and the length."""
    parser.add_argument("wall", metavar="WALL", help=WALL_HELP)
    parser.add_argument("--script", metavar="F", help="a script of commands, as JSON Lines")
    add_seconds(parser)
    add_settings(parser)


def add_seconds(parser: argparse.ArgumentParser) -> None:
    """Add the length of a run."""
    parser.add_argument(
        "--seconds",
        metavar="S",
        type=argument_type(TIME),
        help="run this long; by default until the top, a fall, or 5 s after the script ends",
    )


def read_laws(options: argparse.Namespace) -> None:
    """Load the user's own laws. Doing so again is harmless."""
    for path in options.laws:
        from climber.lab.user_code.files import load_laws  # it brings in the compiler

        with redirect_stdout(sys.stderr):
            load_laws(path, encoding=options.encoding)


def read_changes(options: argparse.Namespace) -> dict[str, object]:
    """The settings that the options give, by their dotted keys.

    Call it only once, as a file of settings may be a pipe.
    """
    read_laws(options)
    changes = dict(PRESETS[Word("preset", PRESETS)(options.preset)])
    for path in options.config:
        changes |= read_config(path, options.encoding)
    for change in options.set:
        key, equals, value = change.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, such as drive.budget=5, not {change!r}")
        with located("--set"):
            changes |= checked_changes({key: value.strip().strip("\"'")}, encoding=options.encoding)
    return changes


def read_settings(options: argparse.Namespace, base: Settings | None = None) -> Settings:
    """The settings that the options ask for, as changes to the defaults or to ``base``."""
    return (base or Settings()).override(read_changes(options))


def read_climb(options: argparse.Namespace) -> tuple[Wall, Script, Settings]:
    """Load what ``add_climb`` declared. The options' settings override the script's."""
    changes = read_changes(options)
    wall = load_wall(options.wall, encoding=options.encoding)
    script = Script()
    if options.script is not None:
        script = load_script(options.script, wall, encoding=options.encoding)
        if script.is_empty:
            say(f"{options.script} has no commands, so the climber holds the start.")
    settings = script.settings.override(changes)
    return settings.vary(wall), script, settings


def open_outputs(options: argparse.Namespace, *inputs: str | Path | None) -> Outputs:
    """This command's outputs, which may replace neither ``inputs`` nor its files of settings."""
    return Outputs(options.command, options.force, [*inputs, *options.config, *options.laws])


def urdf_path(model: object) -> str | None:
    """The file that a value of ``body.model`` was read from, or None for a shipped body."""
    return model if isinstance(model, ModelFile) else None


def named_paths(options: argparse.Namespace, *flags: str) -> dict[str, Path]:
    """The files that these flags name, which must all differ."""
    paths: dict[str, Path] = {}
    for flag in flags:
        if path := getattr(options, flag):
            for other, taken in paths.items():
                if real_path(taken) == real_path(path):
                    raise InputError(f"{path}: --{other} and --{flag} must name different files")
            paths[flag] = path
    return paths


def argument_type(check: Check[T]) -> Check[T]:
    """Wrap a check for argparse's ``type=``, so that its message is kept."""

    def convert(text: object) -> T:
        try:
            return check(text)
        except InputError as cause:
            raise argparse.ArgumentTypeError(str(cause)) from None

    return convert
