import pytest
from scenes import bar, climber, column, play, step_response, target, wall_of
from trials import dead_hang

from climber.body.forearms import Forearm, load_forearm


def test_two_edges_are_hung_for_20_to_70_seconds_and_jugs_at_least_twice_as_long():
    edges = dead_hang(("edge",), 70)
    assert 20 < edges < 70
    assert dead_hang(("jug",), 2 * edges) >= 2 * edges


def test_with_fatigue_off_the_hang_does_not_end():
    frames = play(climber(bar(hold=("edge",), overhang=5), fatigue__enabled=False), 75)
    assert all(frames[-1].holds[:2])
    assert frames[-1].reserves.tolist() == [1, 1]
    assert frames[-1].loads == pytest.approx(frames[600].loads, abs=0.01)


def test_an_elite_climber_outlasts_a_beginner():
    beginner = dead_hang(("edge",), 40, body__profile="beginner_female")
    assert dead_hang(("edge",), 1.8 * beginner, body__profile="elite_female") >= 1.8 * beginner


def test_pulling_flat_out_with_rests_levels_off_at_the_measured_critical_force():
    forearm, pulls = Forearm(endurance=36, recovery=47), []
    for tick in range(60 * 600):
        pulls += [forearm.strength] if tick % 600 < 420 else []
        load_forearm(forearm, forearm.strength * (tick % 600 < 420), 0, False)
    assert sum(pulls[-420:]) / 420 == pytest.approx(0.41, abs=0.06)


def test_bent_arms_drain_faster_than_straight_ones():
    def reserve(lift):
        return play(climber(bar(hold=("edge", 0, 0.04), overhang=5)), 6, shift=(0, lift, 0))[
            -1
        ].reserves

    assert (1 - reserve(0.3) > 1.25 * (1 - reserve(0))).all()


def stretched(hold, **settings):
    """With the footholds low enough to be found again from a dead hang."""
    feet = {"a": (-0.3, 1.05, "foot"), "b": (0.3, 1.05, "foot")}
    return climber(
        wall_of({"l": (-0.25, 2.8, *hold), "r": (0.25, 2.8, *hold)} | feet, "lrab"), **settings
    )


def pumped(hold, **settings):
    """On all four holds again, after 20 s with the feet off."""
    sim = stretched(hold, **settings)
    start = sim.frame.targets
    play(sim, 20, release=("left_foot", "right_foot"))
    play(sim, 1, reach={"left_foot": "a"})
    play(sim, 1, reach={"right_foot": "b"})
    play(sim, 1, shift=tuple(sim.frame.face @ (start - sim.frame.targets).mean(axis=0)))
    assert sim.frame.holds == ("l", "r", "a", "b")
    return sim


def test_rest_brings_grip_back_and_a_shaken_out_arm_gains_most():
    sim = pumped(("edge", 0, 0.04))
    tired = sim.frame
    holding = play(sim, 10)[-1]
    shaken = play(sim, 10, release=("right_hand",))[-1]
    gains = holding.reserves[1] - tired.reserves[1], shaken.reserves[1] - holding.reserves[1]
    assert tired.reserves[1] < 0.9
    assert gains[1] > max(0.015, 2 * gains[0])
    assert play(sim, 2, reach={"right_hand": "r"})[-1].budget[1] > 1.05 * tired.budget[1]


def test_the_reserve_comes_back_on_jugs():
    sim = pumped(("jug",), body__fingers=0.5)
    frames = play(sim, 10)
    assert (frames[-1].reserves > frames[0].reserves + 0.001).all()


def test_a_move_is_slower_on_poor_holds_because_the_budget_is_smaller():
    sims = [climber(target((kind,), overhang=10)) for kind in ("jug", "edge", "crimp")]
    jug, edge, crimp = (sim.step().budget[0] for sim in sims)
    assert jug > 5 * edge > 10 * crimp
    jug, edge, crimp = (step_response(sim, seconds=1.5)[0] for sim in sims)
    assert 1.3 * 1.15 * jug < 1.3 * edge < crimp


def test_a_move_is_slower_on_tired_arms_because_the_budget_is_smaller():
    fresh, tired = stretched(("edge",)), pumped(("edge",))
    assert tired.frame.budget[0] < fresh.step().budget[0] / 2
    assert step_response(tired, seconds=1.5)[0] > 1.25 * step_response(fresh, seconds=1.5)[0]


def test_chalk_wears_off_and_a_dip_in_the_bag_renews_it():
    sim = climber(target())
    worn = play(sim, 10)[-1].chalk
    frames = play(sim, 1, chalk=("right_hand",))
    assert worn.max() < 0.9
    assert frames[-1].chalk[1] == 1 > frames[-1].chalk[0]
    assert (column(frames, "tips")[:, 1, 1] < column(frames, "keyjoints")[:, 3, 1] - 0.08).any()
