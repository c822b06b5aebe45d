import json
import re
from dataclasses import replace

import numpy as np
import pytest

from climber import Settings, Simulation, load_wall
from climber.base.errors import InputError
from climber.boards.fitting.hold_quality import grip_for
from climber.boards.geometry.moonboard import moonboard
from climber.boards.geometry.shipped_grips import shipped_grips
from climber.boards.problem import Problem
from climber.body.abilities import ability_at
from climber.cli.main import main
from climber.levels import LEVELS
from climber.solver import grade
from climber.solver.grading import grader
from climber.solver.grading.crux import find_crux
from climber.solver.grading.grader import UNSOLVED
from climber.solver.grading.reference import grading_settings, reference_settings
from climber.solver.grading.scale import grade_at, level_of_way
from climber.solver.model.planning import plan_way
from climber.solver.search.session import SearchSession
from climber.wall.format.writer import write_wall
from climber.wall.grades import step
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route

ELITE = reference_settings().body
PROBLEM = Problem("Short", ("F5",), ("E7",), ("G9",))
LONG = Problem("Long", ("F5", "G4"), ("E8", "H10", "E13", "H14"), ("G18",))


def board_wall(quality=0.0, angle=30, problem=PROBLEM):
    return moonboard(dict.fromkeys(shipped_grips(), grip_for(quality))).wall(problem, angle)


def ladder(angle, kind="jug", rungs=8, rise=0.3):
    panel = Panel("main", (0.0, 0.0, 0.0), (3.0, 4 + rungs * rise), angle)
    holds = {}
    for i in range(rungs):
        right, up = (-0.2, 0.2)[i % 2], 2.8 + rise * max(0, i - 1)
        holds[f"h{i}"] = Hold(f"h{i}", panel, (right, up), kind)
        holds[f"f{i}"] = Hold(f"f{i}", panel, (right * 1.5, up - 1.25), "foot")
    start = {"left_hand": "h0", "right_hand": "h1", "left_foot": "f0", "right_foot": "f1"}
    return Wall("Ladder", (panel,), holds, Route(start, (f"h{rungs - 1}",)))


def level(wall, body=ELITE):
    return level_of_way(plan_way(wall, body), body)


def limit(wall):
    return find_crux(wall, plan_way(wall, ELITE), level(wall), ELITE).limit


@pytest.fixture(scope="module")
def usual():
    return grade(board_wall())


def test_a_grade_is_the_level_of_the_planned_way_and_has_a_range_round_it(usual):
    assert usual.solved
    assert usual.level == pytest.approx(level(board_wall()))
    assert step(usual.grade_low) < step(usual.grade) < step(usual.grade_high)
    assert usual.fingers == ability_at(usual.level, "male").fingers


def test_the_crux_is_the_move_that_takes_the_most(usual):
    number = int(np.argmax(usual.needs)) + 1
    assert usual.crux.startswith(f"Hand move {number} of {len(usual.needs)},")
    assert max(usual.needs) <= usual.fingers


def test_a_seed_does_not_move_a_grade(usual):
    assert grade(board_wall(), seed=5).level == usual.level


def test_smaller_holds_grade_harder():
    assert level(board_wall(quality=-0.5)) > level(board_wall()) + 2


def test_a_vertical_jug_ladder_is_easy_and_gets_harder_as_it_tips():
    levels = [level(ladder(angle)) for angle in range(0, 61, 5)]
    steps = [step(grade_at(each)) for each in levels]
    assert grade_at(levels[0]) in ("3", "4")
    assert steps == sorted(steps)
    assert steps[-1] >= steps[0] + 3


def test_the_best_holds_make_a_board_problem_easy_at_25_degrees():
    assert level(board_wall(quality=1.0, angle=25, problem=LONG)) < step("5+")


def test_edges_are_not_easy_on_a_vertical_wall_where_the_body_still_pulls_outward():
    assert level(ladder(0, "edge")) > step("5+")


def test_a_board_problem_gains_two_to_three_and_a_half_steps_from_25_to_40_degrees():
    assert 2 < level(moonboard().wall(LONG, 40)) - level(moonboard().wall(LONG, 25)) < 3.5


def test_a_mirror_image_has_the_same_level():
    mirrored = moonboard().reflected().wall(replace(LONG, mirrored=True))
    assert level(mirrored) == pytest.approx(level(moonboard().wall(LONG)), abs=0.1)


def test_a_longer_climb_is_harder_but_less_and_less_so():
    short, long, longer = (level(ladder(20, "edge", rungs)) for rungs in (6, 36, 66))
    assert long > short + 2
    assert long <= longer < long + 1.5


@pytest.mark.parametrize(
    ("wall", "limits"),
    [
        (ladder(20, "crimp"), {"fingers"}),
        (ladder(60), {"pull", "body tension"}),
        (ladder(10, "edge", rungs=50), {"endurance"}),
    ],
)
def test_the_crux_says_what_limits(wall, limits):
    assert limit(wall) in limits


def test_a_shorter_climber_finds_long_moves_harder():
    short = grading_settings(reference_settings().override({"body.height": 1.55})).body
    wall = moonboard().wall(LONG)
    assert level(wall, short) > level(wall) + 0.5


