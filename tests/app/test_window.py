"""Each control, through the real window."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest
from app.desktop import LEFT, MIDDLE, RIGHT, ROOT, WHEEL_UP, Seat, count, set_dpi, x_server

from climber import load_wall
from climber.levels import level_named
from climber.render.materials.palette import BAD, CANCEL, LIMB_COLOURS

START = ["l6", "r6", "l1", "r1"]
DEFAULTS = level_named("ladder").settings.flat()


def distance(first, second):
    return float(np.linalg.norm(np.subtract(first, second)))


def test_a_held_button_aims_its_hand_and_grabs_only_when_let_go(seat):
    seat.point_at("r7")
    seat.xdotool("mousedown", RIGHT)
    grip = load_wall("ladder").holds["r7"].grip_point
    seat.until(lambda state: distance(state.tips[1], grip) < 0.03)
    state = seat.after_ticks(20)
    assert (state.holds[1], state.aimed_holds[1], state.aiming) == (None, "r7", [1])
    seat.xdotool("mouseup", RIGHT)
    assert seat.until(lambda state: state.holds[1]).holds == ["l6", "r7", "l1", "r1"]


def test_the_hand_follows_the_cursor_and_goes_back_if_let_go_over_bare_wall(seat):
    pixels = seat.state().pixels
    beside = np.array(pixels["l6"]) + 0.5 * np.subtract(pixels["l6"], pixels["r6"])
    seat.point_at("l6")
    seat.xdotool("mousedown", LEFT)
    seat.point(*beside)
    seat.until(lambda state: distance(state.tip_pixels[0], beside) < 6)
    seat.xdotool("mouseup", LEFT)
    assert seat.until(lambda state: state.holds[0]).holds[0] == "l6"


def test_the_active_limb_and_its_reach_are_drawn_in_its_colour(seat):
    seat.point_at("l7")
    idle = seat.picture()
    seat.xdotool("mousedown", LEFT)
    seat.after_ticks(20)
    aiming = seat.picture()
    assert count(aiming, LIMB_COLOURS[0]) > count(idle, LIMB_COLOURS[0]) + 150


def test_two_clicks_within_one_frame_both_grab_and_never_drop_the_climber(seat):
    seat.point_at("l7")
    pixels = seat.ask("lag 0.2").pixels
    clicks = [
        ("mousemove", "--window", seat.window, *map(round, pixels[hold]), "click", button)
        for hold, button in (("l7", LEFT), ("r7", RIGHT))
    ]
    seat.xdotool(*clicks[0], *clicks[1])
    seat.ask("lag 0")

    def both_arrived(state):
        assert any(state.holds[:2])
        return state.holds[:2] == ["l7", "r7"]

    seat.until(both_arrived)


def test_shift_moves_a_foot_even_if_shift_comes_up_before_the_button(seat):
    seat.point_at("l2")
    with seat.holding("shift"):
        seat.xdotool("mousedown", LEFT)
    seat.after_ticks(5)
    seat.xdotool("mouseup", LEFT)
    assert seat.until(lambda state: state.holds[2] == "l2").holds == ["l6", "r6", "l2", "r1"]


@pytest.mark.parametrize(
    ("key", "axis", "sign"),
    [("w", 2, 1), ("a", 0, -1), ("Right", 0, 1), ("Down", 2, -1), ("e", 1, -1)],
)
def test_keys_move_the_body(seat, key, axis, sign):
    start = seat.state().com[axis]
    with seat.holding(key):
        seat.until(lambda state: sign * (state.com[axis] - start) > 0.04)


def test_the_hips_come_back_in(seat):
    start = seat.state().com[1]
    with seat.holding("e"):
        out = seat.until(lambda state: state.com[1] < start - 0.08).com[1]
    with seat.holding("q"):
        seat.until(lambda state: state.com[1] > out + 0.05)


def test_keys_let_go_of_one_limb(seat):
    seat.press("c")
    assert seat.after_ticks(2).holds == ["l6", None, "l1", "r1"]
    seat.press("r", "shift+z")
    assert seat.after_ticks(2).holds == ["l6", "r6", None, "r1"]


def test_the_assist_puts_a_hanging_foot_back_on_a_hold(seat):
    seat.press("shift+z")
    assert seat.after_ticks(45).holds[2] is None
    seat.press("f")
    seat.until(lambda state: state.holds[2])


def test_letting_go_of_everything_is_a_fall_and_restart_undoes_it(seat):
    assert count(seat.picture()[10:70, 400:], BAD) == 0
    start = seat.state().com
    seat.press("x")
    fallen = seat.until(lambda state: state.outcome == "fell")
    assert fallen.holds[:2] == [None, None]
    assert count(seat.picture()[10:70, 400:], BAD) > 200
    seat.reads("You let go with both hands.")
    state = seat.press("r")
    assert (state.outcome, state.holds) == ("unfinished", START)
    assert state.com == pytest.approx(start, abs=0.01)


@pytest.mark.parametrize("key", ["p", "Escape", "h"])
def test_pause_and_help_stop_time_and_ignore_clicks(seat, key):
    playing = seat.picture()
    stopped = seat.press(key).tick
    seat.click(LEFT, "l7")
    seat.press("x")
    assert seat.picture()[200:300, :150].mean() < playing[200:300, :150].mean() - 20
    assert seat.state().tick == stopped
    seat.press(key)
    assert seat.after_ticks(10).holds == START


def test_the_budget_share_and_law_change_live(seat):
    before = seat.after_ticks(2)
    seat.press("1", "1", "4")
    state = seat.after_ticks(2)
    assert state.settings["drive.budget"] < DEFAULTS["drive.budget"]
    assert sum(state.budget) < sum(before.budget)
    assert state.settings["drive.cancel_share"] == 0.25
    assert seat.press("6").settings["drive.law"] != "joule"
    preset = seat.press("5").settings
    assert [preset[f"drive.{key}"] for key in ("law", "budget", "cancel_share")] == [
        "joule",
        500,
        0.2,
    ]
    assert seat.press("r").settings == preset
    assert seat.press("0").settings == DEFAULTS | {"body.missing": []}  # it comes as JSON


def test_the_gauges_add_up_to_the_budget_and_show_a_starved_keyjoint(seat):
    seat.press("9")
    state = seat.until(lambda state: np.allclose(np.sum(state.gauges, 1), state.budget, rtol=0.02))
    assert all(cancel > 0 for cancel, _, _ in state.gauges)
    rich = count(seat.picture()[350:, :210], CANCEL)
    seat.press(*"1111")
    seat.after_ticks(30)
    assert count(seat.picture()[350:, :210], CANCEL) > rich + 100


def test_the_overlay_draws_forces_at_the_feet(seat):
    seat.point(5, 5)
    plain = count(seat.picture(), LIMB_COLOURS[2])
    seat.press("o")
    assert count(seat.picture(), LIMB_COLOURS[2]) > plain + 40


def test_the_camera_orbits_and_zooms_by_mouse_and_by_key(seat):
    def offset(state):
        return np.subtract(state.eye, state.focus)

    start = offset(seat.after_ticks(20))
    seat.point(400, 200)
    seat.xdotool("mousedown", MIDDLE, "mousemove_relative", "--", -120, 0, "mouseup", MIDDLE)
    seat.until(lambda state: offset(state)[0] > start[0] + 1)
    with seat.holding("j"):
        seat.until(lambda state: offset(state)[0] < -1)
    seat.xdotool("click", "--repeat", 3, "--delay", 1, WHEEL_UP)
    seat.until(lambda state: np.linalg.norm(offset(state)) < 0.8 * np.linalg.norm(start))
    with seat.holding("minus"):
        seat.until(lambda state: np.linalg.norm(offset(state)) > 1.1 * np.linalg.norm(start))
    seat.press("v")
    seat.until(lambda state: distance(offset(state), start) < 0.05)


def test_holds_can_be_clicked_after_any_resize(seat):
    seat.ask("minimise")
    assert seat.after_ticks(5).size == [0, 0]
    for size in ((1, 1), (1300, 40), (500, 800)):
        seat.resize(*size)
    assert seat.picture().shape == (800, 500, 3)
    seat.click(RIGHT, "r7")
    seat.until(lambda state: state.holds[1] == "r7")


def test_shift_strands_no_key(seat):
    seat.xdotool("keydown", "1", "keydown", "shift", "keyup", "1", "keyup", "shift")
    once = seat.state().settings["drive.budget"]
    assert seat.press("1").settings["drive.budget"] < once < DEFAULTS["drive.budget"]
    seat.xdotool("keydown", "minus", "keydown", "shift", "keyup", "minus", "keyup", "shift")
    first, second = seat.after_ticks(30), seat.after_ticks(15)
    assert distance(first.eye, second.eye) < 0.02
    assert distance(second.eye, second.focus) < 11, "it zoomed out to the limit"


def test_losing_the_focus_lets_go_of_every_key(seat):
    seat.point(1000, 800)
    with seat.holding("l"):
        seat.state()
        seat.focus_elsewhere()
    seat.xdotool("windowfocus", "--sync", seat.window)
    seat.press("v")
    still = seat.after_ticks(40)
    assert distance(still.eye, seat.after_ticks(10).eye) < 0.02
    assert still.eye[0] - still.focus[0] < 2, "it orbited to the limit"
    with seat.holding("l"):
        seat.until(lambda state: distance(state.eye, still.eye) > 0.3)


@pytest.mark.parametrize("lag", [0.0, 0.08])
def test_sixty_ticks_pass_each_second_at_any_frame_rate(seat, lag):
    states = [seat.ask(f"lag {lag}")]
    while len(states) < 25 or states[-1].clock < states[0].clock + 1:
        states.append(seat.ask())
    # A busy machine may stall a frame past the point where the game gives up catching up.
    steps = np.diff([(state.clock, state.tick) for state in states], axis=0)
    seconds, ticks = np.minimum(steps[:, 0], 0.25).sum(), steps[:, 1].sum()
    assert ticks / seconds == pytest.approx(60, rel=0.15)


@pytest.fixture(scope="module")
def unusual_seat(display, tmp_path_factory):
    """A desktop at 2× scaling with a Russian keyboard, and a player who has rebound a key."""
    folder = tmp_path_factory.mktemp("unusual")
    (folder / "climber").mkdir()
    (folder / "climber" / "keys.toml").write_text('pause = "end"\n')
    with x_server() as private, pytest.MonkeyPatch.context() as patch:
        subprocess.run(["setxkbmap", "-display", private, "ru"], check=True)
        set_dpi(private, 192)
        patch.setenv("PYGLET_DPI_SCALING", "stretch")
        with Seat(private, "ladder", folder) as seat:
            seat.xdotool("windowmove", seat.window, 0, 0, "windowsize", seat.window, 1000, 800)
            seat.until(lambda state: state.size == [500, 400])
            yield seat


def test_at_double_scaling_the_picture_fills_the_window_and_clicks_land(unusual_seat):
    seat = unusual_seat
    x, y = 2 * np.array(seat.state().pixels["r7"])
    red, green, _ = seat.picture()[round(y) + 4, round(x)]
    assert green > 1.5 * red, "the jug is not drawn where it is picked"
    seat.point(x, y)
    seat.xdotool("click", RIGHT)
    seat.until(lambda state: state.holds[1] == "r7")


def test_a_rebound_key_works(unusual_seat):
    assert unusual_seat.press("End").paused
    assert not unusual_seat.press("End").paused


def test_a_cyrillic_layout_plays_by_place_and_shows_its_own_letters(unusual_seat):
    state = unusual_seat.press(32)  # the key code of the US layout's O
    assert state.overlay
    assert (state.labels["overlay"], state.labels["up"]) == ("Щ", "Ц")


def test_closing_the_window_ends_the_command_cleanly(display):
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    with x_server() as env["DISPLAY"]:
        command = [sys.executable, "-m", "climber", "play"]
        game = subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True)
        try:
            find = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "^Climber$"]
            subprocess.run([*find, "windowfocus", "--sync"], env=env, check=True, timeout=120)
            deadline = time.monotonic() + 120
            while game.poll() is None and time.monotonic() < deadline:
                subprocess.run(["xdotool", "key", "ctrl+q", "sleep", "0.2"], env=env, check=True)
            assert (game.poll(), game.stdout.read() if game.poll() == 0 else "") == (0, "")
        finally:
            game.kill()
            game.communicate()
