"""Outlines and volumes, edited with the mouse through the editor's own camera."""

import shutil

import numpy as np
import pytest

from climber.editor import outlines, panels, volumes
from climber.editor.opening import open_document
from climber.editor.parts import Part
from climber.wall.format.reader import parse_wall
from samples import HOME_WALL

BOTTOM = ((-1.5, 0), (1.5, 0))
ON_RIGHT_FACE = (0.15, -0.1, 2.0)  # of a new volume at (0, 0, 2)


@pytest.fixture
def home_wall(tmp_path):
    document = open_document(tmp_path / shutil.copy(HOME_WALL, tmp_path))
    yield document
    document.close()


def outline(hand):
    return hand.wall.panels[0].outline


def with_volume(hand):
    """Put a volume on the wall with a jug on it, and select the volume."""
    hand.click("volume", (0, 0, 2.0))
    hand.click("jug", ON_RIGHT_FACE)
    hand.click("select", (0, -0.05, 1.78))
    return hand.wall.holds["h1"]


def test_one_click_makes_a_triangle_and_the_next_moves_its_point(hand):
    hand.click("select", (0, 0, 1))
    hand.flip("Triangle")
    assert outline(hand) == (*BOTTOM, (-1.5, 3.6))
    hand.flip("Triangle")
    assert outline(hand) == (*BOTTOM, (0, 3.6))


def test_the_triangle_is_one_that_keeps_the_holds(hand):
    hand.click("jug", (1.3, 0, 2.8))
    hand.click("select", (0, 0, 1))
    hand.flip("Triangle")
    assert outline(hand) == (*BOTTOM, (1.5, 3.6))


def test_a_corner_is_dragged_on_a_grid(hand):
    hand.click("corners", (1, 0, 3))
    hand.drag((1.5, 0, 3.6), (0.81, 0, 2.49))
    assert outline(hand) == (*BOTTOM, (0.8, 2.5), (-1.5, 3.6))


def test_a_dragged_corner_goes_to_a_neighbours(hand):
    hand.click("panel", (1.4, 0, 1))
    hand.type("Height", 2.43)
    hand.click("corners", (1, 0, 3))
    hand.drag((1.5, 0, 3.6), (1.47, 0, 2.47))
    assert outline(hand)[2] == (1.5, 2.43)


def test_a_drag_from_the_middle_of_an_edge_adds_a_corner_in_one_step(hand):
    hand.click("corners", (1, 0, 3))
    hand.drag((0, 0, 3.6), (0, 0, 2.0))
    assert outline(hand) == (*BOTTOM, (1.5, 3.6), (0, 2), (-1.5, 3.6))
    hand.controller.undo()
    assert outline(hand) == ()


def test_a_corner_is_deleted_until_three_are_left(hand):
    hand.click("corners", (-1, 0, 3))
    hand.controller.delete()
    hand.controller.delete()
    assert outline(hand) == (*BOTTOM, (1.5, 3.6))
    assert hand.said == ["That is no outline: needs at least 3 corners, not 2."]


def test_a_corner_cannot_be_dragged_across_an_edge(hand):
    hand.click("corners", (1, 0, 3))
    hand.drag((1.5, 0, 3.6), (-2.0, 0, 1.0))
    assert outline(hand) == ()
    assert "crosses the edge" in hand.said[0]


def test_a_corner_cannot_be_dragged_from_under_a_hold(hand):
    hand.click("jug", (1.0, 0, 3.0))
    hand.click("corners", (1.3, 0, 3.4))
    hand.drag((1.5, 0, 3.6), (0, 0, 2.0))
    assert (outline(hand), hand.said) == ((), ["Hold 'h1' would be off the edge."])


def test_a_hold_that_is_dragged_past_a_slanting_edge_stays_on_the_panel(hand):
    hand.click("select", (0, 0, 1))
    hand.flip("Triangle")
    hand.click("jug", (-1, 0, 1))
    hand.drag((-1, 0, 1), (1, 0, 3))
    assert hand.wall.panels[0].distance_off(hand.wall.holds["h1"].at) == pytest.approx(
        -0.04, abs=0.01
    )


def test_a_polygon_is_stretched_from_its_foot(hand):
    hand.click("select", (0, 0, 1))
    hand.flip("Triangle")
    hand.type("Height", 2.0)
    assert outline(hand) == (*BOTTOM, (-1.5, 2))


