"""What each change does to a wall."""

from dataclasses import replace

import numpy as np
import pytest

from climber.base.errors import InputError
from climber.editor import holds, panels, route
from climber.editor.opening import open_document
from climber.editor.parts import panel_of
from climber.wall.format.reader import parse_wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.routes import Route


def with_holds(wall, kind="jug", **places):
    for id, at in places.items():
        wall = holds.add(wall, Hold(id, wall.panels[0], at, kind))
    return wall


@pytest.fixture
def bare():
    return open_document().wall


def test_a_hold_dragged_past_the_edge_stays_on_its_panel(wall):
    moved = holds.move(wall, "top", wall.panels[0], np.array([9.0, 0.0, 9.0]))
    assert moved.holds["top"].at == (1.16, 2.96)


def test_holds_and_smears_ride_with_their_panel(wall):
    moved = panels.move(panels.turn(wall, "Main", 90), "Main", np.array([1.0, 2.0, 0.0]))
    x, y, z = wall.holds["top"].grip_point
    assert moved.holds["top"].grip_point == pytest.approx([1 - y, 2 + x, z])
    assert moved.route.start["left_foot"] == pytest.approx((1.133, 1.8, 0.49))


@pytest.mark.parametrize(("axis", "side"), [(0, -1), (0, 1), (0, 0), (1, 1), (1, -1)])
def test_holds_stay_where_they_are_when_a_side_is_dragged(wall, axis, side):
    wall = panels.move(wall, "Main", np.array([0.0, 0.0, 1.0]))
    grown = panels.stretch(wall, "Main", axis, side, 3.6)
    assert grown.panels[0].size[axis] == 3.6
    assert grown.grip_points == pytest.approx(wall.grip_points, abs=1e-3)
    if side:
        edges = [each.panels[0] for each in (wall, grown)]
        far = [p.centre - side * p.extent[axis] / 2 * p.axes[axis] for p in edges]
        assert far[0] == pytest.approx(far[1], abs=1e-3)


def test_a_panel_is_not_cut_from_under_its_holds(wall):
    with pytest.raises(InputError, match="Hold 'top' would be off the edge"):
        panels.stretch(wall, "Main", panels.UP, 1, 2.0)


def test_a_panel_stacked_on_another_stays_on_its_top_edge(bare):
    upper = panels.new_adjoining_panel("p1", bare.panels[0], np.array([0.0, 0.0, 3.4]))
    wall = panels.add(bare, upper)
    wall = panels.add(wall, panels.new_adjoining_panel("p2", upper, upper.point(0, 1.1)))
    wall = panels.turn(panels.lean(wall, "main", 30), "main", 45)
    wall = panels.stretch(wall, "main", panels.UP, 1, 2.0)
    for lower, upper in zip(wall.panels, wall.panels[1:], strict=False):
        assert upper.origin == pytest.approx(lower.point(0, lower.size[1]), abs=1e-3)
    assert [(p.overhang, p.heading) for p in wall.panels] == [(30, 45), (0, 45), (0, 45)]


def test_a_panel_dragged_near_a_neighbour_joins_it_unless_told_not_to(bare):
    wall = panels.add(bare, panels.new_ground_panel("p1", np.array([6.0, 0.0, 0.0]), 0))
    near = np.array([2.8, 0.05, 0.0])
    assert panels.move(wall, "p1", near, magnetic=True).panels[1].origin == (2.7, 0, 0)
    assert panels.move(wall, "p1", near).panels[1].origin == (2.8, 0.05, 0)


def test_a_hinge_stays_on_the_top_edge_of_its_panel(wall):
    changed = panels.stretch(panels.turn(wall, "flap", 90), "flap", panels.UP, 1, 2.0)
    motion = panel_of(changed, "flap").motion
    assert (motion.pivot, motion.axis) == ((2, 0, 3), (0, 1, 0))


def test_a_block_turns_about_its_centre(wall):
    turned = panels.lean(panels.turn(wall, "block 2", 30), "block 2", 20)
    assert panel_of(turned, "block 2").centre == pytest.approx([-5, 0, 1])


