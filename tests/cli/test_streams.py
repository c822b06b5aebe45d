"""Closed and full streams, and Ctrl-C before a command has started."""

import os
import signal
from pathlib import Path

import pytest
from experiments import posix

from samples import ROOT, WALL

pytestmark = posix
has_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")

# Sends Ctrl-C at the moment that a module is imported, then starts Climber in one of its ways.
INTERRUPT_AT = """
import os, runpy, sys
module, way = sys.argv[1:]
class Finder:
    def find_spec(self, name, *_):
        if name == module:
            os.kill(os.getpid(), 2)
sys.meta_path.insert(0, Finder())
sys.argv = ["climber", "walls"]
if way == "module":
    runpy.run_module("climber", run_name="__main__")
elif way == "command":
    from climber.cli.main import main
    sys.exit(main())
else:
    runpy.run_path(way, run_name="__main__")
"""


@pytest.mark.parametrize(
    ("module", "way"),
    [
        ("climber.base.errors", "module"),
        ("numpy", "module"),
        ("climber.base.files.receipts", "command"),
        ("bootstrap.environment", ROOT / "play.py"),
    ],
)
def test_ctrl_c_during_an_import_ends_it_with_no_traceback(module, way, python):
    done = python("-c", INTERRUPT_AT, module, way)
    assert (done.returncode, done.stdout) == (130, "")
    assert done.stderr in ("", "climber: interrupted\n")


def test_a_ctrl_c_that_play_held_back_ends_the_game(climber):
    def hold_back():
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        signal.raise_signal(signal.SIGINT)

    done = climber("walls", preexec_fn=hold_back)
    assert (done.returncode, done.stderr) == (130, "climber: interrupted\n")


@has_full
@pytest.mark.parametrize("argument", ["--version", "--help"])
def test_a_full_stdout_is_one_message(argument, climber):
    with Path("/dev/full").open("w") as full:
        done = climber(argument, stdout=full)
    assert done.returncode == 2
    assert done.stderr == "climber: cannot write to stdout: no space left on device\n"


def test_with_stdout_and_stderr_closed_the_files_are_still_whole(climber, tmp_path):
    line = "run", WALL, "--seconds", "0.1", "--trace", "t.csv"
    done = climber(*line, preexec_fn=lambda: os.closerange(1, 3))
    assert done.returncode == 141
    assert len((tmp_path / "t.csv").read_text("utf-8").splitlines()) == 8


@has_full
def test_a_full_stderr_loses_neither_the_result_nor_the_status(climber, tmp_path):
    (tmp_path / "empty.jsonl").touch()  # which gets a line on stderr
    with Path("/dev/full").open("w") as full:
        done = climber("run", WALL, "--seconds", "0", "--script", "empty.jsonl", stderr=full)
        assert (done.returncode, "Energy account" in done.stdout) == (0, True)
        assert climber("nonsense", stderr=full).returncode == 2
