"""Flags and sweep files, good and bad."""

import shutil

import numpy as np
import pytest

from climber import InputError, lab
from climber.lab.axes import read_axis
from climber.lab.sweeps.file import read_sweep_file
from samples import ROOT, SAVED_AS, WALL, edited

FILE = ROOT / "tests" / "fixtures" / "sweep-v1.toml"


@pytest.mark.parametrize(
    ("given", "values"),
    [
        ("0:0.3:4", (0, 0.1, 0.2, 0.3)),
        (" 100 : 1 : 3 : LOG ", (100, 10, 1)),
        ("[1, '2.5', 1e1,]", (1, 2.5, 10)),
        (np.arange(2), (0, 1)),
    ],
)
def test_values_are_lists_or_ranges_with_both_ends(given, values):
    assert read_axis("drive.budget", given) == values


def test_the_first_version_of_the_sweep_file_is_read():
    found = read_sweep_file(FILE)
    assert found["walls"] == ["ladder", WALL]
    assert (found["seeds"], found["settings"]["drive.coupling"]) == ((3, 7), 0.25)
    assert found["vary"] == {
        "drive.cancel_share": (0, 0.5, 1),
        "body.mass": (40, 60, 90),
        "fatigue.enabled": (True, False),
    }
    assert found["bisect"] == lab.Bisect(
        "drive.budget", 0.01, 10, log=True, until="sag<1e-2", tolerance=0.5
    )


@pytest.mark.parametrize("way", SAVED_AS)
def test_a_sweep_file_reads_the_same_however_it_was_saved(way, tmp_path):
    (tmp_path / "clean.toml").write_text(text := FILE.read_text("utf-8"), "utf-8")
    (tmp_path / "saved.toml").write_bytes(SAVED_AS[way](text.replace("[vary]", "[Vary]")))
    assert read_sweep_file(tmp_path / "saved.toml") == read_sweep_file(tmp_path / "clean.toml")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2", "line 1: format: version 2 needs a newer Climber"),
        ('"ladder"', '"lader"', "line 2: walls: unknown wall 'lader'; did you mean 'ladder'"),
        ("seeds", "seed", "line 5: unknown key 'seed'; did you mean 'seeds'"),
        ("0.25\n\n", "7\n\n", "line 11: drive.coupling: must be from 0 to 1"),
        ("to = 1,", "to = 2,", "line 14: drive.cancel_share: must be from 0 to 1, not 2"),
        ("count = 3 }", "step = 0.5 }", "line 14: .*unknown key 'step'"),
        ("from = 40", "from = 0", "line 15: .*must be above 0"),
        ("sag < 0.01", "__import__('os')", "line 23: bisect: until: a test is an outcome"),
    ],
)
def test_a_slip_in_a_sweep_file_is_told_by_its_line(old, new, cause, tmp_path):
    (tmp_path / "s.toml").write_text(edited(FILE, old, new), "utf-8")
    with pytest.raises(InputError, match=cause):
        read_sweep_file(tmp_path / "s.toml")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sweep ladder --vary drive.buget=1,2", "did you mean 'drive.budget'?"),
        ("sweep ladder --vary drive.budget", "such as drive.budget=6,12,24"),
        ("sweep ladder --vary drive.budget=1:2", "FROM:TO:COUNT"),
        ("sweep ladder --vary drive.budget=0:1:0.1", "how many values it has"),
        ("sweep ladder --vary drive.budget=1,nan", "finite"),
        ("sweep ladder --vary drive.budget=1,1.0", "1.0 is given twice"),
        ("sweep ladder --vary seed=1 --vary Seed=2", "varied twice"),
        ("sweep ladder --vary drive.budget=1:2:200 --seeds 9999", "the limit is 1,000,000"),
        ("sweep ladder --vary drive.law=mine", "--laws"),
        ("sweep ladder --vary drive.budget=1,2 --set drive.budget=3", "both set and varied"),
        ("sweep ladder --seeds 0", "seeds: must be from 1"),
        ("sweep ladder --plot spend", "did you mean 'spent'?"),
        ("sweep ladder --jobs 0", "--jobs: must be from 1"),
        ("sweep ladder --scheduler=", "needs an address"),
        ("sweep ladder --bisect drive.law=1:2", "cannot be bisected"),
        ("sweep ladder --bisect drive.budget=1:2 --vary drive.budget=3", "varied and bisected"),
        ("sweep ladder --until fell", "goes with --bisect"),
        ("sweep ladder --out runs.csv", "names a folder"),
        ("sweep ladder --out .", "sweep.toml would be overwritten"),
        ("sweep ladder --trial step --script s.jsonl", "not both"),
        ("sweep wall.toml", "there is no wall.jsonl beside it"),
        ("sweep rooftops --trial step", "starts on foot"),
        ("compare --vary drive.budget=1:9:9", "a comparison holds 8"),
        ("compare --case drive.budget=-1", "must be from 0"),
        ("compare --trial stop", "did you mean 'step'?"),
    ],
)
def test_bad_input_exits_2_with_one_line_and_writes_nothing(line, cause, command, tmp_path):
    shutil.copy(WALL, tmp_path / "wall.toml")
    shutil.copy(FILE, tmp_path / "sweep.toml")
    status, out, err = command(line)
    assert (status, out) == (2, "")
    (message,) = err.splitlines()
    assert cause in message
    assert sorted(path.name for path in tmp_path.iterdir()) == ["sweep.toml", "wall.toml"]


def test_the_documented_sweep_file_is_read(tmp_path):
    page = (ROOT / "docs" / "lab.md").read_text(encoding="utf-8")
    (tmp_path / "s.toml").write_text(page.split("```toml\n")[1].split("```")[0], "utf-8")
    assert read_sweep_file(tmp_path / "s.toml")["vary"]["drive.cancel_share"][1] == 0.2
