"""The real window on Windows."""

import numpy as np
import pytest
from app.desktop import LEFT, PATIENCE, RIGHT, ROOT
from app.test_climbing import climb_the_ladder
from app.test_on_foot import DEGREES_PER_PIXEL
from windows import user32
from windows.seat import SMALL, WindowsSeat, start, wait_for, window_of


@pytest.fixture(scope="module")
def running_game(tmp_path_factory):
    with WindowsSeat("ladder", tmp_path_factory.mktemp("seat")) as seat:
        yield seat


@pytest.fixture
def seat(running_game):
    running_game.window.focus()
    running_game.resize(*SMALL)
    running_game.press("r")
    return running_game


def pause_and_resume_by_gamepad(seat):
    for paused in (True, False):
        seat.ask("pad start 1")
        seat.until(lambda state, paused=paused: state.paused == paused)
        released = seat.ask("pad start 0")
        seat.until(lambda state, released=released: state.clock > released.clock + 0.3)


def assert_drawn_where_picked(seat, size):
    picture = seat.picture()
    x, y = seat.state().pixels["r7"]
    red, green, _ = picture[round(y) + 2, round(x)]
    assert list(picture.shape[1::-1]) == size
    assert green > 1.5 * red, "the jug is not drawn where it is picked"


def test_with_gamepads_polled_a_level_is_topped_and_the_best_is_there_after_closing(tmp_path):
    with WindowsSeat("ladder", tmp_path) as seat:
        pause_and_resume_by_gamepad(seat)
        seat.window.invalidate()
        seat.after_ticks(10)
        seat.resize(*SMALL)
        seat.press("F11")
        seat.until(lambda state: state.size == user32.screen_size())
        assert_drawn_where_picked(seat, user32.screen_size())
        seat.press("F11")
        seat.until(lambda state: state.size == SMALL)
        assert_drawn_where_picked(seat, SMALL)

        seat.press("r")
        state = climb_the_ladder(seat)
        assert state.outcome == "topped"
        seat.reads("New best!")
        seat.window.command(user32.SC_CLOSE)
        assert seat.process.wait(PATIENCE) == 0

    with WindowsSeat("ladder", tmp_path) as seat:
        assert seat.until(lambda state: state.ghosts).ghosts == [f"Best {state.score[0]:.1f} s"]


def test_the_game_as_a_player_starts_it_closes_by_its_button(tmp_path):
    with start(tmp_path, "-m", "climber", "play") as game:
        try:
            window_of(game).command(user32.SC_CLOSE)
            assert game.wait(4 * PATIENCE) == 0
        finally:
            game.kill()


def test_shift_moves_a_foot(seat):
    with seat.holding("shift"):
        seat.click(LEFT, "l2")
        seat.state()
    assert seat.until(lambda state: state.holds[2] == "l2").holds[:2] == ["l6", "r6"]


def test_the_stick_of_an_xinput_gamepad_pulls_the_body_up(seat):
    low = seat.state().com[2]
    seat.ask("pad lefty 1")
    seat.until(lambda state: state.com[2] > low + 0.04)
    seat.ask("pad lefty 0")


def test_the_game_goes_on_while_its_title_bar_is_dragged(seat):
    before = seat.window.on_screen(0, 0)
    seat.point(200, -10)
    with seat.holding_button(LEFT):
        seat.point(240, 20)
        wait_for(seat.window.is_being_dragged)
        seat.after_ticks(30)
        assert seat.window.is_being_dragged()
    wait_for(lambda: not seat.window.is_being_dragged())
    assert np.subtract(seat.window.on_screen(0, 0), before).tolist() == [40, 30]
    seat.click(RIGHT, "r7")
    seat.until(lambda state: state.holds[1] == "r7")


def test_the_game_comes_back_from_being_minimised(seat):
    seat.window.command(user32.SC_MINIMIZE)
    wait_for(seat.window.is_minimised)
    seat.state()
    seat.window.command(user32.SC_RESTORE)
    wait_for(lambda: not seat.window.is_minimised())
    assert_drawn_where_picked(seat, SMALL)


def test_on_foot_the_captured_mouse_looks_round(tmp_path):
    with WindowsSeat(str(ROOT / "tests" / "app" / "yard.toml"), tmp_path) as seat:
        seat.resize(*SMALL)
        before = seat.until(lambda state: state.captured).look
        for _ in range(20):  # a longer step would be accelerated
            user32.move_mouse_by(5, -3)
        after = seat.after_ticks(2).look
        turned = np.subtract(after, before) / DEGREES_PER_PIXEL
        assert turned == pytest.approx([-100, 60], abs=2)
        seat.press("Escape")
        seat.until(lambda state: not state.captured)
