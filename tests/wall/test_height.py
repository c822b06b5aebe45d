"""The height of a climb."""

import pytest

from climber.wall.format.reader import parse_wall
from climber.wall.height import climb_height

HOLDS = {"foot": 0.5, "low": 1.5, "high": 1.75, "top": 3.0, "summit": 3.5}
WALL = '[[panels]]\nid = "p"\norigin = [0, 0, 0]\nsize = [2, 4]\n' + "".join(
    f'[[holds]]\nid = "{id}"\npanel = "p"\nat = [0, {up}]\nkind = "jug"\n'
    for id, up in HOLDS.items()
)
START = '[route]\nstart = { left_hand = "low", right_hand = "high", left_foot = "foot" }\n'


@pytest.mark.parametrize(
    ("route", "metres"),
    [
        (START + 'finish = ["summit", "top"]', 1.25),
        (START + 'finish = ["summit"]\nfinish_height = 2.5', 0.75),
        (START + "top_out = true", 2.25),
        ('[route]\nstart = { left_foot = [0.5, -0.045, 1] }\nfinish = ["top"]', 2.0),
        ("[spawn]\nat = [0, -3, 5]\n[goal]\nat = [0, -9, 1]", 4.0),
    ],
)
def test_a_climb_is_measured_from_its_start_to_its_lowest_finish(route, metres):
    assert climb_height(parse_wall(WALL + route)) == pytest.approx(metres)