def test_a_deleted_panel_takes_its_holds_and_their_marks_along(wall):
    left = panels.delete(wall, "Main")
    assert (list(left.holds), left.route) == (["lid"], Route())


def test_start_marks_go_to_the_limbs_that_a_climber_would_use(bare):
    wall = with_holds(bare, a=(0.3, 1.7), b=(-0.3, 1.6), c=(0.5, 1.8), low=(-0.3, 0.6))
    wall = with_holds(wall, "foot", chip=(0.3, 0.5))
    seen = []
    for id in ("a", "b", "chip", "low", "c", "b"):
        wall = route.toggle_start(wall, id)
        seen.append(" ".join(f"{limb[0]}{limb[-4]}={at}" for limb, at in wall.route.start.items()))
    assert seen == [
        "lh=a rh=a",
        "lh=b rh=a",
        "lh=b rh=a rf=chip",
        "lh=b rh=a lf=low rf=chip",
        "lh=b rh=c lf=low rf=chip",
        "lh=c rh=c lf=low rf=chip",
    ]


def test_left_and_right_are_the_climbers_own_on_a_panel_that_faces_away(bare):
    wall = panels.turn(with_holds(bare, a=(0.3, 1.7), b=(-0.3, 1.7)), "main", 180)
    marked = route.toggle_start(route.toggle_start(wall, "a"), "b")
    assert marked.route.start == {"left_hand": "b", "right_hand": "a"}


def test_a_second_click_takes_a_mark_off(wall):
    assert "left_foot" not in route.toggle_start(wall, (-0.21, -0.133, 0.5)).route.start
    assert route.toggle_finish(wall, "top").route.finish == ()


def test_no_hand_is_ever_sent_to_a_hold_for_feet(wall):
    with pytest.raises(InputError, match="cannot be for feet only"):
        holds.set_feet_only(wall, "top", True)
    wall = holds.set_feet_only(wall, "lid", True)
    with pytest.raises(InputError, match="for feet only"):
        route.toggle_finish(wall, "lid")
    with pytest.raises(InputError, match="for feet only"):
        route.toggle_limb(wall, "right_hand", "lid")


def test_an_unfinished_wall_says_what_it_lacks_until_the_game_can_read_it():
    document = open_document()
    steps = {
        "nothing to climb": lambda wall: panels.add(
            wall, panels.new_ground_panel("p1", np.zeros(3), 0)
        ),
        "No holds yet": lambda wall: with_holds(wall, a=(0.0, 1.7)),
        "No start yet": lambda wall: route.toggle_start(wall, "a"),
        "No finish yet": lambda wall: route.toggle_finish(wall, "a"),
    }
    document.commit(replace(document.wall, panels=()), "delete")
    for words, step in steps.items():
        assert words in route.next_step_hint(document.wall)
        with pytest.raises(InputError):
            parse_wall(document.text)
        document.commit(step(document.wall), words)
    assert route.next_step_hint(document.wall) == ""
    assert parse_wall(document.text) == document.wall


@pytest.mark.parametrize(("height", "lift"), [(3.0, 1.0), (4.0, 2.0)])
def test_a_smear_moves_once_with_a_stack_of_panels(bare, height, lift):
    wall = panels.add(
        bare, panels.new_adjoining_panel("p1", bare.panels[0], np.array([0.0, 0.0, 3.4]))
    )
    wall = route.toggle_start(wall, (0.0, -0.045, height))
    moved = panels.move(wall, "main", np.array([0.0, 0.0, lift]))
    assert list(moved.route.start.values()) == [(0, -0.045, height + lift)]


def test_a_tag_moves_nothing(bare):
    lower = replace(bare.panels[0], origin=(0.12345, 0.0, 0.0))
    upper = replace(lower, id="p1", origin=(0.0, 0.01, 3.61))
    tagged = panels.toggle_tag(replace(bare, panels=(lower, upper)), "main", "cling")
    assert tagged.panels == (replace(lower, tags=("cling",)), upper)
