"""Joint power, metabolic cost and the number of physics steps."""

import audit
import numpy as np
import pytest

from climber import Settings, Simulation, load_script, load_wall, run
from climber.base.terms import TICK
from climber.body.metabolism import cost_at_speed, metabolic_power
from climber.energy.ledger import MET
from climber.sim.trace import trace_row
from samples import ROOT


def climbed(name, seconds=None, **changes):
    wall = load_wall(name)
    script = load_script(ROOT / "walls" / f"{name}.jsonl", wall)
    with Simulation(wall, script.settings.override(changes)) as simulation:
        return list(run(simulation, script, seconds))


@pytest.fixture(scope="module")
def dyno():
    return climbed("dyno")


def test_the_traces_powers_add_up_to_the_muscle_work(dyno):
    rows = list(map(trace_row, dyno))
    powers = [name for name in rows[0] if name.endswith("_power")]
    assert len(powers) == 23 + 2
    assert {"spine_flex_angle", "left_shrug_torque"} < rows[0].keys()
    work = TICK * np.cumsum([sum(row[name] for name in powers) for row in rows])
    assert work == pytest.approx([row["muscle_work"] for row in rows], abs=1e-6)
    assert work[-1] > 500


def test_a_muscle_pays_to_hold_still_less_to_lengthen_and_more_than_its_work_to_shorten():
    model = Settings().body.make_model()
    knee = model.bend_hinges[2]
    still, lengthening, shortening = (metabolic_power(model, knee, -50, w) for w in (0, 2, -4))
    assert still == pytest.approx(0.054 * 50 * model.top_rates[knee, 0])
    assert 0 < lengthening < still
    assert 0.2 < 50 * 4 / shortening < 0.5
    assert metabolic_power(model, knee, 0, 3) == 0
    assert min(map(cost_at_speed, np.linspace(-1, 1, 201))) > 0


def test_the_metabolic_energy_never_falls_and_far_exceeds_the_work(dyno):
    energy = np.array([frame.energy.metabolic for frame in dyno])
    assert energy[0] == 0
    assert np.diff(energy).min() >= MET * 50 * TICK
    assert energy[-1] > 3 * dyno[-1].energy.muscle_work


def test_standing_costs_one_met():
    with Simulation(load_wall("gaps")) as simulation:
        *_, last = run(simulation, seconds=0.5)
    assert last.energy.metabolic == pytest.approx(1.162 * 70 * 0.5, rel=1e-3)


@pytest.fixture(scope="module")
def usual_and_finer():
    return [climbed("ladder", 4, **{"physics.steps": steps}) for steps in (4, 16)]


def test_more_physics_steps_change_the_work_little_and_shrink_the_residual(usual_and_finer):
    usual, finer = (frames[-1].energy for frames in usual_and_finer)
    assert finer.muscle_work == pytest.approx(usual.muscle_work, rel=0.03)
    assert finer.metabolic == pytest.approx(usual.metabolic, rel=0.03)
    assert abs(finer.residual) < abs(usual.residual) / 2


def test_torque_times_turn_converges_on_the_muscle_work(usual_and_finer):
    usual, finer = (
        audit.torque_times_turn(frames) / frames[-1].energy.muscle_work - 1
        for frames in usual_and_finer
    )
    assert 0 < finer < usual / 3 < 0.02
