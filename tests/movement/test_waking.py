"""The engine's ragdoll sleeps while the motor carries the body, and must wake wholly."""

from dataclasses import replace

import pytest
from courses import Course
from scenes import play

from climber import Command, Simulation, load_wall
from climber.base.terms import GRAVITY, TICK
from climber.wall.parts.routes import Spawn


def test_a_body_that_goes_limp_in_the_air_falls_from_the_first_physics_step():
    course = Course(at=(0, 0, 5))
    *_, before = course.play(0.2)
    after = course.sim.step(Command(limp=True))
    assert (before.state, after.state) == ("fall", "ragdoll")
    assert before.com_velocity[2] - after.com_velocity[2] == pytest.approx(GRAVITY * TICK, rel=0.01)


def test_a_climber_who_walked_up_and_has_held_still_can_move_on():
    with Simulation(replace(load_wall("ladder"), spawn=Spawn((0, -0.6, 0)))) as sim:
        play(sim, 2, pull_on=True)
        play(sim, 1, reach={"left_foot": "l1"})
        *_, still = play(sim, 6, reach={"right_foot": "r1"})
        *_, risen = play(sim, 1, shift=(0, 0.1, 0))
    assert all(still.holds)
    assert risen.com[2] > still.com[2] + 0.05
