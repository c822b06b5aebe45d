"""Compiled code that two threads load at once, as the title screen and its thumbnails do."""

import subprocess
import sys

from samples import ROOT

PROGRAM = """
import time
from concurrent.futures import ThreadPoolExecutor

import climber.sim.simulation
from climber import Simulation, load_wall
from climber.base.compiled import numba_types
from climber.render.export.thumbnail import thumbnail

make = numba_types._dispatcher
waits = [2.0]


def make_slowly(*arguments):  # so that the second thread comes while the first is at work
    time.sleep(waits.pop() if waits else 0)
    return make(*arguments)


numba_types._dispatcher = make_slowly
wall = load_wall("ladder")
with ThreadPoolExecutor() as pool:
    jobs = [pool.submit(thumbnail, wall, (32, 18)), pool.submit(lambda: Simulation(wall).close())]
    for job in jobs:
        job.result()
"""


def test_a_kernel_and_a_simulation_can_load_at_the_same_time():
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], cwd=ROOT, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stderr
