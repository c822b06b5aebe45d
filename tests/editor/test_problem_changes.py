"""Problems, set with the mouse through the editor's own camera."""

import pytest

from climber.editor.opening import recover
from climber.wall.parts.routes import Route

LOW, HIGH, CHIP = (0, 0, 1.6), (0.4, 0, 2.3), (0, 0, 0.5)


@pytest.fixture
def setter(hand):
    """At a wall with two jugs and a foothold, and a new problem."""
    for tool, point in (("jug", LOW), ("jug", HIGH), ("foot", CHIP)):
        hand.click(tool, point)
    hand.controller.add_problem()
    return hand


def uses(hand):
    """For each hold of the chosen problem, whether it is for feet only."""
    return {id: hold.feet_only for id, hold in hand.controller.shown.holds.items()}


def test_clicks_take_a_hold_in_then_for_feet_only_then_out(setter):
    seen = []
    for _ in range(3):
        setter.click("use", LOW)
        seen.append(uses(setter))
    assert seen == [{"h1": False}, {"h1": True}, {}]


def test_a_foothold_goes_in_for_the_feet(setter):
    setter.click("use", CHIP)
    assert uses(setter) == {"h3": True}


def test_marks_go_to_the_chosen_problem_and_bring_their_holds_in(setter):
    for tool, point in (("start", LOW), ("start", CHIP), ("finish", HIGH)):
        setter.click(tool, point)
    (problem,) = setter.wall.problems
    assert (problem.holds, problem.feet, problem.route.finish) == (("h1", "h2"), ("h3",), ("h2",))
    assert setter.wall.route == Route()


def test_a_hold_that_leaves_a_problem_leaves_its_start(setter):
    setter.click("start", LOW)
    assert setter.wall.problems[0].route.start
    setter.click("select", LOW)
    setter.flip("Off")
    assert not setter.wall.problems[0].route.start


def test_a_new_hold_joins_only_the_chosen_problem(setter):
    setter.controller.add_problem()
    setter.click("crimp", (-0.8, 0, 2.0))
    assert [problem.holds for problem in setter.wall.problems] == [(), ("h4",)]


def test_a_deleted_hold_leaves_every_problem(setter):
    setter.click("finish", HIGH)
    setter.controller.copy_problem()
    assert [problem.named_holds for problem in setter.wall.problems] == [{"h2"}, {"h2"}]
    setter.click("select", HIGH)
    setter.controller.delete()
    assert [problem.named_holds for problem in setter.wall.problems] == [set(), set()]


def test_a_rule_is_set_for_the_chosen_problem_alone(setter):
    setter.controller.add_problem()
    setter.flip("Footless")
    assert [problem.route.footless for problem in setter.wall.problems] == [False, True]


def test_the_feet_can_be_opened_to_any_foothold(setter):
    setter.flip("Chips")
    assert uses(setter) == {"h3": True}


def test_a_problem_stays_chosen_through_a_new_name_and_its_undo(setter):
    setter.type("Name", "Roof")
    assert setter.controller.problem == "Roof"
    setter.controller.undo()
    assert setter.controller.problem == "Problem 1"


def test_two_problems_cannot_share_a_name(setter):
    setter.controller.add_problem()
    setter.type("Name", "problem 1")
    assert setter.said == ["There is already a problem called 'problem 1'."]


def test_a_deleted_problem_leaves_its_holds_and_comes_back_by_undo(setter):
    setter.click("use", LOW)
    before = setter.wall
    setter.controller.delete_problem()
    assert (setter.wall.problems, setter.wall.holds) == ((), before.holds)
    setter.controller.undo()
    assert setter.wall == before


def test_a_first_problem_takes_over_a_route_that_was_only_begun(hand):
    hand.click("jug", LOW)
    hand.click("start", LOW)
    start = hand.wall.route.start
    hand.controller.add_problem()
    assert (hand.wall.route, hand.wall.problems[0].route.start) == (Route(), start)


def test_a_smear_of_a_problem_moves_with_its_panel(setter):
    setter.click("start", (0.6, 0, 0.6))
    setter.click("select", (-1, 0, 1))
    setter.controller.nudge(0.5, 0)
    (smear,) = setter.wall.problems[0].route.start.values()
    assert smear[0] == pytest.approx(1.1, abs=0.005)


def test_problems_outlive_a_crash_in_the_draft(setter):
    setter.click("start", LOW)
    setter.controller.document.close()
    recovered, _ = recover()
    assert recovered.wall == setter.wall
    recovered.close()
