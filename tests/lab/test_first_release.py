"""What 0.1.0 stored was made with the body `rigid`, and with that release's profile figures."""

import json
import shutil

import pytest
from experiments import read_csv

from climber import Settings, load_replay
from climber.jobs.existing_journal import must_set_aside
from climber.sim.replay.container import pack, records
from samples import ROOT, WALL

FIXTURES = ROOT / "tests" / "fixtures"
REPLAY = FIXTURES / "replay-v1.replay"
SWEEP = "sweep wall-v1.toml --trial hold --seconds 0.1 --vary drive.budget=6,12 --out s"
SLAB_SWEEP = "sweep slab --seconds 0.1 --vary drive.budget=6,12 --out s"
QUICKLY = "--jobs 1 --plot none"


@pytest.fixture
def folder(tmp_path):
    shutil.copy(WALL, tmp_path)
    return shutil.copytree(FIXTURES / "sweep-folder-v1", tmp_path / "s")


def bodies_in(folder):
    rows = read_csv(folder / "runs.csv")
    return {(row["body.model"], float(row["body.endurance"])) for row in rows}


def test_a_replay_has_that_body_and_its_figures():
    for take in load_replay(REPLAY).takes:
        for tick in (0, -1):
            body = take.settings(tick).body
            assert (body.model, body.endurance) == ("rigid", 36)


def test_a_replay_is_listed_with_that_body(command, tmp_path):
    assert "on the body rigid" in command(f"replay {REPLAY} --to 0 --out a.png")[1]


def test_a_replay_under_another_profile_takes_its_figures_of_that_time(command, tmp_path):
    lines = [each.record for each in records(REPLAY.read_bytes())]
    first_ticks = [line["kind"] for line in lines].index("ticks")
    lines[first_ticks - 1]["settings"]["body.mass"] = 61.0
    (tmp_path / "r").write_bytes(b"".join(map(pack, lines[: first_ticks + 1])))
    out = command("replay r --set body.profile=elite_male --json")[1]
    settings = json.loads(out)["takes"][0]["settings"]
    names = ("model", "fingers", "endurance", "mass")
    assert [settings[f"body.{name}"] for name in names] == ["rigid", 1.15, 45, 61]


@pytest.mark.parametrize("line", [SWEEP, "sweep s/sweep.toml --out s"])
def test_a_finished_sweep_is_tabled_under_that_body(command, folder, line):
    out = command(f"{line} {QUICKLY}")[1]
    assert "2 from before" in out
    assert "on the body rigid" in out
    assert bodies_in(folder) == {("rigid", 36)}


def test_its_runs_are_not_tabled_under_a_body_that_is_asked_for(command, folder):
    out = command(f"{SWEEP} {QUICKLY} --set body.model=human --json")[1]
    assert json.loads(out)["resumed"] == 0
    assert bodies_in(folder) == {("human", Settings().body.endurance)}


def test_a_sweep_file_runs_that_body_and_so_does_the_file_that_it_writes(command, folder):
    profiles = "--vary body.profile=beginner_male,elite_male --set drive.budget=6"
    assert command(f"sweep s/sweep.toml --out a {profiles} {QUICKLY}")[0] == 0
    assert command(f"sweep a/sweep.toml --out b {QUICKLY}")[0] == 0
    for name in "ab":
        assert bodies_in(folder.with_name(name)) == {("rigid", 30), ("rigid", 45)}


@pytest.fixture
def slab_folder(tmp_path):
    """A sweep of a shipped climb, by a script that is no longer shipped."""
    return shutil.copytree(FIXTURES / "sweep-folder-v1-slab", tmp_path / "s")


@pytest.mark.parametrize("line", [SLAB_SWEEP, "sweep s/sweep.toml --out s"])
def test_a_finished_sweep_of_a_shipped_climb_is_tabled_whole(command, slab_folder, line):
    rows = read_csv(slab_folder / "runs.csv")
    status, out, err = command(f"{line} {QUICKLY}")
    assert status == 0, err
    assert "2 from before" in out
    for old, new in zip(rows, read_csv(slab_folder / "runs.csv"), strict=True):
        assert old.items() <= new.items()


def test_a_stopped_sweep_of_a_shipped_climb_is_set_aside_and_run_again(command, slab_folder):
    journal = slab_folder / "journal.jsonl"
    journal.write_bytes(stopped := b"".join(journal.read_bytes().splitlines(True)[:-1]))
    assert json.loads(command(f"{SLAB_SWEEP} {QUICKLY} --json")[1])["resumed"] == 0
    assert (slab_folder / "journal.earlier.jsonl").read_bytes() == stopped
    assert "2 from before" in command(f"{SLAB_SWEEP} {QUICKLY}")[1]


@pytest.mark.parametrize("line", [f"{SLAB_SWEEP} --trial hold", SLAB_SWEEP.replace("slab", "gale")])
def test_its_runs_are_not_taken_for_those_of_another_trial_or_wall(command, slab_folder, line):
    status, _, err = command(f"{line} {QUICKLY}")
    assert status == 2
    assert "a different sweep" in err


def test_a_journal_of_grades_is_set_aside_though_its_profile_has_changed(tmp_path):
    stored = json.loads((FIXTURES / "comparison-v1.json").read_text("utf-8"))
    identity = {"settings": stored["cases"][0]["settings"], "versions": stored["versions"]}
    (path := tmp_path / "grades.jsonl").write_text(
        json.dumps({"format": 1, "identity": identity}) + "\n", "utf-8"
    )
    assert must_set_aside(path, {"settings": Settings().flat()}, force=False)
