import numpy as np
import pytest
from scenes import bar, climber, column, energies, ladder, play, slips

from climber.base.terms import LIMBS

pytestmark = pytest.mark.usefixtures("each_body")

HANDS = [("l", "r"), ("l", None)]


def speeds(frames):
    return np.linalg.norm(column(frames, "com_velocity"), axis=1)


@pytest.mark.parametrize("hands", HANDS)
def test_a_still_hang_stays_still(hands):
    sim = climber(bar(hands))
    start = energies([sim.frame])[0]
    frames = play(sim, 4)
    assert energies(frames).max() < start + 0.5
    assert speeds(frames).max() < 0.05


@pytest.mark.parametrize("hands", HANDS)
@pytest.mark.parametrize("push", [(0, 70, 0), (60, 60, 0)])
def test_a_swing_gains_no_energy_and_dies_away(hands, push):
    sim = climber(bar(hands))
    play(sim, 0.5, shift=(0, 0.02, 0))  # off the shoulders' stops
    frames = play(sim, 12, push=push)
    assert not slips(frames)
    assert speeds(frames[:60]).max() > 0.8
    assert energies(frames).max() <= energies(frames)[0] + 3  # the arms take up the shove
    assert energies(frames[15:]).max() <= energies(frames)[0]
    assert speeds(frames[-90:]).max() < 0.02


@pytest.mark.parametrize("overhang", [0, 40])
@pytest.mark.parametrize("released", [LIMBS[2:], LIMBS[1:]])
def test_cutting_loose_ends_in_a_still_hang(overhang, released):
    sim = climber(ladder(overhang, hands=12, feet=8))
    start = energies([sim.frame])[0]
    frames = play(sim, 16, release=released)
    assert not slips(frames)
    assert energies(frames).max() < start + 5  # of some 2,000 J: the freed limbs' own reflex
    assert energies(frames[30:]).max() < start
    assert speeds(frames[-90:]).max() < 0.03


def test_a_pull_up_lifts_the_body_and_stays_up():
    sim = climber(bar(overhang=5))
    start = sim.frame.keyjoints[:, 2].mean()
    frames = play(sim, 3, shift=(0, 0.4, 0))
    assert frames[-1].keyjoints[:, 2].mean() - start == pytest.approx(0.4, abs=0.03)
    assert frames[-1].energy.muscle_work > 0.25 * 70 * 9.81
    assert speeds(frames[-30:]).max() < 0.01


@pytest.mark.parametrize("hand", LIMBS[:2])
def test_letting_go_on_a_steep_wall_does_not_set_it_shaking(hand):
    frames = play(climber(ladder(40)), 4, release=(hand,))
    assert not slips(frames)
    assert np.ptp(column(frames[-120:], "keyjoints"), axis=0).max() < 0.001
