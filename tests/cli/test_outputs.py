"""Each command that writes, against a user's file, its own earlier output and a full disk."""

import importlib
import json
import os
import shlex
import shutil
from pathlib import Path

import pytest
from experiments import contents, disk_full_after, interrupt, kill, posix, read_csv, wait_for

from climber import InputError, Recorder, Simulation, load_replay
from climber.cli.dispatch import COMMANDS
from climber.solver import solving
from climber.solver.grading.grader import Grade
from samples import ROOT, WALL

FIXTURES = ROOT / "tests" / "fixtures"
MINE = b"my own work\n"
BUSY = "climber: r: another command is writing it now\n"
if os.name == "nt":  # where the open file shows before the lock does
    BUSY = "climber: r: cannot write here: another program has it open\n"
SWEEP = "sweep wall.toml --trial hold --seconds 0.1 --vary drive.budget=6,12 --jobs 1 --out s"
COMPARED = "comparison.csv comparison.json motion.png motion.pdf measures.png measures.pdf"
WRITERS = {
    "run wall.toml --seconds 0.05 --trace t.csv --record r --report p.html": "t.csv r p.html",
    "render wall.toml --seconds 0 --out p.png": "p.png",
    "play wall.toml --record r": "r",
    "replay stored.replay --take 1 --to 0.02 --out f.mp4 --record r": "f.mp4 r",
    "rock --size 2 2 2 --triangles 10000 --out rock.stl": "rock.stl",
    "solve wall.toml --script up.jsonl --picture up.png": "up.jsonl up.png",
    "generate --grade VB --seed 1 --out garage.toml": "garage.toml garage.jsonl",
    "fit export.jsonl --out grips.csv": "grips.csv",
    "me --height 1.63 --mass 56 --grade 6C --out me.toml": "me.toml",
    "receive DTE2-HRXV-3K --out daily.toml": "daily.toml",
    "compare wall.toml --trial hold --seconds 0.1 --case default --out .": (
        f"{COMPARED} side_by_side.gif"
    ),
    f"{SWEEP} --plot sag": "s/sweep.toml s/runs.csv s/sag.png s/sag.pdf",
}
PRINTERS = {"walls", "bench", "logbook", "share"}  # which write no file
SLOW = {
    "climber.solver.solving": "solve",
    "climber.boards.fitting.grip_fit": "fit_table",
    "climber.lab.plot_style": "figure_bytes",
}


