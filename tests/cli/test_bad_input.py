import shutil

import pytest
from experiments import no_display

from samples import SCRIPT, WALL, edited


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("rnu ladder", "did you mean 'run'?"),
        ("--json walls", "the command comes before --json"),
        ("run", "required: WALL"),
        ("run ladder --secnds 1", "did you mean '--seconds'?"),
        ("run ladder --seconds nan", "--seconds: must be a finite number"),
        ("run lader", "did you mean 'ladder'?"),
        ("play lader", "did you mean 'ladder'?"),
        ("edit lader", "did you mean 'ladder'?"),
        ("edit typo.toml", "typo.toml, line 14: panel 'side': unknown key 'overhung'"),
        ("edit mountain", "a mountain comes from its seed, and has nothing to edit"),
        ("edit no/new.toml", "there is no folder"),
        pytest.param("edit", "the editor cannot open a window", marks=no_display),
        ("run typo.toml", "typo.toml, line 14: panel 'side': unknown key 'overhung'"),
        ("run ladder --script s.jsonl", "s.jsonl, line 9: hold: unknown hold 'Top'"),
        ("run ladder --script none.jsonl", "none.jsonl: cannot read this script"),
        ("run ladder --set drive.buget=1", "did you mean 'drive.budget'?"),
        ("run ladder --set drive.budget", "KEY=VALUE"),
        ("run ladder --preset 500", "did you mean '500j'?"),
        ("run ladder --config s.jsonl", "s.jsonl, line 1: not valid TOML"),
        ("rock --out a.fbx", "must end in .obj"),
        ("rock --out no/a.obj", "there is no folder no"),
        ("rock --out a.obj --size 4 3 400", "--size: must be from 2 to 20 m"),
        ("rock --out a.obj --seed 1.5", "--seed: must be a whole number"),
        # An hour's run: these finish in time only if they are refused before it.
        ("run ladder --seconds 3600 --trace no/t.csv", "there is no folder no"),
        ("run ladder --seconds 3600 --trace .", "it is a folder"),
        ("render ladder --seconds 3600 --out no/p.png", "there is no folder no"),
        ("render ladder --seconds 3600 --out p.jpg", "must end in .png or .gif"),
        ("render ladder --seconds 3600 --out p.gif", "the limit for a GIF"),
        ("run wall.toml --script s.jsonl --trace ./s.jsonl", "one of this command's inputs"),
    ],
)
def test_bad_input_exits_2_with_one_line_that_gives_the_cause(arguments, cause, climber, tmp_path):
    shutil.copy(WALL, tmp_path / "wall.toml")
    shutil.copy(SCRIPT, tmp_path / "s.jsonl")
    (tmp_path / "typo.toml").write_text(edited(WALL, "overhang", "overhung"), encoding="utf-8")
    done = climber(*arguments.split(), "--json")
    assert (done.returncode, done.stdout) == (2, "")
    (message,) = done.stderr.splitlines()
    assert cause in message


@pytest.mark.parametrize("command", ["run far.toml --trace t.csv", "play far.toml"])
def test_a_start_out_of_reach_exits_2_and_writes_nothing(command, climber, tmp_path):
    far = edited(WALL, 'left_hand = "a"', 'left_hand = "under"').replace("[2.0, -1", "[5.0, -1")
    (tmp_path / "far.toml").write_text(far, encoding="utf-8")
    done = climber(*command.split())
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.splitlines()[-1].startswith("climber: far.toml")
    assert "reach" in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["far.toml"]
