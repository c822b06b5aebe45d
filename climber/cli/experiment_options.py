"""The options that ``compare`` and ``sweep`` share."""

import argparse
from pathlib import Path
from typing import Any

from climber.base.errors import InputError, located
from climber.cli.options import add_force, add_seconds


def add_experiment(parser: argparse.ArgumentParser, usual_trial: str, usual_out: str) -> None:
    """Add what is varied, what the climber does, and where the results go."""
    parser.add_argument(
        "--vary",
        action="append",
        default=[],
        metavar="KEY=VALUES",
        help="a setting and its values: A,B,C or FROM:TO:COUNT[:log]; repeat for more",
    )
    parser.add_argument(
        "--trial",
        metavar="NAME",
        help="climb: the script beside the wall; solve: the solver's way for each run; "
        "step: move up, then take a shove; "
        f"hold: stay at the start (default: {usual_trial})",
    )
    parser.add_argument("--script", metavar="F", help="a script, in place of a trial")
    add_seconds(parser)
    parser.add_argument(
        "--out", metavar="FOLDER", type=Path, help=f"for the results (default: {usual_out})"
    )
    parser.add_argument("--table", metavar="KIND", help="csv (the default) or parquet")
    add_force(parser)


def read_vary(options: argparse.Namespace) -> dict[str, Any]:
    """Each varied setting's values."""
    from climber.lab.axes import read_axes

    pairs = [split_pair("--vary", text, "drive.budget=6,12,24") for text in options.vary]
    with located("--vary"):
        axes = read_axes(pairs, options.encoding)
    if both := set(axes) & set_keys(options):
        raise InputError(f"{min(both)} is both set and varied; drop --set or --vary")
    return axes


def set_keys(options: argparse.Namespace) -> set[str]:
    """The settings that --set names."""
    from climber.lab.axes import setting_key

    return {setting_key(change.partition("=")[0]) for change in options.set}


def split_pair(flag: str, text: str, example: str) -> tuple[str, str]:
    """Split a flag's ``KEY=VALUE``. ``example`` goes into the error's message."""
    key, _, value = text.partition("=")
    if not value.strip():
        raise InputError(f"{flag} takes a key, = and more, such as {example}, not {text!r}")
    return key, value.strip().strip("\"'")


def given_options(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of these options that were given on the command line, by name."""
    values = {name: getattr(options, name) for name in names}
    return {name: each for name, each in values.items() if each is not None and each is not False}
