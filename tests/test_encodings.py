"""Unicode reads as itself, and any other encoding only when it is named."""

import json

import pytest

from climber import InputError, load_wall
from climber.base.files.reading import read_text
from climber.cli.dispatch import COMMANDS
from climber.editor import holds
from climber.editor.opening import open_document, recover
from samples import WALL

NAME = "Подвал"
TEXT = f"# one\r\n# two\r\nname = '{NAME}'\r\n"


def read(tmp_path, data, encoding=None):
    (tmp_path / "f").write_bytes(data)
    return read_text(tmp_path / "f", "wall file", 1000, encoding)


@pytest.fixture
def cellar(tmp_path, monkeypatch):
    """A wall as an old Russian Notepad saves it."""
    monkeypatch.setenv("CLIMBER_HOME", str(tmp_path / "home"))
    text = WALL.read_text(encoding="utf-8").replace(load_wall(WALL).name, NAME, 1)
    (tmp_path / "cellar.toml").write_bytes(text.encode("cp1251", "ignore"))
    return tmp_path / "cellar.toml"


@pytest.mark.parametrize("named", [None, "cp1251", "utf-16"])
@pytest.mark.parametrize("saved", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_is_never_garbled_by_a_named_encoding(saved, named, tmp_path):
    assert read(tmp_path, TEXT.encode(saved), named) == TEXT.replace("\r", "")


@pytest.mark.parametrize(
    ("name", "encoding"), [(NAME, "cp1251"), ("岩場", "shift_jis"), ("Höhle", "Latin-1")]
)
def test_anything_else_needs_its_encoding_named(name, encoding, tmp_path):
    data = TEXT.replace(NAME, name).encode(encoding)
    with pytest.raises(InputError, match=r"line 3: byte 0x.. is not UTF-8.*--encoding"):
        read(tmp_path, data)
    assert name in read(tmp_path, data, encoding)


@pytest.mark.parametrize(
    ("data", "named", "cause"),
    [
        (TEXT.encode() + b"\x92", None, "line 4: byte 0x92 is not UTF-8"),
        (TEXT.encode("utf-8-sig") + b"\x92", "cp1252", "line 4: .* damaged"),
        (TEXT.encode("utf-16") + b"a", None, "line 4: .* damaged"),
        (b"a\n\x98", "cp1251", "line 2: byte 0x98 is not cp1251"),
        (b"\x89PNG\r\n\0\0", "cp1251", "not a text file"),
        (b"a", "base64", "unknown text encoding 'base64'"),
        (b"a", "unicode_escape", "unknown text encoding"),
        (b"a", "cp99", "unknown text encoding 'cp99'"),
    ],
)
def test_a_refusal_names_the_cause(data, named, cause, tmp_path):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, data, named)


READ_NO_USERS_TEXT = {"walls", "bench", "rock", "me", "logbook", "receive"}


@pytest.mark.parametrize("name", sorted(set(COMMANDS) - READ_NO_USERS_TEXT))
def test_every_command_that_reads_text_checks_the_encoding(name, command):
    assert "unknown text encoding 'rot13'" in command(f"{name} --encoding rot13")[2]


def test_the_option_reaches_the_wall_the_script_and_the_settings(cellar, command, tmp_path):
    for name in ("s.jsonl", "c.toml"):
        (tmp_path / name).write_bytes(f"# {NAME}\n".encode("cp1251"))
    line = "cellar.toml --script s.jsonl --config c.toml --seconds 0.05 --json"
    assert "--encoding" in command(f"run {line}")[2]
    assert json.loads(command(f"run {line} --encoding cp1251")[1])["wall"] == NAME
    assert command(f"sweep {line} --encoding cp1251 --plot none --jobs 1")[0] == 0
    assert NAME in (tmp_path / "sweep" / "runs.csv").read_text(encoding="utf-8")


def test_the_editor_saves_unicode_which_the_same_command_opens_again(cellar):
    with pytest.raises(InputError, match="--encoding"):
        open_document(cellar)
    for turn in (10, 20):
        document = open_document(cellar, "cp1251")
        document.commit(holds.turn(document.wall, next(iter(document.wall.holds)), turn), "turn")
        assert document.save() == cellar
        assert load_wall(cellar).name == NAME


def test_a_draft_that_was_read_in_the_wrong_encoding_never_replaces_its_file(cellar):
    before, document = cellar.read_bytes(), open_document(cellar, "cp1252")
    document.commit(holds.turn(document.wall, next(iter(document.wall.holds)), 10), "turn")
    document.close()
    assert recover(cellar)[0].save() != cellar
    assert cellar.read_bytes() == before
