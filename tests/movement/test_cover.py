import numpy as np
import pytest
from courses import HEADINGS, Course, box, states
from scenes import column

from climber.wall.parts.routes import Goal
from climber.wall.sentry import Sentry

COVER = ("cover",)
everywhere = pytest.mark.parametrize("heading", HEADINGS)


def behind(height=1.3, tags=COVER, **more):
    return Course(box((-2, 2), (1, 1.5), (0, height), tags=tags), **more)


def head(course):
    frame = course.sim.frame
    return course.axes @ (frame.segment_positions[1] + 0.1 * frame.segment_rotations[1, :, 2])


@everywhere
def test_a_push_into_cover_turns_the_back_to_it_in_one_smooth_turn(heading):
    course = behind(3, heading=heading)
    frames = course.play(2, move=(0, 1))
    assert states(frames) == ["ground", "cover"]
    assert abs(course.facing) == pytest.approx(180, abs=0.1)
    assert course.at[:2] == pytest.approx((0, 0.74), abs=0.02)
    assert course.velocity == pytest.approx((0, 0, 0), abs=0.01)
    turns = (np.diff(column(frames, "heading")) + 180) % 360 - 180
    assert np.abs(turns).max() < 12
    assert np.abs(turns).sum() == pytest.approx(180, abs=1)
    chests = column(frames, "segment_rotations")[:, 0, :, 1]
    facing = np.degrees(np.arctan2(-chests[:, 0], chests[:, 1]))
    assert np.abs((facing - column(frames, "heading") + 180) % 360 - 180).max() < 3


@everywhere
@pytest.mark.parametrize("side", [1, -1])
def test_it_shuffles_to_the_edge_stops_peeks_and_steps_out(heading, side):
    course = behind(3, heading=heading)
    course.play(1, move=(0, 1))
    course.play(0.6, move=(side, 1))
    assert course.velocity[:2] == pytest.approx((side * 1.2, 0), abs=0.02)
    assert states(course.play(2)) == ["cover"]
    assert course.velocity == pytest.approx((0, 0, 0), abs=0.01)
    assert side * course.at[0] == pytest.approx(1.75, abs=0.05)
    assert side * (head(course)[0] - course.at[0]) > 0.15
    assert states(course.play(0.8, move=(0, 0))) == ["ground"]
    assert course.at[1] < 0.5


@everywhere
@pytest.mark.parametrize(("tags", "facing"), [((), 0), (("cling",), 0), (COVER, 55), (COVER, -55)])
def test_a_glancing_touch_or_an_untagged_wall_does_nothing(heading, tags, facing):
    course = behind(3, tags, heading=heading, facing=facing, at=(0, 0.3, 0))
    frames = course.play(0.8, move=(0, 1))
    assert states(frames) == ["ground"]
    assert column(frames, "contact_force").any()


def watched(sentry, **more):
    return behind(parts=lambda _: {"sentries": (sentry,), "goal": Goal((5, 0, 0))}, **more)


def test_low_cover_hides_a_climber_who_is_seen_standing_behind_it():
    walking_up = Sentry(((0, 14, 0), (0, 5, 0)), speed=4, range=8)
    for move, seen in (((0, 1), False), ((0, 0), True)):
        frames = watched(walking_up).play(3, move=move)
        assert frames[-1].seen == seen
        assert [event.kind for frame in frames for event in frame.events] == ["seen"] * seen


@pytest.mark.parametrize(
    ("sentry", "height", "seen"),
    [
        (Sentry(((0, 6, 0),), heading=180), 1.3, True),
        (Sentry(((0, 6, 0),), heading=180), 2, False),
        (Sentry(((0, 6, 0),), heading=180, range=5.5), 1.3, False),
        (Sentry(((0, 6, 0),), heading=147), 1.3, True),
        (Sentry(((0, 6, 0),), heading=143), 1.3, False),
    ],
)
def test_a_sentry_sees_within_its_cone_and_not_through_blocks(sentry, height, seen):
    course = watched(sentry, height=height)
    assert not course.play(0.25)[-1].seen
    assert course.play(0.25)[-1].seen == seen


def test_the_goal_does_not_count_once_seen():
    for heading, outcome in ((0, "topped"), (180, "unfinished")):
        course = watched(Sentry(((0, 6, 0),), heading=heading))
        assert course.play(2, move=(1, 0))[-1].outcome == outcome


def test_a_sentry_walks_its_round_without_a_jump():
    sentry = Sentry(((0, 0, 0), (3, 0, 0), (3, 4, 0)), speed=1, pause=1)
    posts = np.array([sentry.pose_at(t) for t in np.arange(0, 19.01, 0.05)])
    assert posts[[0, 70, 200, 380], :2] == pytest.approx(np.array([(0, 0), (3, 0), (3, 4), (0, 0)]))
    assert np.linalg.norm(np.diff(posts[:, :3], axis=0), axis=1).max() < 0.051
    assert np.abs((np.diff(posts[:, 3]) + 180) % 360 - 180).max() < 4.51
