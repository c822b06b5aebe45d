"""play.py's set-up on Windows, from where PyBullet is installed. It needs no network."""

import ctypes
import subprocess
import sys

import pytest
from checkouts import PATIENCE, Checkout, closed_port, is_dropped, silent_index, until
from windows.user32 import SC_CLOSE, Window, user32

import climber
from samples import ROOT


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


def find(title):
    user32.FindWindowW.restype = ctypes.c_void_p
    handle = user32.FindWindowW(None, title)
    return Window(handle) if handle and user32.IsWindowVisible(ctypes.c_void_p(handle)) else None


def test_the_progress_gives_way_to_the_game_and_the_command_survives_a_move(checkout):
    checkout.env["CLIMBER_HOME"] = str(checkout.root.with_name("player"))
    with checkout.playing() as process:
        until(lambda: find("Setting up Climber"))
        until(lambda: not find("Setting up Climber"))
        find("Climber").command(SC_CLOSE)
        _, err = process.communicate(timeout=PATIENCE)
        assert process.returncode == 0, err
    checkout.move("Пётр")
    checkout.set_up()
    assert climber.__version__ in checkout.command("--version")


def test_with_no_network_one_message_stays_in_the_window(checkout):
    with closed_port() as port:
        checkout.require_from(port)
        with checkout.playing() as process:
            until(lambda: find("Climber could not start")).command(SC_CLOSE)
            _, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == 1
    cause, advice, log = (line for line in err.splitlines() if not line.endswith(" ..."))
    assert cause.endswith("pip cannot reach its package index.")
    assert advice.startswith("Connect to the internet")
    assert log.endswith("setup.log")


def test_the_close_button_stops_pip_and_a_waiting_start_takes_over(checkout):
    with silent_index(checkout) as accept, checkout.playing() as first:
        connection = accept()
        window = until(lambda: find("Setting up Climber"))
        with checkout.playing() as second:
            assert any(line.startswith("Waiting for another start") for line in second.stderr)
            window.command(SC_CLOSE)
            assert first.wait(PATIENCE) == 130
            assert is_dropped(connection)
            assert any(line.startswith("Listing the libraries") for line in second.stderr)


# Notes whether it is asked to wait for Enter, in a console that is real.
IN_A_CONSOLE = """
import pathlib, sys, types
from bootstrap.console import keep_open
sys.stdin = types.SimpleNamespace(isatty=sys.stdin.isatty, readline=pathlib.Path("waited").touch)
keep_open()
"""


@pytest.mark.parametrize(("shell", "waits"), [([], True), (["cmd", "/c"], False)])
def test_only_a_console_that_would_vanish_waits_for_enter(shell, waits, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    (tmp_path / "start.py").write_text(IN_A_CONSOLE, encoding="ascii")
    command = [*shell, sys.executable, "start.py"]
    flags = subprocess.CREATE_NEW_CONSOLE
    subprocess.run(command, cwd=tmp_path, creationflags=flags, timeout=PATIENCE, check=True)
    assert (tmp_path / "waited").exists() == waits
