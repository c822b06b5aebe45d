import math
from dataclasses import replace

import numpy as np
import pytest
import trimesh

from climber.wall.contact_site import on_rock
from climber.wall.rock.generator import Crag, generate
from climber.wall.rock.solid import Rock

SMALL = Crag(3, (3.0, 2.0, 3.0))
BLANK = replace(SMALL, ledges=0, cracks=0, bulges=0)


def front(crag):
    """The rock, and a grid of places on its front."""
    mesh = generate(crag)
    rock, ahead = Rock("r", mesh, mesh), np.array([0.0, 1, 0])
    starts = [
        [np.array([x, -9, z]) for x in np.arange(-1, 1, 0.1)] for z in np.arange(0.5, 2.4, 0.1)
    ]
    return rock, np.array([[p + ahead * rock.cast(p, ahead)[0] for p in row] for row in starts])


def count(crag, wanted):
    rock, places = front(crag)
    return sum(wanted(on_rock(rock, place, False).bearings) for place in places.reshape(-1, 3))


def test_a_seed_always_gives_the_same_crag_and_another_seed_another():
    first, again, other = (generate(replace(SMALL, seed=seed), 20_000) for seed in (1, 1, 2))
    assert np.array_equal(first.vertices, again.vertices)
    assert abs(first.vertices - other.vertices).mean() > 0.02


@pytest.mark.parametrize(
    "crag",
    [SMALL, Crag(1, (2, 2, 2), 45, 8, 3, 2), Crag(2, (20, 2, 20), -30, 0.01), Crag(4, (2, 20, 2))],
    ids=["usual", "tiny", "slab", "long"],
)
def test_a_crag_is_a_closed_solid_of_about_the_size_asked(crag):
    shape = trimesh.Trimesh(*generate(crag, 40_000), process=False)
    assert shape.is_volume
    assert len(shape.faces) == pytest.approx(40_000, rel=0.1)
    assert shape.bounds[0, 2] < 0
    assert (shape.extents[0], shape.bounds[1, 2]) == pytest.approx(crag.size[::2], abs=0.9)


@pytest.mark.parametrize("overhang", [-20, 30])
def test_the_front_leans_as_asked(overhang):
    _, y, z = front(replace(BLANK, overhang=overhang))[1].reshape(-1, 3).T
    assert -math.degrees(math.atan(np.polyfit(z, y, 1)[0])) == pytest.approx(overhang, abs=7)


def test_ledges_give_edges_to_hang_from():
    def is_edge(bearings):
        return bearings[0].normal[2] > 0.9 and bearings[0].depth > 0.02

    assert count(replace(BLANK, ledges=3), is_edge) > 40 + count(BLANK, is_edge)


def test_cracks_give_opposed_sides():
    def is_crack(bearings):
        sideways = [bearing.normal[0] for bearing in bearings]
        return min(sideways) < -0.8 and max(sideways) > 0.8

    assert count(replace(BLANK, cracks=2), is_crack) > 20 + count(BLANK, is_crack)


def test_bulges_swell_the_face():
    assert np.std(front(replace(BLANK, bulges=1))[1][..., 1] - front(BLANK)[1][..., 1]) > 0.02
