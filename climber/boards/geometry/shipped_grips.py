"""The grip tables that come with Climber: one for each MoonBoard set-up, at every angle."""

import re
from functools import cache
from pathlib import Path
from types import MappingProxyType

from climber.base.files.reading import shipped
from climber.boards.geometry.grips import GripTable, read_grips
from climber.boards.setup_names import SETUP_2016, SETUP_IDS, is_mini

TABLE_FILES = {
    SETUP_2016: "moonboard2016.csv",
    SETUP_IDS["15"]: "moonboard2017.csv",
    SETUP_IDS["17"]: "moonboard2019.csv",
    SETUP_IDS["21"]: "moonboard2024.csv",
    SETUP_IDS["19"]: "minimoonboard2020.csv",
    SETUP_IDS["22"]: "minimoonboard2025.csv",
}
_SETUP_WORDS = re.compile(r"moon|board|mb|mini|masters|holds?|set\W?up|[\W_]", re.IGNORECASE)


def shipped_setup(name: str) -> str:
    """The set-up with a table that a board's name stands for, in any spelling, or else ""."""
    year = _SETUP_WORDS.sub("", name)
    alike = (each for each in TABLE_FILES if is_mini(each) == is_mini(name))
    return next((each for each in alike if each.split()[-1] == year), "")


def table_path(setup: str) -> Path:
    return shipped("models") / TABLE_FILES[setup]


@cache
def shipped_grips(name: str = SETUP_2016) -> GripTable:
    """The table for a board's name. It is empty if none ships."""
    setup = shipped_setup(name)
    return MappingProxyType(read_grips(table_path(setup)) if setup else {})
