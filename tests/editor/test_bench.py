"""The mouse on the wall, through the editor's own camera, with no window."""

from functools import partial

import numpy as np
import pytest

from climber import Settings
from climber.app.editor.cards.field_kinds import NumberField, ToggleRow
from climber.app.editor.cards.fields import fields
from climber.app.editor.start_check import try_start
from climber.app.editor.tools import drags
from climber.app.editor.tools.controller import EditController
from climber.editor import holds, problems, route
from climber.editor.opening import open_document
from climber.editor.parts import Part
from climber.wall.format.reader import parse_wall
from samples import HOME_WALL

CHOSEN = ("edge", "Rectangle")  # toggles that are on already, and stay on


def test_a_first_click_places_a_jug_under_the_cursor_and_one_undo_takes_it_away(hand):
    hand.drag((0.5, 0, 1.0), (0.4, 0, 1.5))
    (hold,) = hand.wall.holds.values()
    assert (hold.kind, hold.at) == ("jug", (0.4, 1.5))
    hand.controller.undo()
    assert not hand.wall.holds


def test_a_click_on_a_hold_takes_it_up_instead_of_burying_it(hand):
    hand.click("jug", (0.5, 0, 1.0))
    hand.click("crimp", (0.52, 0, 1.02))
    assert [hold.at for hold in hand.wall.holds.values()] == [(0.5, 1.0)]
    assert hand.controller.selected == Part("hold", "h1")


def test_a_click_on_the_last_holds_knob_places_the_next_hold_there(hand):
    hand.click("jug", (0.5, 0, 1.0))
    knob = drags.handles(hand.wall, hand.controller.selected, hand.view)[0].point
    hand.controller.press(hand.at(knob))
    hand.controller.release()
    _, second = hand.wall.holds.values()
    assert second.at == pytest.approx(knob[::2], abs=0.01)


def test_a_hold_can_be_dragged_on_to_another_panel(hand):
    hand.click("jug", (0.5, 0, 1.0))
    hand.click("panel", (-1.3, 0, 1.0))
    hand.drag((0.5, 0, 1.0), (-2.0, 0, 2.0))
    hold = hand.wall.holds["h1"]
    assert (hold.panel.id, hold.at) == ("p1", (0.1, 2.0))


def test_the_knobs_of_a_hold_turn_it_and_resize_it(hand):
    hand.click("edge", (0, 0, 2.0))
    hand.pull("resize", drags.DOUBLING)
    turn = drags.handles(hand.wall, hand.controller.selected, hand.view)[0]
    hand.drag(turn.point, (-0.5, 0, 2.02))
    hold = hand.wall.holds["h1"]
    assert (hold.rotation, hold.depth) == (90, pytest.approx(0.04, abs=0.001))


def test_a_drag_on_a_panel_turns_the_view_until_the_panel_is_selected(hand):
    hand.controller.choose_tool("select")
    assert hand.drag((0.5, 0, 2.0), (1.0, 0, 2.0))
    assert not hand.controller.document.dirty
    hand.click("select", (0.5, 0, 2.0))
    assert not hand.drag((0.5, 0, 2.0), (1.0, 0, 2.06))
    assert hand.wall.panels[0].origin == (0.5, 0, 0)


def test_each_knob_of_a_panel_does_what_it_is_labelled(hand):
    hand.click("select", (0.5, 0, 2.0))
    hand.pull("resize", -0.5, along=(0, 0, 1))
    hand.pull("resize", -0.5, along=(1, 0, 0))
    hand.pull("raise", 0.4)
    hand.pull("in, out", 0.3)
    panel = hand.wall.panels[0]
    assert panel.size == pytest.approx((2.5, 3.1), abs=0.051)
    assert panel.origin == pytest.approx((-0.25, -0.3, 0.4), abs=0.051)
    hand.pull("lean", 0.8)
    hand.pull("turn", 0.4)
    assert hand.wall.panels[0].overhang == 15
    assert hand.wall.panels[0].heading > 0


def test_blocks_stand_on_what_is_clicked_and_holds_go_on_their_fronts(hand):
    hand.click("block", (-1.0, -1.5, 0))
    hand.click("block", (-1.0, -1.5, 1.0))
    assert [panel.centre[2] for panel in hand.wall.panels[1:]] == [0.5, 1.5]
    hand.click("jug", (-0.5, -1.5, 0.5))
    assert "Holds go on a block's front" in hand.said[-1]
    hand.click("jug", (-1.0, -2.0, 0.5))
    assert hand.wall.holds["h1"].panel.id == "b1"


