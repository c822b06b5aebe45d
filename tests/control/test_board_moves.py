"""What a steep board asks for: long throws off small holds, and feet put back on from a hang."""

import audit
import numpy as np
import pytest
from scenes import climber, column, play, slips, wall_of
from trials import RIGHT_FOOT, RIGHT_HAND

TO_TOP = {RIGHT_HAND: "top"}
EDGE = ("edge", 0, 0.026, 1.0, 30.0)  # a typical one of a board
FEET = ("left_foot", RIGHT_FOOT)


def elite(wall, **settings):
    return climber(wall, body__profile="elite_male", **settings)


def throw(rise, down=1.15, **settings):
    holds = {"l": (0, 2.8, *EDGE), "r": (0.3, 2.8, *EDGE), "top": (0.3, 2.8 + rise)}
    holds |= {"a": (-0.25, 2.8 - down, "foot"), "b": (0.35, 2.8 - down, "foot")}
    sim = elite(wall_of(holds, "lrab", overhang=40), **settings)
    return [sim.step(), *play(sim, 2, dyno=TO_TOP)]


def at_the_catch(frames):
    return next(frame for frame in frames if frame.holds[1] == "top")


def in_launch(frames):
    return [frame for frame in frames if frame.dyno == "launch"]


@pytest.fixture(scope="module")
def long_throw():
    return throw(0.9)


def test_a_deadpoint_off_edges_gains_most_of_a_metre_with_the_feet_on(long_throw):
    assert at_the_catch(long_throw).holds == ("l", "top", "a", "b")
    assert long_throw[-1].holds[1] == "top"


def test_the_joules_of_a_pooled_launch_are_all_accounted_for(long_throw):
    assert audit.residual_share(long_throw) < 0.02
    assert audit.overspending(long_throw, share=0.2) < 1e-9
    assert audit.work_over_budget(long_throw) < 1.05


def test_a_launch_pools_the_budgets_and_keeps_their_total(long_throw):
    launch = in_launch(long_throw)
    pooled = launch[0]
    before = long_throw[long_throw.index(pooled) - 1]
    assert before.budget[0] < before.budget[2] / 3
    assert pooled.budget == pytest.approx([before.budget.mean()] * 4, rel=0.03)


def test_nothing_is_pooled_without_coupling():
    budgets = column(in_launch(throw(0.6, drive__coupling=0)), "budget")
    assert (budgets[:, 0] < budgets[:, 2] / 3).all()


def test_the_feet_cut_loose_where_the_legs_are_too_short_and_the_other_hand_stays():
    assert at_the_catch(throw(0.6, down=1.9)).holds == ("l", "top", None, None)


def test_a_hanging_climber_tucks_to_put_a_foot_on_above_the_hips():
    holds = {"l": (-0.05, 3.6, *EDGE), "r": (0.05, 3.6, *EDGE), "x": (0.6, 2.8)}
    sim = elite(wall_of(holds, ("l", "r", None, None), overhang=25))
    assert sim.wall.holds["x"].grip_point[2] > sim.frame.keyjoints[3, 2] + 0.3
    frames = play(sim, 2, reach={RIGHT_FOOT: "x"})
    assert frames[-1].holds == ("l", "r", None, "x")
    assert not slips(frames)


def test_feet_that_cut_loose_from_low_footholds_keep_off_the_ground():
    holds = {"l": (-0.2, 2.4), "r": (0.2, 2.4), "a": (-0.2, 1.1, "foot"), "b": (0.2, 1.1, "foot")}
    frames = play(elite(wall_of(holds, "lrab", overhang=40)), 3, release=FEET)
    assert frames[-1].holds[:2] == ("l", "r")
    assert np.abs(column(frames, "contact_force")[:, 2]).max() < 20
