"""The MoonBoard problems behind the shipped grip tables, read from a folder that does not ship.

The folder has the files that are named below. docs/grades.md gives their sources.
"""

import csv
import math
from typing import NamedTuple

import numpy as np

from climber.boards.exports.export import read_problems
from climber.boards.fitting.ease import guesses_from, read_ease
from climber.boards.fitting.grip_fit import set_aside
from climber.boards.fitting.hold_quality import grip_for
from climber.boards.setup_names import SETUP_2016

QUALITY_PER_LOG_AREA = 0.12
ELONGATED = 1.6  # a hold's length over its width, from which its long axis is trusted
TRUST = 0.5  # the share of that axis's slope that its rotation is guessed to be


class Setup(NamedTuple):
    name: str
    files: tuple[str, ...]
    aside: int  # benchmarks that no fit or calibration sees
    silhouettes: str = ""


SETUPS = {
    "2016": Setup(
        SETUP_2016,
        (
            "moonboard2016_benchmarks.jsonl",
            "moonboard2016_usergraded.jsonl",
            "setups/moonboard2016_25.jsonl",
        ),
        100,
    ),
    "2017": Setup(
        "MoonBoard Masters 2017", ("setups/moonboard2017_25.jsonl",), 70, "moonboardmasters2017"
    ),
    "2019": Setup(
        "MoonBoard Masters 2019", ("setups/moonboard2019_25.jsonl",), 50, "moonboardmasters2019"
    ),
    "2024": Setup("MoonBoard 2024", ("setups/moonboard2024_40.jsonl",), 80, "moonboard2024"),
    "mini2020": Setup("Mini MoonBoard 2020", ("setups/moonboardmini2020_40.jsonl",), 80),
    "mini2025": Setup("Mini MoonBoard 2025", ("setups/moonboardmini2025_40.jsonl",), 80),
}


def split(folder, setup):
    """The benchmarks that are set aside, and the problems to fit on."""
    problems = [problem for file in setup.files for problem in read_problems(folder / file)]
    return set_aside(problems, setup.aside)


def first_guesses(folder, setup):
    """From ratings of ease for 2016, and otherwise from the holds' outlines, if there are any."""
    if setup.name == SETUP_2016:
        return guesses_from(read_ease(folder / "moonboard2016_holds.csv"))
    with (folder / "setups/hold_silhouettes.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["setup"] == setup.silhouettes]
    areas = np.log([float(row["area_cm2"]) for row in rows])
    guesses = {}
    for row, area in zip(rows, areas, strict=True):
        slope = (float(row["axis_deg"]) + 90) % 180 - 90
        elongation = float(row["long_mm"]) / float(row["short_mm"])
        # An upright hold may face either way.
        trust = TRUST * min((elongation - 1) / (ELONGATED - 1), 1) * min((90 - abs(slope)) / 15, 1)
        quality = QUALITY_PER_LOG_AREA * (area - math.fsum(areas) / len(areas))
        guesses[row["hold"]] = grip_for(quality, trust * slope)
    return guesses
