"""Ticks, the logbook, the player's own body and the last fall, with no window."""

import json
import shutil
from pathlib import Path

import pytest

from climber import Command, InputError, Settings, load_wall
from climber.app.climber_choice import standard_settings
from climber.app.entries import WallEntry, levels
from climber.app.logbook_rows import logbook_rows
from climber.app.play.attempt import Attempt
from climber.app.play.ticking import TryLogger
from climber.app.saves.folder import Saves
from climber.app.saves.logbook import LoggedWall
from climber.base.terms import LIMBS, TICK
from climber.wall.format.reader import parse_wall
from samples import WALL

SAVED = Path(__file__).with_name("saved")
ROPED = """
format = 1
panels = [{ id = "face", origin = [0, 0, 0], size = [3, 8] }]
holds = [
  { id = "l", panel = "face", at = [-0.2, 5.6], kind = "jug" },
  { id = "r", panel = "face", at = [0.2, 5.6], kind = "jug" },
  { id = "a", panel = "face", at = [-0.2, 4.4], kind = "jug" },
  { id = "b", panel = "face", at = [0.2, 4.4], kind = "jug" },
  { id = "top", panel = "face", at = [0, 7.5], kind = "jug" },
]
bolts = [{ id = "bolt", panel = "face", at = [0, 5] }]
[route]
start = { left_hand = "l", right_hand = "r", left_foot = "a", right_foot = "b" }
finish = ["top"]
"""


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("CLIMBER_HOME", str(folder := tmp_path / "home"))
    folder.mkdir()
    return folder


def restore(home, *names):
    for name in names:
        shutil.copy(SAVED / name.replace(".", "-1."), home / name)


def opened(home):
    return Saves(home, [], pytest.fail)


def play(attempt, ticks, command=None):
    for tick in range(ticks):
        given = command if command and not tick else Command()
        attempt.advance(TICK * 1.0001, lambda _, given=given: given, assisted=False)


@pytest.fixture(scope="module")
def roped():
    attempt = Attempt(parse_wall(ROPED), Settings())
    yield attempt
    attempt.simulation.close()


@pytest.mark.parametrize(
    ("history", "styles", "tick"),
    [
        ("top", "onsight", "onsight"),
        ("beta top", "flash", "flash"),
        ("fall top", "redpoint", "redpoint"),
        ("top beta top", "onsight repeat", "onsight"),
        ("helped", "helped", ""),
        ("hung helped top", "dogged helped redpoint", "redpoint"),
    ],
)
def test_a_top_is_ticked_by_what_came_before_it_in_any_game(home, roped, history, styles, tick):
    told = []
    for step in history.split():
        logger = TryLogger(opened(home), "key", LoggedWall("A wall"))
        roped.aids = ["hinted"] * (step == "helped")
        roped.hung = step == "hung"
        if step == "beta":
            logger.note_beta()
            continue
        logger.count_try()
        logger.count_try()  # as at every move
        if step != "fall":
            told.append(logger.tick(roped)[0])
    assert (told, opened(home).log_of("key").tick) == (styles.split(), tick)


def test_a_wall_that_was_topped_in_an_earlier_release_cannot_be_onsighted(home, roped):
    restore(home, "progress.json")
    roped.restart()
    logger = TryLogger(opened(home), "0123456789abcdef", LoggedWall("Ladder"))
    logger.count_try()
    assert logger.tick(roped) == ("redpoint", "A clean top, at try 4.")


def test_a_fall_on_the_rope_spoils_the_tick_and_is_kept_to_watch(roped):
    roped.restart()
    play(roped, 120)
    assert not roped.hung
    play(roped, 150, Command(release=LIMBS))
    assert (roped.hung, roped.ending) == (True, None)
    roped.back_to_bolt()
    assert roped.hung
    roped.restart()
    fall = roped.last_moment.excerpt
    assert (fall.kind, roped.hung) == ("fall", False)
    assert all(fall.frames[0].holds)
    assert fall.frames[-1].rope.hanging
    assert "caught" in [event.kind for _, event in fall.events]


def test_the_command_lists_bests_from_the_release_though_their_level_has_changed(home, command):
    restore(home, "progress.json")
    status, out, _ = command("logbook --json")
    ladder, slab = json.loads(out)["walls"]
    keys = ("name", "tops", "seconds", "joules", "tick", "changed")
    assert (status, [ladder[key] for key in keys]) == (0, ["Ladder", 3, 21.5, 3300.25, None, True])
    assert (slab["tops"], slab["seconds"]) == (1, None)
    assert [path.name for path in home.iterdir()] == ["progress.json"]


def test_format_1_gives_ticks_and_projects_and_survives_being_written_again(home, command):
    restore(home, "progress.json", "logbook.json")
    opened(home).record_beta("other", LoggedWall("Only watched"))
    result = json.loads(command("logbook --json")[1])
    assert [(each["name"], each["tries"]) for each in result["projects"]] == [("Arête", 12)]
    assert [each["tick"] for each in result["walls"]] == ["redpoint", None]
    line = "Ladder (earlier version) 3 Redpoint 2026-12-29 5 3 21.5 s 3,300 J"
    assert line in " ".join(command("logbook")[1].split())


def test_each_version_of_a_level_or_a_file_has_a_row_and_only_the_latest_is_current(home):
    saves = opened(home)
    level = levels()[0]
    for key in ("before", level.key):
        saves.record_try(key, LoggedWall(level.title, level=level.level.name))
    for key in ("draft", "edited"):
        saves.record_try(key, LoggedWall("Mine", file="/mine.toml"))
    rows = logbook_rows(saves.progress, saves.logbook)
    assert [row.key for row in rows if row.changed] == ["draft", "before"]
    assert len(rows) == 4


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"redpoint"', '"pinkpoint"', "unknown tick"),
        ("2026-12-29", "29/12/2026", "must be a date"),
        ('"format": 1', '"format": 2', "needs a newer Climber"),
    ],
)
def test_the_command_names_damage_and_leaves_the_file(home, command, old, new, cause):
    damaged = (SAVED / "logbook-1.json").read_text("utf-8").replace(old, new)
    (home / "logbook.json").write_text(damaged, "utf-8")
    status, out, err = command("logbook")
    assert (status, out, cause in err) == (2, "", True)
    assert (home / "logbook.json").read_text("utf-8") == damaged


def test_the_saved_body_is_that_of_climber_me_and_climbs_only_the_players_own_walls(home, command):
    restore(home, "body.toml")
    opened(home).change_own_body(opened(home).own_body)
    own = opened(home).own_body
    size = "--height 1.63 --mass 56 --ape-index 3cm --build female"
    command(f"me {size} --grade 6C --hang-load 12 --hang-time 7 --out me.toml")
    mine = WallEntry("Mine", path=WALL), load_wall(WALL), "key"
    assert standard_settings(*mine, own) == Settings().with_config("me.toml")
    assert standard_settings(*mine, own._replace(in_use=False)) == Settings()
    level = levels()[0]
    copy = WallEntry("A copy", path=level.path), level.read(), level.key
    assert not standard_settings(*copy, own).body.given


def test_a_body_that_cannot_be_is_refused_with_its_cause(home):
    (home / "body.toml").write_text('height = 1.7\nmass = 50\ngrade = "6A"\nhang_load = -49\n')
    with pytest.raises(InputError, match="hang_load: -49 kg leaves next to nothing"):
        opened(home).own_body.used.body()
