"""Dynos, hooks, smears, chalk, slips, rock and moving panels, through the real window."""

import numpy as np
import pytest
from app.desktop import LOADING_PATIENCE, RIGHT, Seat

from climber import load_wall

START = ["l6", "r6", "l1", "r1"]
BESIDE_RIGHT_HAND = (0.6, 0.0, 1.75)  # bare wall on the ladder
SWAYING = """
format = 1
name = "Swaying"
description = "The whole wall slides from side to side in a wind."
wind = { velocity = [8, 0, 0], gusts = 0.2 }
holds = [
    { id = "left", panel = "p", at = [-0.2, 1.7], kind = "jug" },
    { id = "right", panel = "p", at = [0.2, 1.7], kind = "jug" },
    { id = "next", panel = "p", at = [0.25, 2.05], kind = "jug" },
    { id = "left_step", panel = "p", at = [-0.2, 0.4], kind = "jug" },
    { id = "right_step", panel = "p", at = [0.2, 0.4], kind = "jug" },
]

[[panels]]
id = "p"
origin = [0, 0, 0.1]
size = [2, 3]
sway = { offset = [0.5, 0, 0], period = 8 }

[route]
start.left_hand = "left"
start.right_hand = "right"
start.left_foot = "left_step"
start.right_foot = "right_step"
finish = "next"
"""


def tag(state, start):
    return next((text for text in state.tags if text.startswith(start)), "")


def newtons(text):
    return float(text.split()[-2])


def test_space_jumps_for_the_hold_under_the_cursor_with_both_hands(seat):
    seat.point_at("r8")
    seat.xdotool("key", "space")
    state = seat.until(lambda state: state.holds[:2] == ["r8", "r8"])
    assert state.seen.count("launch") == 1


def test_shift_and_space_throws_only_the_nearer_hand(seat):
    seat.point_at("l8")
    seat.xdotool("key", "shift+space")
    state = seat.until(lambda state: state.holds[0] == "l8")
    assert "launch" in state.seen
    assert state.holds[1] in ("r6", None)
    assert state.aimed_holds[1] is None


def test_shift_and_space_on_a_hold_within_reach_is_a_deadpoint_with_the_feet_on(seat):
    seat.point_at("r8")
    seat.xdotool("key", "shift+space")
    state = seat.until(lambda state: state.holds[1] == "r8")
    assert state.seen == ["launch", "release right_hand", "grab right_hand"]


def test_b_and_a_trigger_throw_that_hand(seat):
    seat.point_at("r7")
    seat.ask("pad b 1")
    seat.tap("lefttrigger")
    seat.ask("pad b 0")
    state = seat.until(lambda state: state.holds[0] == "r7")
    assert state.seen == ["launch", "release left_hand", "grab left_hand"]


def test_a_hip_stays_turned_in_for_one_move_and_the_hud_shows_it(seat):
    with seat.holding("period"):
        seat.until(lambda state: state.hip_twist > 30)
    asked = seat.state().twist
    state = seat.after_ticks(30)
    assert state.twist == asked
    assert state.hip_twist > 25
    assert any(text.startswith("R ") and text.endswith("°") for text in state.texts)
    seat.click(RIGHT, "r8")
    seat.until(lambda state: state.holds[1] == "r8")
    assert seat.after_ticks(2).twist is None


def test_b_and_a_bumper_turn_that_hip_in_and_move_no_foot(seat):
    seat.ask("pad b 1")
    seat.ask("pad leftshoulder 1")
    state = seat.until(lambda state: state.hip_twist < -30)
    seat.ask("pad leftshoulder 0")
    seat.ask("pad b 0")
    assert state.holds == START


def test_what_keeps_a_hand_from_its_hold_is_said(seat):
    seat.click(RIGHT, "r10")
    seat.until(lambda state: "blocked right_hand" in state.seen)
    assert " cm from the right jug 3.0 m up: " in seat.state().advice


def test_space_while_aiming_throws_that_hand_and_its_button_does_not_call_it_off(seat):
    seat.point_at("r8")
    seat.xdotool("mousedown", RIGHT)
    seat.until(lambda state: state.aimed_holds[1] == "r8")
    seat.xdotool("key", "space", "mouseup", RIGHT)
    assert "launch" in seat.until(lambda state: state.holds[1] == "r8").seen


def test_a_hold_too_far_to_lean_to_names_the_dyno_key(seat):
    seat.point_at("r7")
    assert not tag(seat.state(), "Space")
    seat.point_at("r9")
    assert tag(seat.state(), "Space")


def test_space_over_bare_wall_says_what_to_point_at_and_does_not_jump(seat):
    seat.point_at(BESIDE_RIGHT_HAND)
    assert "Point at a hold" in seat.press("space").advice
    state = seat.after_ticks(5)
    assert (state.dyno, state.holds) == (None, START)