def test_a_polygon_becomes_a_rectangle_with_its_holds_where_they_were(home_wall):
    wall = outlines.make_rectangle(home_wall.wall, "gable")
    assert (wall.panels[1].outline, wall.panels[1].size) == ((), (1.6, 3))
    assert wall.holds["g"].grip_point == pytest.approx(home_wall.wall.holds["g"].grip_point)


def test_a_hold_goes_on_the_face_of_a_volume_that_is_clicked(hand):
    hold = with_volume(hand)
    assert (hold.panel.volume.id, hold.panel.name) == ("v1", "right")
    assert hold.panel.point(*hold.at) == pytest.approx(ON_RIGHT_FACE, abs=0.01)


def test_a_dragged_volume_carries_its_holds(hand):
    before = with_volume(hand).grip_point
    hand.drag((0, 0, 1.8), (-0.6, 0, 1.3))
    assert hand.wall.holds["h1"].grip_point - before == pytest.approx((-0.6, 0, -0.5), abs=0.015)


def test_a_turned_volume_turns_its_holds(hand):
    before = with_volume(hand)
    hand.controller.turn(90)
    after = hand.wall.holds["h1"]
    assert after.panel.point(*after.at) == pytest.approx((0, -0.1, 2.15), abs=0.01)
    assert after.axes[1] == pytest.approx(np.cross((0, -1, 0), before.axes[1]), abs=0.02)


@pytest.mark.parametrize(
    ("verb", "along", "size"),
    [
        ("resize", (1, 0, 0), (0.8, 0.6, 0.2)),
        ("resize", (0, 0, -1), (0.6, 0.8, 0.2)),
        ("depth", None, (0.6, 0.6, 0.3)),
    ],
)
def test_each_knob_of_a_volume_sets_one_of_its_sizes(hand, verb, along, size):
    with_volume(hand)
    hand.pull(verb, 0.1, along)
    assert hand.wall.volumes[0].size == size


@pytest.mark.parametrize("shape", ["tetrahedron", "wedge", "prism", "frustum"])
def test_a_volume_of_a_new_shape_keeps_its_holds(hand, shape):
    with_volume(hand)
    hand.flip(shape)
    assert (hand.wall.holds["h1"].panel.volume.shape, hand.said) == (shape, [])


def test_a_volume_is_not_put_over_a_hold(hand):
    hand.click("jug", (0, 0, 2.0))
    hand.click("volume", (0.2, 0, 2.1))
    assert (hand.wall.volumes, hand.said) == ((), ["Hold 'h1' would be under volume 'v1'."])


def test_a_hold_is_dragged_from_a_volume_on_to_its_panel(hand):
    with_volume(hand)
    hand.drag(ON_RIGHT_FACE, (1.0, 0, 1.0))
    assert hand.wall.holds["h1"].panel == hand.wall.panels[0]


def test_a_start_smear_rides_on_its_volume(hand):
    with_volume(hand)
    hand.click("start", (0, -0.05, 1.78))
    (before,) = hand.wall.route.start.values()
    hand.click("select", (0, -0.05, 1.78))
    hand.controller.nudge(0.5, 0)
    (after,) = hand.wall.route.start.values()
    assert np.subtract(after, before) == pytest.approx((0.5, 0, 0), abs=0.002)


def test_a_leaning_panel_carries_its_volumes_and_their_holds(home_wall):
    before = home_wall.wall
    home_wall.commit(after := panels.lean(before, "main", 35), "lean")
    places = [wall.panels[0].local(wall.holds["n"].grip_point) for wall in (before, after)]
    assert places[1] == pytest.approx(places[0], abs=0.002)
    assert parse_wall(home_wall.text) == after


def test_a_deleted_volume_takes_only_its_own_lines_from_the_file(home_wall):
    home_wall.commit(volumes.delete(home_wall.wall, "nose"), "delete")
    tables = HOME_WALL.read_text().split("\n\n")
    assert home_wall.text.split("\n\n") == [each for each in tables if '"nose"' not in each]


def test_a_deleted_panel_takes_its_volumes_and_its_photo(home_wall):
    home_wall.commit(panels.delete(home_wall.wall, "main"), "delete")
    read = parse_wall(home_wall.text)
    assert (read.volumes, read.photos, list(read.holds)) == ((), (), ["g"])


def test_a_copy_of_a_volume_stands_beside_it(hand):
    with_volume(hand)
    hand.controller.duplicate()
    assert [volume.at for volume in hand.wall.volumes] == [(0, 2), (0.6, 2)]
    assert hand.controller.selected == Part("volume", "v2")
