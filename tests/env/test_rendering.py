"""Rendering, each case in a process of its own, as OpenGL settles on one platform for good."""

import os
import shutil
import subprocess
import sys

from app.conftest import cannot_run
from app.desktop import x_server

from samples import ROOT

START = """
import gymnasium, numpy as np, climber.env
from gymnasium.utils.env_checker import check_env
"""

TWO_PICTURES = """
first, second = (gymnasium.make("Climber-v1", wall=wall, render_mode="rgb_array", actions="holds")
                 for wall in ("ladder", "overhang"))
first.reset(seed=0), second.reset(seed=0)
before, other = first.render(), second.render()
assert before.shape == (480, 480, 3) and before.dtype == np.uint8 and before.std() > 20
assert np.abs(before - other.astype(int)).mean() > 5
assert np.array_equal(first.render(), before)
second.close(), second.close()
assert np.array_equal(first.render(), before)
first.step(0)
assert (first.render() != before).any()
first.reset(seed=0, options={"wall": "overhang"})
assert np.array_equal(first.render(), other)
"""

A_WINDOW = """
import subprocess, time
from PIL import ImageGrab

env = gymnasium.make("Climber-v1", render_mode="human")
check_env(env.unwrapped)
env.reset(seed=0)
start = time.perf_counter()
for _ in range(3):
    env.step(np.zeros(35))
assert time.perf_counter() - start > 0.25, "faster than real time"
red, green, _ = np.asarray(ImageGrab.grab(), int).T
assert (red > green + 100).sum() > 500, "no red shirt on the screen"
find = ["xdotool", "search", "--onlyvisible", "--name", "Climber: Ladder"]
assert subprocess.run(find, capture_output=True).stdout
env.close(), env.close()
assert not subprocess.run(find, capture_output=True).stdout
"""


def run(program, **variables):
    env = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    env |= {"PYTHONPATH": str(ROOT), **variables}
    command = [sys.executable, "-c", START + program]
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert "WARN" not in done.stderr


def test_two_environments_draw_their_own_pictures_with_no_display():
    run(TWO_PICTURES)


def test_a_human_sees_a_window_in_real_time_and_the_checker_passes_in_full():
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        cannot_run("Xvfb and xdotool")
    with x_server() as display:
        run(A_WINDOW, DISPLAY=display)
