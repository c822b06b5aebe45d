"""Where the files, the shells and the processes of Windows and macOS differ from Linux's."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from types import ModuleType

import psutil
import pytest
from experiments import contents, python, start, wait_for, windows

from climber import InputError
from climber.base import shell_words
from climber.base.files import in_use
from climber.base.files import names as file_names
from climber.base.files.overwrite_rule import Outputs
from climber.base.files.reading import read_text
from climber.base.files.writing import check_writable, make_folder, write_atomically
from climber.jobs import task
from climber.jobs.background import NICENESS, BackgroundCall
from climber.jobs.existing_journal import set_aside
from samples import ROOT, WALL, edited

# A job that prints, in a program that has no streams.
WITHOUT_STREAMS = """
import pathlib, sys, climber
from climber.jobs.batch import Batch, WorkerOptions
from climber.jobs.journal import Journal
from climber.jobs.task import Job
assert sys.stderr is None
class Hang:
    def prepare(self):
        pass
    def __call__(self, job):
        print("noise", flush=True)
        return {"tick": climber.Simulation(climber.load_wall(job["wall"])).step().tick}
journal = Journal(pathlib.Path("journal"), {})
with journal, Batch(Hang(), journal, WorkerOptions(), 1) as batch:
    batch.run([Job(0, {"wall": sys.argv[1]})])
