import math
from itertools import groupby

import numpy as np
import pytest
from courses import HEADINGS, Course, box, seconds_in, states
from scenes import column

from climber import Command
from climber.physics.capsule_body import CapsuleBody
from climber.wall.parts.motions import Hang, Sway, Turn

PRESETS = {"human": (9.81, 3.5), "arcade": (20, 8)}  # gravity and jump


def speeds(frames):
    return np.linalg.norm(column(frames, "com_velocity")[:, :2], axis=1)


@pytest.mark.parametrize("heading", HEADINGS)
def test_a_human_speeds_up_at_7_to_a_sprint_along_the_view(heading):
    course = Course(heading=heading)
    assert course.state == "ground"
    frames = course.play(1.5, move=(0, 1))
    assert speeds(frames)[29] == pytest.approx(3.5, abs=1e-6)
    assert course.velocity == pytest.approx((0, 6, 0), abs=0.01)


def test_arcade_has_its_speed_at_once_and_ramps_to_the_sprint_in_three_quarters_of_a_second():
    run = speeds(Course(motor__preset="arcade").play(1, move=(0, 1)))
    assert run == pytest.approx(np.minimum(4 + 2 * np.arange(1, 61) / 45, 6), abs=1e-6)


@pytest.mark.parametrize(("move", "top"), [((1, 0), 4), ((0, -1), 4), ((1, -1), 4), ((-1, 1), 6)])
def test_only_forward_sprints_and_diagonals_are_no_faster(move, top):
    course = Course(heading=37)
    assert speeds(course.play(1.5, move=move)).max() == pytest.approx(top, abs=1e-6)
    assert abs(math.remainder(course.facing - math.degrees(math.atan2(-move[0], move[1])), 360)) < 1


@pytest.mark.parametrize("move", [(0, 0), (0, -1)])
def test_no_input_or_the_opposite_brakes(move):
    human, arcade = Course(), Course(motor__preset="arcade")
    for course in (human, arcade):
        course.play(1, move=(0, 1))
    ticks = np.arange(1, 16)
    assert speeds(human.play(0.25, move=move)) == pytest.approx(6 * 0.9**ticks, abs=1e-6)
    assert speeds(arcade.play(0.25, move=move)) == pytest.approx(6 - 15 * ticks / 60, abs=1e-6)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_jump_is_a_parabola_whose_apex_turns_it_into_a_fall(preset):
    gravity, jump = PRESETS[preset]
    course = Course(motor__preset=preset)
    start, frames = course.at[2], course.play(1.2, jump=True)
    assert states(frames) == ["jump", "fall", "ground"]
    rise = column(frames, "com_velocity")[:, 2]
    assert rise[:35] == pytest.approx(jump - gravity * np.arange(35) / 60, abs=1e-6)
    assert column(frames, "com")[:, 2].max() - start == pytest.approx(
        jump**2 / 2 / gravity, rel=0.02
    )
    assert seconds_in(frames, "jump") == pytest.approx(jump / gravity, abs=0.035)


def test_each_number_is_a_setting_that_outranks_the_preset():
    course = Course(motor__jump=5, motor__preset="arcade", motor__speed=2, motor__gravity=4)
    assert speeds(course.play(0.1, move=(1, 0)))[-1] == pytest.approx(2)
    rise = column(course.play(0.5, jump=True), "com_velocity")[:, 2]
    assert (rise[0], rise[15]) == pytest.approx((5, 4))


def test_a_held_jump_never_repeats():
    sim = Course().sim
    frames = [sim.step(Command(jump=True)) for _ in range(120)]
    assert states(frames) == ["jump", "fall", "ground"]


@pytest.mark.parametrize(("ticks_late", "jumps"), [(1, True), (6, True), (8, False)])
def test_walking_off_an_edge_is_a_fall_with_a_tenth_of_a_second_to_jump_in(ticks_late, jumps):
    course = Course(box((-2, 2), (-1, 1), (0, 2)), at=(0, 0, 2))
    course.play(2, "fall", move=(0, 1))
    course.play((ticks_late - 1) / 60)
    assert (course.play(0.1, jump=True)[0].state == "jump") == jumps


