import sys

import pytest

from climber.app.entries import user_walls_folder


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
