"""Imports PyBullet without its banner."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

__all__ = ["bullet", "silenced"]


@contextmanager
def silenced() -> Iterator[None]:
    """Drop what C code prints, which would otherwise spoil JSON on stdout."""
    for stream in (sys.stdout, sys.stderr):
        if stream is not None:
            stream.flush()
    kept = {}
    with Path(os.devnull).open("wb") as nowhere:
        for descriptor in (1, 2):
            try:
                kept[descriptor] = os.dup(descriptor)
            except OSError:  # a windowed program may have none
                continue
            os.dup2(nowhere.fileno(), descriptor)
    try:
        yield
    finally:
        for descriptor, copy in kept.items():
            os.dup2(copy, descriptor)
            os.close(copy)


with silenced():
    import pybullet as bullet
