import os
import shutil
import stat

import pytest
from experiments import contents, disk_full_after

from climber import InputError
from climber.base.files import receipts
from climber.base.files.overwrite_rule import Outputs
from climber.base.files.writing import check_writable, open_atomically, write_atomically

posix = pytest.mark.skipif(os.name != "posix", reason="needs links, modes and named pipes")


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out"
    path.write_bytes(b"old")

    def fail_half_way():
        with open_atomically(path) as file:
            file.write(b"half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fail_half_way()
    assert path.read_bytes() == b"old"
    assert list(tmp_path.iterdir()) == [path]


def test_checking_an_output_leaves_nothing_behind(tmp_path):
    check_writable(tmp_path / "out")
    assert not list(tmp_path.iterdir())


@posix
def test_writing_keeps_a_link_and_its_files_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(mode=0o600)
    link.symlink_to(real)
    write_atomically(link, b"new")
    assert link.is_symlink()
    assert real.read_bytes() == b"new"
    assert stat.S_IMODE(real.stat().st_mode) == 0o600


@posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_atomically(pipe, b"through")
    assert os.read(reader, 100) == b"through"
    os.close(reader)


def write(command, path, data, force=False):
    with Outputs(command, force) as outputs:
        outputs.claim(path)
        write_atomically(path, data)


def test_another_commands_output_is_refused_by_that_commands_name(tmp_path):
    write("play", tmp_path / "game.replay", b"a game")
    with pytest.raises(InputError, match="'climber play' wrote it"):
        write("run", tmp_path / "game.replay", b"a run")
    write("run", tmp_path / "game.replay", b"a run", force=True)
    with pytest.raises(InputError, match="'climber run' wrote it"):
        write("play", tmp_path / "game.replay", b"a game")


def test_a_moved_folder_keeps_its_owner_and_a_copy_under_another_name_is_the_users(tmp_path):
    (tmp_path / "a").mkdir()
    write("solve", tmp_path / "a" / "up.jsonl", b"first")
    folder = (tmp_path / "a").rename(tmp_path / "b")
    shutil.copy(folder / "up.jsonl", folder / "best.jsonl")
    write("solve", folder / "up.jsonl", b"second")
    with pytest.raises(InputError, match="--force"):
        write("solve", folder / "best.jsonl", b"second")


def test_a_failure_in_the_second_file_leaves_the_first_as_it_was(tmp_path):
    wall, script = tmp_path / "a.toml", tmp_path / "a.jsonl"
    write("generate", wall, b"old")

    def generate():
        with Outputs("generate") as outputs:
            outputs.claim(wall, script)
            write_atomically(wall, b"new")
            with disk_full_after(10):
                write_atomically(script, bytes(100))

    with pytest.raises(InputError, match=r"a\.jsonl: cannot write here"):
        generate()
    assert contents(tmp_path) == {"a.toml": b"old"}


def test_a_file_that_is_edited_during_the_work_is_kept_and_so_is_the_work(tmp_path):
    path = tmp_path / "up.jsonl"
    write("solve", path, b"old")

    def solve():
        with Outputs("solve") as outputs:
            outputs.claim(path)
            path.write_bytes(b"edited")
            write_atomically(path, b"new")

    with pytest.raises(InputError, match=r"up\.new\.jsonl"):
        solve()
    assert contents(tmp_path) == {"up.jsonl": b"edited", "up.new.jsonl": b"new"}


def test_not_even_force_replaces_an_input(tmp_path):
    (path := tmp_path / "wall.toml").write_text("mine")
    with Outputs("run", True, [path]) as outputs, pytest.raises(InputError, match="inputs"):
        outputs.claim(path)


def test_an_empty_file_such_as_mktemp_makes_needs_no_force(tmp_path):
    (path := tmp_path / "tmp.x").touch()
    write("run", path, b"new")
    assert path.read_bytes() == b"new"


@pytest.mark.parametrize("spoil", ["damaged", "no folder"])
def test_receipts_that_cannot_be_kept_stop_no_command(spoil, tmp_path, monkeypatch):
    monkeypatch.setenv("CLIMBER_HOME", str(home := tmp_path / "home"))
    if spoil == "damaged":
        home.mkdir()
    (home / receipts.FILE if spoil == "damaged" else home).write_bytes(b"nonsense" * 1000)
    write("run", path := tmp_path / "out", b"first")
    with pytest.raises(InputError, match="--force"):
        write("run", path, b"second")
    write("run", path, b"second", force=True)
    if spoil == "damaged":
        write("run", path, b"third")
    assert path.read_bytes() == (b"third" if spoil == "damaged" else b"second")
