import json
import shutil
from dataclasses import replace

import psutil
import pyarrow.parquet
import pytest
from experiments import interrupt, kill, posix, python, read_csv, start, wait_for
from PIL import Image

from climber import InputError, Settings, Simulation, lab, load_script, load_wall, run
from climber.base.source_digest import source_digest
from climber.jobs.versions import source_files
from climber.lab.measures import measure
from climber.lab.provenance import MEASURING_CODE, software
from climber.lab.scenario import make_scenario
from climber.lab.sweeps.plan import Plan
from climber.lab.sweeps.task import SweepTask
from samples import ROOT, SCRIPT, WALL

GATED = """
import os, time
from climber import lab

@lab.law
def gated(state):
    while state.budgets.max() > 50 and os.path.exists("gate"):
        open(f"waiting-{os.getpid()}", "w").close()
        time.sleep(0.05)
    return 2 * state.offsets - state.velocities / 2 - lab.FALL
"""


def test_a_sweep_writes_a_row_for_each_run_and_a_file_that_runs_it_again(command, tmp_path):
    shutil.copy(WALL, tmp_path / "mine.toml")
    status, out, err = command(
        "sweep gale mine.toml --trial hold --seconds 0.2 --seeds 2 --json --plot sag --jobs 2 "
        "--vary drive.budget=0.1:10:3:log --vary drive.cancel_share=0:1:2 --set body.mass=60"
    )
    assert (status, json.loads(out)["outcomes"]) == (0, {"unfinished": 24})
    assert "24/24" in err
    rows = read_csv(tmp_path / "sweep" / "runs.csv")
    assert set((ROOT / "tests/fixtures/runs-v1.csv").read_text("utf-8").strip().split(",")) <= set(
        rows[0]
    )
    keys = ("wall_file", "seed", "drive.budget", "drive.cancel_share")
    assert [tuple(row[key] for key in keys) for row in rows] == [
        (wall, seed, budget, share)
        for wall in ("gale", "mine")
        for seed in "01"
        for budget in ("0.1", "1.0", "10.0")
        for share in ("0.0", "1.0")
    ]
    assert {row["body.mass"] for row in rows} == {"60.0"}
    assert float(rows[0]["sag"]) > 0.01 > float(rows[4]["sag"])  # too weak to hold still
    assert rows[0]["distance"] != rows[6]["distance"]  # other gusts
    assert Image.open(tmp_path / "sweep" / "sag.png").width > 2000

    status, _, err = command("sweep sweep/sweep.toml --out again --jobs 1 --plot none")
    assert (status, "may differ" in err) == (0, False)
    assert (tmp_path / "again/runs.csv").read_bytes() == (tmp_path / "sweep/runs.csv").read_bytes()


def test_a_row_does_not_depend_on_what_its_worker_ran_before():
    scenario = make_scenario("pendant", None, None, 3)
    changes = [
        {"drive.budget": 0},
        {"drive.law": "reset"},
        {"drive.budget": 5},
        {"drive.budget": 0},
    ]
    worker = SweepTask(Plan((scenario,), Settings(), {"seed": (0,)}, None))
    for change in changes:
        with Simulation(scenario.wall, Settings().override(change)) as fresh:
            alone = measure(scenario.run(fresh), fresh.settings.body)
        assert worker({"wall": 0, "set": change}) == alone


@pytest.mark.parametrize("stop", [pytest.param(interrupt, marks=posix), kill])
def test_a_stopped_sweep_leaves_no_worker_and_resumes_with_no_run_lost_or_repeated(stop, tmp_path):
    (tmp_path / "laws.py").write_text(GATED, "utf-8")
    (tmp_path / "gate").touch()
    line = "-m climber sweep ladder --laws laws.py --set drive.law=gated --seconds 0.1 --plot none"
    line = [*line.split(), "--vary", "drive.budget=1,2,3,100,4,5", "--jobs", "1", "--json"]
    with start(tmp_path, *line) as process:
        try:
            wait_for(lambda: list(tmp_path.glob("waiting-*")) or process.poll() is not None)
            (waiting,) = tmp_path.glob("waiting-*")
            worker = psutil.Process(int(waiting.name.removeprefix("waiting-")))
            stop(process)
            _, err = process.communicate(timeout=60)  # which the worker's stderr would hold up
        finally:
            process.kill()
    assert "Traceback" not in err
    wait_for(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE, 60)
    assert not (tmp_path / "sweep" / "runs.csv").exists()

    (tmp_path / "gate").unlink()
    assert json.loads(python(tmp_path, *line))["resumed"] == 3
    entries = (tmp_path / "sweep" / "journal.jsonl").read_text("utf-8").splitlines()[1:]
    assert [json.loads(entry)["key"] for entry in entries] == list(range(6))
    assert [row["error"] for row in read_csv(tmp_path / "sweep" / "runs.csv")] == [""] * 6


