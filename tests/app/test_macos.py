"""The game, given the events that Cocoa would give it. None of this has run on a Mac."""

import signal
from pathlib import Path

import pytest
from app.desktop import PATIENCE, RIGHT, Seat

from climber import load_replay

YARD = str(Path(__file__).with_name("yard.toml"))


def on_a_mac(display, wall, folder, *more):
    return Seat(display, wall, folder, *more, program="watched_mac.py")


def send(seat, *requests):
    for request in requests:
        seat.ask(request)
    return seat.state()


@pytest.fixture(scope="module")
def running_mac(display, tmp_path_factory):
    with on_a_mac(display, "ladder", tmp_path_factory.mktemp("mac")) as seat:
        seat.resize(960, 720)
        yield seat


@pytest.fixture
def mac(running_mac):
    running_mac.xdotool("windowfocus", "--sync", running_mac.state().window)
    send(running_mac, "key r")
    return running_mac


def test_clicks_and_ticks_come_through_the_loop_that_pyglet_has_for_the_m1(mac):
    mac.click(RIGHT, "r7")
    mac.until(lambda state: state.holds[1] == "r7")


@pytest.mark.parametrize("name", ["SEMICOLON", "F20", "FUNCTION"])
def test_a_key_that_pyglet_has_no_symbol_for_does_no_harm(mac, name):
    send(mac, f"key {name}")
    assert all(mac.after_ticks(2).holds[:2])


def test_keys_go_by_their_places_and_show_their_own_labels(mac):
    state = send(mac, "key z")
    assert (state.labels["let_go_left"], state.labels["zoom_out"]) == ("Y", "ß")
    assert mac.after_ticks(2).holds[0] is None


def test_a_key_that_is_let_go_while_command_is_down_is_not_left_down(mac):
    start = send(mac, "key v", "hold j").eye[0]
    mac.until(lambda state: state.eye[0] < start - 0.1)
    send(mac, "key LCOMMAND", "key v")  # macOS never reports that the J came up
    assert mac.after_ticks(60).eye[0] > start - 0.1


def test_a_key_with_no_symbol_can_be_bound(mac):
    send(mac, "key p")
    for name in ("Settings", "Keys", "Show forces"):
        mac.choose(name)
    assert send(mac, "key SEMICOLON").values["Show forces"] == "Ö"
    assert send(mac, *["key ESCAPE"] * 3, "key SEMICOLON").overlay


def test_the_window_comes_back_from_full_screen_at_its_old_size(mac):
    assert send(mac, "key f CTRL COMMAND").size == [1400, 900]
    state = send(mac, "key F11")
    mac.window = str(state.window)
    assert state.size == [960, 720]


def test_looking_round_is_as_fast_with_a_button_down_and_quit_saves_all(display, tmp_path):
    with on_a_mac(display, YARD, tmp_path, tmp_path / "game.replay") as seat:
        seat.resize(480, 360)
        looks = [seat.after_ticks(2).look[0]]
        for request in ("move 40", "drag 40"):
            seat.ask(request)
            looks.append(seat.after_ticks(2).look[0])
        assert looks == pytest.approx([looks[0], looks[0] - 6, looks[0] - 12])
        seat.ask("quit")
        assert seat.process.wait(PATIENCE) == 0
    assert not load_replay(tmp_path / "game.replay").warning


def test_a_signal_is_still_the_games_to_handle(display, tmp_path):
    with on_a_mac(display, "ladder", tmp_path) as seat:
        seat.process.terminate()
        assert seat.process.wait(PATIENCE) == -signal.SIGTERM


def test_an_error_in_a_handler_ends_the_game_and_is_not_dropped(display, tmp_path, capfd):
    with on_a_mac(display, "ladder", tmp_path) as seat:
        seat.ask("fail")
        seat.ask("key w")
        assert seat.process.wait(PATIENCE) == 1
    assert "ZeroDivisionError" in capfd.readouterr().err
