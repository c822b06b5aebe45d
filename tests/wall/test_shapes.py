"""Polygon panels and volumes: their file, their geometry, and the places that limbs find there."""

import contextlib
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from climber import InputError, load_whole_wall
from climber.solver.model.survey import survey
from climber.wall.contact_site import on_face, on_hold
from climber.wall.format.reader import parse_wall
from climber.wall.format.shape_reader import MAX_CORNERS
from climber.wall.format.writer import wall_text
from climber.wall.parts.holds import GRIP_STANDOFF
from climber.wall.parts.panels import Panel, Volume
from climber.wall.placed import Placed
from climber.wall.queries.geometry import WallGeometry
from climber.wall.shapes import polygon
from climber.wall.shapes.volumes import VOLUME_SHAPES
from samples import HOME_WALL, edited

TEXT = HOME_WALL.read_text(encoding="utf-8")
GABLE = "[[0.0, 0.0], [1.6, 0.0], [0.0, 3.0]]"
IN_DOORWAY = np.array([-2.25, 0.0, 1.0])
OUT = np.array([0.0, -1.0, 0.0])


@pytest.fixture(scope="module")
def wall():
    return load_whole_wall(HOME_WALL)


def test_a_version_2_file_reads_in_full(wall):
    main, gable, _ = wall.panels
    assert (gable.outline, gable.size) == (((0, 0), (1.6, 0), (0, 3)), (1.6, 3))
    assert wall.volumes[0] == Volume("nose", main, (-0.7, 2.3), "pyramid", (0.7, 0.6, 0.25), 20)
    assert wall.holds["n"].panel == wall.volumes[0].faces["right"]
    assert (wall.photos[0].file, wall.photos[0].in_photo[0]) == ("photos/garage.jpg", (0.1, 0.9))
    assert [problem.name for problem in wall.problems] == ["Warm-up", "Project #2"]
    assert not wall.holds_known


def test_it_reads_back_equal(wall):
    assert parse_wall(wall_text(wall)) == wall


@pytest.mark.parametrize(
    "outline", ["[[0, 3], [1.6, 0], [0, 0]]", "[[0, 0], [1.6, 0], [0, 3], [0, 0]]"]
)
def test_an_outline_may_run_either_way_and_may_close_itself(outline):
    gable = parse_wall(edited(HOME_WALL, GABLE, outline)).panels[1]
    assert gable.corners.tolist() == [[0, 0], [1.6, 0], [0, 3]]


