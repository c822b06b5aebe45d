"""The animated body stays out of solids, and the ragdoll takes it over with no energy gained."""

import numpy as np
import pytest
from courses import Course, box
from scenes import climber, play, wall_of
from soak.checks import Depths, residuals

from climber.body.model import build_model

MODEL = build_model(1.75, 70)


def deepest(sim, frames):
    depths = Depths(sim.wall, MODEL)
    return max(depths.at(frame)[0] for frame in frames)


@pytest.mark.parametrize("push", [(0, 150, 0), (0, -150, 0), (150, 0, 0)])
def test_getting_up_keeps_every_limb_above_the_ground(push):
    course = Course(box((5, 6), (5, 6), (0, 1)))
    course.play(1.5, limp=True, push=push)
    course.play(3, until="ground", limp=False)
    frames = course.play(2)
    assert course.at[2] > 0.95
    assert deepest(course.sim, frames) < 0.01


@pytest.mark.parametrize("obstacle", [(0, 0.4), (0, 0.9), (0, 4), (1.5, 4)])
def test_a_sprint_into_something_puts_no_part_inside_it(obstacle):
    course = Course(box((-3, 3), (5, 7), obstacle), facing=15)
    assert deepest(course.sim, course.play(2.5, move=(0, 1))) < 0.03


@pytest.mark.parametrize("seconds", np.arange(1.0, 1.7, 0.1).round(1))
def test_going_limp_at_a_wall_gains_no_energy(seconds):
    course = Course(box((-3, 3), (4, 6), (0, 4)), facing=20)
    course.play(seconds, move=(0, 1))
    course.play(0.3, limp=True)
    assert residuals(course.frames)[0].max() < 5


def test_the_ragdoll_takes_over_the_limbs_as_they_were_moving():
    course = Course(box((5, 6), (-6, -5), (0, 1)))
    course.play(2, move=(0, 1))
    before = course.sim.frame.energy
    assert course.play(1 / 60, limp=True)[0].energy.motor_work == before.motor_work


@pytest.mark.parametrize("height", [0.5, 0.7, 0.9])
def test_a_start_on_low_holds_has_its_legs_outside_the_wall(height):
    sim = climber(wall_of({"l": (-0.2, height), "r": (0.2, height)}, ("l", "r", None, None)))
    assert deepest(sim, play(sim, 0.2)) < 0.01
