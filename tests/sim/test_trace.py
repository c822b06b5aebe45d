import csv
from dataclasses import replace

import pytest

from climber import Settings, Simulation, load_script, run
from climber.base.terms import KEYJOINTS, LIMBS
from climber.sim.trace import open_trace
from samples import SCRIPT, TRACE_HEADER


@pytest.fixture(scope="module")
def frames(sample_wall):
    with Simulation(sample_wall, Settings()) as simulation:
        return list(run(simulation, load_script(SCRIPT, sample_wall), seconds=1.5))


def written(frames, folder):
    with open_trace(folder / "trace.csv") as add:
        for frame in frames:
            add(frame)
    with (folder / "trace.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_trace_keeps_every_column_of_version_1(frames, tmp_path):
    assert set(TRACE_HEADER.read_text("utf-8").strip().split(",")) <= set(
        written(frames, tmp_path)[0]
    )


def test_a_trace_holds_each_frames_figures_exactly(frames, tmp_path):
    for frame, row in zip(frames, written(frames, tmp_path), strict=True):

        def vector(prefix, row=row):
            return [float(row[prefix + axis]) for axis in "xyz"]

        assert (float(row["t"]), row["state"]) == (frame.t, frame.state)
        assert float(row["heading"]) == frame.heading
        assert vector("com_") == list(frame.com)
        assert vector("com_v") == list(frame.com_velocity)
        assert vector("contact_f") == list(frame.contact_force)
        assert [float(row[name]) for name in frame.energy._fields] == list(frame.energy)
        assert [vector(f"{name}_") for name in KEYJOINTS] == frame.keyjoints.tolist()
        assert [vector(f"{name}_f") for name in LIMBS] == frame.hold_forces.tolist()
        assert tuple(row[f"{name}_hold"] or None for name in LIMBS) == frame.holds
        assert [float(row[f"{name}_reserve"]) for name in KEYJOINTS] == [*frame.keyjoint_reserves]
        assert float(row["trunk_reserve"]) == frame.trunk_reserve
        assert float(row["hip_twist"]) == frame.hip_twist
        for joules in ("budget", "cancel", "pursue", "work"):
            column = [float(row[f"{name}_{joules}"]) for name in KEYJOINTS]
            assert column == list(getattr(frame, joules))


def test_hold_ids_stay_text_and_never_become_formulas(frames, tmp_path):
    frame = replace(frames[0], holds=("=1+1", "-a", 'é, "x"', "007"))
    (row,) = written([frame], tmp_path)
    assert [row[f"{limb}_hold"] for limb in LIMBS] == ["'=1+1", "'-a", 'é, "x"', "007"]
    assert '"007"' in (tmp_path / "trace.csv").read_text(encoding="utf-8")