def test_a_crux_that_is_a_match_names_its_hold_once():
    grips = dict.fromkeys(shipped_grips(), grip_for(0.9)) | {"E7": grip_for(-0.8)}
    wall = moonboard(grips).wall(Problem("Match", ("F5",), (), ("E7",)), 10)
    crux = find_crux(wall, plan_way(wall, ELITE), level(wall), ELITE)
    assert re.match(r"Hand move 2 of 2, \w+ hand to match on crimp E7\. Fingers", crux.words)


def test_the_command_ignores_the_listed_grade_and_minds_the_climbers_strength(
    usual, tmp_path, capsys
):
    write_wall(replace(board_wall(), grade="8C", name="=1+1"), tmp_path / "a.toml")
    arguments = ["grade", str(tmp_path), "rooftops", "--set", "body.fingers=0.47", "--jobs", "1"]
    assert main([*arguments, "--json"]) == 0
    board, course = json.loads(capsys.readouterr().out)["walls"]
    assert (board["name"], board["file"]) == ("=1+1", str(tmp_path / "a.toml"))
    assert (board["grade"], board["grade_low"]) == (usual.grade, usual.grade_low)
    assert board["difficulty"] == pytest.approx(2 * usual.difficulty)
    assert (course["grade"], course["grade_high"], course["difficulty"]) == (None, None, UNSOLVED)
    assert "course on foot" in course["reason"]
    assert course.keys() == {*board, "error"}


@pytest.mark.parametrize(
    ("settings", "who"), [([], "elite_male"), (["--set", "body.fingers=0.5"], "your climber")]
)
def test_the_text_names_the_climber_and_the_files_of_walls_with_one_name(
    settings, who, tmp_path, capsys
):
    write_wall(replace(board_wall(), name="Twin"), first := tmp_path / "a.toml")
    write_wall(replace(load_wall("gaps"), name="Twin"), second := tmp_path / "b.toml")
    assert main(["grade", str(tmp_path), "rooftops", "--jobs", "1", *settings]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].startswith(f"Twin ({first}): ")
    assert f"Its difficulty for {who} is" in lines[0]
    assert lines[-2].startswith(f"Twin ({second}): not graded.")
    assert lines[-1].startswith(f"{load_wall('rooftops').name}: not graded.")


def test_if_no_wall_can_be_graded_the_refusal_gives_the_first_cause_and_the_count(capsys):
    assert main(["grade", "rooftops", "gaps", "--jobs", "1"]) == 2
    refusal = capsys.readouterr().err.splitlines()[-1]
    assert "rooftops.toml: this is a course on foot" in refusal
    assert refusal.endswith("climbs. None of the 2 walls could be graded.")


def test_stand_in_holds_get_no_grade_but_a_way_to_get_one(tmp_path, capsys):
    write_wall(moonboard({}, "Garage").wall(PROBLEM), tmp_path / "a.toml")
    assert main(["grade", str(tmp_path / "a.toml"), "--jobs", "1", "--json"]) == 0
    [row] = json.loads(capsys.readouterr().out)["walls"]
    assert [row[key] for key in ("grade", "grade_low", "grade_high")] == [None] * 3
    assert "not known" in row["reason"]
    assert "climber fit" in row["reason"]


def test_a_wall_with_no_way_up_has_no_grade_and_gives_its_high_point():
    wall = board_wall(0.5, 5, replace(PROBLEM, finish=("G18",)))
    result = grade(wall)
    assert (result.solved, result.grade) == (False, None)
    assert result.difficulty > UNSOLVED
    assert result.solution.high_point == pytest.approx(wall.holds["E7"].grip_point[2], abs=0.06)
    assert re.match(r"No way up was found. From \w+ E7 it is .* out of reach", result.reason)


def test_a_stronger_climber_proves_what_the_elite_did_not(monkeypatch, usual):
    monkeypatch.setattr(grader, "PROOFS", ((1.0, 1), (2.0, 5000)))
    result = grade(board_wall())
    assert (result.solved, result.level) == (True, usual.level)
    assert result.searched_with == 2 * ELITE.fingers


def test_a_planned_way_that_was_not_proved_keeps_its_grade_and_says_so(monkeypatch, usual):
    monkeypatch.setattr(grader, "PROOFS", ((1.0, 1),))
    result = grade(board_wall())
    assert (result.solved, result.grade) == (False, usual.grade)


@pytest.mark.parametrize("name", [each.name for each in LEVELS if each.grade])
def test_a_shipped_level_lists_its_own_grade(name):
    with SearchSession(wall := load_wall(name), reference_settings(), 300) as session:
        session.survey()
        found = max(level_of_way(session.best_way(), ELITE), 0)
    assert found == pytest.approx(step(wall.grade), abs=0.6)


def test_weaker_fingers_lose_a_hold_at_once_and_a_restore_keeps_them_weak():
    with Simulation(board_wall(), strong := reference_settings()) as simulation:
        start, load = simulation.snapshot(), simulation.step().loads[0]
        simulation.settings = strong.override({"body.fingers": 0.1})
        assert simulation.step().loads[0] > 5 * load
        simulation.restore(start)
        assert simulation.step().loads[0] > 5 * load
        with pytest.raises(InputError, match="different body"):
            simulation.settings = Settings()
