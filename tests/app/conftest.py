import os
import shutil
import subprocess
import sys

import pytest
from app.desktop import ROOT, Seat, x_server

from climber import Simulation, load_wall

OPEN_A_WINDOW = (
    "from climber.app.window.display import open_game_window; open_game_window().close()"
)


def cannot_run(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"window tests need {reason}")


@pytest.fixture(scope="module")
def display():
    """An X server of this module's own, so that no two games compete for the keyboard."""
    for program in ("Xvfb", "xdotool"):
        if not shutil.which(program):
            cannot_run(f"{program}, which is not installed")
    with x_server() as name:
        probe = subprocess.run(
            [sys.executable, "-c", OPEN_A_WINDOW],
            env=os.environ | {"DISPLAY": name, "PYTHONPATH": str(ROOT)},
            capture_output=True,
            text=True,
        )
        if "NoDisplayError" in probe.stderr:
            cannot_run(f"OpenGL: {probe.stderr.splitlines()[-1]}")
        assert probe.returncode == 0, probe.stderr
        yield name


@pytest.fixture(scope="module")
def running_game(display, tmp_path_factory):
    folder = tmp_path_factory.mktemp("seat")
    (folder / "home").mkdir()
    (folder / "home" / "settings.toml").write_text("dyno_assist = true")
    with Seat(display, "ladder", folder) as seat:
        yield seat


@pytest.fixture
def seat(running_game):
    """The ladder at its start, with the first settings, the dyno assist and no foot assist."""
    seat = running_game
    seat.ask("lag 0")
    seat.xdotool("mouseup", 1, "mouseup", 2, "mouseup", 3, "windowfocus", "--sync", seat.window)
    seat.resize(640, 480)  # a quarter of the pixels for a software driver to fill
    state = seat.press("r", "0", "v")
    for key, on in (("f", state.assisted), ("o", state.overlay), ("9", state.figures)):
        if on:
            seat.press(key)
    seat.press("r")
    return seat


@pytest.fixture(scope="session")
def stance():
    """The first frame on the ladder."""
    with Simulation(load_wall("ladder")) as simulation:
        return simulation.frame
