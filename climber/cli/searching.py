"""What the commands that run the solver share."""

import argparse
from typing import Any

from climber.cli.options import add_settings, argument_type
from climber.sim.settings import SEED, Settings
from climber.solver.grading.reference import REFERENCE, reference_settings
from climber.solver.limits import SECONDS
from climber.wall.model import Wall


def add_search(parser: argparse.ArgumentParser, seconds: float | None, limit: str) -> None:
    """Add the seed, the time limit and the settings."""
    parser.add_argument(
        "--seed",
        metavar="N",
        type=argument_type(SEED.whole),
        default=0,
        help="of the search (default: 0)",
    )
    parser.add_argument(
        "--seconds",
        "--time-limit",
        metavar="S",
        type=argument_type(SECONDS),
        default=seconds,
        help=f"the most real time {limit}" + (f" (default: {seconds:g})" if seconds else ""),
    )
    add_settings(parser)


def grade_text(wall: Wall, row: dict[str, Any], settings: Settings) -> str:
    """A wall's grade and crux as text, or why it has none."""
    if not row["grade"]:
        return f"{wall.name}: not graded. {row['reason']}"
    listed = f"; listed as {wall.grade}" if wall.grade else ""
    ends = dict.fromkeys((row["grade_low"], row["grade_high"]))
    spread = f", likely {' to '.join(ends)}" if len(ends) > 1 else ""
    unproved = "\n  The simulation has not topped it, so this is the planned way's grade alone."
    who = REFERENCE if settings.body == reference_settings().body else "your climber"
    return (
        f"{wall.name}: {row['grade']} ({row['v_grade']}){spread}{listed}. "
        f"Its difficulty for {who} is {row['difficulty']:.2f}, where 1 is the limit.\n"
        f"  Crux: {row['crux']}{unproved * (not row['solved'])}"
    )
