import audit
import numpy as np
import pytest
from scenes import bar, climber, column, energies, ladder, play, target

from climber.base.terms import GRAVITY, LIMBS
from climber.body.ragdoll import Ragdoll


def test_a_ghost_force_shows_in_the_residual_and_in_the_momentum(monkeypatch):
    apply = Ragdoll.apply

    def haunted(ragdoll, *arguments):
        ragdoll._engine.apply_force(np.array([0, 0, 100.0]), ragdoll.body.origins[0])
        apply(ragdoll, *arguments)

    sim = climber(target())
    monkeypatch.setattr(Ragdoll, "apply", haunted)
    frames = play(sim, 2, shift=(0, 0.2, 0))
    assert frames[-1].energy.residual == pytest.approx(100 * 0.2, rel=0.1)
    assert audit.ghost_force(frames, mass=70) > 0.1


def test_free_fall_matches_g():
    frames = play(climber(bar()), 0.5, release=LIMBS[:2], limp=True)
    assert not column(frames, "contact_force").any()
    slope = np.polyfit(column(frames, "t"), column(frames, "com_velocity")[:, 2], 1)[0]
    assert slope == pytest.approx(-GRAVITY, rel=0.005)


@pytest.mark.parametrize("hands", [("l", "r"), ("l", None)])
def test_a_limp_swing_never_rises_above_its_starting_energy(hands):
    sim = climber(bar(hands))
    play(sim, 0.1, push=(40, 90, 0))
    start = energies([sim.frame])[0]
    frames = play(sim, 6, limp=True)
    assert frames[-1].holds[:2] == hands
    assert np.abs(column(frames, "com_velocity")).max() > 0.5
    assert energies(frames).max() <= start
    assert frames[-1].energy.muscle_work == frames[0].energy.muscle_work


def test_a_fall_to_the_ground_is_all_booked_as_dissipated():
    sim = climber(ladder(hands=12, feet=8))
    start = energies([sim.frame])[0]
    frames = play(sim, 4, release=LIMBS, limp=True)
    assert (frames[-1].outcome, frames[-1].state) == ("fell", "ragdoll")
    assert frames[-1].energy.dissipated == pytest.approx(start - energies(frames)[-1], rel=0.02)


@pytest.mark.parametrize("push", [(60, 0, 0), (1000, 1000, 1000), (0, -1000, 0)])
def test_a_push_is_booked_as_external_work(push):
    energy = play(climber(ladder(hands=12, feet=8)), 1, push=push)[-1].energy
    assert energy.external_work > np.dot(push, push) / (2 * 70) / 4
    assert abs(energy.residual) < 0.05 * energy.external_work


@pytest.mark.parametrize("law", ["force", "core", "elastic", "reset"])
def test_a_comparison_law_is_booked_as_external_work(law):
    energy = play(climber(target(), drive__law=law), 3, shift=(0, 0.15, 0))[-1].energy
    assert energy.external_work > 50
    assert energy.spent == 0
    assert abs(energy.residual) < 0.05 * energy.external_work
