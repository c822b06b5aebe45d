"""Good technique pays, for physical reasons."""

import numpy as np
import pytest
import trials
from scenes import climber, column, ladder, play, slips, stance, wall_of
from trials import RIGHT_FOOT, RIGHT_HAND

from climber import Command, InputError
from climber.base.terms import SEGMENTS
from climber.control.limbs import actions

RIGHT_KNEE = SEGMENTS.index("right_shank")
TO_TOP = {RIGHT_HAND: "top"}


def succeeds(frames):
    return frames[-1].holds == ("l", "top", "a", "b") and not slips(frames)


def at_the_catch(frames):
    return next(frame for frame in frames if frame.holds[1] == "top")


@pytest.mark.parametrize("twist", [-50, 50])
def test_the_hips_turn_stay_turned_and_come_back(twist, each_body):
    sim = climber(ladder(20, heading=37, feet=1))
    turned = play(sim, 1.5, twist=twist)[-1]
    assert (turned.hip_twist, turned.twist) == pytest.approx((twist, twist), abs=2)
    left, right = turned.keyjoints[2:] @ turned.face[2]
    assert (right < left) == (twist > 0)
    assert play(sim, 1, shift=(0, 0.1, 0))[-1].hip_twist == pytest.approx(twist, abs=2)
    freed = play(sim, 1.5, twist="free")[-1]
    assert abs(freed.hip_twist) < 5
    assert freed.twist is None


@pytest.mark.parametrize("twist", ["left", float("nan"), 200])
def test_a_bad_twist_is_refused(twist):
    with pytest.raises(InputError, match="twist"):
        climber(ladder()).step(Command(twist=twist))


def test_a_turned_hip_straightens_the_holding_arm_and_unloads_its_elbow():
    (square, square_torque), (turned, turned_torque) = map(trials.holding_elbow, (0, 60))
    assert turned <= square - 30
    assert turned_torque <= 0.6 * square_torque


def test_a_long_reach_turns_the_body_by_itself_and_a_short_one_does_not():
    def most_twist(rise):
        return column(play(climber(stance(rise=rise)), 1, reach=TO_TOP), "hip_twist").max()

    assert most_twist(0.05) < 15 < 35 < most_twist(0.7)


def test_a_hand_gets_over_a_metre_above_the_other_with_the_feet_on():
    assert trials.highest_reach() >= 1.05


def test_square_climbing_on_bent_arms_uses_twice_the_reserve():
    (square, square_frames), (turning, turning_frames) = map(trials.shoulders_used, (True, False))
    assert square_frames[-1].holds == turning_frames[-1].holds == ("l13", "r12", "l8", "r8")
    assert square >= 2 * turning


def square_and_turned(wall):
    sim, runs = climber(wall), []
    for twist in (0, 70):
        sim.reset()
        runs.append(play(sim, 0.9, twist=twist) + play(sim, 1.6, reach=TO_TOP))
    return runs


def test_a_backstep_goes_where_the_square_move_fails():
    square, turned = square_and_turned(stance(55, 0.85, ((-0.3, 1.3), (0.1, 1.3))))
    assert succeeds(turned)
    assert not succeeds(square)
    catch = at_the_catch(turned)
    toe = catch.segment_rotations[SEGMENTS.index("right_foot"), :, 1]
    assert toe @ catch.face[0] < -0.3  # it points left, so its outside edge is on the hold


def test_a_drop_knee_goes_where_the_square_move_fails():
    square, turned = square_and_turned(stance(60, 0.85, ((-0.45, 1.25), (0.45, 0.85))))
    assert succeeds(turned)
    assert not succeeds(square)
    catch = at_the_catch(turned)
    right, up, _ = catch.face @ (catch.segment_positions[RIGHT_KNEE] - catch.tips[3])
    assert right < -0.3
    assert up < 0.1


def test_a_flag_stops_a_barn_door_that_a_hanging_leg_does_not(monkeypatch):
    holds = {"l": (0, 2.8), "r": (0.35, 2.8), "a": (0, 1.25, "foot"), "top": (0.45, 3.1)}
    sim = climber(wall_of(holds, ("l", "r", "a", None), overhang=20))
    flagged = play(sim, 1.8, reach=TO_TOP)
    assert flagged[-1].holds == ("l", "top", "a", None)
    pressing = [frame for frame in flagged if frame.hold_kinds[3] == "face"]
    assert pressing[-1].tips[3, 0] < -0.15  # it has crossed behind the standing leg
    monkeypatch.setattr(actions, "flag_place", lambda *_: None)
    sim.reset()
    hanging = play(sim, 1.8, twist=0, reach=TO_TOP)
    assert not any(frame.holds[1] == "top" for frame in hanging)
    assert column(hanging, "hip_twist").min() < -20


