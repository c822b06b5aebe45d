"""A script's own settings, wherever it is played."""

import json
import shutil

import pytest
from experiments import read_csv

from climber import InputError, Settings, Simulation, lab, load_replay, load_wall, run
from climber.app.play.ghosts import record_solution
from climber.app.saves.best_take import best_take
from climber.app.window.display import NoDisplayError
from climber.sim.scripts.reader import parse_script
from climber.solver import solve
from samples import SCRIPT, WALL

MADE_FOR = {"body.height": 1.73, "drive.budget": 20.0}
FIRST = json.dumps({"format": 1, "settings": MADE_FOR})
LAB = "--seconds 0.05 --trial climb --out o"


@pytest.fixture(autouse=True)
def _inputs(tmp_path):
    for name in ("short", "plain"):
        shutil.copy(WALL, tmp_path / f"{name}.toml")
    (tmp_path / "short.jsonl").write_text(
        FIRST + "\n" + SCRIPT.read_text(encoding="utf-8"), "utf-8"
    )
    shutil.copy(SCRIPT, tmp_path / "plain.jsonl")
    (tmp_path / "me.toml").write_text("[body]\nheight = 1.7\nprofile = 'elite_female'\n")


def figures(settings):
    return tuple(float(settings[key]) for key in ("body.height", "drive.budget"))


def test_a_solution_names_the_settings_that_it_was_solved_with_and_tops_with_them(sample_wall):
    solution = solve(sample_wall, Settings().override(MADE_FOR))
    assert json.loads(solution.script.splitlines()[0]) == json.loads(FIRST)
    script = parse_script(solution.script, sample_wall)
    with Simulation(sample_wall, script.settings) as simulation:
        assert list(run(simulation, script))[-1].outcome == "topped"


def test_from_python_other_settings_are_refused_unless_they_are_meant(sample_wall):
    script = parse_script(FIRST, sample_wall)
    with Simulation(sample_wall) as simulation:
        with pytest.raises(InputError, match=r"made for body\.height = 1\.73, not 1\.75"):
            next(run(simulation, script))
        assert len(list(run(simulation, script, 0.05, check_settings=False))) == 4


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", (1.73, 20)),
        ("--set body.height=1.75 --set drive.budget=24", (1.75, 24)),  # the defaults, but given
        ("--preset 500j --set body.profile=elite_female", (1.73, 500)),
        ("--config me.toml", (1.7, 20)),
        ("--config me.toml --set body.height=1.8 --set body.profile=elite_male", (1.8, 20)),
    ],
)
def test_options_override_the_script_and_a_profile_overrides_no_figure(flags, expected, command):
    out = command(f"run short.toml --script short.jsonl --seconds 0 --json {flags}")[1]
    assert figures(json.loads(out)["settings"]) == expected


def test_render_and_a_play_with_no_display_use_them(command, monkeypatch, tmp_path):
    def no_window(*_):
        raise NoDisplayError

    monkeypatch.setattr("climber.app.game.play", no_window)
    monkeypatch.setattr("climber.render.export.film.save_film", lambda *_: "nothing")
    for line in (
        "render short.toml --script short.jsonl --out a.png",
        "play short.toml --record r",
    ):
        assert figures(json.loads(command(line, "--json")[1])["settings"]) == (1.73, 20)
    assert figures(load_replay(tmp_path / "r").takes[0].settings().flat()) == (1.73, 20)


def test_the_solvers_ghost_uses_them(tmp_path):
    record_solution(load_wall(tmp_path / "short.toml"), tmp_path / "ghost")
    assert figures(best_take(tmp_path / "ghost").settings().flat()) == (1.73, 20)


def test_a_comparisons_cases_override_them(tmp_path):
    cases = [{}, {"drive.budget": 24}]
    rows = lab.compare(tmp_path / "short.toml", cases=cases, trial="climb", seconds=0.05).rows
    assert list(map(figures, rows)) == [(1.73, 20), (1.73, 24)]


def test_in_a_sweep_each_wall_has_its_scripts_and_the_sweep_file_repeats_that(command, tmp_path):
    line = f"sweep short.toml plain.toml {LAB} --plot none --jobs 1 --set drive.budget=24"
    assert command(line)[0] == 0
    short, plain = rows = read_csv(tmp_path / "o" / "runs.csv")
    assert list(map(figures, rows)) == [(1.73, 24), (1.75, 24)]
    assert short["spent"] != plain["spent"]
    assert "2 from before" in command("sweep o/sweep.toml --out o")[1]
    assert "differs in" in command(line, "--set", "body.height=1.75")[2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"format": 1, "settings": {"body.hieght": 1}}', "line 1: settings: .*'body.height'"),
        ('{"format": 1, "settings": {"body": {"height": 9}}}', "body.height: must be from"),
        ('{"format": 1, "settings": [1]}', "must be an object"),
        ('{"format": 1, "settings": {"seed": 1, "Seed": 2}}', "given twice"),
        ('{"settings": {}}', "format"),
        (f"{FIRST}\n{FIRST}", "line 2: settings: an earlier line"),
    ],
)
def test_bad_settings_are_refused_with_their_line(text, cause, sample_wall):
    with pytest.raises(InputError, match=cause):
        parse_script(text, sample_wall)


def test_a_null_figure_is_left_to_the_profile(sample_wall):
    profile = {"body.profile": "elite_female"}
    text = json.dumps({"format": 1, "settings": {"body.height": None, **profile}})
    assert parse_script(text, sample_wall).settings == Settings().override(profile)
