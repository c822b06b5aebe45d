import audit
import numpy as np
import pytest
from scenes import climber, column, play, slips
from trials import RIGHT_HAND, WEIGHT, dyno, dyno_wall, static_reach

from climber import Settings
from climber.base.terms import GRAVITY, LIMBS


@pytest.fixture(scope="module")
def far():
    return static_reach() + 0.25


@pytest.fixture(scope="module")
def flight(far):
    return dyno(far)


def test_two_hands_gain_a_hold_well_beyond_static_reach(flight):
    assert flight[-1].holds == ("top", "top", None, None)
    assert [*dict.fromkeys(frame.dyno for frame in flight)] == ["load", "launch", "fly", None]


def test_one_hand_gains_nearly_as_much(far):
    assert dyno(far - 0.05, hands=(RIGHT_HAND,))[-1].holds == (None, "top", None, None)


def test_it_fails_on_half_the_budget(far):
    assert dyno(far, drive__budget=Settings().drive.budget / 2)[-1].outcome == "fell"


def test_in_flight_the_centre_of_mass_follows_a_parabola(flight):
    free = [f for f in flight if f.dyno == "fly" and not f.hold_forces.any()]
    times, path = column(free, "t"), column(free, "com")
    fit = np.polyfit(times, path, 2)
    assert len(free) >= 12
    assert 2 * fit[0] == pytest.approx([0, 0, -GRAVITY], abs=0.1)
    assert np.abs(np.vander(times, 3) @ fit - path).max() < 0.001


def test_the_joules_of_a_dyno_are_all_accounted_for(flight):
    assert audit.residual_share(flight) < 0.02
    assert audit.overspending(flight, share=0.2) < 1e-9
    assert 0.9 < audit.work_over_budget(flight) < 1.05
    assert audit.work_over_spending(flight) < 1.05
    assert audit.ghost_force(flight, mass=70) < 0.03


def test_the_catch_is_an_impact_that_a_poor_hold_does_not_bear(far, flight):
    caught = [frame for frame in flight if "top" in frame.holds]
    assert np.linalg.norm(column(caught, "hold_forces").sum(axis=1), axis=1).max() > 1.05 * WEIGHT
    frames = dyno(far - 0.1, hands=(RIGHT_HAND,), kind="crimp")
    assert any("top" in frame.holds for frame in frames)
    assert "the finishing crimp" in slips(frames)[-1][1]
    assert frames[-1].outcome == "fell"


def test_a_short_one_handed_dyno_keeps_the_other_hand_on(far):
    assert dyno(far - 0.35, hands=(RIGHT_HAND,))[-1].holds[:2] == ("l", "top")


def test_a_new_move_calls_off_a_dyno_that_is_still_loading(far):
    sim = climber(dyno_wall(far))
    play(sim, 0.7, shift=(0, 0.3, 0))
    play(sim, 0.1, dyno={RIGHT_HAND: "top"})
    last = play(sim, 2, reach={RIGHT_HAND: "l"})[-1]
    assert last.holds == ("l", "l", "a", "b")


@pytest.mark.parametrize("gain", [0.05, 0.15, 0.25])
def test_the_arms_give_with_a_catch(gain):
    caught = [frame for frame in dyno(static_reach() + gain) if "top" in frame.holds]
    loads = np.linalg.norm(column(caught, "hold_forces").sum(axis=1), axis=1)
    assert loads.max() < 2 * WEIGHT


def test_the_hands_come_up_past_the_shoulders_and_not_round_to_the_sides():
    flight = [frame for frame in dyno(static_reach() + 0.2) if frame.dyno == "fly"]
    aside = column(flight, "tips")[:, :2, 0] - column(flight, "keyjoints")[:, :2, 0]
    assert np.abs(aside).max() < 0.4


def timed_dyno(top, charging=1.0, catching=None):
    """Charge for some seconds, launch, and ask for the catch some seconds after that."""
    sim = climber(dyno_wall(top))
    play(sim, 1, shift=(0, 0.3, 0))
    frames = play(sim, charging, dyno=dict.fromkeys(LIMBS[:2], "top"), charge=True)
    frames += play(sim, catching or 2, launch=True)
    return frames + (play(sim, 1.5, catch=True) if catching else [])


def mistimings(frames):
    return [event.detail for frame in frames for event in frame.events if event.kind == "mistimed"]


@pytest.fixture(scope="module")
def arrival(flight):
    """The seconds from the launch to the catch."""
    launched = next(frame.t for frame in flight if frame.dyno == "launch")
    return next(frame.t for frame in flight if "top" in frame.holds) - launched


def test_a_charged_dyno_sinks_and_waits_and_is_caught_on_time(far, arrival):
    frames = timed_dyno(far, 1.5, arrival - 0.1)
    charges = [frame.dyno_charge for frame in frames if frame.dyno == "load"]
    assert (len(charges), charges[-1]) == (90, 1.0)
    assert charges == sorted(charges)
    assert frames[-1].holds[:2] == ("top", "top")
    assert not mistimings(frames)


@pytest.mark.parametrize(("error", "words"), [(-0.45, "too early"), (0.3, "too late")])
def test_a_mistimed_catch_misses_and_says_so(far, arrival, error, words):
    frames = timed_dyno(far, 1.0, arrival + error)
    assert not any("top" in frame.holds for frame in frames)
    assert words in mistimings(frames)[0]


def test_a_dyno_that_is_launched_with_no_charge_goes_less_high(far):
    full, none = (column(timed_dyno(far, each), "com")[:, 2].max() for each in (1.0, 0.02))
    assert none < full - 0.05
