"""The mountain's plan and rock, and its wall file."""

import pickle

import numpy as np
import pytest

from climber import InputError, load_wall
from climber.wall.catalog import from_belay
from climber.wall.format.reader import parse_wall
from climber.wall.height import climb_height
from climber.wall.mountain.plan import Mountain
from climber.wall.mountain.tiles import KEPT, UPWARD, MountainRock

IN = np.array([0.0, 1.0, 0.0])


@pytest.fixture(scope="module")
def wall():
    return load_wall("mountain")


def on_face(rock, x, z):
    start = np.array([x, -20.0, z])
    start += (rock.cast(start, IN)[0] - 3) * IN
    return start + rock.cast(start, IN, 6.0)[0] * IN


def test_it_is_over_200_metres_with_no_marked_hold(wall):
    assert climb_height(wall) > 200
    assert not wall.holds


@pytest.mark.parametrize("seed", range(5))
def test_every_seed_has_each_kind_of_rock_and_a_choice_on_each_pitch(seed):
    pitches = Mountain(seed).pitches
    kinds = {line.kind for pitch in pitches for line in pitch.lines}
    assert kinds == {"wall", "slab", "corner", "crack", "roof"}
    assert all(left.kind != right.kind for *_, (left, right) in pitches)


def test_a_seed_always_gives_the_same_rock(wall):
    """A replay and a saved belay hold only the seed."""
    points = np.vstack([wall.rocks[0].tile((1, up)).mesh.vertices for up in (0, 15, 25, 86)])
    assert points.sum(axis=0) == pytest.approx([-16094.4062, 72060.5140, 334546.2642], abs=1e-3)
    assert not np.array_equal(load_wall("Mountain-2").bolts[0].point, wall.bolts[0].point)


def test_neighbouring_tiles_agree_where_they_meet(wall):
    tile = wall.rocks[0].tile
    for first, second in (((1, 12), (1, 13)), ((1, 12), (2, 12)), ((4, 10), (4, 11))):
        own = tile(first).mesh.vertices
        gaps = np.linalg.norm(own[:, None] - tile(second).mesh.vertices, axis=2).min(axis=1)
        assert (gaps < 1e-9).sum() >= 33


def test_points_on_many_tiles_are_answered_as_each_would_be_alone(wall):
    rock = wall.rocks[0]
    points = np.array([on_face(rock, x, z) - 0.1 * IN for x in (-3, -2, 1) for z in (4, 5, 7.5)])
    which, distances, _ = rock.near(points, 0.3)
    assert which.tolist() == list(range(len(points)))
    assert distances == pytest.approx([rock.near(point[None], 0.3)[1][0] for point in points])


def test_each_bolt_stands_just_off_the_rock(wall):
    for bolt in wall.bolts[::9]:
        assert 0.02 < wall.rocks[0].near(bolt.point[None], 0.4)[1][0] < 0.2


def test_tiles_are_made_on_demand_and_only_so_many_are_kept():
    rock = MountainRock(Mountain(3))
    rock.cast(np.array([0.0, -20.0, 100.0]), IN)
    keys = [(0, up) for up in range(UPWARD)]
    assert not any(rock.has((across, up)) for across in range(6) for up in range(UPWARD))
    for key in keys[: KEPT + 2]:
        rock.tile(key)
    assert sum(map(rock.has, keys)) == KEPT


def test_it_pickles_as_its_seed(wall):
    assert len(data := pickle.dumps(wall)) < 50_000
    assert pickle.loads(data) == wall


def test_a_climb_from_a_belay_starts_on_that_ledge_with_the_chalk_that_was_left(wall):
    later = from_belay(wall, 3, chalk=5)
    assert (later.spawn.at[2], later.route.chalk) == (pytest.approx(52.2), 5)
    assert (later.name, later.bolts) == (wall.name, wall.bolts)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[mountain]\npitch = 9", "pitch"),
        ("[mountain]\nseed = 1.5", "whole number"),
        ("[mountain]\nsead = 1", "seed"),
        ("[mountain]\n[spawn]\nat = [0, 0, 0]", "spawn"),
    ],
)
def test_a_fault_in_its_file_is_refused_with_its_line(text, cause):
    with pytest.raises(InputError, match=rf"line \d+.*{cause}"):
        parse_wall(text)
