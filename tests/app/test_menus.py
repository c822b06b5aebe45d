"""The menus, the help on offer and the other devices, in the real window."""

import json

import numpy as np
import pytest
from app.desktop import LEFT, Seat, count

from climber.app.play.ghosts import record_solution
from climber.app.tutorial.lessons import LESSONS
from climber.render.materials.palette import GOOD, SAFE_COLOURS
from climber.wall.format.reader import read_wall

HANDS = LESSONS[0].path.read_text()
PROBLEMS = 2000
STUCK_SCRIPT = '{"format": 1}\n{"wait": 0, "reach": "left_hand", "at": [0, -0.6, 2]}\n'
BOLT = '\n[[bolts]]\nid = "bolt"\npanel = "face"\nat = [0.0, 1.15]\n'


@pytest.fixture(scope="module")
def player(display, tmp_path_factory):
    """Has imported many problems, has a friend's replay, and finds the progress damaged."""
    folder = tmp_path_factory.mktemp("player")
    (walls := folder / "home" / "walls" / "board").mkdir(parents=True)
    for number in range(PROBLEMS):
        text = HANDS.replace('name = "Hands"', f'name = "Problem {number}"\ngrade = "6A"')
        (walls / f"{number:04}.toml").write_text(text)
    (walls.parent / "broken.toml").write_text("format = 1\n")
    (walls.parent / "roped.toml").write_text(HANDS.replace("Hands", "Roped") + BOLT)
    (walls.parent / "roped.jsonl").write_text(STUCK_SCRIPT)
    (folder / "home" / "progress.json").write_text("{")
    record_solution(read_wall(LESSONS[0].path), folder / "home" / "friends" / "sent.replay")
    with Seat(display, "-", folder) as seat:
        seat.resize(480, 360)
        yield seat


@pytest.fixture
def title(player):
    while (state := player.until(lambda state: not state.loading)).scene != "TitleMenu":
        if state.scene == "PauseMenu":
            player.choose("Levels")
        else:
            player.press("Escape")
    return player


def open_own(seat, name):
    seat.choose("Levels")
    seat.choose("My walls")
    seat.scene("LevelPicker")
    seat.xdotool("type", name)
    seat.until(lambda state: state.chosen == name)
    seat.press("Return", "Return")
    return seat.scene("PlayScene")


def records(seat):
    path = seat.folder / "home" / "progress.json"
    return list(json.loads(path.read_text())["walls"].values())


def test_damage_is_told_and_thousands_of_walls_can_be_browsed_and_searched(player, title):
    assert "set aside as progress.damaged-1.json" in player.first.notices[0]
    title.ask("drop")
    title.choose("Levels")
    title.press("Tab", "Tab")
    title.reads(f"{PROBLEMS + 2:,}")
    title.until(lambda state: "needs at least one" in state.notes["broken"])
    assert list(title.choose("broken").controls) == ["Edit", "Back"]
    title.choose("Back")
    assert title.press("End", "Up").chosen == f"Problem {PROBLEMS - 5}"
    title.xdotool("type", "6a 777")
    state = title.until(lambda state: state.chosen == "Problem 777")
    assert [name for name in state.controls if "777" in name] == ["Problem 777", "Problem 1777"]
    x, y = map(round, state.controls["Problem 777"])
    title.until(lambda _: title.picture()[y - 30 : y, x - 40 : x + 40].mean() > 100)


def test_the_next_wall_after_a_search_with_one_match_is_its_neighbour_on_the_shelf(title):
    open_own(title, "Problem 1500")
    title.press("n")
    title.until(lambda state: not state.loading and state.wall == "Problem 1501")


def test_a_hint_and_a_finish_come_from_the_present_stance_and_set_no_best(title):
    open_own(title, "Problem 1999")
    title.click(LEFT, "left")
    title.until(lambda state: state.holds[0] == "left")
    asked = title.press("F2")
    assert asked.thinking == "hint"
    hinted = title.until(lambda state: not state.thinking, 120)
    assert hinted.frames > asked.frames + 3, "the window froze"
    assert (hinted.tick, hinted.aids) == (asked.tick, ["hinted"])
    limb, hold = hinted.hints[-1]
    assert hold in ("right", "top left", "top right")
    assert ("Left hand", "Right hand")[limb] in hinted.tags

    title.press("F3")
    state = title.until(lambda state: state.scene == "ResultsMenu", 120)
    assert (state.outcome, state.aids) == ("topped", ["hinted", "finished by the solver"])
    title.reads("With help")
    assert [record["seconds"] for record in records(title)] == [None]


