import shutil
import sys

import pytest

from climber.app.entries import user_walls_folder
from climber.app.saves.progress import climb_key
from climber.wall.format.reader import parse_wall
from samples import HOME_WALL, WALL, edited


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_listed_wall_has_the_name_that_its_file_means(tmp_path, encoding):
    text = 'format = 1\r\nName = "Скала \\"x\\" \\u00e9" # mine\r\ngrade = \'6A\'\r\n[[panels]]\r\n'
    (tmp_path / "wall.toml").write_bytes(text.encode(encoding))
    assert [(each.title, each.grade) for each in user_walls_folder(tmp_path)] == [
        ('Скала "x" é', "6A")
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="a link needs a privilege there")
def test_a_file_that_cannot_be_looked_at_is_left_off_the_shelf(tmp_path):
    (tmp_path / "good.toml").write_text('name = "Good"')
    (tmp_path / "bad.toml").symlink_to("x" * 300)
    assert [each.title for each in user_walls_folder(tmp_path)] == ["Good"]


def test_each_problem_of_a_file_is_an_entry_with_bests_of_its_own(tmp_path):
    shutil.copy(HOME_WALL, tmp_path)
    first, second = user_walls_folder(tmp_path)
    assert (first.title, first.grade, first.caption) == ("Warm-up", "4", "Garage")
    assert first.key != second.key


def test_a_problems_bests_outlive_all_but_a_change_to_what_it_is_climbed_on():
    def key(old, new):
        return climb_key(parse_wall(edited(HOME_WALL, old, new)).with_problem("Warm-up"))

    others = [("Project #2", "Sent"), ("[0.5, 2.1]", "[0.6, 2.1]"), ("garage.jpg", "new.jpg")]
    assert {key(*change) for change in others} == {key("", "")}
    assert key("", "") not in (key("[0.0, 2.05]", "[0.0, 2.1]"), key("rotation = 20", ""))


def test_a_walls_bests_outlive_its_first_problem():
    more = edited(WALL, "format = 1", "format = 2") + '[[problems]]\nname = "New"\n'
    assert climb_key(parse_wall(more)) == climb_key(parse_wall(WALL.read_text("utf-8")))
