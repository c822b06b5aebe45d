"""run every combination of walls, seeds and settings, or bisect for a threshold"""

import argparse
import json
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from climber.base.errors import InputError, located
from climber.cli.experiment_options import (
    add_experiment,
    given_options,
    read_vary,
    set_keys,
    split_pair,
)
from climber.cli.options import add_settings, read_changes, read_laws
from climber.cli.progress import announce_compiling, say

if TYPE_CHECKING:
    from climber.lab.sweeps.bisection import Bisect
    from climber.lab.sweeps.results import Sweep

FORMAT = 1
USUAL_OUT = "sweep"
MOST_THRESHOLDS_LISTED = 40


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the command's arguments."""
    parser.epilog = "After Ctrl-C or a kill, the same command takes up where it stopped."
    parser.add_argument(
        "walls",
        metavar="WALL",
        nargs="+",
        help="shipped walls' names or wall files; or one sweep file, which the flags then adjust",
    )
    add_experiment(parser, "climb", f"{USUAL_OUT}, or the sweep file's name")
    parser.add_argument("--seeds", metavar="N", help="how many, from 0; or a list, such as 3,7")
    parser.add_argument("--plot", metavar="MEASURE,...", action="append", help="or none")
    parser.add_argument("--lines", action="store_true", help="draw lines in place of a heat map")

    group = parser.add_argument_group("bisection")
    group.add_argument(
        "--bisect",
        metavar="KEY=FROM:TO[:log]",
        help="find where in this range a test starts to pass",
    )
    group.add_argument("--until", metavar="TEST", help='topped (the default), or as "arrival<0.3"')
    group.add_argument("--tolerance", metavar="X", help="stop at this width (default: 8 halvings)")

    group = parser.add_argument_group("workers")
    group.add_argument("--jobs", metavar="N", help="processes (default: one for each core)")
    group.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    group.add_argument("--timeout", metavar="S", help="fail a run that takes this much real time")
    group.add_argument("--retry", action="store_true", help="run again what gave an error before")
    add_settings(parser)


def execute(options: argparse.Namespace) -> None:
    """Sweep, then say how the runs ended and what was written."""
    from climber.lab.sweeps.file import is_sweep_file, read_sweep_file
    from climber.lab.sweeps.sweeping import sweep

    announce_compiling()
    read_laws(options)  # first, since a sweep file may name one
    arguments: dict[str, Any] = {"walls": options.walls}
    out = Path(USUAL_OUT)
    if len(options.walls) == 1 and is_sweep_file(options.walls[0], options.encoding):
        arguments = read_sweep_file(options.walls[0], options.encoding)
        arguments["source"] = options.walls[0]
        out = Path(Path(options.walls[0]).stem)
    result = sweep(out=options.out or out, tell=say, **_adjusted(arguments, options))
    if options.json:
        print(json.dumps(_as_object(result)))
    else:
        print("\n".join(_as_lines(result)))


def _adjusted(arguments: dict[str, Any], options: argparse.Namespace) -> dict[str, Any]:
    """The arguments for ``sweep``: a sweep file's, overridden by the flags."""
    flags = given_options(options, "trial", "script", "seconds", "table", "seeds", "lines")
    flags |= given_options(options, "jobs", "scheduler", "timeout", "retry", "force", "encoding")
    flags["settings"] = arguments.get("settings", {}) | read_changes(options)
    flags["bisect"] = _search(arguments.get("bisect"), options)
    if options.plot:
        flags["plot"] = ",".join(options.plot)
    vary = dict(arguments.get("vary", {}))
    flagged = read_vary(options)
    replaced = {"trial", "script"} if {"trial", "script"} & set(flags) else set()
    if "seeds" in flags:
        vary.pop("seed", None)
    if "seed" in flagged:
        replaced.add("seeds")
    for key in set_keys(options):  # which fixes a setting that the file varies
        vary.pop(key, None)
    kept = {name: value for name, value in arguments.items() if name not in replaced}
    return kept | flags | {"vary": vary | flagged}


def _search(search: "Bisect | None", options: argparse.Namespace) -> "Bisect | None":
    """A sweep file's bisection as the flags change it, or the flags' own, or None."""
    from climber.lab.axes import RANGE_END, split_range
    from climber.lab.sweeps.bisection import Bisect

    details = given_options(options, "until", "tolerance")
    if options.bisect is None and search is None:
        if details:
            raise InputError(f"--{next(iter(details))} goes with --bisect")
        return None
    pair = options.bisect is not None and split_pair(
        "--bisect", options.bisect, "drive.budget=1:24"
    )
    with located("--bisect"):
        if pair:
            (low, high), log = split_range(pair[1], "FROM:TO")
            details |= {
                "setting": pair[0],
                "low": RANGE_END(low),
                "high": RANGE_END(high),
                "log": log,
            }
        return replace(search, **details) if search else Bisect(**details)


def _as_object(result: "Sweep") -> dict[str, object]:
    return {
        "format": FORMAT,
        "runs": sum(result.outcomes.values()),
        "resumed": result.resumed,
        "outcomes": result.outcomes,
        "errors": result.errors,
        "thresholds": result.thresholds,
        "notes": result.notes,
        "files": list(map(str, result.files)),
    }


def _as_lines(result: "Sweep") -> list[str]:
    runs = sum(result.outcomes.values())
    counts = ", ".join(f"{count:,} {name}" for name, count in sorted(result.outcomes.items()))
    before = f" ({result.resumed:,} from before)" if result.resumed else ""
    lines = [f"{runs:,} run{'s' * (runs != 1)}{before}: {counts}"]
    lines += [f"  error: {error}" for error in result.errors]
    lines += [f"  {cause}" for cause in (() if result.thresholds else result.causes)]
    if len(result.thresholds) <= MOST_THRESHOLDS_LISTED:
        lines += [_threshold_text(row, result.thresholds) for row in result.thresholds]
    names = ", ".join(path.name for path in result.files)
    return [*lines, *result.notes, f"Wrote {result.files[0].parent}: {names}"]


def _threshold_text(row: dict[str, Any], rows: tuple[dict[str, Any], ...]) -> str:
    """One search's finding as a line, with the settings that tell it from the others."""
    from climber.lab.axes import value_text

    keys = [key for key in row if "." in key or key in ("seed", "trial")]
    own = [f"{key}={value_text(row[key])}" for key in keys if len({each[key] for each in rows}) > 1]
    test = row["until"].removeprefix("outcome = ")
    setting = row["setting"]
    passes, fails = value_text(row["threshold"], 6), value_text(row["fails_at"], 6)
    finding = {
        "above": f"{test} from {setting} = {passes} up; not at {fails}",
        "below": f"{test} up to {setting} = {passes}; not at {fails}",
        "always": f"{test} at both ends of the range, so there is no threshold to find",
        "never": f"{test} at neither end of the range, so there is no threshold to find",
        "error": "the search stopped at an error",
    }[row["finding"]]
    return f"{', '.join([row['wall'], *own])}: {finding}"
