"""Run the tests, setting up first if need be: python run_tests.py [PYTEST ARGUMENTS]"""

import os
import subprocess
import sys

from bootstrap.environment import ROOT, prepare, variables
from bootstrap.screen import provide_screen
from bootstrap.steps import reporting_failure, say

MAX_WORKERS = 4  # each holds an engine and perhaps a virtual screen


def main() -> int:
    """Set up, test, and return pytest's exit status."""
    python = prepare("test")
    no_screen = provide_screen()
    env = variables(python)

    say("Starting the simulation once, so that the tests find it compiled ...")
    warm_up = [str(python), "-m", "climber", "run", "ladder", "--seconds", "0.1"]
    subprocess.call(warm_up, cwd=ROOT, env=env, stdout=subprocess.DEVNULL)

    say("Running the tests ...")
    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    pytest = [str(python), "-m", "pytest", "-n", str(workers), *sys.argv[1:]]
    status = subprocess.call(pytest, cwd=ROOT, env=env)
    if no_screen:
        say(f"The window tests in tests/app could not run, because {no_screen}.")
    return status


if __name__ == "__main__":
    with reporting_failure():
        sys.exit(main())
