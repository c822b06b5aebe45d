import shutil

import pytest

from climber import InputError, load_script, load_wall, shipped_walls
from climber.wall.catalog import DEFAULT_WALL, script_beside
from samples import WALL


def test_six_walls_ship():
    assert {DEFAULT_WALL, "slab", "vertical", "overhang", "traverse", "corner"} <= {
        *shipped_walls()
    }


@pytest.mark.parametrize("name", shipped_walls())
def test_every_shipped_wall_has_a_description_and_a_script_that_fits_it(name):
    wall = load_wall(name)
    assert wall.description
    assert not load_script(script_beside(wall), wall).is_empty


def test_a_shipped_name_is_blind_to_case_and_spaces():
    assert load_wall(" Ladder ") == load_wall("ladder")


def test_a_shipped_name_wins_over_a_file_unless_written_as_a_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(WALL, "ladder")
    assert load_wall("ladder").name == "Ladder"
    assert load_wall("./ladder").name == "Côte d'essai"


@pytest.mark.parametrize(("typed", "meant"), [("lader", "ladder"), ("garage", "garage.toml")])
def test_a_mistyped_name_suggests_the_nearest_wall(typed, meant, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(WALL, "garage.toml")
    with pytest.raises(InputError, match=f"did you mean '{meant}'"):
        load_wall(typed)


@pytest.mark.parametrize("name", [".", "", "no/such.toml", "a\0b", "x" * 5000], ids=range(5))
def test_a_path_that_is_no_file_is_refused(name):
    with pytest.raises(InputError):
        load_wall(name)
