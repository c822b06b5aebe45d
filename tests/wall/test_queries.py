"""Rays and distances on a wall, in NumPy and in the tick's compiled code."""

import math

import numpy as np
import pytest

from climber.wall.model import Wall
from climber.wall.parts.panels import Panel, Volume
from climber.wall.queries.boxes import FEW, Boxes
from climber.wall.queries.geometry import WallGeometry
from climber.wall.queries.solids import Solids, panel_distance, panel_entry

CUBE = Panel.block("cube", (0, 0, 5), (2, 2, 2), 0, 0)
LEANING = Panel("leaning", (0, 0, 4), (3, 2), 35, -60)


def test_a_ray_and_a_point_find_a_cube():
    boxes = Boxes.at_rest(Wall("w", (CUBE,), {}))
    hit = boxes.first_hit(np.array([4.0, 0, 5]), np.array([-1.0, 0, 0]))
    assert (hit.box, hit.distance, *hit.normal) == pytest.approx((0, 3, 1, 0, 0))
    assert boxes.first_hit(np.array([4.0, 0, 5]), np.array([1.0, 0, 0])) is None
    assert boxes.distances(np.array([(4.0, 5, 5), (0.25, 0, 5)]))[0] == pytest.approx((5, -0.75))
    assert boxes.normal(0, np.array([4.0, 5, 5])) == pytest.approx((0.6, 0.8, 0))


@pytest.mark.parametrize(
    ("panel", "volumes"),
    [
        (CUBE, ()),
        (LEANING, ()),
        (LEANING.with_outline(((-2, 0), (2, 0), (2, 3), (0.5, 1.5), (-2, 3))), ()),
        (
            LEANING,
            tuple(Volume(s, LEANING, (0, 1), s, (2, 1, 1), 25) for s in ("wedge", "pyramid")),
        ),
    ],
    ids=["block", "panel", "concave panel", "volumes"],
)
def test_both_sets_of_routines_agree(panel, volumes):
    wall = Wall("w", (panel,), {}, volumes=volumes)
    boxes, solids = Boxes.at_rest(wall), Solids(wall)
    random = np.random.default_rng(0)
    hits = 0
    for point in panel.centre + random.normal(0, 1.5, (100, 3)):
        way = panel.centre + random.normal(0, 1, 3) - point
        way /= np.linalg.norm(way)
        gap = panel_distance(solids, 0, tuple(point))
        assert boxes.distances(point[None]).min() == pytest.approx(gap)
        assert boxes.lower_bounds(point).min() <= gap + 1e-12
        distance, normal = panel_entry(solids, 0, tuple(point), tuple(way))
        if hit := boxes.first_hit(point, way):
            hits += 1
            assert (hit.distance, *hit.normal) == pytest.approx((distance, *normal))
        else:
            assert distance == math.inf
    assert 20 < hits < 90

    starts = panel.centre + random.normal(0, 1, (30, 3)) - 3 * way
    _, distances, normals = boxes.first_hits(starts, way)
    for start, found, found_normal in zip(starts, distances, normals, strict=True):
        distance, normal = panel_entry(solids, 0, tuple(start), tuple(way))
        assert found == pytest.approx(distance)
        assert found == math.inf or tuple(found_normal) == pytest.approx(normal)


def test_clearance_counts_a_block_that_only_a_middle_point_is_near():
    blocks = tuple(Panel.block(f"{k}", (10 * k, 0, 5), (2, 2, 2), 0, 0) for k in range(FEW + 1))
    points = np.array([(0, 1.5, 5), (40, 1.25, 5), (0, 1.75, 5)])
    assert WallGeometry(Wall("w", blocks, {})).clearance(points, 1.0) == pytest.approx(
        (0.5, 0.25, 0.75)
    )
