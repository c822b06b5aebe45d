"""Shoulders, hips and the trunk tire, and feet hold only as they sit."""

import numpy as np
import pytest
import trials
from scenes import bar, climber, ladder, play, target, wall_of

from climber import Command
from climber.base.terms import LIMBS
from climber.body.grip import hand_grip
from climber.body.model import build_model, share_at_speed
from climber.energy.ledger import SPINE
from climber.wall.contact_site import on_hold
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel


def test_a_lock_off_lasts_30_to_70_seconds_and_a_straight_hang_costs_next_to_nothing():
    assert 30 <= trials.lock_off(70) < 70
    assert play(climber(bar()), 15)[-1].keyjoint_reserves.min() > 0.99


def test_a_tired_shoulder_has_less_budget_and_rest_refills_it():
    sim = climber(bar(overhang=5), body__fingers=3, body__endurance=10, body__recovery=10)
    tired = play(sim, 6, shift=(0, 0.25, 0))[-1]
    assert tired.keyjoint_reserves[:2].max() < 0.85
    assert tired.budget[0] < 0.87 * sim.reset().budget[0]
    play(sim, 6, shift=(0, 0.25, 0))
    play(sim, 1, shift=(0, -0.5, 0))
    assert play(sim, 3, release=LIMBS[:2])[-1].keyjoint_reserves[0] > tired.keyjoint_reserves[0]


def test_with_fatigue_off_no_reserve_drains():
    last = play(climber(bar(overhang=5), fatigue__enabled=False), 3, shift=(0, 0.25, 0))[-1]
    assert [*last.keyjoint_reserves, last.trunk_reserve] == [1] * 5


def test_body_tension_in_a_roof_tires_the_trunk_and_then_the_feet_cut_loose():
    holds = {"l": (-0.25, 3.8), "r": (0.25, 3.8)}
    holds |= {"a": (-0.25, 2.6, "foot"), "b": (0.25, 2.6, "foot")}
    frames = play(climber(wall_of(holds, "lrab", 60, lift=1.5), body__endurance=6), 18)
    cut = next(frame for frame in frames if None in frame.holds)
    assert cut.t > 3
    assert cut.trunk_reserve < min(0.5, *cut.keyjoint_reserves, *cut.reserves)
    assert frames[-1].holds == ("l", "r", None, None)


@pytest.mark.parametrize("overhang", [20, 40, 60])
@pytest.mark.parametrize("feet", ["foot", "jug"])
def test_letting_go_with_both_hands_ends_in_a_fall(overhang, feet, each_body):
    sim = climber(target(overhang=overhang, feet=(feet,), lift=2))
    assert play(sim, 2, release=LIMBS[:2])[-1].outcome == "fell"


def test_a_foot_chip_is_a_far_worse_hand_hold_than_a_crimp():
    panel, down = Panel("main", (0, 0, 0), (3, 6)), np.array([0, 0, -1.0])
    chip, crimp = (hand_grip(on_hold(Hold("h", panel, (0, 2), k)), 0.8) for k in ("foot", "crimp"))
    assert chip.capacity(down) < 0.5 * crimp.capacity(down)


def test_an_undercling_above_the_head_is_nearly_useless():
    def held(height):
        holds = {"l": (-0.25, 2.8), "r": (0.25, 2.8), "x": (0.25, height, "jug", 180)}
        holds |= {"a": (-0.25, 1.3, "foot"), "b": (0.25, 1.3, "foot")}
        sim = climber(wall_of(holds, "lrab"))
        play(sim, 1, shift=(0, 0.3, -0.1))
        assert play(sim, 0.7, reach={"right_hand": "x"})[-1].holds[1] == "x"
        return sim._climber.ragdoll.anchors.limits[1].max()

    assert held(3.15) < 0.15 * held(2.4)


def test_a_muscle_loses_its_force_with_speed_only_while_it_shortens():
    model = build_model(1.75, 70)
    elbow = model.hinge_names.index("left_elbow")
    shares = [share_at_speed(model, elbow, 1, rate) for rate in (-9, 0, 18.1 / 2, 18.1)]
    assert shares == pytest.approx([1, 1, 0.3, 0])


@pytest.mark.parametrize("coupling", [0.25, 0.5])
def test_the_trunk_does_no_more_work_than_was_lent_to_it(coupling):
    sim = climber(ladder(30), drive__coupling=coupling, drive__budget=4)
    sim.step(Command(twist=60, reach={"right_hand": "r8"}))
    works = []
    for _ in range(60):
        lent = coupling * sim.step().budget.sum() / 4 + 0.05
        works.append(sim._climber.ragdoll.tick_totals.work[SPINE] / lent)
    assert 0.5 < max(works) < 1.1
