"""The keys for friction, motion, wind and routes on bare surfaces."""

import pytest

from climber import InputError
from climber.wall.format.reader import parse_wall
from climber.wall.parts.motions import Hang, Sway, Swing, Turn
from climber.wall.parts.routes import Route
from climber.wall.wind import Wind
from samples import WALL, edited

SIZE = "size = [2.4, 3.0]"
KIND = 'kind = "jug"'
FINISH = 'finish = ["Top"]'
LAST = "finish_seconds = 0.75"


def with_line(after, line):
    return parse_wall(edited(WALL, after, f"{after}\n{line}"), "my.toml")


@pytest.mark.parametrize(
    ("line", "motion"),
    [
        ("sway = { offset = [0.3, 0, 0], period = 4 }", Sway((0.3, 0, 0), 4)),
        ("swing = { angle = 10, period = 5 }", Swing((0, 0, 3), (1, 0, 0), 10, 5)),
        ("turn = { period = 60 }", Turn((0, 0, 1.5), (0, -1, 0), 60)),
        ("hang = { mass = 80 }", Hang((0, 0, 3), (1, 0, 0), 80)),
        ("Hang = { Mass = 9, pivot = [0, 1, 5], axis = [0, 2, 0] }", Hang((0, 1, 5), (0, 2, 0), 9)),
    ],
)
def test_a_motion_reads_with_its_usual_hinge_and_carries_the_holds(line, motion):
    wall = with_line(SIZE, line)
    assert wall.panels[0].motion == wall.holds["a"].panel.motion == motion
    assert wall.panels[1].motion is None


def test_friction_and_size_reach_their_panel_and_hold():
    assert with_line(SIZE, "friction = 0.5").panels[0].friction == 0.5
    hold = with_line(KIND, "size = 0.03\nfriction = 1.2").holds["a"]
    assert (hold.depth, hold.friction) == (0.03, 1.2)


def test_wind_is_steady_unless_given_gusts(sample_wall):
    steady = "[wind]\nvelocity = [12, 0, 0]"
    assert sample_wall.wind is None
    assert with_line(LAST, steady).wind == Wind((12, 0, 0), 0, 2)
    assert with_line(LAST, f"{steady}\ngusts = 0.3\ngust_seconds = 5").wind == Wind(
        (12, 0, 0), 0.3, 5
    )


def test_a_route_can_go_from_points_to_a_height():
    text = WALL.read_text(encoding="utf-8").partition("[route]")[0]
    text += '[route]\nstart = { left_hand = "a", left_foot = [0, 0, 0.4] }\nfinish_height = 2.5'
    start = {"left_hand": "a", "left_foot": (0, 0, 0.4)}
    assert parse_wall(text).route == Route(start, (), finish_height=2.5)


@pytest.mark.parametrize(
    ("after", "line", "cause"),
    [
        (SIZE, "sway = { offset = [3, 0, 0], period = 1 }", "18.8 m/s.* at least 1.9 s"),
        (SIZE, "swing = { angle = -90, period = 1 }", "29.6 m/s"),
        (SIZE, "turn = { period = 1 }", "12.1 m/s"),
        (SIZE, "turn = { period = 0 }", "period: must be from 0.5"),
        (SIZE, "turn = { period = 9, axis = [0, 0, 0] }", "axis: must point somewhere"),
        (SIZE, "hang = { mass = 0 }", "mass: must be from 5"),
        (SIZE, "hang = { mas = 50 }", "did you mean 'mass'"),
        (SIZE, "hang = true", "must be a table"),
        (SIZE, "swing = { period = 4 }", "missing key 'angle'"),
        (SIZE, "hang = { mass = 50 }\nturn = { period = 9 }", "one way only.*'hang'"),
        (SIZE, "friction = 0", "from 0.05 to 3"),
        (KIND, "size = 20", "from 0.002 to 0.3 m"),
        (LAST, "[wind]\ngusts = 0.2", "missing key 'velocity'"),
        (LAST, "[wind]\nvelocity = [9, 0, 0]\ngusts = 30", "from 0 to 1"),
        (LAST, "finish_height = -1", "from 0 to 1000 m"),
    ],
)
def test_a_bad_condition_is_named_with_its_line(after, line, cause):
    with pytest.raises(InputError, match=rf"^my.toml, line \d+: .*{cause}"):
        with_line(after, line)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (FINISH, "", "needs 'finish' holds, a 'finish_height' or 'top_out = true'"),
        ('left_hand = "a"', "left_hand = [0, 1]", "list of 3 numbers"),
        ('left_hand = "a"', "left_hand = [0, 0, -1]", "below the ground"),
    ],
)
def test_a_route_with_no_end_or_a_bad_point_is_refused(old, new, cause):
    with pytest.raises(InputError, match=cause):
        parse_wall(edited(WALL, old, new))
