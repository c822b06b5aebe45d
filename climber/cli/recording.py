"""The --record option, which several commands share."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from climber.base.files.incremental import GrowingFile
from climber.base.files.overwrite_rule import Outputs
from climber.cli.progress import say
from climber.sim.replay.recorder import Recorder


def add_record(parser: argparse.ArgumentParser) -> None:
    """Add --record."""
    parser.add_argument(
        "--record", metavar="F", type=Path, help="write a replay, for 'climber replay'"
    )


@contextmanager
def open_recorder(
    path: Path | None, outputs: Outputs, *, repeatable: bool
) -> Iterator[Recorder | None]:
    """A recorder for a claimed path, if there is one.

    After an error, what was recorded of a ``repeatable`` run is deleted. A player's game is kept.
    """
    if path is None:
        yield None
        return
    outputs.lock(path)
    file = GrowingFile(path, outputs)
    try:
        with Recorder(file) as recorder:
            yield recorder
    except Exception:
        if repeatable:
            file.remove()
        elif file.place:
            say(f"The replay so far is in {file.place}")
        raise
