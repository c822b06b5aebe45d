import json
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr

from climber import Settings, Simulation, load_wall
from climber.base.errors import InputError
from climber.boards.fitting.ease import read_ease
from climber.boards.fitting.grip_fit import grip_for, set_aside
from climber.boards.geometry.grips import moonboard_2016, read_grips
from climber.boards.geometry.moonboard import moonboard
from climber.boards.problem import Problem
from climber.cli.main import main
from climber.solver import grade
from climber.solver.grading import grader
from climber.solver.grading.grader import UNSOLVED, linked_strength
from climber.solver.grading.scale import reference_settings
from climber.wall.format.writer import write_wall
from climber.wall.grades import FONT, step

PROBLEM = Problem("Short", ("F5",), ("E7",), ("G9",))


def board_wall(quality=0.0, angle=30):
    return moonboard(dict.fromkeys(moonboard_2016(), grip_for(quality))).wall(PROBLEM, angle)


@pytest.fixture(scope="module")
def usual():
    return grade(board_wall())


def test_a_steeper_wall_and_smaller_holds_each_grade_harder(usual):
    assert grade(board_wall(angle=5)).difficulty < usual.difficulty
    smaller = grade(board_wall(quality=-0.5))
    assert smaller.difficulty > 1.3 * usual.difficulty
    assert step(smaller.grade) > step(usual.grade)
    assert " mm" in smaller.crux


def test_the_crux_is_the_move_that_takes_the_most(usual):
    assert f"takes fingers of {max(usual.needs):.2f}" in usual.crux
    assert max(usual.needs) <= usual.fingers < reference_settings().body.fingers


def test_a_crux_that_is_a_match_names_its_hold_once():
    matched = Problem("Match", ("F5",), (), ("E7",))
    grips = dict.fromkeys(moonboard_2016(), grip_for(0.5)) | {"E7": grip_for(-0.5)}
    assert re.match(
        r"\w+ hand to match on \w+ E7 takes", grade(moonboard(grips).wall(matched, 10)).crux
    )


def test_the_command_ignores_the_listed_grade_and_minds_the_climbers_strength(
    usual, tmp_path, capsys
):
    write_wall(replace(board_wall(), grade="8C", name="=1+1"), tmp_path / "a.toml")
    arguments = ["grade", str(tmp_path), "rooftops", "--set", "body.fingers=0.47", "--jobs", "1"]
    assert main([*arguments, "--json"]) == 0
    board, course = json.loads(capsys.readouterr().out)["walls"]
    assert (board["name"], board["file"]) == ("=1+1", str(tmp_path / "a.toml"))
    assert board["grade"] == usual.grade
    assert board["difficulty"] == pytest.approx(2 * usual.difficulty)
    assert (course["grade"], course["difficulty"]) == (None, UNSOLVED)
    assert "course on foot" in course["error"]


def test_with_no_way_up_the_high_point_is_that_of_the_search_that_got_higher(monkeypatch):
    monkeypatch.setattr(grader, "STRONGER_TICKS", 1)
    monkeypatch.setattr(grader, "TICKS_PER_METRE", 0)
    wall = moonboard(dict.fromkeys(moonboard_2016(), grip_for(0.5))).wall(
        replace(PROBLEM, finish=("G18",)), 5
    )
    result = grade(wall)
    assert not result.solved
    assert result.solution.high_point == pytest.approx(wall.holds["E7"].grip_point[2], abs=0.06)
    assert re.match(r"From \w+ E7 it is .* out of reach", result.crux)
    assert result.searched_with == reference_settings().body.fingers


def test_a_long_easy_route_is_no_harder_than_its_hardest_stretch():
    assert linked_strength((0.3,) * 80) == pytest.approx(linked_strength((0.3,) * 8))
    assert 0.6 < linked_strength((0.6, 0.2, 0.2)) < linked_strength((0.6, 0.6, 0.2))


def test_a_generated_route_has_its_grade_and_its_proof_tops(tmp_path, capsys):
    out = tmp_path / "new.toml"
    assert main(["generate", "--grade", "VB", "--seed", "1", "--out", str(out), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["grade"] == load_wall(out).grade == "3"
    assert main(["run", str(out), "--script", str(out.with_suffix(".jsonl")), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["outcome"] == "topped"


def test_weaker_fingers_lose_a_hold_at_once_and_a_restore_keeps_them_weak():
    with Simulation(board_wall(), strong := reference_settings()) as simulation:
        start, load = simulation.snapshot(), simulation.step().loads[0]
        simulation.settings = strong.override({"body.fingers": 0.1})
        assert simulation.step().loads[0] > 5 * load
        simulation.restore(start)
        assert simulation.step().loads[0] > 5 * load
        with pytest.raises(InputError, match="different body"):
            simulation.settings = Settings()


def test_the_fit_finds_the_holds_that_make_problems_hard(tmp_path):
    random, rows = np.random.default_rng(0), (5, 8, 11, 14)
    worth = {f"{column}{row}": random.uniform(-1.5, 1.5) for column in "DEFG" for row in rows}
    with (export := tmp_path / "export.jsonl").open("w") as file:
        for number in range(120):
            first, *middle, last = holds = [f"{random.choice([*'DEFG'])}{row}" for row in rows]
            font = FONT[step("7A") - round(sum(worth[hold] for hold in holds))]
            record = {
                "id": number,
                "grade": font,
                "start": [first],
                "middle": middle,
                "finish": [last],
            }
            file.write(json.dumps(record) + "\n")
    assert main(["fit", str(export), "--out", str(tmp_path / "grips.csv")]) == 0
    table = read_grips(tmp_path / "grips.csv")
    assert spearmanr([table[hold].size for hold in worth], list(worth.values())).statistic > 0.8


def test_what_is_set_aside_is_never_fitted_on_even_under_another_id():
    problems = [
        replace(PROBLEM, id=str(i), middle=(f"E{i % 9 + 6}",), benchmark=i < 9) for i in range(18)
    ]
    aside, fitted = set_aside(problems, 3)
    assert (aside, len(fitted)) == (set_aside(problems[::-1], 3)[0], 12)
    assert not {p.holds for p in aside} & {p.holds for p in fitted}


def test_an_ease_table_reads_as_a_spreadsheet_saves_it(tmp_path):
    (file := tmp_path / "ease.csv").write_bytes(
        b"\xef\xbb\xbfHolds\r\nPosition;Left Ease;Right Ease\r\nf5;7,5;2\r\n"
    )
    assert read_ease(file) == {"F5": (7.5, 2.0)}
    file.write_text("position,left_ease,right_ease\nZ9,1,1\n")
    with pytest.raises(InputError, match=r"ease\.csv, line 2: position"):
        read_ease(file)
