"""A user's own URDF, through the commands and the lab."""

import csv
import json
import pickle

import bodies
import pytest

from climber import Settings, lab
from climber.lab.axes import read_axis
from climber.lab.scenario import make_scenario
from climber.lab.sweeps.plan import Plan
from climber.lab.sweeps.task import SweepTask

SHORT = "ladder --trial hold --seconds 0.1"
SWEEP = f"sweep {SHORT} --jobs 1 --plot none --out out"
GRADE = "grade ladder --seconds 1 --jobs 1 --out out"


def write_urdf(path, arms=1.08, encoding="utf-8"):
    """It has the shipped body's hinges, so nothing is compiled for it."""
    robot = bodies.shipped()
    bodies.lengthen(robot, "upper_arm", "elbow", arms)
    path.write_text(bodies.text(robot) + "<!-- Größe -->", encoding)
    return path


@pytest.fixture(autouse=True)
def urdf(tmp_path):
    return write_urdf(tmp_path / "own.urdf")


def rows(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


@pytest.mark.parametrize("line", [SWEEP, GRADE], ids=["sweep", "grade"])
def test_an_edit_to_it_stops_a_resume(command, urdf, line):
    for _ in range(2):
        assert command(f"{line} --set body.model=own.urdf")[0] == 0
    write_urdf(urdf, arms=1.1)
    status, _, err = command(f"{line} --set body.model=own.urdf")
    assert status == 2
    assert "differs in its urdfs" in err


def test_a_sweep_varies_it_and_its_file_names_it_from_its_own_folder(command, urdf, tmp_path):
    assert command(f"{SWEEP} --vary body.model=rigid,own.urdf")[0] == 0
    usual, own = rows(tmp_path / "out" / "runs.csv")
    assert (usual["body.model"], own["body.model"]) == ("rigid", str(urdf))
    assert usual["peak_hand_load"] != own["peak_hand_load"]
    assert '["rigid", "../own.urdf"]' in (tmp_path / "out" / "sweep.toml").read_text("utf-8")
    assert json.loads(command("sweep out/sweep.toml --out out --json")[1])["resumed"] == 2


def test_a_worker_needs_no_file_for_a_varied_one(urdf):
    axes = {"body.model": read_axis("body.model", ["rigid", urdf]), "seed": (0,)}
    plan = Plan((make_scenario("ladder", "hold", None, 0.1),), Settings(), axes, None)
    _, job = plan.points()
    wanted = lab.compare(cases=[{"body.model": urdf}], trial="hold", seconds=0.1).rows[0]
    urdf.unlink()
    sent = pickle.loads(pickle.dumps(SweepTask(plan)))
    assert sent(json.loads(json.dumps(job)))["peak_hand_load"] == wanted["peak_hand_load"]


def test_thresholds_over_urdfs_go_into_parquet(command, urdf, tmp_path):
    parquet = pytest.importorskip("pyarrow.parquet")
    search = "--bisect drive.budget=1:24 --table parquet"
    assert command(f"{SWEEP} --vary body.model=own.urdf {search}")[0] == 0
    table = parquet.read_table(tmp_path / "out" / "thresholds.parquet")
    assert table["body.model"].to_pylist() == [str(urdf)]


def test_a_colon_in_its_path_is_not_a_range():
    with pytest.raises(ValueError, match="cannot read this URDF"):
        read_axis("body.model", "rigid,Q:/missing.urdf")


@pytest.mark.parametrize(
    "line",
    [
        "run ladder --seconds 0 --set body.model=own.urdf",
        "run ladder --seconds 0 --script s.jsonl",
        f"{SWEEP} --vary body.model=own.urdf",
        "sweep s.toml --jobs 1",
    ],
)
def test_encoding_applies_to_it(command, urdf, tmp_path, line):
    write_urdf(urdf, encoding="cp1252")
    (tmp_path / "s.jsonl").write_text('{"format": 1, "settings": {"body.model": "own.urdf"}}')
    sweep = 'walls = "ladder"\nseconds = 0\nplot = []\nvary.body.model = ["own.urdf"]'
    (tmp_path / "s.toml").write_text(sweep)
    assert "--encoding" in command(line)[2]
    assert command(f"{line} --encoding cp1252")[0] == 0


@pytest.mark.parametrize("where", ["vary", "cases", "settings"])
def test_a_comparison_reads_it_in_an_encoding_and_labels_it_by_its_name(urdf, where):
    write_urdf(urdf, encoding="cp1252")
    arguments = {
        "vary": {"vary": {"body.model": [urdf]}},
        "cases": {"cases": [{"body.model": urdf}]},
        "settings": {"cases": [{}], "settings": {"body.model": urdf}},
    }
    (row,) = lab.compare(seconds=0.05, encoding="cp1252", **arguments[where]).rows
    assert row["body.model"] == str(urdf)
    assert row["case"] == ("default" if where == "settings" else "own.urdf")


def test_not_even_force_replaces_it(command):
    status, _, err = command("run ladder --set body.model=own.urdf --trace own.urdf --force")
    assert status == 2
    assert "one of this command's inputs" in err


def make_older(path):
    """Make a journal look like that of a release that had no ``body.model``."""
    first, *entries = path.read_text("utf-8").splitlines(keepends=True)
    header = json.loads(first)
    identity = header["identity"]
    del identity.get("settings", identity)["body.model"]
    if "versions" in identity:
        identity["versions"]["climber"] = "0.0.9"
    else:
        identity["the version of climber"] = "0.0.9"
    path.write_text("".join([json.dumps(header), "\n", *entries]), "utf-8")


def test_an_older_releases_runs_are_not_passed_off_as_its_runs(command, tmp_path):
    assert command(SWEEP)[0] == 0
    make_older(tmp_path / "out" / "journal.jsonl")
    assert json.loads(command(f"{SWEEP} --json")[1])["resumed"] == 1
    assert json.loads(command(f"{SWEEP} --json --set body.model=own.urdf")[1])["resumed"] == 0


def test_an_older_releases_grades_are_set_aside_though_they_lack_the_setting(command, tmp_path):
    assert command(GRADE)[0] == 0
    make_older(tmp_path / "out" / "grades.jsonl")
    assert command(GRADE)[0] == 0
    assert (tmp_path / "out" / "grades.earlier.jsonl").exists()
