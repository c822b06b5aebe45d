"""The table of commands, and the parsing that picks one and runs it."""

import argparse
from collections.abc import Sequence
from typing import NoReturn

import climber
from climber.base.errors import InputError, unknown
from climber.base.shell_words import expand_home, expand_wildcards
from climber.base.version import __version__
from climber.cli.commands import (
    bench,
    compare,
    edit,
    fit,
    generate,
    grade,
    importing,
    logbook,
    me,
    play,
    receive,
    render,
    replay,
    rock,
    run,
    share,
    solve,
    sweep,
    walls,
)
from climber.cli.options import read_settings
from climber.sim.loading import with_places
from climber.sim.settings import Settings
from climber.wall.format.rock_start import StartOffRockError

COMMANDS = {
    "play": play,
    "edit": edit,
    "walls": walls,
    "logbook": logbook,
    "run": run,
    "render": render,
    "replay": replay,
    "rock": rock,
    "import": importing,
    "me": me,
    "solve": solve,
    "grade": grade,
    "generate": generate,
    "share": share,
    "receive": receive,
    "fit": fit,
    "compare": compare,
    "sweep": sweep,
    "bench": bench,
}
FILE_LISTS = ("walls", "files")  # the arguments that take any number of files


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see '{self.prog} --help')")


def dispatch(arguments: Sequence[str]) -> None:
    """Run the command that the arguments name."""
    parser = _Parser(prog="climber", description=climber.__doc__)
    parser.add_argument("--version", action="version", version=f"climber {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)
    for name, module in COMMANDS.items():
        command = commands.add_parser(
            name, help=module.__doc__, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.add_argument("--json", action="store_true", help="print one JSON object")

    if not arguments:
        parser.print_help()
        return
    if arguments[0] not in (*COMMANDS, "-h", "--help", "--version"):
        if arguments[0].startswith("-"):
            parser.error(f"the command comes before {arguments[0]}")
        raise InputError(unknown("command", arguments[0], COMMANDS))
    options, unused = parser.parse_known_args([expand_home(word) for word in arguments])
    if unused:
        command = commands.choices[options.command]
        flags = [word.partition("=")[0] for word in unused if word.startswith("-")]
        known = [flag for action in command._actions for flag in action.option_strings]
        command.error(unknown("option", flags[0], known) if flags else f"unexpected {unused[0]!r}")
    for name in FILE_LISTS:
        if name in options:
            setattr(options, name, expand_wildcards(getattr(options, name)))
    try:
        COMMANDS[options.command].execute(options)
    except StartOffRockError as error:
        settings = read_settings(options) if "set" in options else Settings()
        raise with_places(error, settings) from None