def test_a_different_sweep_is_refused_by_what_differs_and_the_same_one_is_not_run_again(tmp_path):
    def declare(gain):
        lab.law(lambda state: gain * state.offsets - lab.FALL, name="mine")

    wall = load_wall(WALL)
    usual = {"walls": wall, "vary": {"drive.law": ["joule", "mine"]}, "script": SCRIPT}
    usual |= {"seconds": 0.1, "out": tmp_path, "plot": [], "progress": False, "jobs": 1}
    declare(1)
    lab.sweep(**usual)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for change, named in (
        ({"vary": {"drive.law": ["mine", "joule"]}}, "drive.law"),
        ({"settings": Settings().override({"body.mass": 71})}, "body.mass"),
        ({"walls": replace(wall, route=replace(wall.route, finish_seconds=2))}, "its walls"),
        ({"script": None, "trial": "hold"}, "its scripts"),
        ({"seconds": 0.2}, "its seconds"),
        ({"seeds": 2}, "seed"),
    ):
        with pytest.raises(InputError, match=f"different sweep, which differs in {named};"):
            lab.sweep(**usual | change)
    declare(2)
    with pytest.raises(InputError, match="differs in its law mine;"):
        lab.sweep(**usual)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    declare(1)
    moved = shutil.copy(WALL, tmp_path / "moved.toml")
    assert lab.sweep(**usual | {"walls": moved, "jobs": 2}).resumed == 2


def test_bisection_brackets_the_least_budget_that_tops(command, tmp_path):
    status, out, _ = command(
        "sweep dyno --bisect drive.budget=2:24 --tolerance 3 --vary drive.law=joule,force --json"
    )
    joule, force = json.loads(out)["thresholds"]
    assert (status, joule["finding"], force["finding"]) == (0, "above", "never")
    assert 0 < joule["threshold"] - joule["fails_at"] <= 3
    wall = load_wall("dyno")
    for key, tops in (("threshold", True), ("fails_at", False)):
        with Simulation(wall, Settings().override({"drive.budget": joule[key]})) as simulation:
            *_, last = run(simulation, load_script(ROOT / "walls" / "dyno.jsonl", wall))
        assert (last.outcome == "topped") == tops
    assert [row["search"] for row in read_csv(tmp_path / "sweep/runs.csv")] == [*"0000011"]
    assert len(read_csv(tmp_path / "sweep/thresholds.csv")) == 2


def test_bisection_finds_a_greatest_value_on_foot(tmp_path):
    (tmp_path / "run.jsonl").write_text('{"t": 0, "move": [0, 1]}')
    search = lab.Bisect("motor.acceleration", 0.5, 8, until="top_speed < 1.4", tolerance=0.25)
    done = lab.sweep(
        "rooftops",
        bisect=search,
        script=tmp_path / "run.jsonl",
        seconds=0.7,
        out=tmp_path / "out",
        jobs=1,
        plot="top_speed",
    )
    (found,) = done.thresholds
    assert found["finding"] == "below"
    assert found["threshold"] == pytest.approx(1.4 / 0.7, abs=0.5)
    assert found["threshold"] < found["fails_at"]


def test_failed_runs_are_rows_and_names_stay_text_in_both_formats(tmp_path):
    lab.law(lambda state: 1 / 0, name="broken")
    names = ["=1+1", "<script>", "@SUM(A1)", '-2,"$x^$"', "_岩"]
    walls = [replace(load_wall(WALL), name=name) for name in names]
    usual = {"trial": "hold", "seconds": 0.05, "out": tmp_path, "jobs": 1}
    done = lab.sweep(walls, {"drive.law": ["joule", "broken"]}, plot="spent", **usual)
    assert done.outcomes == {"unfinished": 5, "error": 5}
    assert done.errors[0].startswith(
        "law 'broken' raised ZeroDivisionError: division by zero (test_"
    )
    assert (tmp_path / "spent.pdf").exists()
    cells = [row["wall"] for row in read_csv(tmp_path / "runs.csv")[::2]]
    assert cells == ["'=1+1", "<script>", "'@SUM(A1)", '\'-2,"$x^$"', "_岩"]

    done = lab.sweep(walls, {"drive.law": ["joule", "broken"]}, plot=[], table="parquet", **usual)
    stored = pyarrow.parquet.read_table(done.files[0]).to_pylist()
    assert stored == [row | {"body.missing": "none", "format": 1} for row in done.rows()]
    assert [row["wall"] for row in stored[::2]] == names
    assert (stored[1]["outcome"], stored[1]["spent"], stored[0]["error"]) == ("error", None, None)


def test_the_source_digest_covers_the_code_of_a_run_and_nothing_that_only_shows_it():
    package = ROOT / "climber"
    files = source_files(*MEASURING_CODE)
    assert software()["source"] == source_digest(*files)
    assert any(file.suffix == ".urdf" for file in files)
    covered = {file.relative_to(package) for file in files if file.suffix == ".py"}
    simulation = {"base", "energy", "wall", "physics", "body", "control", "movement", "sim"}
    assert {file.parts[0] for file in covered} == {*simulation, "lab"}
    names = {file.as_posix() for file in covered}
    assert {"energy/laws.py", "sim/simulation.py", "lab/measures.py"} <= names
    assert not [name for name in names if "plot" in name or name.startswith("sim/replay/")]


def test_a_comment_in_a_script_that_waits_does_not_make_another_sweep(tmp_path):
    def identity(text):
        (tmp_path / "s.jsonl").write_text(text, "utf-8")
        scenario = make_scenario("ladder", None, tmp_path / "s.jsonl", 1)
        return Plan((scenario,), Settings(), {"seed": (0,)}, None).identity()

    lines = '{"t": 0, "shift": [0, 0.1]}\n{"wait": 0.1, "shift": [0, 0.1]}'
    assert identity(f"# A comment.\n{lines}") == identity(lines)
    assert identity(lines.replace('"wait"', '"after"')) != identity(lines)
