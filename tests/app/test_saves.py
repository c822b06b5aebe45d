"""Settings and progress on the disk."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from app.desktop import ROOT

from climber.app.input.bindings import DEFAULT_KEYS, Bindings, load_bindings
from climber.app.saves.folder import Saves
from climber.app.saves.options import Options
from climber.app.saves.progress import WallBests, wall_key
from climber.app.window.keyboard_layout import NO_KEY
from climber.base.files.reading import shipped

SAVED = Path(__file__).with_name("saved")
FILES = {"settings.toml": SAVED / "settings-1.toml", "progress.json": SAVED / "progress-1.json"}
KEYS = set(DEFAULT_KEYS.values())
SAVE_FOR_EVER = """
import itertools, pathlib, sys
from climber.app.saves.folder import Saves
saves = Saves(pathlib.Path(sys.argv[1]), ["Q", "TAB"], sys.exit)
for n in itertools.count(int(sys.argv[2])):
    saves.record_top(f"wall{n}", "A wall", (n, 1.0), bytes(300_000))
    saves.change_options(volume=n % 10 / 10)
    print(n, flush=True)
"""


@pytest.fixture
def folder(tmp_path):
    for name, fixture in FILES.items():
        shutil.copy(fixture, tmp_path / name)
    return tmp_path


def opened(folder):
    told = []
    return Saves(folder, KEYS, told.append), told


def test_format_1_is_read_and_survives_being_written_again(folder):
    keys = {"chalk": "Q", "hips_in": "TAB", "hint": ""}
    for _ in range(2):
        saves, told = opened(folder)
        assert saves.options == Options(0.3, 1.5, 0.75, True, True, True, True, False, "both", keys)
        assert saves.progress.lessons == {"hands", "feet"}
        assert [*saves.progress.walls.values()] == [
            ("Ladder", 3, 21.5, 3300.25),
            WallBests("Slab", 1),
        ]
        assert (told, saves.first_launch) == ([], False)
        saves.change_options()
        saves.record_lesson("hands")


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("progress.json", lambda text: text[:90], "not valid JSON"),
        ("progress.json", lambda text: "", "not valid JSON"),
        ("progress.json", lambda text: "\0" * 99, "not a text file"),
        ("progress.json", lambda text: "[]", "not a progress file"),
        ("progress.json", lambda text: text.replace("21.5", "NaN"), "finite"),
        ("settings.toml", lambda text: text[:30], "not valid TOML"),
        ("settings.toml", lambda text: text.replace("0.3", "30"), "line 2: volume"),
        ("settings.toml", lambda text: text.replace('"Q"', '"QQ"'), "unknown key"),
    ],
)
def test_a_damaged_file_is_set_aside_with_its_cause_each_time(folder, name, damage, cause):
    damaged = damage(FILES[name].read_text("utf-8"))
    for number in (1, 2):
        (folder / name).write_text(damaged, "utf-8")
        saves, (message,) = opened(folder)
        saves.change_options(volume=0.5)
        saves.record_lesson("dyno")
        aside = folder / name.replace(".", f".damaged-{number}.")
        assert cause in message
        assert aside.name in message
        assert aside.read_text("utf-8") == damaged
        assert not saves.first_launch
    assert opened(folder)[1] == []


def test_a_file_damaged_during_play_is_set_aside_and_nothing_is_lost(folder):
    saves, told = opened(folder)
    (folder / "progress.json").write_text("{")
    saves.record_lesson("dyno")
    assert "progress.damaged-1.json" in told[0]
    assert opened(folder)[0].progress.lessons == {"hands", "feet", "dyno"}


def test_a_newer_versions_files_are_left_as_they_are(tmp_path):
    texts = {"progress.json": '{"format": 2}', "settings.toml": "format = 2\nrumble = true\n"}
    for name, text in texts.items():
        (tmp_path / name).write_text(text, "utf-8")
    saves, told = opened(tmp_path)
    saves.change_options(volume=0.5)
    saves.record_lesson("dyno")
    assert (saves.options.volume, saves.progress.lessons) == (0.5, {"dyno"})
    assert ["newer Climber" in line for line in told] == [True, True]
    assert {path.name: path.read_text("utf-8") for path in tmp_path.glob("[!.]*")} == texts


def test_what_could_not_be_saved_is_told_and_saved_with_the_next_change(tmp_path):
    (folder := tmp_path / "home").write_text("in the way")
    saves, told = opened(folder)
    saves.record_lesson("hands")
    assert "Not saved" in told[0]
    folder.unlink()
    saves.record_lesson("feet")
    assert opened(folder)[0].progress.lessons == {"hands", "feet"}


def test_two_games_keep_each_others_bests_and_only_the_fastest_run(tmp_path):
    first, second = opened(tmp_path)[0], opened(tmp_path)[0]
    first.record_top("k", "A/wall", (10.0, 900.0), b"fast")
    second.record_top("k", "A/wall", (12.0, 700.0), b"thrifty")
    first.record_top("k", "A/wall", None, b"helped")
    assert opened(tmp_path)[0].progress.of("k") == ("A/wall", 3, 10.0, 700.0)
    assert first.best_run("k").read_bytes() == b"fast"


def test_killing_the_game_in_a_save_loses_nothing_that_was_saved(folder):
    """The process does nothing but save, so every kill lands in one."""
    env, confirmed = os.environ | {"PYTHONPATH": str(ROOT)}, []
    for round_ in range(6):
        command = [sys.executable, "-c", SAVE_FOR_EVER, folder, str(1000 * round_ + 1)]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as game:
            confirmed.append(int(game.stdout.readline()))
            time.sleep(0.003 * round_)
            game.kill()
            confirmed += map(int, game.stdout.read().split())
        saves, told = opened(folder)
        assert (told, saves.options.ghost) == ([], "both")
        assert saves.progress.of("0123456789abcdef").seconds == 21.5
        assert all(saves.progress.of(f"wall{n}").seconds == n for n in confirmed)
        assert {path.stat().st_size for path in folder.glob("best/*.replay")} == {300_000}


def test_a_record_outlives_new_words_and_not_a_moved_hold():
    text = (shipped("walls") / "ladder.toml").read_text("utf-8")
    reworded = "\ufeff# mine\n" + text.replace("Ladder", "Steps").replace("\n", "\r\n")
    assert wall_key(reworded) == wall_key(text) != wall_key(text.replace("0.6]", "0.61]", 1))


def test_rebinding_never_leaves_a_key_with_two_actions_at_once():
    usual = Bindings(DEFAULT_KEYS)
    assert usual.swap("up", "SPACE") == {"up": "SPACE", "dyno": "W", "jump": "W"}
    assert usual.swap("dyno", "W") == {"dyno": "W", "up": NO_KEY}  # Space still jumps
    assert usual.changed({"chalk": "R"}).keys["restart"] == NO_KEY


def test_an_older_file_of_keys_wins_over_keys_added_since(tmp_path):
    (tmp_path / "keys.toml").write_text('chalk = "F2"')
    assert load_bindings(tmp_path / "keys.toml", KEYS).actions[False]["F2"] == "chalk"