@pytest.fixture(autouse=True)
def _inputs(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("CLIMBER_HOME", str(tmp_path_factory.mktemp("home")))
    shutil.copy(WALL, tmp_path / "wall.toml")
    shutil.copy(FIXTURES / "replay-v1.replay", tmp_path / "stored.replay")
    problems = (
        {"grade": "6B+", "start": ["F5"], "middle": [f"{column}9", "F13"], "finish": ["F18"]}
        for column in "ABCDEFGHIJK"
    )
    (tmp_path / "export.jsonl").write_text("\n".join(map(json.dumps, problems)), "utf-8")


@pytest.fixture
def work(monkeypatch, sample_wall):
    """Each search and each plot is made once, and the route that is set is the sample wall."""

    def once(function):
        results = {}

        def call(*arguments, **keywords):
            key = arguments[1] if function.__name__ == "figure_bytes" else None
            if key not in results:
                results[key] = function(*arguments, **keywords)
            return results[key]

        return call

    def generate(*_, **__):
        solution = solving.solve(sample_wall)
        return sample_wall, Grade(True, 0.3, 0.3, "3", "VB", "None.", (), 0.8, solution, 0.0)

    monkeypatch.setattr("climber.solver.setting.set_to_grade.generate", generate)
    for name, function in SLOW.items():
        module = importlib.import_module(name)
        monkeypatch.setattr(module, function, once(getattr(module, function)))


@pytest.fixture
def short_game(monkeypatch):
    """In place of a player at the window: two seconds on the wall, recorded as the game does."""

    def play(wall, settings, recorder, *_):
        record(recorder, wall, 120)

    monkeypatch.setattr("climber.app.game.play", play)


def record(recorder, wall, ticks):
    with Simulation(wall) as simulation:
        recorder.start(simulation)
        for _ in range(ticks):
            simulation.step()
            recorder.add()


def ticks_in(path):
    return len(load_replay(path).takes[0].frames) - 1


def test_every_command_that_takes_force_is_tried_here(command, capsys):
    def takes_force(name):
        with pytest.raises(SystemExit):
            command(f"{name} --help")
        return "--force" in capsys.readouterr().out

    tried = {line.split()[0] for line in WRITERS} | {"import", "grade", "edit"}
    assert set(filter(takes_force, COMMANDS)) == tried == set(COMMANDS) - PRINTERS


@pytest.mark.usefixtures("work", "short_game")
@pytest.mark.parametrize("line", WRITERS, ids=lambda line: line.split()[0])
def test_the_rule(line, command, tmp_path):
    names = WRITERS[line].split()
    for name in names:  # a user's file is refused, with nothing else written or said
        (path := tmp_path / name).parent.mkdir(exist_ok=True)
        path.write_bytes(MINE)
        before = contents(tmp_path)
        status, _, err = command(line)
        assert (status, err.count("\n")) == (2, 1), err
        assert f"{Path(name)} would be overwritten" in err
        assert "--force" in err
        assert contents(tmp_path) == before
        path.unlink()

    for name in names:
        (tmp_path / name).write_bytes(MINE)
    assert command(line, "--force")[0] == 0
    written = contents(tmp_path)
    assert MINE not in written.values()
    assert set(written) - set(before) - set(names) <= {"s/journal.jsonl", "s/.journal.jsonl.lock"}

    for name in names:  # its own output is replaced
        os.utime(tmp_path / name, (0, 0))
    assert command(line)[0] == 0
    assert all((tmp_path / name).stat().st_mtime for name in names)
    assert set(contents(tmp_path)) == set(written)

    if os.name == "posix":  # Windows has no limit on a file's size to stand for a full disk
        room = max(len(written[name]) for name in names) * 3 // 4
        _check_a_full_disk(command, line, tmp_path, room)

    edited = written[names[0]] + b"\n"
    (tmp_path / names[0]).write_bytes(edited)
    assert command(line)[0] == 2
    assert (tmp_path / names[0]).read_bytes() == edited

    if line.startswith("generate"):
        _check_the_printed_commands(command, command(line, "--force", "--out", "my wall.toml")[1])


def _check_a_full_disk(command, line, folder, room):
    before = contents(folder)
    with disk_full_after(room):
        status, _, err = command(line)
    assert status == 2
    assert "cannot write here: file too large" in err
    after = contents(folder)
    if line.startswith("play"):  # a game cannot be played again, so what fitted is kept
        assert "r.unfinished" in err
        assert load_replay(folder / "r.unfinished").warning
        del after["r.unfinished"]
    assert after == before


def _check_the_printed_commands(command, printed):
    lines = [shlex.split(line) for line in printed.splitlines() if line.startswith("  climber ")]
    play, run, render = (words[1:] for words in lines)
    assert play == ["play", "my wall.toml"]
    assert "topped" in command("", *run)[1]
    assert command("", *render, "--seconds", "0")[0] == 0


def test_a_disk_too_full_for_the_engines_own_files_is_one_message(command, tmp_path):
    before = contents(tmp_path)
    with disk_full_after(0):
        status, _, err = command("run wall.toml --record stored.replay --force")
    assert (status, err.count("\n")) == (2, 1)
    assert "cannot write" in err
    assert contents(tmp_path) == before


def test_a_forced_import_that_fails_on_a_later_wall_replaces_none(command, tmp_path):
    holds = " ".join(f"{column}{row}" for column in "BCDE" for row in range(6, 18))
    (tmp_path / "list.txt").write_text(f"Short: G4 I18\nLong: G4 {holds} I18", "utf-8")
    (tmp_path / "w").mkdir()
    (tmp_path / "w" / "short.toml").write_bytes(MINE)
    before = contents(tmp_path)
    with disk_full_after(4000):
        status, _, err = command("import list.txt --board Home --out w --force")
    assert (status, contents(tmp_path)) == (2, before)
    assert "long.toml" in err


def test_import_takes_another_name_than_a_users_file(command, tmp_path):
    line = "import export.jsonl --out w --json"
    first = Path(json.loads(command(line)[1])["walls"][0]["file"])
    imported = contents(tmp_path)
    assert command(line)[0] == 0
    assert contents(tmp_path) == imported

    first.write_bytes(MINE)
    before = contents(tmp_path)
    with disk_full_after(100):
        assert command(line, "--force")[0] == 2
    assert contents(tmp_path) == before
    assert command(line, "--force")[0] == 0
    assert contents(tmp_path) == imported
    first.write_bytes(MINE)
    assert command(line)[0] == 0
    assert first.read_bytes() == MINE


def test_grade_adds_only_to_its_own_journal(command, tmp_path):
    line = "grade wall.toml --seconds 1 --jobs 1 --out ."
    (journal := tmp_path / "grades.jsonl").write_bytes(MINE)
    assert command(line)[0] == 2
    assert journal.read_bytes() == MINE
    assert command(line, "--force")[0] == 0
    assert (tmp_path / "grades.earlier.jsonl").read_bytes() == MINE
    kept = journal.read_bytes()
    assert command(line)[0] == 0
    with disk_full_after(len(kept)):
        assert command(line.replace("wall.toml", "wall.toml wall.toml"))[0] == 2
    assert journal.read_bytes() == kept


@pytest.mark.usefixtures("work")
def test_a_comparison_with_no_film_leaves_a_users_film(command, tmp_path):
    (tmp_path / "side_by_side.gif").write_bytes(MINE)
    line = "compare wall.toml --trial hold --seconds 0.1 --case default --out . --no-film"
    assert command(line)[0] == 0
    assert (tmp_path / "side_by_side.gif").read_bytes() == MINE


def test_a_sweep_resumes_on_a_machine_that_has_no_receipts_for_it(command, tmp_path, monkeypatch):
    assert command(SWEEP, "--plot", "none")[0] == 0
    monkeypatch.setenv("CLIMBER_HOME", str(tmp_path / "elsewhere"))
    assert "2 from before" in command(SWEEP, "--plot", "none")[1]
    assert "differs in its seconds" in command(SWEEP, "--seconds", "0.2")[2]


def test_a_sweep_never_replaces_the_users_file_that_it_was_read_from(command, tmp_path):
    text = 'walls = ["wall.toml"]  # mine\ntrial = "hold"\nseconds = 0.05\nplot = []\n'
    (tmp_path / "sweep.toml").write_text(text, "utf-8")
    for flags in ("", "--force"):
        assert command(f"sweep sweep.toml --out . --jobs 1 {flags}")[0] == 0
        assert (tmp_path / "sweep.toml").read_text("utf-8") == text
    assert [path.name for path in tmp_path.glob("sweep.*.toml")] == ["sweep.new.toml"]


@pytest.fixture
def released(tmp_path):
    """A sweep's folder as version 0.1.0 wrote it."""
    return Path(shutil.copytree(FIXTURES / "sweep-folder-v1", tmp_path / "s"))


def test_an_earlier_releases_finished_sweep_opens_with_all_its_rows(command, released):
    before, rows = contents(released), read_csv(released / "runs.csv")
    status, out, err = command(SWEEP, "--plot", "none")
    assert status == 0, err
    assert "2 from before" in out
    assert "Climber 0.1.0 made these runs" in out
    for old, new in zip(rows, read_csv(released / "runs.csv"), strict=True):
        assert (old | {"wall_file": "wall"}).items() <= new.items()
    for name in ("journal.jsonl", "sweep.toml"):
        assert (released / name).read_bytes() == before[name]


def test_an_earlier_releases_stopped_sweep_is_finished_without_mixing_rows(command, released):
    journal = released / "journal.jsonl"
    journal.write_bytes(stopped := b"".join(journal.read_bytes().splitlines(True)[:-1]))
    status, out, _ = command(SWEEP, "--plot", "none", "--json")
    assert (status, json.loads(out)["runs"], json.loads(out)["resumed"]) == (0, 2, 0)
    assert (released / "journal.earlier.jsonl").read_bytes() == stopped


def test_runs_whose_figures_a_profile_replaced_are_not_tabled_under_those_figures(
    command, tmp_path
):
    line = SWEEP.replace("drive.budget=6,12", "body.profile=elite_male --set body.height=1.7")
    assert command(line, "--plot", "none")[0] == 0
    journal = tmp_path / "s" / "journal.jsonl"
    first, rest = journal.read_text("utf-8").split("\n", 1)
    header = json.loads(first)
    header["identity"]["the version of climber"] = "0.1.0"
    journal.write_text(f"{json.dumps(header)}\n{rest}", "utf-8")
    assert json.loads(command(line, "--plot", "none", "--json")[1])["resumed"] == 0


@pytest.mark.parametrize(
    ("stop", "cut"), [pytest.param(interrupt, "r.unfinished", marks=posix), (kill, "r")]
)
def test_a_replay_that_is_running_has_one_writer_and_plays_if_cut_short(stop, cut, command, start):
    line = "run wall.toml --record r --seconds"
    if cut != "r":
        assert command(line, 0.1)[0] == 0
    with start("-m", "climber", *line.split(), 600) as process:
        wait_for(lambda: Path(cut).exists() and Path(cut).stat().st_size > 50_000)
        assert command(line, 0.1, "--force") == (2, "", BUSY)
        stop(process)
        err = process.communicate()[1]
    assert ticks_in(cut) > 15
    if cut != "r":
        assert cut in err
        assert ticks_in("r") == 6
    assert command(line, 0.2)[0] == 0
    assert ticks_in("r") == 12
    assert not Path("r.unfinished").exists()


@posix
def test_stdout_that_the_shell_sent_to_a_file_is_added_to(start, tmp_path):
    (log := tmp_path / "log").write_bytes(MINE)
    line = "-m climber run wall.toml --seconds 0.1 --trace /dev/stdout"
    with log.open("r+b") as file:
        file.seek(len(MINE))
        with start(*line.split(), stdout=file) as process:
            process.communicate()
    assert process.returncode == 0
    assert log.read_bytes().startswith(MINE + b"t,state,")
    assert log.read_bytes().endswith(b"Wrote /dev/stdout\n")


def test_from_python_a_failed_recording_leaves_the_old_replay(sample_wall, tmp_path):
    path = tmp_path / "stored.replay"
    old = path.read_bytes()
    with disk_full_after(30_000), pytest.raises(InputError), Recorder(path) as recorder:
        record(recorder, sample_wall, 300)
    assert path.read_bytes() == old
    with Recorder(path) as recorder:
        record(recorder, sample_wall, 5)
    assert ticks_in(path) == 5


def test_from_python_a_recorder_that_is_never_closed_still_takes_the_name(sample_wall, tmp_path):
    record(Recorder(tmp_path / "stored.replay"), sample_wall, 14 + 15)
    assert ticks_in(tmp_path / "stored.replay") == 15
