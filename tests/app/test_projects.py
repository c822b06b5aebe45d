"""A climber's own projects, from the menus of the real window."""

import shutil

import pytest
from app.desktop import LEFT, Seat

from climber.app.saves.folder import read_records
from climber.app.tutorial.lessons import LESSONS

EXPORT = "name,grade,start,middle,finish\nMy project,6B+,F5,E8 G13,E18\nBroken,7A,F5,Z99,E18\n"


@pytest.fixture(scope="module")
def player(display, tmp_path_factory):
    """Has an export, and an easy wall of their own with its script. Enters their body."""
    folder = tmp_path_factory.mktemp("player")
    (walls := folder / "home" / "walls").mkdir(parents=True)
    (folder / "home" / "progress.json").write_text('{"format": 1, "lessons": [], "walls": {}}')
    (folder / "board.csv").write_text(EXPORT)
    for suffix in (".toml", ".jsonl"):
        shutil.copy(LESSONS[0].path.with_suffix(suffix), walls / f"easy{suffix}")
    with Seat(display, "-", folder) as seat:
        seat.resize(480, 360)
        choose(seat, "Projects", "My body")
        for text in ("5'8\"", "130 lb", "", "v7"):
            enter(seat, text)
        seat.choose("Save")
        seat.reads("Saved.")
        choose(seat, "Back")
        yield seat


def choose(seat, *names):
    return [seat.choose(name) for name in names][-1]


def enter(seat, text):
    seat.xdotool("type", "--delay", 1, text)
    return seat.press("Return")


def logged(seat, name):
    _, logbook = read_records(seat.folder / "home")
    return next(log for log in logbook.values() if log.wall.name == name)


@pytest.fixture
def projects(player):
    ways = {"TitleMenu": "Projects", "PauseMenu": "Levels"}
    for _ in range(10):
        scene = player.until(lambda state: not state.loading).scene
        if scene == "ProjectsPage":
            return player
        player.choose(ways[scene]) if scene in ways else player.press("Escape")
    pytest.fail(f"there is no way back from {scene}")


def test_a_board_problem_is_imported_looked_over_tried_and_shared(projects):
    seat = projects
    seat.choose("Import a board export")
    enter(seat, str(seat.folder))
    choose(seat, "board.csv", "Import")
    assert "Z99" in " ".join(seat.reads("Imported 1; skipped 1.").texts)
    choose(seat, "Show them", "My project")
    code = next(text for text in seat.reads("Code:").texts if text.startswith("Code:"))

    seat.choose("Look it over")
    whole = seat.scene("LookPage")
    assert {"Start", "Finish"} < set(seat.reads("Finish").texts)
    with seat.holding("w"):
        risen = seat.until(lambda state: state.free_eye[2] > whole.free_eye[2] + 0.5)
    assert risen.tick == 0

    assert seat.choose("Climb").settings["body.height"] == pytest.approx(1.727)
    seat.click(LEFT, "E8")
    assert seat.until(lambda state: "E8" in (*state.holds, *state.aimed_holds)).aids == []
    assert logged(seat, "My project").tries == 1, "it is counted before it ends"
    seat.press("x")
    seat.scene("ResultsMenu")
    fall = seat.press("F5")
    assert (fall.scene, fall.playhead[2], any(fall.shown_holds[:2])) == ("WatchPage", 0.25, True)
    assert not any(seat.press("End").shown_holds[:2])

    seat.press("Escape", "r", "Escape")
    choose(seat, "Levels", "Back", "Enter a code")
    enter(seat, code[:-1])
    seat.reads("did you mean")
    seat.xdotool("type", code[-1].lower())
    assert seat.press("Return").scene == "LevelPage"
    seat.reads("A project, with 1 try")


def test_a_first_top_after_watching_the_beta_is_a_flash_in_the_logbook(projects):
    seat = projects
    choose(seat, "My walls", "Hands", "Watch the beta")
    seat.until(lambda state: any("It goes" in text for text in state.texts), 120)
    assert seat.choose("Watch it").scene == "WatchPage"
    assert all("top" in hold for hold in seat.press("End").shown_holds[:2])
    choose(seat, "Back", "Climb")
    seat.scene("PlayScene")
    for limb, hold in ((1, "right"), (0, "left"), (0, "top left"), (1, "top right")):
        seat.click((LEFT, 3)[limb], hold)
        seat.until(lambda state, limb=limb, hold=hold: state.holds[limb] == hold)
    topped = seat.reads("FLASH")
    assert logged(seat, "Hands").tick == "flash"

    seat.press("r", "x")
    fell = seat.scene("ResultsMenu")
    assert list(fell.controls.values()) == list(topped.controls.values()), "a button has moved"
    seat.until(lambda state: state.clock > fell.clock + 0.5)  # the results are deaf at first
    seat.choose("Watch beta")
    seat.until(lambda state: state.scene == "WatchPage")
    assert seat.choose("Back").scene == "ResultsMenu"
    paused = seat.press("r", "Escape")
    title = choose(seat, "Levels", "Back", "Back")
    assert title.controls["Quit"][1] == paused.controls["Quit the game"][1]
    assert seat.choose("Logbook").chosen == "Hands"
    seat.reads("Flash on ")