def test_an_outline_with_the_most_corners_reads_from_one_line():
    turns = np.arange(MAX_CORNERS) * math.tau / MAX_CORNERS
    circle = np.column_stack([np.cos(turns) + 0.5, np.sin(turns) + 1.5]).round(3).tolist()
    assert len(parse_wall(edited(HOME_WALL, GABLE, str(circle))).panels[1].corners) == MAX_CORNERS


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (GABLE, "[[0, 0], [2, 3], [2, 0], [0, 3]]", "corner 1 to 2 crosses the edge from corner 3"),
        (GABLE, "[[0, 0], [1, 1], [2, 2]]", "all in one line"),
        (GABLE, "[[0, 0], [1, 1]]", "at least 3 corners, not 2"),
        (GABLE, "[]", "at least 3 corners, not 0"),
        (GABLE, "[[0, 0], [2, 0], [2, 0], [0, 3]]", "corner 2 to 3 has no length"),
        (GABLE, "[[0, 0], [2, 0], [2, 2], [1, 0], [0, 2]]", "corner 4 touches the edge from"),
        (GABLE, "[[0, 0], [2, 0], [1, 0], [0, 3]]", "corner 3 touches the edge from corner 1"),
        (GABLE, "[[0, 0], [1600, 0], [0, 3000]]", "from -1000 to 1000 m"),
        (GABLE, "[[0, 0], [160, 0], [0, 300]]", "spans 300 m up"),
        (GABLE, "[0, 0, 1.6, 0, 0, 3]", "must be a list of points"),
        (GABLE, str([[k, k * k % 7] for k in range(65)]), "the limit is 64"),
        (GABLE, f"{GABLE}\nsize = [1, 1]", "either 'size' or 'outline'"),
        ("[0.3, 1.5]", "[1.3, 1.5]", "hold 'g': at: [1.3, 1.5] is outside the outline of panel"),
        ("# The first", '[[bolts]]\npanel = "door"\nat = [1, 1]\n#', "outside the outline"),
        ("[-0.7, 2.3]", "[-1.7, 2.3]", "volume 'nose': at: [-1.7, 2.3] is off panel 'main'"),
        ("[-0.7, 2.3]", "[-0.3, 1.9]", "hold 'a': at: it is under volume 'nose'"),
        ('"pyramid"', '"pyramide"', "did you mean 'pyramid'?"),
        ('id = "shelf"', 'id = "Gable"', "already a panel or a block 'Gable'"),
        ("[0.7, 0.6, 0.25]", "[0.7, 0.6, 0]", "from 0.03 to 5 m"),
        ('face = "right"', 'face = "front"', "choose from top, bottom, left, right"),
        ('face = "right"\n', "", "missing key 'face'"),
        ('face = "right"', 'face = "right"\npanel = "main"', "either 'panel' or 'volume'"),
        ("at = [0.0, 0.0]", "at = [0.5, 0.5]", "off face 'right' of volume 'nose', whose corners"),
        ("[0.8, 0.1], [0.2, 0.05]", "[0.2, 0.05], [0.8, 0.1]", "in_photo: the four points must"),
        (", [0.2, 0.05]", "", "needs 4 points, not 3"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_in_a_shape_is_named_with_its_line(old, new, cause):
    with pytest.raises(InputError, match=r"^my\.toml, line \d+: ") as refusal:
        parse_wall(edited(HOME_WALL, old, new), "my.toml")
    assert cause in str(refusal.value)


@given(
    st.sampled_from([line for line in TEXT.splitlines() if " = " in line]),
    st.sampled_from(["{}", "[]", "[[]]", "[{}]", "[[1, 1]]", '""', "true", "-1", "2020-01-01"]),
)
def test_a_value_of_the_wrong_type_never_crashes_the_reader(line, value):
    with contextlib.suppress(InputError):
        parse_wall(edited(HOME_WALL, line, f"{line.partition(' = ')[0]} = {value}"))


def test_any_outline_that_reads_is_tiled_exactly_by_convex_parts():
    random = np.random.default_rng(0)
    concave = 0
    for _ in range(4000):  # on a coarse grid, so that many corners are in line
        corners = random.integers(0, 5, (random.integers(4, 9), 2)) * 0.3
        with contextlib.suppress(InputError):
            polygon.check_simple(corners)
            corners = corners[:: 1 if polygon.signed_area(corners) > 0 else -1]
            parts = polygon.convex_parts(corners)
            concave += len(parts) > 1
            assert all(polygon.turns(part).min() > -1e-9 for part in parts)
            points = random.uniform(0, 1.2, (50, 2))
            covers = sum(polygon.signed_distances(part, points) < 0 for part in parts)
            assert (covers == (polygon.signed_distances(corners, points) < 0)).all()
    assert concave > 100


def test_a_ray_passes_through_the_notch_of_a_concave_panel(wall):
    geometry = WallGeometry(wall)
    assert geometry.cast(IN_DOORWAY + OUT, -OUT).surface is None
    assert geometry.cast(IN_DOORWAY + OUT + (0, 0, 1.2), -OUT).distance == pytest.approx(1)


def test_a_ray_from_within_a_notch_meets_its_side(wall):
    hit = WallGeometry(wall).boxes.first_hit(IN_DOORWAY - 0.1 * OUT, np.array([1.0, 0, 0]))
    assert (hit.distance, *hit.normal) == pytest.approx((0.45, -1, 0, 0))


def test_a_camera_is_left_in_a_notch_and_pushed_out_of_a_volume(wall):
    geometry = WallGeometry(wall)
    assert geometry.pushed_clear(IN_DOORWAY, 0.2) == pytest.approx(IN_DOORWAY)
    pushed = geometry.pushed_clear(wall.volumes[0].centre + 0.1 * OUT, 0.1)
    assert wall.volumes[0].distances(pushed[None]) == pytest.approx(0.1, abs=1e-3)


def test_a_volume_does_not_turn_the_way_that_the_wall_faces(wall):
    assert WallGeometry(wall).outward(wall.holds["n"].grip_point) == pytest.approx(OUT)


def test_there_is_no_smear_in_a_notch(wall):
    assert Placed.at_rest(wall).site_near(IN_DOORWAY + GRIP_STANDOFF * OUT, foot=True) is None


def test_the_nearest_smear_to_a_point_past_a_slanting_edge_is_on_that_edge(wall):
    gable = wall.panels[1]
    site = on_face(gable, gable.point(1.5, 2.5))
    assert gable.distance_off(gable.local(site.point)[:2]) == pytest.approx(0, abs=1e-9)


def test_a_smear_on_a_volume_bears_on_its_face(wall):
    top = wall.volumes[1].faces["top"]
    site = Placed.at_rest(wall).site_near(top.point(0, 0, 0.03), foot=True)
    assert (site.id, site.panel, site.friction) == ("shelf", "main", 1.2)
    assert site.bearings[0].normal == pytest.approx((0, 0, 1))


def test_the_panel_under_a_volume_offers_no_smear(wall):
    under = wall.panels[0].point(*wall.volumes[0].at, GRIP_STANDOFF)
    assert Placed.at_rest(wall).site_near(under, foot=True) is None


def test_a_hold_on_a_volume_is_pulled_on_as_its_face_lies(wall):
    hold = wall.holds["n"]
    ((normal, _),) = on_hold(hold).bearings
    assert normal @ hold.panel.axes[2] == pytest.approx(-math.sin(math.radians(40)))


def test_the_solver_is_offered_smears_on_volumes_and_none_off_an_outline(wall):
    smears = [site.contact for site in survey(wall, 1.0) if site.contact.kind == "face"]
    assert {site.id for site in smears} == {"main", "gable", "door", "nose", "shelf"}
    probes = [site.probe for site in survey(wall, 1.0) if site.contact.kind == "face"]
    gaps = WallGeometry(wall).boxes.distances(np.array(probes)).min(0)
    assert GRIP_STANDOFF / 2 <= gaps.min() <= gaps.max() <= GRIP_STANDOFF + 1e-9


@pytest.mark.parametrize("shape", VOLUME_SHAPES)
@pytest.mark.parametrize("overhang", [-90, 0, 40, 90])
def test_each_face_of_a_volume_lies_on_its_solid_and_looks_outward(shape, overhang):
    panel = Panel("main", (0, 0, 1), (3, 3), overhang, 30)
    volume = Volume("v", panel, (0.2, 1), shape, (0.8, 0.5, 0.3), 90 * (overhang == 90))
    for face in volume.faces.values():
        points = [face.point(*corner) for corner in face.corners] + [face.point(0, 0, 0.05)]
        expected = [0] * len(face.corners) + [0.05]
        assert volume.distances(np.array(points)) == pytest.approx(expected, abs=1e-9)
