import math

import audit
import numpy as np
import pytest
from courses import HEADINGS, Course, box, seconds_in, states
from scenes import column

from climber import Settings, Simulation, load_wall, run
from climber.solver.scripts.writer import script_of

CLING = ("cling",)
everywhere = pytest.mark.parametrize("heading", HEADINGS)
both_sides = pytest.mark.parametrize("side", [1, -1])


def running_in(side, toward, **more):
    """At a sprint, coming in at an angle to a wall at one side, and 0.9 m from it."""
    wall = box(sorted((side * 3, side * 4)), (-40, more.pop("end", 40)), (0, 12))
    gap = 0.9 + 4 * math.sin(math.radians(toward))
    at = side * (3 - gap), -4 * math.cos(math.radians(toward)), more.pop("height", 0)
    roof = [box((-9, 9), (-9, 1), (0, at[2]))] if at[2] else []
    course = Course(wall, *roof, at=at, facing=-side * toward, **more)
    course.play(2, lambda c: c.at[1] > 0, move=(0, 1))
    return course


@everywhere
@both_sides
def test_a_wall_run_lifts_sinks_at_a_quarter_of_gravity_and_ends_after_its_time(heading, side):
    course = running_in(side, 25, heading=heading, height=2)
    frames = course.play(1.7, jump=True)
    assert states(frames) == ["jump", "wall_run", "fall"]
    run = [frame for frame in frames if frame.state == "wall_run"]
    assert len(run) == 90
    rise = column(run, "com_velocity")[:, 2]
    assert rise == pytest.approx(1.8 - 9.81 / 4 * np.arange(90) / 60, abs=0.01)
    assert course.path(run, "com_velocity")[-1, :2] == pytest.approx((0, 6), abs=0.02)
    off_line = (column(run, "heading") - heading + 180) % 360 - 180
    eased = -side * 25 * np.exp(-3.5 * np.arange(1, 91) / 60)
    assert off_line == pytest.approx(eased, abs=0.5)
    assert np.ptp(column(frames, "look"), axis=0).max() == 0
    toes = course.path(run, "tips")[:, 2:, 0][column(run, "planted")]
    assert len(toes) > 15
    assert side * toes == pytest.approx(2.975, abs=0.01)


def test_an_arcade_wall_run_lifts_by_a_quarter_of_its_jump():
    frames = running_in(1, 20, motor__preset="arcade").play(0.5, jump=True)
    rise = [frame.com_velocity[2] for frame in frames if frame.state == "wall_run"]
    assert (rise[0], rise[12]) == pytest.approx((2, 1), abs=0.01)


@both_sides
@pytest.mark.parametrize(
    ("gap", "facing", "runs"), [(0.95, 8, True), (1.3, 3, False), (0.6, 0, False), (0.6, -8, False)]
)
def test_a_wall_run_needs_a_wall_within_a_metre_and_some_facing_toward_it(side, gap, facing, runs):
    wall = box(sorted((side * gap, side * 3)), (-9, 40), (0, 9))
    course = Course(wall, facing=-side * facing, heading=37)
    assert ("wall_run" in states(course.play(0.8, move=(0, 1), jump=True))) == runs


def test_a_wall_run_does_not_start_without_a_jump():
    assert "wall_run" not in states(running_in(1, 15, height=2).play(1.5))


@everywhere
@both_sides
def test_a_wall_run_ends_where_the_wall_does(heading, side):
    course = running_in(side, 15, heading=heading, end=4)
    course.play(0.3, "wall_run", jump=True)
    course.play(1.5, "fall")
    assert course.at[1] == pytest.approx(4.15, abs=0.15)


def test_a_wall_run_ends_on_the_ground():
    course = running_in(1, 15, motor__wall_run_lift=1)
    frames = course.play(1.3, "ground", jump=True)
    assert states(frames) == ["jump", "wall_run", "ground"]
    assert seconds_in(frames, "wall_run") < 1
    assert course.at[2] == pytest.approx(0.99, abs=0.02)


def test_a_wall_run_happens_once_until_a_landing():
    course = Course(box((0.7, 2), (-9, 60), (0, 9)), box((-2, -0.7), (-9, 60), (0, 9)), facing=-10)
    course.play(0.5, move=(0, 1), jump=True)
    assert states(course.play(2, "ground", jump=True, look=(15, 0))) == ["jump", "fall", "ground"]
    assert states(course.play(0.3, jump=True)) == ["jump", "wall_run"]


