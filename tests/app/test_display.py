"""What the game says when it cannot open a window."""

import os
import subprocess
import sys

import pytest
from app.desktop import ROOT, x_server

PLAY = """
import climber
from climber.app.window.display import NoDisplayError
from climber.app.game import play
try:
    play(climber.load_wall("ladder"), climber.Settings())
except NoDisplayError as error:
    print(error)
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="other systems have a display")


def complaint(display):
    env = os.environ | {"PYTHONPATH": str(ROOT), "DISPLAY": display}
    command = [sys.executable, "-c", PLAY]
    return subprocess.run(
        command, env=env, capture_output=True, text=True, check=True, timeout=120
    ).stdout


def test_no_display_is_named():
    assert "DISPLAY is not set" in complaint("")


def test_a_display_that_is_no_display_is_named():
    assert "running X server" in complaint("nonsense")


def test_a_display_without_opengl_says_what_to_install(display):
    with x_server("-extension", "GLX") as plain:
        assert "libgl1-mesa-dri" in complaint(plain)


def test_importing_the_game_touches_no_gl():
    check = "import sys, climber.app.game, climber.render.export.film;"
    check += "sys.exit('pyglet' in sys.modules)"
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)


def test_the_engine_loads_after_the_window_and_a_climb_needs_no_editor_or_solver(display):
    check = """
import sys
from climber import Settings
from climber.app.game import open_shell
assert "pybullet" not in sys.modules and "numba" not in sys.modules
with open_shell({}):
    import climber.app.play.scene
for name in ("editor", "solver.solving", "app.menus.picker"):
    assert f"climber.{name}" not in sys.modules, name
"""
    env = os.environ | {"DISPLAY": display}
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, env=env, check=True)


def test_a_system_with_no_display_or_input_devices_just_has_no_gamepad():
    check = (
        "import pyglet; pyglet.options.shadow_window = False; pyglet.options.headless = True\n"
        "from climber.app.input.gamepad import Gamepad\n"
        "pad = Gamepad(print, print); pad.search(); pad.close()"
    )
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, check=True)


def test_asking_for_more_samples_than_the_driver_has_still_draws(display):
    check = (
        "from climber.app.window.display import open_game_window; window = open_game_window()\n"
        "from climber.render.gl.objects import Framebuffer, gl\n"
        "Framebuffer(8, 8, samples=64); assert gl.glGetError() == gl.GL_NO_ERROR"
    )
    env = os.environ | {"DISPLAY": display}
    subprocess.run([sys.executable, "-c", check], cwd=ROOT, env=env, check=True)