"""


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(in_use, "RETRY_SECONDS", 0.05)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("12:30.csv", "cannot hold ':'"),
        ("why?.csv", "cannot hold '?'"),
        ("runs.", "cannot end in a dot"),
        ("runs ", "cannot end in a dot or a space"),
        ("NUL.csv", "keeps the name 'nul'"),
        ("com1.tar.gz", "keeps the name 'com1'"),
    ],
)
def test_a_name_that_windows_would_change_or_refuse_is_refused_there(name, cause, tmp_path):
    assert cause in file_names.windows_objection(name)
    if sys.platform == "win32":
        for write in (check_writable, make_folder, lambda path: write_atomically(path, b"new")):
            with pytest.raises(InputError) as refusal:
                write(tmp_path / name)
            assert cause in str(refusal.value)
        assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["..", ".hidden", "console.csv", "a.nul", "Иван 1.csv", "com10"])
def test_windows_takes_other_names(name):
    assert file_names.windows_objection(name) == ""


def test_the_null_device_takes_an_output(command, tmp_path):
    assert command("run --seconds 0.1 --trace", os.devnull, WALL)[0] == 0
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("other", ["CAFÉ.csv", "cafe\u0301.csv"])
def test_two_outputs_that_are_one_file_on_a_mac_are_refused(other, tmp_path, monkeypatch):
    monkeypatch.setattr(file_names, "IGNORES_CASE", True)
    with Outputs("run") as outputs, pytest.raises(InputError, match="another use"):
        outputs.claim(tmp_path / "café.csv", tmp_path / other)


def test_a_folder_is_called_one_when_a_file_was_wanted(tmp_path, impatient):
    with pytest.raises(InputError, match="is a directory"):
        read_text(tmp_path, "script", 100)


def test_a_save_waits_for_a_program_that_has_the_file_open_for_a_moment(tmp_path):
    path = tmp_path / "progress.json"
    path.write_bytes(b"old")
    closer = threading.Timer(0.1, path.open("rb").close)
    closer.start()
    write_atomically(path, b"new")
    closer.join()
    assert contents(tmp_path) == {"progress.json": b"new"}


@windows
def test_an_output_that_is_open_elsewhere_is_refused_before_the_work(tmp_path, impatient):
    with (tmp_path / "runs.csv").open("wb"), pytest.raises(InputError, match="has it open"):
        check_writable(tmp_path / "runs.csv")


@windows
def test_an_output_that_is_opened_during_the_work_costs_no_work(tmp_path, impatient):
    first, second = tmp_path / "a.csv", tmp_path / "b.csv"
    outputs = Outputs("sweep", force=True)
    for path in (first, second):
        path.write_bytes(b"old")
        outputs.claim(path)
        write_atomically(path, b"new")
    with second.open("rb"), pytest.raises(InputError, match=r"has it open.*b\.new\.csv"), outputs:
        pass
    old, new = b"old", b"new"
    assert contents(tmp_path) == {"a.csv": old, "b.csv": old, "a.new.csv": new, "b.new.csv": new}


@windows
def test_a_sweep_is_not_half_set_aside_when_its_table_is_open(tmp_path, impatient):
    journal, table = tmp_path / "journal.jsonl", tmp_path / "runs.csv"
    journal.touch()
    with table.open("wb"), pytest.raises(InputError, match=r"runs\.csv.*has it open"):
        set_aside(journal, [journal, table], print)
    assert journal.exists()


def test_the_files_that_macos_adds_to_a_zip_are_not_taken_for_walls(command, tmp_path):
    (tmp_path / "._wall.toml").write_bytes(b"\0\5\26\7")
    assert "there is no wall file" in command("grade .")[2]


def test_wildcards_are_expanded_where_the_shell_does_not(command, tmp_path, monkeypatch):
    monkeypatch.setattr(shell_words, "IS_WINDOWS", True)
    make_folder(tmp_path / "set [1]")
    for name in ("b.toml", "a.toml", "c.txt"):
        (tmp_path / "set [1]" / name).write_text("nonsense")
    found = shell_words.expand_wildcards(["ladder", "set [1]/*.toml", "*.none"])
    assert [Path(word).name for word in found] == ["ladder", "a.toml", "b.toml", "*.none"]
    for line in ("grade", "fit --out grips.csv"):
        assert "a.toml" in command(line, "set [1]/*.toml")[2]


def test_a_tilde_is_the_home_folder_where_the_shell_leaves_it(command, tmp_path, monkeypatch):
    monkeypatch.setattr(shell_words, "IS_WINDOWS", True)
    monkeypatch.setenv("USERPROFILE" if sys.platform == "win32" else "HOME", str(tmp_path))
    (tmp_path / "mine.toml").write_text("nonsense")
    assert "mine.toml: not valid TOML" in command("run ~/mine.toml")[2]


@pytest.mark.parametrize("word", ["Raum Nr=ignore", "size (mm)", "a<b", "a&b", "it's", "a b\\", ""])
def test_a_suggested_word_comes_through_this_systems_shell(word):
    echo = "import json, sys; print(json.dumps(sys.argv[1:]))"
    words = [sys.executable, "-I", "-S", "-c", echo, word, "last"]
    line = " ".join(map(shell_words.quote, words))
    done = subprocess.run(line, shell=True, input=b"", capture_output=True, check=True)
    assert json.loads(done.stdout) == [word, "last"]


@windows
def test_redirected_output_is_utf_8(tmp_path):
    (tmp_path / "Иван.toml").write_text(edited(WALL, 'name = "', 'name = "Скала 40° '), "utf-8")
    line = "-m", "climber", "run", "Иван.toml", "--seconds", "0"
    with start(tmp_path, *line, env={"PYTHONIOENCODING": ""}) as process:
        assert "Скала 40°" in process.communicate(timeout=300)[0]


def test_ctrl_break_or_ctrl_c_leaves_no_draft(tmp_path):
    stop = signal.SIGBREAK if sys.platform == "win32" else signal.SIGINT
    (tmp_path / "stop.py").write_text(
        "import pathlib, signal, climber.base.files.writing\n"
        "with climber.base.files.writing.open_atomically(pathlib.Path('out')):\n"
        f"    signal.raise_signal({int(stop)})\n",
        "utf-8",
    )
    with start(tmp_path, "-m", "climber", "run", WALL, "--laws", "stop.py") as process:
        assert process.communicate(timeout=300)[1] == "climber: interrupted\n"
    assert process.returncode == 130
    assert list(contents(tmp_path)) == ["stop.py"]


def test_a_batch_runs_in_a_program_with_no_streams(tmp_path):
    if sys.platform == "win32":
        program = Path(sys.executable).with_name("pythonw.exe")
        options = {"startupinfo": subprocess.STARTUPINFO(dwFlags=subprocess.STARTF_USESTDHANDLES)}
    else:
        program = sys.executable
        options = {"preexec_fn": lambda: os.closerange(1, 3)}
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    line = [program, "-c", WITHOUT_STREAMS, WALL]
    subprocess.run(line, cwd=tmp_path, env=env, timeout=300, check=True, **options)
    entry = json.loads((tmp_path / "journal").read_bytes().splitlines()[-1])
    assert (entry["result"], entry["error"]) == ({"tick": 1}, "")


def test_a_background_job_gives_way_to_the_window():
    job = BackgroundCall(lambda: psutil.Process().nice())
    wait_for(lambda: job.done)
    if sys.platform == "win32":
        assert job.result() == psutil.BELOW_NORMAL_PRIORITY_CLASS
    else:
        assert job.result() == min(19, psutil.Process().nice() + NICENESS)


def test_an_installed_module_is_known_under_another_name_of_its_folder(tmp_path, monkeypatch):
    real = tmp_path / "Lib"
    real.mkdir()
    listed = tmp_path / ("lib" if sys.platform == "win32" else "link")
    if not listed.exists():
        listed.symlink_to(real)
    monkeypatch.setattr(task.site, "getusersitepackages", lambda: str(listed))
    monkeypatch.setattr(task, "_installed_folders", task._installed_folders.__wrapped__)
    module = ModuleType("installed")
    module.__file__ = str(real / "installed.py")
    assert not task.is_users_own(module)


@pytest.mark.skipif(not shutil.which("git") or not (ROOT / ".git").exists(), reason="needs git")
def test_git_gives_windows_the_same_bytes(tmp_path):
    names = ["walls/ladder.toml", "walls/ladder.jsonl", "tests/fixtures/trace-v1.csv", ".ci/run"]
    checkout = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path}/"]
    subprocess.run([*checkout, *names], cwd=ROOT, check=True)
    assert [name for name in names if b"\r" in (tmp_path / name).read_bytes()] == []


def test_a_replay_that_is_left_open_takes_its_name(tmp_path):
    (tmp_path / "out").write_bytes(b"old")
    code = "import pathlib, climber.base.files.incremental as g;"
    code += "f = g.GrowingFile(pathlib.Path('out'))"
    python(tmp_path, "-c", f"{code}; f.write(b'new')")
    assert contents(tmp_path) == {"out": b"new"}
