"""Users' grip and fatigue models, and what a law is told besides the keyjoints."""

import numpy as np
import pytest

from climber import InputError, Settings, Simulation, lab, load_wall, run
from climber.solver.solving import solve_repeatably


def simulation_with(**changes):
    changes = {key.replace("_", "."): value for key, value in changes.items()}
    return Simulation(load_wall("ladder"), Settings().override(changes))


def test_a_law_gets_the_time_and_the_joints_and_a_snapshot_keeps_its_memory():
    told = []

    @lab.law
    def counting(state):
        state.memory.setdefault("times", []).append(state.t)
        told.append((len(state.memory["times"]), state.t, state.joints))
        return -state.velocities - lab.FALL + state.offsets

    with simulation_with(drive_law="counting") as simulation:
        for _ in range(3):
            frame = simulation.step()
        snapshot = simulation.snapshot()
        simulation.step()
        simulation.step()
        simulation.restore(snapshot)
        simulation.step()
        count, t, joints = told[-1]
        assert (count, t, joints.names) == (4, pytest.approx(frame.t), frame.joint_names)
        assert (joints.angles == frame.joint_angles).all()
        assert (joints.torques == frame.joint_torques).all()
        simulation.reset()
        simulation.step()
    assert told[-1][:2] == (1, 0)


def test_a_fatigue_model_sets_the_reserves_and_so_the_grip():
    @lab.fatigue_model(name="clock")
    def _(state):
        state.memory["ticks"] = state.memory.get("ticks", 0) + 1
        assert state.efforts.shape == (7,)
        return np.full(7, 1 - state.memory["ticks"] / 60)

    with simulation_with(fatigue_model="clock") as simulation:
        *_, last = run(simulation, seconds=0.5)
    assert [*last.reserves, *last.keyjoint_reserves, last.trunk_reserve] == [0.5] * 7
    with simulation_with() as simulation:
        *_, fresh = run(simulation, seconds=0.5)
    assert last.capacities[0] < 0.7 * fresh.capacities[0]


def test_models_that_return_the_usual_figures_change_nothing():
    lab.fatigue_model(lambda state: state.usual, name="same")
    lab.grip_model(lambda contact: contact.usual, name="same")
    lasts = []
    for changes in ({}, {"fatigue_model": "same", "grip_model": "same"}):
        with simulation_with(**changes) as simulation:
            *_, last = run(simulation, seconds=0.5)
            lasts.append(np.concatenate([last.com, last.capacities, last.keyjoint_reserves]))
    assert lasts[0] == pytest.approx(lasts[1], rel=1e-9)


def test_a_grip_model_decides_what_a_limb_holds_for_the_solver_too():
    @lab.grip_model
    def greasy(contact):
        return contact.usual * (0.01 if contact.use == "hand" else 1)

    with simulation_with(grip_model="greasy") as simulation:
        frames = list(run(simulation, seconds=1))
        assert {e.limb for f in frames for e in f.events if e.kind == "slip"} >= {"left_hand"}
        assert not solve_repeatably(load_wall("dyno"), simulation.settings).solved


@pytest.mark.parametrize("kind", ["grip", "fatigue"])
@pytest.mark.parametrize(
    ("function", "words"),
    [
        (lambda state: 1 / 0, "raised ZeroDivisionError"),
        (lambda state: 0.5, "as an array of shape"),
        (lambda state: state.usual * np.nan, "NaN"),
    ],
)
def test_a_faulty_model_is_named_with_its_fault(kind, function, words):
    getattr(lab, f"{kind}_model")(function, name="faulty")
    with pytest.raises(InputError, match=f"{kind} model 'faulty' .*{words}"):  # noqa: SIM117
        with simulation_with(**{f"{kind}_model": "faulty"}) as simulation:
            simulation.step()


def test_a_model_is_refused_until_it_is_declared_and_may_not_take_a_built_in_name():
    with pytest.raises(InputError, match="--laws"):
        Settings().override({"grip.model": "mine"})
    with pytest.raises(InputError, match="built-in"):
        lab.fatigue_model(lambda state: state.usual, name="critical_force")


def test_a_memory_that_cannot_be_copied_is_named():
    @lab.fatigue_model
    def lazy(state):
        state.memory["numbers"] = (n for n in range(3))
        return state.usual

    with simulation_with(fatigue_model="lazy") as simulation:
        simulation.step()
        with pytest.raises(InputError, match="memory of fatigue model 'lazy' cannot be copied"):
            simulation.snapshot()