def test_a_deadpoint_on_a_steep_wall_sinks_before_it_throws():
    sim = climber(stance(40, 0.7))
    start = play(sim, 0.8, shift=(0, 0.25, 0))[-1]
    frames = play(sim, 2, dyno=TO_TOP)
    assert (column(frames, "com") @ start.face[1]).min() < start.com @ start.face[1] - 0.1
    assert frames[-1].holds[:2] == ("l", "top")


def test_a_deadpoint_goes_with_the_feet_on_where_the_static_move_fails():
    holds = {"l": (-0.15, 2.8, "edge"), "r": (0.2, 2.8, "edge"), "top": (0.15, 3.4)}
    holds |= {"a": (-0.25, 1.55, "foot"), "b": (0.25, 1.55, "foot")}
    sim = climber(wall_of(holds, "lrab", overhang=10))
    thrown = play(sim, 2, dyno=TO_TOP)
    assert succeeds(thrown)
    assert all(frame.holds[2:] == ("a", "b") for frame in thrown)
    sim.reset()
    assert not succeeds(play(sim, 2, twist=0, reach=TO_TOP))


def test_a_hand_move_takes_a_persons_time():
    seconds, _, _ = trials.hand_moves(0, count=8)
    assert 0.3 <= seconds.min() <= seconds.max() <= 0.6


@pytest.mark.parametrize("overhang", [0, 15])
def test_a_hand_starts_at_once_and_does_not_whip(overhang):
    seconds, peaks, starts = trials.hand_moves(overhang, count=8)
    assert 0.3 <= seconds.min() <= np.median(seconds) <= 0.6
    assert peaks.max() < 5
    assert starts.min() > 0.01


@pytest.mark.parametrize("overhang", [0, 20, 40])
def test_the_start_is_on_straight_arms(overhang, each_body):
    start = climber(ladder(overhang)).frame
    assert np.degrees(start.joint_angles[trials.ELBOWS]).max() < 30


def test_a_limb_that_cannot_get_its_hold_says_once_what_is_in_the_way():
    frames = play(climber(stance(0, rise=1.5)), 3, reach=TO_TOP)
    (event,) = (event for frame in frames for event in frame.events if event.kind == "blocked")
    assert (event.limb, event.hold) == (RIGHT_HAND, "top")
    assert event.detail.endswith("cm from the jug 4.3 m up: the right foot holds the body back.")


def test_the_assist_places_the_feet_to_suit_a_turn():
    def feet(twist):
        holds = {f"{x}": (x / 10, 1.5, "foot") for x in range(-6, 7)}
        sim = climber(
            wall_of(holds | {"l": (-0.1, 2.8), "r": (0.1, 2.8)}, ("l", "r", "-3", "3"), 15)
        )
        return play(sim, 3, assist=True, twist=twist)[-1].tips[2:, 0]

    (_, backstep), (_, square) = feet(70), feet(0)
    assert backstep < square - 0.15  # the right foot has come in under the hips


@pytest.mark.parametrize("twist", [60, 180])
def test_freed_hips_come_back_from_any_turn_and_the_back_never_faces_the_wall(twist):
    sim = climber(ladder(20))
    assert play(sim, 2, twist=twist)[-1].hip_twist < 105
    assert abs(play(sim, 2.5, twist="free")[-1].hip_twist) < 10


def test_a_set_twist_outlasts_a_limp_moment():
    sim = climber(ladder(20, feet=1))
    play(sim, 0.1, twist=50, limp=True)
    assert play(sim, 2, limp=False)[-1].hip_twist == pytest.approx(50, abs=3)


def test_a_twist_given_during_a_deadpoint_stands():
    sim = climber(stance(10, 0.5))
    play(sim, 0.1, dyno=TO_TOP)
    last = play(sim, 2.5, twist=50)[-1]
    assert (last.holds[1], last.twist) == ("top", 50)
    assert last.hip_twist > 40


@pytest.mark.parametrize("order", [{"release": (RIGHT_FOOT,)}, {"limp": True}])
def test_an_order_ends_a_flag(order):
    holds = {"l": (0, 2.8), "r": (0.35, 2.8), "a": (0, 1.25, "foot")}
    sim = climber(wall_of(holds, ("l", "r", "a", None), overhang=20))
    assert play(sim, 0.6, aim={RIGHT_HAND: (0.45, -1.2, 2.9)})[-1].hold_kinds[3] == "face"
    assert not any(frame.holds[3] for frame in play(sim, 0.5, **order))


def test_a_holding_elbow_comes_to_rest_under_its_hand():
    holds = {"l": (0.2, 2.8), "r": (0.3, 2.8), "top": (0.1, 3.4)}
    holds |= {"a": (-0.3, 1.7, "foot"), "b": (0.2, 1.7, "foot")}
    last = play(climber(wall_of(holds, "lrab", overhang=40)), 2.5, reach=TO_TOP)[-1]
    elbow = last.segment_positions[SEGMENTS.index("left_forearm")]
    assert last.holds[:2] == ("l", "top")
    assert (elbow - (last.tips[0] + last.keyjoints[0]) / 2) @ last.face[1] < -0.15
