import csv
import json
import os
import shutil
import signal
import time

import pytest
from experiments import no_display, posix
from PIL import Image

from climber import shipped_walls
from samples import ROOT, SCRIPT, SETTINGS, WALL


def test_importing_prints_nothing_and_loads_neither_graphics_nor_the_engine(python):
    heavy = "{'pyglet', 'pybullet', 'numba'}"
    done = python("-c", f"import climber, sys; sys.exit(len({heavy} & set(sys.modules)))")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_the_documented_example_runs_and_prints_only_its_own_lines(python):
    page = (ROOT / "docs" / "python.md").read_text(encoding="utf-8")
    done = python("-c", page.split("```python\n")[1].split("```")[0])
    assert (done.returncode, done.stdout, done.stderr) == (0, "l7\nunfinished\n", "")


def test_walls_lists_the_shipped_walls(climber):
    assert [row.split()[0] for row in climber("walls").stdout.splitlines()] == shipped_walls()
    listed = json.loads(climber("walls", "--json").stdout)["walls"]
    assert [wall["name"] for wall in listed] == shipped_walls()


def test_walls_gives_each_ones_kind_and_height(climber):
    listed = {wall["name"]: wall for wall in json.loads(climber("walls", "--json").stdout)["walls"]}
    assert [listed[name]["kind"] for name in ("ladder", "crag", "gaps")] == [
        "gym",
        "rock",
        "on foot",
    ]
    assert all(wall["kind"] for wall in listed.values())
    assert listed["rooftops"]["height"] == 9.2  # its spawn is at 5.4 m, and its goal at 14.6
    assert listed["spire"]["height"] > listed["ladder"]["height"] > listed["traverse"]["height"]


def test_run_gives_one_json_object_and_a_row_for_the_start_and_each_tick(climber, tmp_path):
    done = climber("run", WALL, "--script", SCRIPT, "--trace", "t.csv", "--json")
    result = json.loads(done.stdout)
    with (tmp_path / "t.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert (done.returncode, result["outcome"], result["mass"]) == (0, "topped", 70)
    assert len(rows) == result["ticks"] + 1
    assert float(rows[-1]["t"]) == result["seconds"] == pytest.approx(result["ticks"] / 60)
    assert result["wall_seconds"] > 0
    assert result["qp_failures"] == int(rows[-1]["qp_failures"]) == 0
    assert result["events"][-1]["kind"] == "topped"


def test_a_fall_is_a_result_and_comes_with_an_account_that_adds_up(climber, tmp_path):
    (tmp_path / "s.jsonl").write_text(
        '{"t": 0, "limp": true}\n'
        '{"t": 0, "release": "left_hand"}\n{"t": 0, "release": "right_hand"}\n'
        '{"t": 0, "release": "left_foot"}\n{"t": 0, "release": "right_foot"}\n'
    )
    done = climber("run", WALL, "--script", "s.jsonl", "--seconds", "2")
    assert done.returncode == 0
    assert done.stdout.startswith("Côte d'essai: fell after 2.00 s")
    rows = done.stdout.split("Energy account\n")[1].splitlines()[:6]
    muscle, external, dissipated, residual, potential, kinetic = (
        float(row.split(" J")[0].split()[-1]) for row in rows
    )
    assert potential < -100
    assert muscle + external - dissipated + residual == pytest.approx(potential + kinetic, abs=0.3)


def test_set_overrides_config_which_overrides_the_preset(climber):
    layers = ("--set", "body.mass=55", "--config", SETTINGS, "--preset", "500j")
    result = json.loads(climber("run", WALL, "--seconds", "0", "--json", *layers).stdout)
    assert (result["mass"], result["settings"]["drive.budget"]) == (55, 20.5)


def test_the_preset_reaches_the_keyjoints(climber, tmp_path):
    layers = ("--preset", "500j", "--set", "drive.coupling=0")
    climber("run", WALL, "--seconds", "0.1", "--trace", "t.csv", *layers)
    *_, row = csv.DictReader((tmp_path / "t.csv").read_text("utf-8").splitlines())
    assert float(row["left_shoulder_budget"]) == pytest.approx(500)


@pytest.mark.parametrize(("name", "moves"), [("out.PNG", False), ("out.gif", True)])
def test_render_draws_the_last_frame_or_the_whole_run(name, moves, climber, tmp_path):
    done = climber("render", WALL, "--script", SCRIPT, "--seconds", "0.6", "--out", name, "--json")
    assert json.loads(done.stdout)["out"] == name
    with Image.open(tmp_path / name) as picture:
        assert picture.format == name[-3:].upper()
        assert (picture.n_frames > 1) == moves


@no_display
def test_with_no_display_play_films_a_climb_and_overwrites_nothing(python, tmp_path):
    shutil.copy(WALL, tmp_path / "mine.toml")
    shutil.copy(SCRIPT, tmp_path / "mine.jsonl")
    (tmp_path / "mine.gif").write_text("precious")
    done = python(ROOT / "play.py", "mine.toml")
    assert done.returncode == 0, done.stderr
    assert "No display" in done.stderr
    assert "topped" in done.stdout
    assert "Energy account" in done.stdout
    assert (tmp_path / "mine.gif").read_text("utf-8") == "precious"
    with Image.open(tmp_path / "mine-2.gif") as film:
        assert film.n_frames > 10


@posix
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_an_interrupted_run_ends_cleanly_and_leaves_no_file(number, status, start, tmp_path):
    command = ("-m", "climber", "run", WALL, "--seconds", "600", "--trace", "t.csv")
    with start(*command) as process:
        while process.poll() is None and not any(map(_has_rows, tmp_path.iterdir())):
            time.sleep(0.05)
        process.send_signal(number)
        _, err = process.communicate()
    assert process.returncode == status
    assert "Traceback" not in err
    assert not list(tmp_path.iterdir())


def _has_rows(path):
    try:
        return path.stat().st_size > 100_000
    except FileNotFoundError:  # the file that tries whether the folder can be written to
        return False


def test_a_closed_pipe_ends_the_command_quietly(climber):
    reader, writer = os.pipe()
    os.close(reader)
    done = climber("walls", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


def test_a_shipped_walls_name_wins_over_a_folder_such_as_its_own_results(command, tmp_path):
    (tmp_path / "ladder").mkdir()
    assert "no wall file in this folder" in command("grade ./ladder")[2]
    assert "unknown wall 'missing.toml'" in command("grade ladder missing.toml")[2]
