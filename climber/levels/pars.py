"""Each level's par, kept in pars.json. `python benchmarks/levels.py --write` measures them."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from climber.base.files.writing import write_atomically

PARS = Path(__file__).with_name("pars.json")


class Par(NamedTuple):
    """The measured figures of which a level's medal marks are multiples."""

    seconds: int
    joules: int


UNMEASURED = Par(1, 1)  # for a new level, on which no run earns a medal yet


def read_pars(path: Path = PARS) -> dict[str, Par]:
    """The pars by their levels' names."""
    return {name: Par(**par) for name, par in json.loads(path.read_text("utf-8")).items()}


def write_pars(pars: Mapping[str, Par], path: Path = PARS) -> None:
    """Replace the file, with one level on each line."""
    rows = (f"  {json.dumps(name)}: {json.dumps(par._asdict())}" for name, par in pars.items())
    write_atomically(path, ("{\n" + ",\n".join(rows) + "\n}\n").encode())
