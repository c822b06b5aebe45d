from dataclasses import replace

import pytest

import samples
from climber import InputError, load_wall, shipped_walls
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import wall_text


@pytest.mark.parametrize("name", [*shipped_walls(), samples.WALL.with_name("course-v1.toml")])
def test_a_wall_reads_back_equal(name):
    wall = load_wall(name)
    assert parse_wall(wall_text(wall)) == wall


def test_text_and_the_keys_of_a_board_read_back_equal(sample_wall):
    hold = replace(sample_wall.holds_in_order[0], id='a "b" \\', incut=0.0, feet_only=True)
    holds = {**sample_wall.holds, hold.id: hold}
    wall = replace(sample_wall, name="岩 '''🧗\" # [x]", grade="7A+", holds=holds)
    assert parse_wall(wall_text(wall)) == wall


def test_rock_that_came_from_no_file_is_refused():
    with pytest.raises(InputError, match="rock can be written only"):
        wall_text(replace(load_wall("crag"), text=""))
