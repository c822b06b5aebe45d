"""How a fall ends: in a crouch, or in a tumble."""

from functools import cache

import numpy as np
import pytest
from courses import Course, box, states
from scenes import climber, column, ladder, play

from climber.base.terms import LIMBS


@cache
def landing(drop, model="human"):
    """The frames from the touch until the climber stands again."""
    course = Course(at=(0, 0, drop), body__model=model)
    course.play(1, "ground")
    return course.play(1.6)


def lowest(frames):
    return column(frames, "com")[:, 2].min()


@pytest.mark.parametrize("model", ["human", "rigid"])
def test_a_landing_is_deeper_and_longer_from_a_greater_height(model):
    heights = [column(landing(drop, model), "com")[:, 2] for drop in (0.6, 1.3, 2.5)]
    light, middling, heavy = (each.min() for each in heights)
    assert light > 0.9 > middling + 0.1 > heavy + 0.2
    light, middling, heavy = ((each < 0.9).sum() / 60 for each in heights)
    assert light < middling < 0.8 < heavy
    assert heights[-1][-1] > 0.97


def test_the_hands_go_to_the_ground_in_a_heavy_landing():
    assert column(landing(2.5), "tips")[:, :2, 2].max(axis=1).min() < 0.2


def test_the_ledger_closes_over_a_heavy_landing():
    assert abs(landing(2.5)[-1].energy.residual) < 1


def test_a_jump_waits_until_the_climber_has_risen():
    course = Course(at=(0, 0, 2.5))
    course.play(1, "ground")
    assert states(course.play(1.3, jump=True)) == ["ground"]
    assert course.play(0.1, jump=True)[0].state == "jump"


@pytest.mark.parametrize("step_down", [0, 0.6])
def test_a_running_jump_lands_at_full_speed_and_ready_for_the_next(step_down):
    course = Course(box((-2, 2), (-1, 5), (-1, step_down)), at=(0, 0, step_down))
    course.play(1, move=(0, 1))
    course.play(2, "ground", jump=True)
    course.play(0.1)
    assert course.velocity[1] == pytest.approx(6, abs=0.01)
    assert course.play(0.1, jump=True)[0].state == "jump"


def test_a_climber_who_slips_off_upright_lands_on_the_feet():
    sim = climber(ladder(hands=12, feet=None), body__fingers=0.1)
    frames = play(sim, 1.5)
    assert states(frames) == ["climb", "ragdoll", "fall", "ground"]
    assert frames[-1].outcome == "fell"


def test_a_climber_who_comes_off_tipped_tumbles():
    frames = play(climber(ladder(60, hands=14, feet=10)), 1.2, release=LIMBS)
    assert states(frames) == ["ragdoll"]
    assert lowest(frames) < 0.3


def test_a_climber_who_comes_off_upright_but_spinning_tumbles():
    sim = climber(ladder(hands=12, feet=8))
    spinning = play(sim, 0.1, release=LIMBS[2:], push=(200, 0, 0))[-1]
    assert spinning.segment_rotations[0, 2, 2] > 0.8
    assert states(play(sim, 0.1, release=LIMBS)) == ["ragdoll"]


@pytest.mark.parametrize("overhang", [0, 20, 45])
def test_a_climber_who_loses_both_hands_does_not_land_head_first(overhang):
    sim = climber(ladder(overhang, hands=12, feet=8))
    frames = [frame for frame in play(sim, 1, release=LIMBS[:2]) if frame.com[2] > 0.5]
    assert not any(frames[-1].holds)
    head, hips = np.moveaxis(column(frames, "segment_positions")[:, (1, 0), 2], 1, 0)
    assert (head > hips).all()


def test_a_climber_who_lets_go_unfolds_gradually_and_keeps_moving_the_arms():
    frames = play(climber(ladder(10, hands=16, feet=12, rungs=18)), 0.7, release=LIMBS)
    assert states(frames) == ["fall"]
    hands = column(frames, "tips")[:, :2] - column(frames, "keyjoints")[:, :2]
    assert np.linalg.norm(hands[6] - hands[0], axis=1).max() < 0.2
    assert np.linalg.norm(hands[-1] - hands[-10], axis=1).min() > 0.08
