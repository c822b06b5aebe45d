"""play.py's set-up, with the real pip and the real window, and no network."""

import os
import shutil
import signal
import subprocess
import sys

import pytest
from app.conftest import cannot_run
from app.desktop import x_server
from checkouts import PATIENCE, Checkout, closed_port, is_dropped, silent_index, until

import climber
from samples import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="tests/windows/test_setup.py does this")


@pytest.fixture
def checkout(tmp_path):
    return Checkout(tmp_path)


@pytest.fixture(scope="module")
def screen():
    pytest.importorskip("tkinter")
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        cannot_run("Xvfb and xdotool")
    with x_server() as name:
        yield name


@pytest.fixture
def xdotool(screen, checkout):
    checkout.env["DISPLAY"] = screen

    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=checkout.env, capture_output=True).stdout

    return xdotool


def find(xdotool, title):
    return xdotool("search", "--onlyvisible", "--name", f"^{title}$").strip()


def close(xdotool, title):
    xdotool("windowfocus", "--sync", until(lambda: find(xdotool, title)), "key", "Escape")


def test_the_command_works_in_a_cyrillic_folder_with_an_ascii_locale_and_after_a_move(checkout):
    checkout.env["LC_ALL"] = "C"
    checkout.env["PIP_USER"] = "1"  # a habit under which pip refuses a virtual environment
    checkout.set_up()
    checkout.move("Пётр")
    checkout.set_up()
    assert climber.__version__ in checkout.command("--version")
    status, out, err = checkout.play("--help")  # a later start, which has no step to show
    assert (status, err) == (0, f"Using the environment in {checkout.home}\n")
    assert out.startswith("usage: climber play")


def test_a_library_that_a_cancel_left_half_unpacked_is_not_taken_as_installed(checkout):
    record = checkout.libraries / "not_installed-1.0.dist-info"
    record.mkdir()
    (record / "METADATA").write_bytes(b"Metadata-Version: 2.1\nName: not-installed\nVersion: 1.0\n")
    os.utime(checkout.home / "finished", (0, 0))
    with closed_port() as port:
        checkout.require_from(port)
        status, _, err = checkout.play("--help")
    assert (status, "pip cannot reach its package index" in err) == (1, True)


def test_the_progress_shows_until_the_game_has_its_window(checkout, xdotool):
    with checkout.playing() as process:
        until(lambda: find(xdotool, "Setting up Climber"))
        until(lambda: not find(xdotool, "Setting up Climber"))
        assert find(xdotool, "Climber.*")
        process.terminate()
        assert process.wait(PATIENCE) == 128 + signal.SIGTERM  # the game's own status


def test_with_no_network_one_message_stays_in_the_window_and_names_the_log(checkout, xdotool):
    with closed_port() as port:
        checkout.require_from(port)
        with checkout.playing() as process:
            close(xdotool, "Climber could not start")
            _, err = process.communicate(timeout=PATIENCE)
    assert process.returncode == 1
    assert [line for line in err.splitlines() if not line.endswith(" ...")] == [
        "Installing the libraries failed: pip cannot reach its package index.",
        "Connect to the internet (behind a proxy, set HTTPS_PROXY), then start again.",
        f"The details are in {checkout.root / 'setup.log'}",
    ]
    assert "not-installed" in (checkout.root / "setup.log").read_text(encoding="utf-8")


def test_closing_the_window_stops_pip(checkout, xdotool):
    with silent_index(checkout) as accept, checkout.playing() as process:
        connection = accept()
        close(xdotool, "Setting up Climber")
        assert process.wait(PATIENCE) == 130
        assert is_dropped(connection)


def test_a_second_start_waits_and_takes_over_when_the_first_is_stopped(checkout):
    with silent_index(checkout) as accept, checkout.playing() as first:
        connection = accept()
        with checkout.playing() as second:
            assert any(line.startswith("Waiting for another start") for line in second.stderr)
            first.terminate()  # which is handled as Ctrl-C is
            _, err = first.communicate(timeout=PATIENCE)
            assert (first.returncode, err.splitlines()[-1]) == (130, "Interrupted.")
            assert "The progress shows only here" in err
            assert is_dropped(connection)
            assert any(line.startswith("Listing the libraries") for line in second.stderr)


def test_play_py_taken_out_of_its_zip_file_alone_says_to_unpack_the_rest(tmp_path):
    shutil.copy(ROOT / "play.py", tmp_path)
    command = [sys.executable, "-E", "-S", tmp_path / "play.py"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)
    assert "Unpack it all" in done.stderr