@pytest.mark.parametrize(("ticks_early", "jumps"), [(1, True), (5, True), (9, False)])
def test_a_press_just_before_landing_is_kept(ticks_early, jumps):
    course = Course(at=(0, 0, 1))
    ticks = len(course.play(1, "ground"))
    course.sim.reset()
    course.play((ticks - 1 - ticks_early) / 60)
    assert ("jump" in states(course.play(0.4, jump=True))) == jumps


@pytest.mark.parametrize("preset", PRESETS)
def test_in_the_air_the_stick_steers_and_nothing_brakes(preset):
    course = Course(motor__preset=preset)
    course.play(1, move=(0, 1))
    assert speeds(course.play(0.3, jump=True, move=(0, 0))) == pytest.approx(6, abs=1e-6)
    frames = course.play(0.3, move=(1, 0))
    assert course.velocity[0] > 1
    assert speeds(frames).max() < 6 + 1e-6


def test_a_ceiling_stops_the_rise():
    course = Course(box((-2, 2), (-2, 2), (2.0, 2.2)), motor__preset="arcade")
    start, frames = course.at[2], course.play(0.6, jump=True)
    assert states(frames) == ["jump", "fall", "ground"]
    assert column(frames, "com")[:, 2].max() - start < 0.29


@pytest.mark.parametrize("heading", HEADINGS)
def test_a_wall_stops_a_runner_or_slides_one(heading):
    course = Course(box((-30, 30), (2, 3), (0, 3)), heading=heading)
    course.play(1.2, move=(0, 1))
    assert course.at[:2] == pytest.approx((0, 1.77), abs=0.03)
    assert course.velocity == pytest.approx((0, 0, 0), abs=0.01)
    assert states(course.play(1.5, move=(1, 1))) == ["ground"]
    assert course.velocity[0] > 0.5
    assert course.at[1] == pytest.approx(1.77, abs=0.03)


@pytest.mark.parametrize("heading", HEADINGS)
def test_stairs_and_slopes_are_run_up_and_down_without_leaving_them(heading):
    stairs = [box((-2, 2), (1 + 0.3 * i, 6), (0, 0.18 * (i + 1))) for i in range(8)]
    ramp = box((-2, 2), (5.9, 9.3), (0.52, 0.72), slope=-25)
    course = Course(*stairs, ramp, heading=heading)
    there = course.play(3, lambda c: c.at[1] > 11, move=(0, 1))
    back = course.play(4, lambda c: c.at[1] < 0, look=(180, 0))
    assert states(there + back) == ["ground"]
    for frames in (there, back):
        assert column(frames, "com")[:, 2].max() == pytest.approx(1.44 + 0.98, abs=0.08)
    assert course.at[1] < 0


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(("height", "passed"), [(0.35, True), (0.55, False)])
def test_a_step_is_taken_and_a_kerb_above_the_knee_is_not(height, passed, preset):
    course = Course(box((-3, 3), (3, 30), (0, height)), motor__preset=preset)
    course.play(1.6, move=(0, 1))
    assert (course.at[1] > 3) == passed
    assert course.at[2] == pytest.approx(0.98 + height * passed, abs=0.03)


def test_a_slope_too_steep_to_stand_on_is_not_run_up():
    course = Course(box((-3, 3), (-1, 7), (-0.1, 0.1), slope=60))
    frames = course.play(3, move=(0, 1))
    assert column(frames, "com")[:, 2].max() < 2


@pytest.mark.parametrize("motion", [Sway((2, 1, 0.3), 4), Turn((0, 0, 0), (0, 0, 1), 8)])
def test_a_moving_platform_carries_whoever_stands_on_it(motion):
    course = Course(box((-3, 3), (-3, 3), (1, 1.3), motion=motion), at=(1, 0, 1.3))
    frames = course.play(4)
    assert states(frames) == ["ground"]
    on_it = [(f.com - f.panel_shifts[0]) @ f.panel_rotations[0] for f in frames[40:]]
    assert np.ptp(on_it, axis=0).max() < 0.05
    assert abs(course.facing) == pytest.approx(180 * isinstance(motion, Turn), abs=1)


