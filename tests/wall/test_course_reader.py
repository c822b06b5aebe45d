from pathlib import Path

import numpy as np
import pytest

from climber import Command, InputError, Simulation, load_script, load_wall
from climber.sim.scripts.reader import parse_script
from climber.wall.format.reader import parse_wall
from climber.wall.parts.routes import Goal, Spawn
from climber.wall.sentry import Sentry

FIXTURE = Path(__file__).parents[1] / "fixtures" / "course-v1.toml"
TEXT = FIXTURE.read_text(encoding="utf-8")


def test_a_version_1_course_and_its_script_read_whole():
    wall = load_wall(FIXTURE)
    assert (wall.spawn, wall.goal) == (Spawn((0, -3, 0), 10), Goal((0, 12, 0), 1.5, -1))
    assert wall.sentries == (Sentry(((-4, 9, 0), (4, 9, 0)), 2, 0.5, 30, 5, 50),)
    assert (wall.route.top_out, wall.route.start) == (True, {})
    first, ramp = wall.panels
    assert (first.tags, first.friction, ramp.id) == (("cover", "cling"), 0.8, "block 2")
    assert np.array([first.centre, ramp.centre]) == pytest.approx(np.array([(0, 6, 1), (5, 0, 1)]))
    assert wall.holds["a"].grip_point == pytest.approx((0.295, 7, 1.5))
    assert -ramp.axes[2] == pytest.approx((0, np.cos(np.radians(20)), np.sin(np.radians(20))))
    assert load_script(FIXTURE.with_suffix(".jsonl"), wall).commands == {
        0: Command(move=(0, 1), look=(30, -10)),
        60: Command(jump=True),
        120: Command(pull_on=True),
    }


def test_tags_are_read_as_people_type_them():
    typed = TEXT.replace('["cover", "cling"]', '[" Cover", "CLING", "cover"]')
    assert parse_wall(typed) == parse_wall(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"cling"', '"clingy"', "line 21: block 1: tags: unknown tag 'clingy'; did you mean"),
        ("centre = [0.0, 6", "center = [0.0, 6", "line 18: block 1: unknown key 'center'"),
        ("[2.0, 4.0, 0.2]", "[2.0, 4.0]", "line 26: block 2: size: must be a list of 3"),
        ("slope = 20", 'id = "WALL"', "duplicate id"),
        ("[0.0, -3.0, 0.0]", "[0.0, -3.0, -1.0]", "spawn: at: it is 1.00 m below the ground"),
        ("[[-4.0, 9.0, 0.0], [4.0, 9.0, 0.0]]", "[4.0, 9.0, 0.0]", "must be a list of points"),
    ],
)
def test_a_fault_in_a_course_is_named_with_its_line(old, new, message):
    with pytest.raises(InputError, match=message):
        parse_wall(TEXT.replace(old, new))


def test_a_spawn_inside_a_block_is_refused():
    with pytest.raises(InputError, match="no room to stand"):
        Simulation(parse_wall(TEXT.replace("[0.0, -3.0, 0.0]", "[0.0, 6.0, 0.0]")))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('"move": [0, 2]', "move: must be from -1 to 1"),
        ('"look": [0, 100]', "look: must be from -90 to 90"),
        ('"jump": "high"', "jump: must be true or false"),
    ],
)
def test_a_bad_line_on_foot_is_refused(line, message):
    with pytest.raises(InputError, match=f"line 1: {message}"):
        parse_script(f'{{"t": 0, {line}}}', parse_wall(TEXT))
