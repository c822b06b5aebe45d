"""Commands that are given one problem of a wall."""

import json
import shutil

import pytest

from samples import HOME_WALL


@pytest.fixture(autouse=True)
def garage(tmp_path):
    shutil.copy(HOME_WALL, tmp_path / "garage.toml")


def test_a_run_of_one_problem_is_recorded_and_verifies(climber):
    done = climber(
        "run", "garage.toml#project #2", "--seconds", "0.2", "--record", "a.replay", "--json"
    )
    assert json.loads(done.stdout)["wall"] == "Project #2"
    assert climber("replay", "a.replay", "--verify").returncode == 0


@pytest.mark.parametrize("command", ["run", "edit"])
def test_an_unknown_problem_gets_one_line_that_lists_the_known_ones(climber, command):
    done = climber(command, "garage.toml#Nope")
    (line,) = done.stderr.splitlines()
    assert line.endswith("unknown problem 'Nope'; choose from 'Warm-up', 'Project #2'")
    assert done.returncode != 0


def test_a_sweeps_own_file_runs_the_same_problem_again(climber, tmp_path):
    options = "--trial", "hold", "--seconds", "0.1", "--vary", "drive.budget=6", "--jobs", "1"
    assert climber("sweep", "garage.toml#Project #2", *options, "--out", "a").returncode == 0
    assert climber("sweep", "a/sweep.toml", "--jobs", "1", "--out", "b").returncode == 0
    assert '"Project #2","garage.project-2"' in (tmp_path / "b" / "runs.csv").read_text()
