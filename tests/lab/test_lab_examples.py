import re

from experiments import python, read_csv

from samples import ROOT


def test_the_budget_study_finds_a_threshold_and_the_cost_of_a_weak_shoulder(tmp_path):
    out = python(tmp_path, ROOT / "examples" / "budget_study.py", "--quick")
    tops, fails = map(float, re.search(r"tops on (\S+) J, and not on (\S+) J", out).groups())
    assert 0.25 < fails < tops <= 24
    weak, whole = read_csv(tmp_path / "budget_study/shoulder/runs.csv")
    assert (weak["topped"], whole["topped"]) == ("0", "1")
    assert (tmp_path / "budget_study/shoulder/lag.pdf").exists()


def test_the_custom_law_is_compared_and_swept(tmp_path):
    out = python(tmp_path, ROOT / "examples" / "custom_law.py", "--quick")
    assert re.search(r"^damped +no fault$", out, re.MULTILINE)
    rows = read_csv(tmp_path / "custom_law/swept/runs.csv")
    assert [(row["drive.law"], row["error"]) for row in rows] == [("joule", ""), ("damped", "")] * 2
    assert rows[2]["arrival"] != rows[3]["arrival"]


def test_both_bodies_find_their_own_way_up(tmp_path):
    out = python(tmp_path, ROOT / "examples" / "compare_bodies.py", "--quick")
    assert re.findall(r"^(\w+) at 0 degrees, seed 0: topped", out, re.M) == ["human", "rigid"]


def test_a_fatigue_model_travels_to_the_workers_and_tires_the_climber_otherwise(tmp_path):
    python(tmp_path, ROOT / "examples" / "own_fatigue.py", "--quick")
    rows = read_csv(tmp_path / "own_fatigue/runs.csv")
    assert [row["fatigue.model"] for row in rows] == ["critical_force", "motor_units"] * 2
    _, upright, usual, steep = (float(row["least_reserve"]) for row in rows)
    assert usual != steep < upright < 1
