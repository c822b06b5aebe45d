"""What a new player meets in the real window. One window goes from lesson to lesson."""

from itertools import combinations

import numpy as np
import pytest
from app.desktop import LEFT, RIGHT, Seat
from app.test_climbing import send

from climber.app.tutorial.lessons import LESSONS


@pytest.fixture(scope="module")
def tutorial(display, tmp_path_factory):
    with Seat(display, "-", tmp_path_factory.mktemp("seat")) as seat:
        seat.resize(480, 360)
        yield seat


def at_lesson(seat, name):
    titles = [lesson.title for lesson in LESSONS]
    wanted = [lesson.name for lesson in LESSONS].index(name)
    while (now := titles.index(seat.state().wall)) != wanted:
        seat.press("n" if now < wanted else "b")
        seat.scene("PlayScene")
    seat.point(5, 200)
    return seat.press("r")


def test_a_hand_that_is_sent_to_bare_wall_goes_back_to_its_hold(tutorial):
    at_lesson(tutorial, "hands")
    tutorial.point_at((-0.7, 0.0, 1.9))
    tutorial.xdotool("mousedown", LEFT)
    assert tutorial.after_ticks(30).holds[0] is None
    tutorial.xdotool("mouseup", LEFT)
    assert "No hold there" in tutorial.until(lambda state: state.holds[0] == "start left").advice


def test_the_only_hand_that_is_on_stays_on_at_a_click(tutorial):
    at_lesson(tutorial, "hands")
    tutorial.press("z")
    tutorial.until(lambda state: state.holds[0] is None)
    tutorial.click(RIGHT, "right")
    state = tutorial.after_ticks(15)
    assert state.holds[:2] == [None, "start right"]
    assert state.advice == "The left hand needs a hold first."


def test_the_wall_stays_still_under_the_cursor_after_a_grab(tutorial):
    at_lesson(tutorial, "hands")
    send(tutorial, 0, "left")
    tutorial.point_at("right")
    before = tutorial.state().pixels["right"]
    assert np.allclose(tutorial.after_ticks(40).pixels["right"], before, atol=3)


def test_a_held_hold_has_the_capacity_that_the_panel_gives(tutorial):
    at_lesson(tutorial, "hands")
    tutorial.point_at("start right foot")
    state = tutorial.state()
    [label] = (tag for tag in state.tags if tag.startswith("Right foot on"))
    assert float(label.split()[-2]) == pytest.approx(state.capacities[3], abs=5)


def test_the_help_opens_at_ten_controls_with_the_rest_a_page_away(tutorial):
    at_lesson(tutorial, "hands")
    texts = tutorial.press("h").texts
    assert {"Clip the rope", "I"} <= set(texts)
    meanings = [text for text in texts[: texts.index("Start again") + 1] if " " in text]
    assert len(meanings) == 10
    assert "Hook its toe" in tutorial.choose("Climbing").texts
    tutorial.press("Escape")


def test_a_ringed_foothold_shows_through_the_legs(tutorial):
    at_lesson(tutorial, "hands")
    tutorial.until(lambda state: state.opacity > 0.95)
    at_lesson(tutorial, "feet")
    tutorial.until(lambda state: state.opacity < 0.5)


def test_the_joules_are_seen_to_run_out_on_a_crimp(tutorial):
    at_lesson(tutorial, "joules")
    send(tutorial, 0, "crimp")
    with tutorial.holding("w"):
        state = tutorial.until(lambda state: "Out of joules" in state.tags)
    for (x, y, wide, tall), (x2, y2, wide2, tall2) in combinations(state.label_boxes, 2):
        assert x + wide <= x2 or x2 + wide2 <= x or y + tall <= y2 or y2 + tall2 <= y


def test_a_dyno_is_in_the_picture_waits_for_its_key_and_is_caught_by_a_second_press(tutorial):
    assert 15 < at_lesson(tutorial, "dyno").pixels["top"][1] < 360
    tutorial.point_at("top")
    with tutorial.holding("space"):
        tutorial.until(lambda state: "Let go of Space to jump" in state.tags)
        assert tutorial.after_ticks(20).dyno_charge == 1
    tutorial.until(lambda state: "Space to catch: NOW" in state.tags)
    tutorial.xdotool("key", "space")
    assert tutorial.until(lambda state: state.outcome != "unfinished").outcome == "topped"
    tutorial.scene("ResultsMenu")
    tutorial.press("r")


def test_a_player_clips_by_hand_falls_and_is_caught(tutorial):
    at_lesson(tutorial, "rope")
    tutorial.reads("not clipped")
    for rung in (1, 2):
        send(tutorial, 0, f"left {rung}")
        send(tutorial, 1, f"right {rung}")
    with tutorial.holding("w"):
        assert tutorial.reads("Clip the bolt").clipped == []
    tutorial.xdotool("key", "slash")
    assert None in tutorial.until(lambda state: "Clipping" in state.tags).holds[:2]
    tutorial.until(lambda state: state.clipped == ["bolt"] and all(state.holds[:2]))
    tutorial.reads("Run-out")
    tutorial.press("x")
    state = tutorial.reads("holding you")
    assert "caught" in state.seen
    assert (state.outcome, state.causes) == ("unfinished", ["You let go with both hands."])


def test_the_help_has_a_key_to_every_bar_on_the_screen(tutorial):
    at_lesson(tutorial, "hands")
    tutorial.press("h")
    words = " ".join(tutorial.choose("On screen").texts).lower()
    assert all(bar in words for bar in ("load", "joules", "shoulder", "pump", "hip", "trunk"))
    tutorial.press("Escape")


def test_next_after_the_last_lesson_is_the_levels_and_a_pause_leads_to_the_title(tutorial):
    at_lesson(tutorial, "foot")
    tutorial.press("n")
    assert "Ladder" in tutorial.scene("LevelPicker").texts
    tutorial.choose("Back")
    tutorial.choose("Continue")
    tutorial.scene("PlayScene")
    tutorial.press("Escape")
    assert tutorial.choose("Main menu").scene == "TitleMenu"
