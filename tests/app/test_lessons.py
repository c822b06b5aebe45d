"""Each lesson can be done, and only by doing what it asks. It needs no window."""

from dataclasses import replace

import numpy as np
import pytest

from climber import Command, Simulation, load_script, load_wall
from climber.app.input.bindings import DEFAULT_KEYS, Bindings
from climber.app.input.button_map import labels_for
from climber.app.tutorial.lessons import LESSONS
from climber.app.tutorial.tracker import LessonTracker
from climber.sim.scripts.playback import play

BY_NAME = {lesson.name: lesson for lesson in LESSONS}
BEHIND = (0.0, 1.0)
CAMERA_MOVES = {0: (1.0, 1.0), 2: (1.0, 0.5)}  # for each step of the camera's lesson


def follow(lesson, run, *, uses_keys=True):
    """A script's last shift stands for a key that is held."""
    tracker, stick = LessonTracker(lesson, run[0][1]), (0, 0, 0)
    for command, frame in run:
        if uses_keys:
            stick = np.sign(command.shift).tolist() if any(command.shift) else stick
            tracker.note_input(stick, CAMERA_MOVES.get(tracker.index, BEHIND))
        tracker.update(frame, list(frame.events))
    return tracker


def scripted(lesson):
    wall = load_wall(lesson.path)
    with Simulation(wall, lesson.settings) as simulation:
        return list(play(simulation, load_script(lesson.path.with_suffix(".jsonl"), wall)))


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.name)
def test_each_lesson_waits_for_the_player_and_can_be_finished(lesson):
    run = scripted(lesson)
    assert follow(lesson, run[:10], uses_keys=False).index == 0
    assert follow(lesson, run).step is None
    holds = load_wall(lesson.path).holds
    assert all(hold in holds for step in lesson.steps for _, hold in step.marks)


def test_a_body_that_moves_without_its_keys_passes_no_step_of_the_lesson_on_them():
    run = scripted(BY_NAME["body"])
    assert run[-1][1].outcome == "topped"
    assert follow(BY_NAME["body"], run, uses_keys=False).index == 0


def test_a_step_comes_back_when_what_it_set_up_is_undone(stance):
    tracker = LessonTracker(BY_NAME["turn"], stance)
    tracker.update(replace(stance, twist=40.0, hip_twist=40.0), [])
    assert tracker.index == 1
    tracker.update(stance, [])
    assert tracker.index == 0


@pytest.mark.parametrize("pad", [False, True])
def test_every_control_that_a_lesson_names_has_a_label(pad):
    labels = labels_for(Bindings(DEFAULT_KEYS), pad=pad, one_button=False)
    for step in (step for lesson in LESSONS for step in lesson.steps):
        assert "{" not in (step.text + step.assisted_text).format_map(labels)


@pytest.mark.parametrize("aside", [-2.2, -0.8, 1.2, 1.95])
def test_the_shed_is_climbed_from_wherever_the_player_comes_to_it(aside):
    wall = load_wall(BY_NAME["foot"].path)
    with Simulation(replace(wall, spawn=replace(wall.spawn, at=(aside, -0.5, 0.0)))) as simulation:
        simulation.step(Command(assist=True, pull_on=True))
        for _ in range(90):
            frame = simulation.step()
        assert frame.state == "climb"
        while frame.state != "ground" and frame.t < 8:
            frame = simulation.step(Command(move=(0, 1)))
    assert frame.com[2] > 2


def test_the_pump_that_its_lesson_shows_fills_a_tenth_of_the_bar():
    assert min(frame.reserves.min() for _, frame in scripted(BY_NAME["rest"])) < 0.9
