"""The camera, over whole runs of the real simulation."""

import math
from typing import NamedTuple

import numpy as np
import pytest
from courses import Course, box
from soak.arenas import low_roof
from soak.episodes import shoved_under

from climber import Command
from climber.base.terms import TICK
from climber.render.camera.camera import Camera
from climber.render.characters.figure import BONE
from climber.render.draw_state import DrawStateBuilder


class Track(NamedTuple):
    eyes: np.ndarray
    turns: np.ndarray  # degrees in each tick, about any axis
    views: list


def track(wall, frames, first_person=False, steered=False):
    camera = Camera(wall, frames[0], steered=steered)
    camera.first_person = first_person
    camera.follow(frames[0], math.inf)
    views = []
    for frame in frames:
        camera.follow(frame, TICK)
        views.append(camera.view(1280, 720))
    axes = np.array([view.axes for view in views])
    cosines = (np.einsum("nij,nij->n", axes[1:], axes[:-1]) - 1) / 2
    turns = np.degrees(np.arccos(cosines.clip(-1, 1)))
    return Track(np.array([view.eye for view in views]), turns, views)


def least_room(wall, frames, eyes):
    """Between the eye and the ground or any block, in metres."""
    rotations = np.array([frame.panel_rotations for frame in frames])
    offsets = eyes[:, None] - np.array([frame.panel_shifts for frame in frames])
    at_rest = np.einsum("tpi,tpij->tpj", offsets, rotations)
    gaps = [
        np.linalg.norm((abs((at_rest[:, i] - p.centre) @ p.axes.T) - p.extent / 2).clip(0), axis=1)
        for i, p in enumerate(wall.panels)
    ]
    return min(np.min(gaps), eyes[:, 2].min())


def assert_smooth_and_clear(wall, frames, seen):
    """A step is no more than the body's, the boom's swing and a quarter metre of catching up."""
    bodily = np.linalg.norm(np.diff([frame.com for frame in frames], axis=0), axis=1)
    steps = np.linalg.norm(np.diff(seen.eyes, axis=0), axis=1)
    assert seen.turns.max() < 15
    assert (steps - bodily - 3.4 * np.radians(seen.turns)).max() < 0.4
    assert least_room(wall, frames, seen.eyes) > 0.15


@pytest.mark.parametrize("first_person", [False, True])
@pytest.mark.parametrize("name", ["rooftops", "stealth"])
def test_over_a_course_it_never_jumps_whips_round_or_enters_a_block(course, name, first_person):
    wall, frames = course(name)
    assert np.abs(np.diff([frame.look[0] for frame in frames])).max() > 30, "no look snaps"
    seen = track(wall, frames, first_person, steered=True)
    assert_smooth_and_clear(wall, frames, seen)
    for frame, view in zip(frames[::10], seen.views[::10], strict=True):
        if not first_person:
            x, y, depth = view.pixel(frame.segment_positions[BONE["head"]])
            assert (0 < x < 1280, 0 < y < 720, depth > 0) == (True, True, True), frame.t


@pytest.mark.parametrize("first_person", [False, True])
def test_a_wall_run_starts_and_ends_without_a_jerk(course, first_person):
    wall, frames = course("rooftops")
    frames = frames[:400]
    seen = track(wall, frames, first_person)
    running = np.flatnonzero([frame.state == "wall_run" for frame in frames])
    for end in running[[0, -1]]:
        around = slice(end - 6, end + 7)
        assert np.linalg.norm(np.diff(seen.eyes[around], 2, axis=0), axis=1).max() < 0.03
        assert seen.turns[around].max() < 1
    assert abs(seen.views[running[len(running) // 2]].roll) > math.radians(2)


def test_a_wild_mouse_in_a_tight_maze_at_arcade_speeds_keeps_it_out_of_the_walls():
    random = np.random.default_rng(3)
    walls = [box((-6, 6), (y - 0.2, y + 0.2), (0, 6), tags=("cling",)) for y in (-6, 6)]
    walls += [box((x - 0.2, x + 0.2), (-6, 6), (0, 6), tags=("cling",)) for x in (-6, 6)]
    walls += [box((x, x + 0.4), (y, y + 2), (0, 3), heading=20) for x in (-4, 1) for y in (-4, 1)]
    maze = Course(*walls, box((-3, 0), (1, 4), (2.1, 2.3)), **{"motor.preset": "arcade"})
    for _ in range(50):
        maze.frames.append(maze.sim.step(Command(move=(0, 1), jump=bool(random.random() < 0.6))))
        turn = tuple(random.normal(0, (9, 4)).tolist())
        maze.frames += [maze.sim.step(Command(turn=turn)) for _ in range(20)]
    wall = maze.sim.wall
    assert_smooth_and_clear(wall, maze.frames, track(wall, maze.frames, steered=True))


def test_the_view_is_wider_on_foot_and_follows_a_steered_look_at_once(course):
    wall, frames = course("rooftops")
    climbing = next(frame for frame in frames if frame.state == "climb")
    fields = [Camera(wall, frame).view(4, 3).field for frame in (frames[0], climbing)]
    assert fields[0] > 1.3 * fields[1]
    yard = Course()
    yard.play(TICK, turn=(8, 0))
    x, y, _ = track(yard.sim.wall, yard.frames, steered=True).views[-1].axes[2]
    assert math.degrees(math.atan2(-x, y)) == pytest.approx(8)


def test_only_the_first_person_loses_the_head(course):
    wall, frames = course("rooftops")
    moment = DrawStateBuilder(wall).build(frames[100])
    for first_person in (False, True):
        eye = track(wall, frames[:101], first_person).eyes[-1]
        size = np.linalg.det(moment.bones_seen_from(eye)[BONE["head"], :, :3])
        assert (size < 1e-6) == first_person


@pytest.mark.parametrize("height", [0.45, 0.6])
def test_it_goes_under_a_low_roof_with_a_climber_who_crawls(height):
    session = shoved_under(low_roof(height), np.random.default_rng(1))
    session.play([{"limp": False, "look": [180, 0], "move": [0, 1]}, *[None] * 60])
    crawling = session.frames[-30:]
    assert all(frame.com[1] > 1 for frame in crawling)
    eyes = track(session.sim.wall, crawling).eyes
    assert eyes[:, 2].max() < height
    assert math.dist(eyes[-1], crawling[-1].com) > 2