def test_a_jump_keeps_a_platforms_speed():
    course = Course(box((-1, 1), (-1, 1), (1, 1.3), motion=Sway((30, 0, 0), 60)), at=(0, 0, 1.3))
    course.play(1)
    assert states(course.play(1, jump=True)) == ["jump", "fall", "ground"]
    assert course.velocity[0] == pytest.approx(math.pi, abs=0.1)
    assert course.at[2] > 2


def test_a_hanging_platform_tips_under_whoever_stands_on_it():
    plank = box((-1, 1), (-1, 1), (1, 1.2), motion=Hang((0, 0, 4), (1, 0, 0), 300))
    frames = Course(plank, at=(0, 0.8, 1.2)).play(1.5)
    assert min(frame.panel_rotations[0, 2, 1] for frame in frames) < -0.03


@pytest.mark.parametrize(
    ("drop", "story"), [(2.5, ["fall", "ground"]), (4, ["fall", "ragdoll", "ground"])]
)
def test_a_hard_landing_goes_ragdoll_and_the_climber_gets_up(drop, story):
    course = Course(at=(0, 0, drop))
    frames = course.play(5)
    assert states(frames) == story
    assert (column(frames, "com")[:, 2].min() < 0.3) == ("ragdoll" in story)
    assert course.at[2] == pytest.approx(0.99, abs=0.02)
    assert frames[-1].segment_rotations[0, 2, 2] > 0.99
    assert frames[-1].outcome == "unfinished"
    assert course.play(0.1, jump=True)[-1].state == "jump"


@pytest.mark.parametrize("stick", [0.3, 0.6, 1])
def test_feet_take_turns_and_do_not_skate(stick):
    course = Course(heading=37)
    frames = course.play(2, move=(0, stick)) + course.play(1, look=(80, 0))
    frames += course.play(1, move=(0, 0))
    toes, planted = column(frames, "tips")[:, 2:], column(frames, "planted")
    slid = np.linalg.norm(np.diff(toes, axis=0), axis=2)
    down = toes[:, :, 2] < 0.027  # by where they are, and not by what the frame says
    assert slid[down[1:] & down[:-1] & planted[:-1]].max() < 0.003
    assert np.median(slid[down[1:] & down[:-1]]) < 0.001
    assert (np.diff(planted.astype(int), axis=0) > 0).sum(axis=0).min() >= 4
    for foot in planted.T:  # a sprinter's foot is down for a tenth of a second, a fifth of the time
        assert np.median([len(list(ticks)) for down, ticks in groupby(foot) if down]) >= 6
        assert foot.mean() > 0.2
    assert toes[:, :, 2].min() > 0.01
    assert all(frames[-1].planted)


def test_the_motor_and_each_impulse_have_their_own_account():
    course = Course()
    run = course.play(1.5, move=(0, 1))[-1].energy
    assert run.motor_work == run.external_work
    assert run.motor_work == pytest.approx(70 * 6**2 / 2, rel=0.08)  # and the limbs' own motion
    frames = course.play(1, jump=True) + course.play(1.5, move=(0, 0))
    assert [event.kind for frame in frames for event in frame.events] == ["jump", "landing"]
    last = frames[-1].energy
    assert last.jump_work == pytest.approx(70 * 3.5**2 / 2, rel=0.02)
    assert -last.jump_work < last.landing_work < -0.5 * last.jump_work
    assert (last.muscle_work, last.cling_work) == (0, 0)
    assert abs(last.residual) < 0.1


def test_an_unbooked_force_on_foot_shows_in_the_residual(monkeypatch):
    push, course = CapsuleBody.push, Course(at=(0, 0, 2))
    monkeypatch.setattr(
        CapsuleBody, "push", lambda hull, force: push(hull, np.add(force, (100, 0, 0)))
    )
    frames = course.play(0.5)
    level = frames[-1].energy.residual + 1.43 * -frames[-1].com_velocity[2]  # the integrator's part
    assert level == pytest.approx(100 * course.at[0], rel=0.05)
