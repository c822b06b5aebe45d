"""The solve trial, the wall settings as axes, and why a run ended badly."""

import pytest
from experiments import read_csv

from climber import InputError, Settings, lab, load_wall
from climber.lab.scenario import make_scenario
from climber.lab.sweeps.file import read_sweep_file
from climber.sim.scripts.reader import parse_script


def test_the_solver_goes_where_the_script_is_stuck_and_both_are_lines_of_one_plot(tmp_path):
    vary = {"wall.overhang": "0,5", "body.missing": ["right_foot"]}
    done = lab.sweep("ladder", vary, trial="climb,solve", out=tmp_path, plot="highest", jobs=1)
    rows = read_csv(tmp_path / "runs.csv")
    assert [(row["trial"], row["outcome"], row["body.missing"]) for row in rows] == [
        *[("climb", "unfinished", "right_foot")] * 2,
        *[("solve", "topped", "right_foot")] * 2,
    ]
    assert "got stuck" in rows[0]["cause"]
    assert "no right foot" in done.causes[0]
    assert rows[2]["cause"] == ""
    assert 4 < float(rows[2]["mets"]) < 20
    assert (done.notes, (tmp_path / "highest.png").exists()) == ((), True)
    again = lab.sweep(out=tmp_path, **read_sweep_file(tmp_path / "sweep.toml"))
    assert again.resumed == 4
    with pytest.raises(InputError, match="scripts"):
        lab.sweep("ladder", vary, trial="climb,hold", out=tmp_path)


def test_a_fall_is_put_down_to_its_first_slip_or_to_letting_go():
    slipped = lab.compare("overhang", cases=[{"wall.hold_size": 0.05}], trial="climb").rows[0]
    assert (slipped["outcome"], "The fall began at" in slipped["cause"]) == ("fell", True)
    wall = load_wall("overhang")
    lines = (f'{{"t": 0.5, "release": "{side}_hand"}}' for side in ("left", "right"))
    script = parse_script("\n".join(lines), wall)
    (dropped,) = lab.compare(wall, cases=[{}], script=script).rows
    assert dropped["cause"] == "The last hand let go at 0.5 s, and caught nothing."


def test_a_course_has_no_solve_trial(tmp_path):
    with pytest.raises(InputError, match="no solve trial"):
        lab.sweep("gaps", trial="solve", out=tmp_path)


def test_every_trial_of_a_wall_has_the_climber_that_its_script_names(tmp_path):
    done = lab.sweep("egyptian", trial="climb,hold", seconds=0.1, out=tmp_path, plot="none", jobs=1)
    assert [row["body.profile"] for row in done.rows()] == ["elite_male"] * 2
    solving = make_scenario(load_wall("egyptian"), "solve", None, None)
    assert solving.settings(Settings(), {}).body.profile == "elite_male"


def test_a_climb_that_is_cut_short_says_so():
    (row,) = lab.compare("ladder", cases=[{}], trial="climb", seconds=0.5).rows
    assert row["cause"] == "The time ran out at 0.5 s, short of the top."


def test_a_run_on_foot_has_no_metabolic_figure():
    (row,) = lab.compare("gaps", cases=[{}], trial="climb", seconds=1).rows
    assert (row["metabolic"], row["mets"]) == (None, None)