def test_a_finish_that_gets_stuck_says_why_and_waits_for_the_player(title):
    open_own(title, "Roped")
    title.press("F3")
    stuck = title.until(lambda state: "stuck" in state.advice)
    assert "The left hand has nothing to take" in stuck.advice
    assert title.state().tick == stuck.tick
    title.click(LEFT, "left")
    title.until(lambda state: state.holds[0] == "left")


def test_a_friend_is_raced_with_one_button_in_slowed_time_and_it_sets_no_best(title):
    title.choose("Settings")
    for name in ("Trackpad or one button", "Colour-blind-safe cues", "Speed of time"):
        title.choose(name)
    assert title.press("Left").values["Speed of time"] == "75%"
    title.press("Escape")
    title.choose("Levels")
    for name in ("Friends", "sent", "Climb"):
        title.choose(name)
    assert title.scene("PlayScene").wall == "Hands"
    assert title.until(lambda state: state.ghosts).ghosts[0].startswith("sent ")
    for limb, hold in ((1, "right"), (0, "left"), (0, "top left"), (1, "top right")):
        title.click(LEFT, hold)
        title.until(lambda state, limb=limb, hold=hold: state.holds[limb] == hold)
    assert title.scene("ResultsMenu").aids == ["slowed"]
    assert [record["seconds"] for record in records(title)] == [None]
    picture = title.picture()[:60, 300:]
    assert count(picture, SAFE_COLOURS[GOOD]) > 100 > count(picture, GOOD)
    title.press("r", "Escape")
    for name in ("Settings", "Trackpad or one button", "Colour-blind-safe cues", "Speed of time"):
        title.choose(name)


def test_a_rebound_key_goes_back_to_the_last_clip_and_a_rewind_is_practice(title):
    for name in ("Settings", "Keys", "Back to the last clip"):
        title.choose(name)
    assert title.press("F8").values["Back to the last clip"] == "F8"
    assert 'checkpoint = "F8"' in (title.folder / "home" / "settings.toml").read_text()
    title.press("Escape", "Escape")
    open_own(title, "Roped")
    with title.holding("w"):
        title.until(lambda state: state.clipped)
    title.after_ticks(45)
    title.press("x")
    left = title.after_ticks(20)
    assert not left.captured, "a fall on the rope is not a walk"
    state = title.press("F8")
    assert all(state.holds[:2])
    assert 0 < state.tick < left.tick - 30
    assert state.score[0] >= left.score[0]
    assert state.aids == []
    assert title.press("BackSpace").aids == ["rewound"]


def test_a_gamepad_alone_goes_from_the_title_to_a_grab_and_back(title):
    while title.state().chosen != "Tutorial":
        title.tap("dpdown")
    title.tap("a")
    assert title.scene("LevelPicker").chosen == "1. Hands"
    for push, chosen in ((1, "2. Feet"), (-1, "1. Hands")):
        title.ask(f"pad leftx {push}")
        assert title.ask("pad leftx 0").chosen == chosen
    title.tap("a")
    state = title.scene("PlayScene")
    while np.linalg.norm(way := np.subtract(state.pixels["right"], state.cursor)) > 5:
        x, y = 0.5 * way / np.linalg.norm(way)
        title.ask(f"pad rightx {x}")
        state = title.ask(f"pad righty {y}")
    title.ask("pad rightx 0")
    title.ask("pad righty 0")
    title.tap("righttrigger")
    low = title.until(lambda state: state.holds[1] == "right").com[2]
    title.ask("pad lefty -1")
    title.until(lambda state: state.com[2] > low + 0.05)
    title.focus_elsewhere()
    title.state()
    cursor = title.ask("pad rightx 1").cursor
    assert title.state().cursor == cursor, "a stick works in a window that lacks the focus"
    title.ask("pad rightx 0")
    title.ask("pad lefty 0")
    title.xdotool("windowfocus", "--sync", title.window)
    title.state()
    assert title.tap("start").scene == "PauseMenu"
    assert title.tap("dpup", "dpup", "a").scene == "LevelPicker"
    assert title.tap("b").scene == "TitleMenu"
