"""Whole climbs in the real window, with nothing but mouse and key events."""

import json
from contextlib import nullcontext

import numpy as np
from app.desktop import LEFT, RIGHT, Seat

from climber import load_wall
from climber.app.tutorial.lessons import LESSONS
from climber.levels import LEVELS


def climb_the_ladder(seat):
    """Play as the opening hints say: pull up, and click the next hold with each hand in turn."""
    wall = load_wall("ladder")
    state = seat.state()
    while not all(hold in wall.route.finish for hold in state.holds[:2]):
        heights = [wall.holds[hold].at[1] for hold in state.holds[:2]]
        hand = int(np.argmin(heights))
        across = wall.holds[state.holds[hand]].at[0]
        above = [h for h in wall.holds.values() if h.at[0] == across and h.at[1] > heights[hand]]
        hold = min(above, key=lambda hold: hold.at[1]).id
        seat.until(lambda now: all(now.holds))  # as a person does, it lets the feet catch up
        seat.click((LEFT, RIGHT)[hand], hold)
        with seat.holding("w"):
            seat.after_ticks(10)
            state = seat.until(
                lambda now, hand=hand, hold=hold: now.holds[hand] == hold or now.outcome == "fell"
            )
        assert state.outcome != "fell"
    return seat.until(lambda state: state.outcome != "unfinished")


def send(seat, limb, hold):
    with seat.holding("shift") if limb > 1 else nullcontext():
        seat.click((LEFT, RIGHT)[limb % 2], hold)
    return seat.until(lambda state: state.holds[limb] == hold)


def finish_the_lesson(seat):
    send(seat, 0, "top left")
    send(seat, 1, "top right")
    shown = seat.reads("DONE!")  # the results are deaf at first
    seat.until(lambda state: state.clock > shown.clock + 0.5 and state.frames > shown.frames + 3)


def test_a_new_player_takes_lessons_tops_a_level_and_finds_the_best_time_next_launch(
    display, tmp_path
):
    with Seat(display, "-", tmp_path) as seat:
        assert seat.first.loading, "the window must be drawing before the simulation is ready"
        state = seat.resize(640, 480)
        assert (state.wall, state.step, state.tick) == ("Hands", 0, 0)
        assert send(seat, 0, "left").step == 1
        assert seat.after_ticks(30).step == 1, "the lesson did not wait"
        send(seat, 1, "right")
        finish_the_lesson(seat)

        seat.press("Return")
        assert seat.scene("PlayScene").wall == "Feet"
        send(seat, 2, "left")
        assert send(seat, 3, "right").step == 2
        with seat.holding("w"):
            finish_the_lesson(seat)

        seat.choose("Levels")
        seat.choose("Ladder")
        seat.choose("Climb")
        seat.scene("PlayScene")
        seconds, joules = climb_the_ladder(seat).score
        assert {"TOPPED!", f"{seconds:.1f} s", "New best!"} <= set(seat.scene("ResultsMenu").texts)
        seat.press("n")
        assert seat.scene("PlayScene").wall == LEVELS[1].title
        seat.press("b")
        assert seat.scene("PlayScene").wall == "Ladder"

    with Seat(display, "-", tmp_path) as seat:  # the first was killed
        seat.resize(640, 480)
        assert seat.scene("TitleMenu").values["Levels"].startswith("1 of")
        seat.press("Down", "Return")
        seat.reads(f"{seconds:.1f} s, {joules:,.0f} J")
        seat.press("Return", "Return")
        seat.until(lambda state: state.scene == "PlayScene" and not state.loading and state.ghosts)
        assert seat.state().ghosts == [f"Best {seconds:.1f} s"]


def test_the_lessons_on_deadpoints_and_rock_are_done_as_they_say(display, tmp_path):
    taken = [lesson.name for lesson in LESSONS if lesson.name not in ("deadpoint", "rock")]
    (tmp_path / "home").mkdir()
    progress = json.dumps({"format": 1, "lessons": taken, "walls": {}})
    (tmp_path / "home" / "progress.json").write_text(progress, encoding="utf-8")
    with Seat(display, "-", tmp_path) as seat:
        seat.resize(800, 600)
        seat.press("Return")
        assert seat.scene("PlayScene").wall == "Deadpoints"
        seat.point_at("top")
        seat.press("shift+space")
        thrown = seat.until(lambda state: state.step == 1)
        assert all(thrown.holds)
        send(seat, thrown.holds[:2].index("top") ^ 1, "top")
        seat.reads("DONE!")
    with Seat(display, "-", tmp_path) as seat:
        seat.resize(800, 600)
        seat.press("Return")
        assert seat.scene("PlayScene").wall == "Rock"
        seat.click(RIGHT, (0.68, 0.07, 2.19))
        seat.until(lambda state: state.step == 1)