@pytest.mark.parametrize(("key", "hook"), [("g", "heel"), ("t", "toe")])
def test_a_hook_key_and_a_button_hook_that_foot(seat, key, hook):
    seat.point_at("r2")
    with seat.holding(key):
        seat.xdotool("mousedown", RIGHT)
    seat.until(lambda state: tag(state, f"Right foot: {hook} hook"))
    seat.xdotool("mouseup", RIGHT)
    assert seat.until(lambda state: state.holds[3] == "r2").hooks == [None, None, None, hook]


def test_a_foot_let_go_over_bare_wall_smears(seat):
    seat.point_at((0.45, 0.0, 0.6))
    with seat.holding("shift"):
        seat.xdotool("mousedown", RIGHT)
    seat.until(lambda state: tag(state, "Right foot: smear").endswith(" N"))
    seat.xdotool("mouseup", RIGHT)
    seat.until(lambda state: "grab right_foot" in state.seen)


def test_tab_chalks_the_barer_hand_and_puts_it_back(seat):
    seat.click(RIGHT, "r7")
    before = seat.until(lambda state: state.holds[1] == "r7")
    seat.press("Tab")
    state = seat.until(lambda state: "chalked right_hand" in state.seen)
    assert state.chalk[1] > before.chalk[1]
    assert seat.until(lambda state: state.holds[1]).holds[:2] == ["l6", "r7"]


def test_the_reason_for_a_slip_stays_up_through_the_fall(seat):
    seat.point_at(BESIDE_RIGHT_HAND)
    with seat.holding("y"):
        seat.xdotool("click", RIGHT)
    seat.until(lambda state: state.hold_kinds[1] == "face")
    seat.xdotool("key", "z", "shift+z", "shift+c")
    state = seat.until(lambda state: state.outcome == "fell")
    assert state.slips[0].startswith("Right hand")
    assert "the bare wall" in state.slips[0]
    assert seat.after_ticks(30).slips == state.slips
    seat.reads("Right hand")
    assert seat.press("r").slips == []


def test_the_cursor_foretells_what_the_aimed_hand_is_then_promised(seat):
    seat.point_at("r7")
    foretold = tag(seat.state(), "jug - ")
    seat.xdotool("mousedown", RIGHT)
    seat.after_ticks(30)
    state = seat.state()
    assert newtons(tag(state, "Right hand: jug")) == pytest.approx(
        state.aimed_capacities[1], abs=30
    )
    assert newtons(foretold) == pytest.approx(state.aimed_capacities[1], rel=0.2)


def test_m_changes_the_climber_and_resetting_the_drive_keeps_the_body(seat):
    def loaded(*keys):
        seat.press(*keys)
        return seat.until(lambda state: not state.loading, LOADING_PATIENCE)

    first, second = seat.state(), loaded("m")
    assert second.settings["body.profile"] != first.settings["body.profile"]
    assert second.reach[0] != first.reach[0]
    assert seat.press("1", "0").settings == second.settings
    assert loaded("shift+m").settings == first.settings


def test_rock_is_grabbed_where_the_cursor_points(display, tmp_path):
    wall = load_wall("crag")
    with Seat(display, "crag", tmp_path) as seat:
        seat.resize(640, 480)
        above = np.add(seat.press("f", "r").tips[1], (0.0, 0.0, 0.25))
        place = wall.rocks[0].closest(above)
        seat.point_at(place)
        seat.xdotool("mousedown", RIGHT)
        seat.until(lambda state: tag(state, "Right hand: rock").endswith(" N"))
        seat.point_at(place)
        seat.xdotool("mouseup", RIGHT)
        state = seat.until(lambda state: "grab right_hand" in state.seen)
        assert np.linalg.norm(state.tips[1] - place) < 0.16


def test_a_hold_on_a_moving_panel_is_clicked_where_it_is_drawn(display, tmp_path):
    (tmp_path / "swaying.toml").write_text(SWAYING)
    with Seat(display, str(tmp_path / "swaying.toml"), tmp_path) as seat:
        seat.resize(640, 480)
        assert "slides from side to side" in seat.press("r").description
        assert (seat.picture()[60:90, 15:195].min(2) > 170).sum() > 60, "no lettering"
        seat.until(lambda state: state.panel_shifts[0][0] > 0.3)
        x, y = seat.press("p").pixels["next"]
        red, green, _ = seat.picture()[round(y) + 4, round(x)]
        assert green > 1.5 * red, "the jug is not drawn where it is picked"
        seat.point(x, y)
        seat.xdotool("key", "p", "click", RIGHT)
        seat.until(lambda state: state.holds[1] == "next")
