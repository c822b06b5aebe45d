"""What the commands that run the solver share."""

import argparse
from typing import Any

from climber.cli.options import add_settings, argument_type
from climber.sim.settings import SEED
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


def grade_text(wall: Wall, row: dict[str, Any]) -> str:
    """A wall's grade and crux as text, or why it has none."""
    if not row["solved"]:
        return f"{wall.name}: not graded. {row.get('error') or row['crux']}"
    listed = f"; listed as {wall.grade}" if wall.grade else ""
    return (
        f"{wall.name}: {row['grade']} ({row['v_grade']}){listed}. It takes fingers of "
        f"{row['fingers']:.2f}, a difficulty of {row['difficulty']:.2f} for this climber.\n"
        f"  Crux: {row['crux']}"
    )