def test_a_drag_that_would_lose_a_hold_stops_at_the_last_good_place(hand):
    hand.click("jug", (0, 0, 3.0))
    hand.click("select", (1.0, 0, 1.0))
    hand.controller.press(hand.at((0, 0, 3.6)))
    for height in (3.2, 2.5):
        hand.controller.drag(hand.at((0, 0, height)))
    hand.controller.release()
    assert hand.wall.panels[0].size[1] == pytest.approx(3.2, abs=0.051)
    assert hand.said == ["Hold 'h1' would be off the edge."]


def test_a_course_on_foot_needs_only_a_spawn_and_a_goal(hand):
    hand.click("spawn", (0, -2.0, 0))
    hand.click("goal", (2.0, -1.0, 0))
    assert parse_wall(hand.controller.document.text).goal.at == (2, -1, 0)


@pytest.mark.parametrize("part", ["hold lid", "panel flap", "block block 2", "spawn ", "goal ", ""])
def test_every_field_and_key_makes_a_change_that_can_be_saved(document, part):
    controller = EditController(document, pytest.fail)
    controller.change(
        "", lambda wall: route.put_goal(route.put_spawn(wall, np.ones(3)), np.ones(3))
    )
    controller.select(Part(*part.split(" ", 1)) if part else None)
    edits = []
    for field in fields(controller.wall, controller.selected):
        if isinstance(field, NumberField):
            edits.append(lambda wall, f=field: f.write(wall, f.read(wall) + f.step))
        elif isinstance(field, ToggleRow):
            edits += [switch.flip for switch in field.toggles if switch.name not in CHOSEN]
    actions = [lambda edit=edit: controller.change("", edit) for edit in edits]
    actions += [lambda: controller.nudge(0.05, 0), controller.delete] * bool(part)
    if part[5:].strip():
        actions += [lambda: controller.turn(15), lambda: controller.grow(1), controller.duplicate]
    for action in actions:
        before = controller.wall
        action()
        assert controller.wall != before
        parse_wall(document.text)
        document.undo()


@pytest.mark.parametrize("part", [Part("volume", "nose"), Part("corner", "door", 2), None])
def test_every_number_of_a_volume_a_corner_and_a_problem_can_be_stepped_and_saved(part):
    controller = EditController(open_document(HOME_WALL), pytest.fail)
    controller.choose_problem("Warm-up")
    line = partial(route.set_finish_height, height=2.0)
    controller.change("", partial(problems.edit_route, name="Warm-up", edit=line))
    numbers = [row for row in fields(controller.shown, part) if isinstance(row, NumberField)]
    assert numbers
    for field in numbers:
        wanted = field.read(controller.wall) + field.step
        controller.change("", lambda wall, f=field, to=wanted: f.write(wall, to))
        assert field.read(parse_wall(controller.document.text)) == pytest.approx(wanted)
    controller.document.close(discard=True)


def test_a_zoom_keeps_what_is_under_the_cursor_there_and_the_eye_stays_above_ground(hand):
    corner = np.array([1.0, 0, 3.0])
    hand.orbit.zoom(2.0, corner)
    view = hand.orbit.view(1280, 720)
    assert view.pixel(corner)[:2] == pytest.approx(hand.view.pixel(corner)[:2])
    assert view.pixel(corner)[2] == pytest.approx(hand.view.pixel(corner)[2] / 2)
    hand.orbit.turn(0, -3.0)
    assert hand.orbit.view(1280, 720).eye[2] > 0


def test_a_start_is_tried_by_a_real_body(hand):
    for right in (-0.2, 0.2, -1.4, 1.4):
        hand.click("jug", (right, 0, 2.4))

    def problem(wall, *ids):
        for id in ids:
            wall = route.toggle_limb(wall, "right_hand" if wall.route.start else "left_hand", id)
        return try_start(wall, Settings()).fault

    assert problem(hand.wall, "h1", "h2") == ""
    assert problem(hand.wall, "h3", "h4").startswith("The start is out of reach")
    upside_down = holds.turn(holds.turn(hand.wall, "h1", 180), "h2", 180)
    assert problem(upside_down, "h1", "h2").startswith("The start cannot be held")
