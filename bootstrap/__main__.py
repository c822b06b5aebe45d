"""``python -m bootstrap [EXTRA...]`` prints the path of a Python that has all it needs."""

import sys

from bootstrap.environment import prepare
from bootstrap.steps import reporting_failure

with reporting_failure():
    print(prepare(*sys.argv[1:]))
