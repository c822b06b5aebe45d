"""``python -m bootstrap [EXTRA...]`` prints the path of a Python that has all it needs."""

import os
import sys

from bootstrap.ending import reporting_failure
from bootstrap.environment import prepare

with reporting_failure() as window:
    # As bytes, because a pipe's encoding may lack the path's letters.
    sys.stdout.buffer.write(os.fsencode(prepare(window, *sys.argv[1:])) + b"\n")
