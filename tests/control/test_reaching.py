import numpy as np
import pytest
from scenes import climber, column, ladder, play, slips, wall_of
from trials import (
    LEFT_FOOT,
    LEFT_HAND,
    RIGHT_FOOT,
    RIGHT_HAND,
    aim_response,
    climb_ladder,
    reachable_aims,
)

from climber import Command, InputError

ORDERS = (
    (LEFT_HAND, RIGHT_HAND, LEFT_FOOT, RIGHT_FOOT, 0.3),
    (RIGHT_HAND, LEFT_FOOT, 0.15, LEFT_HAND, RIGHT_FOOT, 0.15),
    (LEFT_FOOT, RIGHT_FOOT, 0.3, LEFT_HAND, RIGHT_HAND),
)


@pytest.mark.parametrize("overhang", [0, 25])
@pytest.mark.parametrize(
    ("height", "heading", "order"), [(1.55, 37, 0), (1.75, 200, 1), (1.95, -90, 2), (1.55, 0, 1)]
)
def test_a_ladder_is_topped_by_reaches_and_shifts_alone(overhang, height, heading, order):
    sim = climber(
        ladder(overhang, heading, feet=1 if height > 1.8 else 2, rungs=10), body__height=height
    )
    frames = climb_ladder(sim, ORDERS[order], last_rung=10)
    assert frames[-1].outcome == "topped"
    assert not slips(frames)


@pytest.mark.parametrize("overhang", [0, 25])
def test_a_hand_gets_to_its_aim_at_once_and_does_not_oscillate(overhang):
    sim = climber(ladder(overhang, hands=7, feet=3))
    for hand, point in list(reachable_aims(sim, 16)):
        sim.reset()
        arrival, backing_off = aim_response(sim, hand, point)
        assert arrival <= 0.6
        assert backing_off < 0.01


@pytest.mark.parametrize(("miss", "hold"), [(0.075, "r7"), (0.085, None)])
def test_letting_go_of_an_aim_within_8_cm_completes_the_reach(miss, hold):
    sim = climber(ladder())
    aim = sim.wall.holds["r7"].grip_point + np.array([miss, 0, 0])
    assert sim.step(Command(aim={RIGHT_HAND: tuple(aim)})).aimed_holds[1] == hold
    assert play(sim, 1, grab=(RIGHT_HAND,))[-1].holds[1] == hold


def test_the_body_leans_only_for_an_aim_past_its_reach_and_the_lean_stays():
    sim = climber(ladder())
    start = play(sim, 1, shift=(0, 0.25, -0.15))[-1].targets
    assert np.abs(play(sim, 1, reach={RIGHT_HAND: "r7"})[-1].targets - start).max() < 0.01
    frames = play(sim, 2.5, reach={RIGHT_HAND: "r8"})
    assert frames[-1].holds[1] == "r8"
    assert frames[-1].targets[1, 2] - start[1, 2] > 0.1
    assert np.ptp(column(frames[90:], "targets"), axis=0).max() < 0.002


def test_a_hand_at_full_stretch_does_not_tremble():
    frames = play(climber(ladder()), 4, aim={RIGHT_HAND: (1.2, -0.05, 4.0)})
    assert np.ptp(column(frames[-60:], "tips"), axis=0).max() < 0.003


def test_a_grab_does_not_jerk_the_body():
    frames = play(climber(ladder(20)), 1, reach={RIGHT_HAND: "r7"})
    grabbed = next(i for i, frame in enumerate(frames) if frame.holds[1])
    after = frames[grabbed - 1 :]
    assert np.abs(np.diff(column(after, "com_velocity"), axis=0)).max() < 0.2
    assert np.linalg.norm(column(after, "hold_forces")[:, 1], axis=1).max() < 70 * 9.81


def test_two_limbs_share_a_hold():
    sim = climber(ladder())
    last = play(sim, 1.5, reach={RIGHT_HAND: "l6"})[-1]
    assert last.holds[:2] == ("l6", "l6")
    assert np.linalg.norm(last.hold_forces[:2], axis=1).min() > 30


@pytest.mark.parametrize("height", [1.55, 1.95])
@pytest.mark.parametrize("overhang", [-15, 0, 40])
def test_the_start_is_settled_and_leaves_room_to_move_up(height, overhang):
    sim = climber(ladder(overhang), body__height=height)
    start = sim.frame
    assert np.abs(start.com_velocity).max() < 0.001
    moved = play(sim, 1, shift=(0, 0.2, 0))[-1].keyjoints - start.keyjoints
    assert moved @ start.face[1] == pytest.approx(0.2, abs=0.005)


def test_a_start_out_of_reach_is_bad_input():
    with pytest.raises(InputError, match="start is out of reach"):
        climber(ladder(hands=11, feet=1))


def test_a_start_that_cannot_be_held_loads_and_then_slips():
    sim = climber(wall_of({"a": (0, 4, "foot")}, ("a", None, None, None), overhang=20))
    assert sim.frame.holds[0] == "a"
    assert play(sim, 3)[-1].outcome == "fell"


@pytest.mark.parametrize(("overhang", "height"), [(0, 1.2), (0, 1.7), (40, 1.7), (-20, 1.9)])
def test_a_hands_only_start_near_the_ground_is_upright_and_calm(overhang, height):
    holds = {"l": (-0.25, height), "r": (0.25, height)}
    start = climber(wall_of(holds, ("l", "r", None, None), overhang)).frame
    assert start.energy.kinetic < 0.5
    assert start.com[2] < start.tips[0, 2] - 0.5


@pytest.mark.parametrize(
    ("overhang", "right", "up"), [(25, 0.45, 0.2), (40, 0, 0.3), (40, 0.2, 0.3)]
)
def test_a_reach_from_small_footholds_on_a_steep_wall_does_not_barn_door(overhang, right, up):
    holds = {"l": (-0.25, 2.3), "r": (0.25, 2.3), "x": (0.25 + right, 2.3 + up)}
    holds |= {"a": (-0.2, 1.0, "foot"), "b": (0.2, 1.0, "foot")}
    frames = play(climber(wall_of(holds, "lrab", overhang)), 1.5, reach={RIGHT_HAND: "x"})
    assert frames[-1].holds == ("l", "x", "a", "b")
    assert column(frames, "hip_twist").min() > -10  # the free side has not swung out
