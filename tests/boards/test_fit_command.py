import pytest

from climber.base.files import writing
from climber.boards.geometry.grips import read_grips
from climber.cli.main import main


@pytest.fixture
def fit(tmp_path, capsys, run_import):  # the last puts the signal handlers back
    rows = [f"Überhang {i},{('6C', '7A', '7B')[i % 3]},F5 {'DEFG'[i % 4]}8 E11," for i in range(12)]
    rows += ["Bad,7A,Z9,", "Project,,F5 K8 E11,Footless"]
    text = "\n".join(("name,Cotation,holds,rules", *rows))
    (export := tmp_path / "export.csv").write_bytes(text.encode("cp1252"))

    def fit(*options):
        said = "--column", "Cotation=grade", "--encoding", "cp1252"
        status = main(["fit", str(export), "--out", str(tmp_path / "grips.csv"), *said, *options])
        return status, capsys.readouterr().err

    return fit


def test_a_fit_tells_what_it_left_out(fit, tmp_path):
    status, told = fit()
    assert status == 0
    assert "left out 1 bad records, the first at line 14" in told
    assert "left out 1 that" in told
    assert "12 give no angle" in told
    assert "K8" not in read_grips(tmp_path / "grips.csv")


@pytest.mark.parametrize(
    ("option", "table", "status", "told"),
    [
        ("--grips", "hold,kind\np1114,jug", 2, "board has none of these holds: P1114"),
        ("--grips", "hold,kind\nF5,jug\nZ3,jug", 0, "that the board does not have: Z3"),
        ("--ease", "position,left_ease,right_ease\nF5,4,", 2, "line 2: right_ease has no rating"),
    ],
)
def test_first_guesses_that_cannot_be_used_are_named(fit, tmp_path, option, table, status, told):
    (file := tmp_path / "guesses.csv").write_text(table)
    result = fit(option, str(file))
    assert result[0] == status
    assert told in result[1]


def test_a_board_that_no_problem_is_for_is_named_as_the_cause(fit):
    assert "no problem is for --board 'Kilter'" in fit("--board", "Kilter")[1]


def test_a_fit_replaces_its_own_table_but_a_users_only_by_force(fit, tmp_path):
    (table := tmp_path / "grips.csv").write_text("mine")
    assert (fit()[0], table.read_text("utf-8")) == (2, "mine")
    assert [fit("--force")[0], fit()[0]] == [0, 0]
    assert "F5" in read_grips(table)


def test_a_full_disk_leaves_the_old_table_and_the_old_wall_whole(
    fit, run_import, tmp_path, monkeypatch
):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(writing.os, "fsync", fail)
    (tmp_path / "walls").mkdir()
    files = tmp_path / "grips.csv", tmp_path / "walls" / "crux.toml"
    for file in files:
        file.write_text("mine")
    assert "no space left" in fit("--force")[1]
    assert "no space left" in run_import("Crux: G4 I18", "--force").err
    assert [file.read_text("utf-8") for file in files] == ["mine", "mine"]
    assert not list(tmp_path.rglob("*.part"))
