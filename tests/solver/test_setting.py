import json
from dataclasses import replace

import numpy as np
import pytest

from climber import load_wall
from climber.boards.setting import generate_on_board
from climber.cli.main import main
from climber.solver.grading.reference import reference_settings
from climber.solver.grading.scale import level_of_way
from climber.solver.model.planning import plan_way
from climber.solver.setting import problem_setter
from climber.solver.setting.problem_setter import sameness
from climber.wall.catalog import load_whole_wall
from climber.wall.format.writer import wall_text
from climber.wall.grades import step
from climber.wall.model import Wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel, Photo
from climber.wall.parts.routes import Route

ELITE = reference_settings().body


def spray_wall():
    random = np.random.default_rng(0)
    panel = Panel("main", (0.0, 0.0, 0.0), (2.4, 3.6), 20.0)
    holds = {}
    for row, column in np.ndindex(8, 5):
        at = round(0.45 * column - 0.9 + 0.1 * (row % 2), 2), round(0.3 + 0.42 * row, 2)
        kind = "foot" if row < 2 else str(random.choice(["jug", "jug", "edge"]))
        holds[f"h{row}{column}"] = Hold(f"h{row}{column}", panel, at, kind)
    return Wall("Spray", (panel,), holds, Route({"left_hand": "h32"}, ("h72",)))


def generated(capsys, *options):
    assert main(["generate", *map(str, options), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert main(["run", result["file"], "--script", result["script"], "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["outcome"] == "topped"
    return result


@pytest.fixture(autouse=True)
def _shorter_search(monkeypatch):
    monkeypatch.setattr(problem_setter, "CHANGES", 100)


def test_a_generated_route_has_its_grade_and_its_proof_tops(tmp_path, capsys):
    result = generated(capsys, "--grade", "V1", "--seed", 1, "--out", tmp_path / "new.toml")
    assert result["grade"] == load_wall(tmp_path / "new.toml").grade == "5"


def test_a_board_problem_has_its_grade_varied_moves_and_no_useless_hold(tmp_path, capsys):
    out = tmp_path / "new.toml"
    generated(capsys, "--grade", "6C", "--board", "2016", "--out", out)
    wall = load_wall(out)
    way = plan_way(wall, ELITE)
    assert level_of_way(way, ELITE) == pytest.approx(step("6C"), abs=1)
    assert wall.route.finish[0].endswith("18")
    assert sameness(way) <= 0.4
    used = way.hold_ids([*way.edges[:, 1:].ravel(), *way.feet.ravel()])
    started = wall.route.start.values()
    assert not [
        h.id for h in wall.holds.values() if h.is_handhold and h.id not in (*used, *started)
    ]


def test_an_easy_board_problem_is_set_at_25_degrees():
    wall, _ = generate_on_board("MoonBoard 2016", "6A")
    assert wall.panels[0].overhang == 25
    assert step(wall.grade) == pytest.approx(step("6A"), abs=1)


def test_a_problem_is_added_to_a_spray_wall_whose_comments_and_route_stay(tmp_path, capsys):
    (file := tmp_path / "spray.toml").write_text("# Mine\n" + wall_text(spray_wall()), "utf-8")
    result = generated(capsys, "--grade", "5+", "--on", file, "--add", "--name", "New one")
    whole = load_whole_wall(file)
    assert result["file"] == f"{file}#New one"
    assert [(problem.name, problem.grade) for problem in whole.problems] == [("New one", "5+")]
    assert replace(whole, problems=()) == spray_wall()
    assert file.read_text("utf-8").startswith("# Mine\n")
    assert main(["grade", str(file), "--jobs", "1", "--json", "--seconds", "1"]) == 0
    rows = json.loads(capsys.readouterr().out)["walls"]
    assert [row["file"] for row in rows] == [str(file), f"{file}#New one"]


def test_a_first_problem_is_set_on_a_wall_that_has_only_holds(tmp_path, capsys):
    (file := tmp_path / "spray.toml").write_text(wall_text(replace(spray_wall(), route=Route())))
    generated(capsys, "--grade", "6A", "--on", file, "--add", "--name", "First")
    assert load_wall(file).problem == "First"


def test_a_problem_in_another_folder_still_finds_its_walls_photo(tmp_path, capsys):
    wall = spray_wall()
    square = ((0.0, 0.0), (1.0, 0.0), (1.0, 1.0), (0.0, 1.0))
    wall = replace(wall, photos=(Photo(wall.panels[0], "wall.jpg", square, square),))
    (file := tmp_path / "spray.toml").write_text(wall_text(wall))
    (out := tmp_path / "set" / "new.toml").parent.mkdir()
    generated(capsys, "--grade", "6A", "--on", file, "--out", out)
    assert load_wall(out).photos[0].file == "../wall.jpg"


def test_a_problem_on_a_wall_can_go_to_a_file_of_its_own(tmp_path, capsys):
    generated(capsys, "--grade", "3", "--on", "ladder", "--out", tmp_path / "new.toml")
    assert {*load_wall(tmp_path / "new.toml").holds} < {*load_wall("ladder").holds}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--board", "Kilter", "--out", "w.toml"], "choose from MoonBoard 2016"),
        (["--on", "crag", "--out", "w.toml"], "not on rock"),
        (["--on", "ladder", "--add"], "a wall file of your own"),
        (["--on", "ladder", "--overhang", "20", "--out", "w.toml"], "its own angle"),
    ],
)
def test_what_cannot_be_set_is_named(options, cause, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    assert main(["generate", "--grade", "6A", *options]) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.iterdir())
