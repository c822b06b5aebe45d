"""On foot in the real window, with nothing but mouse and key events."""

import math
from pathlib import Path

import numpy as np
import pytest
from app.desktop import LEFT, Seat, count

from climber.render.characters.figure import HAIR

DEGREES_PER_PIXEL = 0.15


@pytest.fixture(scope="module")
def yard(display, tmp_path_factory):
    wall = str(Path(__file__).with_name("yard.toml"))
    with Seat(display, wall, tmp_path_factory.mktemp("yard")) as seat:
        seat.resize(480, 360)
        yield seat


@pytest.fixture
def runner(yard):
    yard.press("r")
    yard.until(lambda state: state.captured)
    yard.xdotool("mousemove_relative", 1, 0)  # X11's first report has no distance
    yard.after_ticks(2)
    yard.press("r")
    return yard


def turn_left(seat, degrees):
    """In strokes that stay inside the window, as a hand's do between two frames."""
    wanted = seat.state().look[0] + degrees
    for _ in range(math.ceil(abs(degrees) / 30)):
        left = wanted - seat.after_ticks(2).look[0]
        pixels = np.clip(round(-left / DEGREES_PER_PIXEL), -200, 200)
        seat.xdotool("mousemove_relative", "--", pixels, 0)
    assert seat.after_ticks(2).look[0] == pytest.approx(wanted, abs=0.5)


def test_a_player_runs_jumps_and_runs_along_a_wall(runner):
    with runner.holding("w"):
        runner.until(lambda state: state.com[1] > 3)
        with runner.holding("space"):
            runner.until(lambda state: state.states == ["ground", "jump", "fall", "ground"])
            assert runner.after_ticks(45).seen.count("jump") == 1, "a held key jumped again"
        turn_left(runner, -12)
        runner.until(lambda state: state.com[0] > 0.25)
        runner.press("space")
        state = runner.until(lambda state: state.states[-1] == "ground" and len(state.states) > 4)
    assert state.states[4:6] == ["jump", "wall_run"]
    assert state.com[1] > 12


def test_the_mouse_looks_around_until_it_is_needed_elsewhere(runner):
    runner.xdotool("mousemove_relative", "--", 100, -60)
    look = runner.after_ticks(2).look
    assert look == pytest.approx([-100 * DEGREES_PER_PIXEL, 60 * DEGREES_PER_PIXEL], abs=0.2)
    for key in ("Escape", "h"):
        assert not runner.press(key).captured
        runner.xdotool("mousemove_relative", "--", 90, 40)
        assert runner.press(key).captured
        assert runner.after_ticks(2).look == look
    runner.focus_elsewhere()
    runner.until(lambda state: not state.captured)
    runner.xdotool("windowfocus", "--sync", runner.window)
    runner.until(lambda state: state.captured)


def test_keys_switch_the_person_and_the_motor(runner):
    assert count(runner.picture()[130:230, 200:280], np.array(HAIR) * 1.1) > 20
    assert runner.press("v", "7").settings["motor.preset"] == "arcade"
    runner.until(lambda state: math.dist(state.eye, state.com) < 0.8)
    assert count(runner.picture()[130:230, 200:280], np.array(HAIR) * 1.1) == 0
    assert runner.press("v", "7").settings["motor.preset"] == "human"


def test_the_key_that_ran_at_a_wall_climbs_only_once_it_is_pressed_again(runner):
    turn_left(runner, 90)
    with runner.holding("w"):
        runner.until(lambda state: state.can_pull_on and state.com[0] < -0.9)
        red, green, blue = runner.picture()[190:220, 300:360].reshape(-1, 3).T
        assert ((red > 150) & (green > 1.5 * blue)).sum() > 10, "no yellow words prompt for it"
        runner.xdotool("click", LEFT)
        runner.until(lambda state: state.holds[:2] == ["left", "right"])
        state = runner.after_ticks(60)
        assert (state.state, state.captured, state.aiming) == ("climb", False, [])
        assert state.com[2] < 1.3, "it pulled up"
    with runner.holding("w"):
        state = runner.until(lambda state: state.state == "ground")
    assert state.states == ["ground", "climb", "ledge", "muscle_up", "ground"]
    assert state.captured


def test_a_key_jumps_off_the_wall(runner):
    turn_left(runner, 90)
    with runner.holding("w"), runner.holding("e"):
        runner.until(lambda state: state.holds[:2] == ["left", "right"])
    on = runner.after_ticks(40)
    runner.press("u")
    state = runner.until(lambda state: state.state == "ground")
    assert state.states[1:3] == ["climb", "jump"]
    assert state.com[0] > on.com[0] + 0.5