@everywhere
@pytest.mark.parametrize(("preset", "plain"), [("human", 0.624), ("arcade", 1.6)])
def test_a_run_up_a_wall_goes_half_as_high_again_as_a_jump(heading, preset, plain):
    course = Course(box((-3, 3), (3, 4), (0, 9)), heading=heading, motor__preset=preset)
    course.play(2, lambda c: c.at[1] > 2, move=(0, 1))
    start, frames = course.at[2], course.play(2, "ground", jump=True)
    assert states(frames) == ["jump", "wall_climb", "fall", "ground"]
    assert (column(frames, "com")[:, 2].max() - start) / plain == pytest.approx(1.5, abs=0.05)


def clinging(heading=0, **settings):
    walls = [box((-30, 30), span, (0, 40), tags=CLING) for span in ((1, 2), (-2, -1))]
    course = Course(*walls, heading=heading, at=(0, 0, 10), **settings)
    course.play(0.5, "wall_cling", push=course.world((0, 200, 200)))
    course.play(0.3)
    return course


@everywhere
def test_a_jump_at_a_cling_wall_sticks_until_the_stick_is_pulled_back(heading):
    course = Course(box((-3, 3), (2, 3), (0, 9), tags=CLING), heading=heading)
    course.play(2, lambda c: c.at[1] > 0.8, move=(0, 1))
    frames = course.play(2, jump=True)
    assert states(frames) == ["jump", "wall_cling"]
    assert course.velocity == pytest.approx((0, 0, 0), abs=1e-3)
    assert course.at[2] > 1.3
    assert frames[-1].energy.cling_work < -300
    assert states(course.play(1, move=(0, -1))) == ["fall", "ground"]


@everywhere
@both_sides
@pytest.mark.parametrize(("pitch", "up"), [(-29, 1), (-31, -1)])
def test_a_wall_jump_leaves_on_the_side_that_the_camera_faces(heading, side, pitch, up):
    course = clinging(heading)
    course.play(0.1, look=(side * 20, pitch))
    frames = course.play(1 / 60, jump=True)
    x, y, z = course.velocity
    assert math.hypot(x, y, z) == pytest.approx(6)
    assert math.degrees(math.atan2(-x, y)) == pytest.approx(side * 120)
    assert z * up > 3
    frames += course.play(0.5)
    assert course.facing == pytest.approx(side * 120, abs=0.5)
    assert course.view == pytest.approx(side * 130, abs=3)
    for name in ("heading", "look"):
        turns = np.diff(column(frames, name).reshape(len(frames), -1)[:, 0])
        assert np.abs((turns + 180) % 360 - 180).max() < 12


def test_an_arcade_wall_jump_leaves_at_20():
    frames = clinging(motor__preset="arcade").play(1 / 60, jump=True)
    assert np.linalg.norm(frames[0].com_velocity) == pytest.approx(20)


@everywhere
@both_sides
def test_wall_jumps_chain_up_an_alley(heading, side):
    course = clinging(heading)
    start, frames = course.at, course.play(0.05, look=(side * 30, 0), move=(0, 1))
    for _ in range(3):
        frames += course.play(1.2, "wall_cling", jump=True) + course.play(0.3)
    assert states(frames) == ["wall_cling", *["jump", "fall", "wall_cling"] * 3]
    assert course.at[2] - start[2] > 1.2
    assert side * course.at[0] < -6
    assert (audit.jolts(frames) < (0.005, 15, 15)).all()


@pytest.mark.parametrize("facing", [0, 45, 135, -70])
def test_no_limb_of_a_falling_body_goes_through_a_thin_wall(facing):
    course = Course(box((-3, 3), (0.26, 0.31), (0, 9)), heading=37, at=(0, 0, 5), facing=facing)
    frames = course.play(0.8)
    assert states(frames)[-1] == "fall"
    assert course.path(frames[1:], "tips")[..., 1].max() < 0.26


def test_a_run_up_a_slab_ends_though_a_helpless_body_scrapes_along_it():
    lines = [
        {"t": 3.017, "jump": True},
        {"t": 6.033, "look": [1, 0], "move": [0, 1]},
        {"t": 8.967, "look": [56, -27], "move": [-0.6, -0.7]},
        {"t": 9.767, "look": [-46, 0], "move": [0, 1]},
        {"t": 12.867, "look": [89, 0], "move": [0, 1]},
        {"t": 16.167, "look": [-142, 0], "move": [0, 1]},
        {"t": 17.5, "jump": True},
    ]
    changes = {"drive.budget": 0.1, "motor.preset": "arcade", "motor.sprint": 4.0}
    with Simulation(wall := load_wall("slab"), Settings().override(changes)) as simulation:
        frames = list(run(simulation, script_of(lines, wall), 22))
    assert 0 < sum(frame.state == "wall_climb" for frame in frames) / 60 < 1.6
