"""Run the tests, setting up first if need be: python run_tests.py [PYTEST ARGUMENTS]"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from bootstrap.console import say
from bootstrap.ending import reporting_failure
from bootstrap.environment import prepare
from bootstrap.places import ROOT, variables
from bootstrap.programs import provide_programs
from bootstrap.progress import ProgressWindow

MAX_WORKERS = 4  # each holds an engine and perhaps a virtual screen
# The workers fill the cores, and a numeric library's idle threads would spin on them.
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
# The two halves of what is compiled, which can take a core each.
TICK = "import climber.solver.solving, climber.sim.simulation as s; s.compile_simulation()"
ROCK_AND_PICTURES = """
from climber import load_wall
from climber.render.export.thumbnail import thumbnail
wall = load_wall("crag")
wall.rocks[0].grip_near(wall.rocks[0].drawn.vertices[0], True, 0.08, 0.04)
thumbnail(wall)
load_wall("prow"), load_wall("cliff")
"""


def main(window: ProgressWindow) -> int:
    """Set up, test, and return pytest's exit status."""
    with ThreadPoolExecutor() as alongside:  # apt needs a core that pip and the compiler leave idle
        programs = alongside.submit(provide_programs)
        python = prepare(window, "test")
        env = variables(python) | ONE_THREAD

        say("Compiling once, so that the tests find it done ...")

        def warm_up(code: str) -> None:
            subprocess.call([str(python), "-c", code], cwd=ROOT, env=env)

        compiles = [alongside.submit(warm_up, code) for code in (TICK, ROCK_AND_PICTURES)]
        if os.environ.get("CI"):  # PyTorch can be gigabytes, so only CI brings it in unasked
            prepare(window, "test", "test-learn")
        for each in compiles:
            each.result()

    say("Running the tests ...")
    workers = min(os.cpu_count() or 1, MAX_WORKERS)
    # Each worker keeps a run of neighbours, which share fixtures, and an idle one takes some over.
    pytest = [str(python), "-m", "pytest", "-n", str(workers), "--dist=worksteal", *sys.argv[1:]]
    status = subprocess.call(pytest, cwd=ROOT, env=env)
    for obstacle in programs.result():
        say(obstacle)
    return status


if __name__ == "__main__":
    with reporting_failure() as window:
        sys.exit(main(window))
