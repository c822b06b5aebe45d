"""The mountain in the real window, and its saved belays."""

import shutil
from pathlib import Path

import pytest
from app.desktop import Seat

from climber import InputError
from climber.app.saves.belays import SavedBelay, belays_text, parse_belays

SAVED = Path(__file__).with_name("saved") / "belays-1.json"


def test_the_first_format_of_saved_belays_opens():
    belays = parse_belays(text := SAVED.read_text("utf-8"), "belays")
    assert list(belays.values()) == [SavedBelay(3, 11, 402.5, 81000.0, True, ("hinted",))]
    assert belays_text(belays) == text


def test_a_belay_that_no_mountain_has_is_refused():
    with pytest.raises(InputError, match="pitch"):
        parse_belays(SAVED.read_text("utf-8").replace('"pitch": 3', '"pitch": 30'), "belays")


def test_a_belay_is_on_the_disk_as_soon_as_it_is_taken(display, tmp_path):
    file = tmp_path / "high.toml"
    file.write_text("[mountain]\npitch = 2\nchalk = 9\n", encoding="utf-8")
    with Seat(display, str(file), tmp_path) as seat:
        seat.after_ticks(5)
    (saved,) = parse_belays((tmp_path / "home" / "belays.json").read_text("utf-8"), "").values()
    assert (saved.pitch, saved.chalk) == (2, 9)


def test_the_next_game_goes_on_from_the_saved_belay_and_restarts_there(display, tmp_path):
    (tmp_path / "home").mkdir()
    shutil.copy(SAVED, tmp_path / "home" / "belays.json")
    with Seat(display, "mountain", tmp_path) as seat:
        seat.resize(480, 360)
        start = seat.after_ticks(5)
        assert (start.state, start.com[2]) == ("ground", pytest.approx(53.2, abs=0.1))
        assert start.score[0] > 402.5
        assert "11" in start.texts
        assert {"Pitch 3, left: corner", "Pitch 3, right: slab"} <= set(start.tags)
        assert any(text.startswith("6:4") for text in start.texts)
        with seat.holding("a"):
            seat.until(lambda state: state.com[0] < start.com[0] - 0.5)
        seat.press("r")
        assert seat.until(lambda state: state.com[0] > start.com[0] - 0.1).com[2] > 53
