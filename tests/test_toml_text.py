"""TOML is read as written, whatever its comments and strings hold."""

import json
import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from climber import InputError, Settings, load_wall
from climber.base.files.toml_tables import parse_toml
from climber.base.files.toml_text import MAX_EXTRA_DOTS, load_toml
from climber.base.values import flag
from climber.editor.opening import open_document
from climber.editor.toml_editor import TomlEditor
from climber.lab.sweeps.bisection import parse_test
from climber.lab.sweeps.file import read_sweep_file
from climber.wall.format.reader import parse_wall
from samples import WALL, edited

DOTTED = ".".join(["move"] * 500)
LOOKS_LIKE_TOML = st.lists(
    st.sampled_from(["[Crux]", "[[Holds]]", "A = 1", DOTTED, "\n", "#", "'", '"', "\\", "[", "}"])
).map("".join)


@given(LOOKS_LIKE_TOML, st.sampled_from(['"', '"""', "'''", "#"]))
def test_no_string_or_comment_is_taken_for_a_header_or_a_key(words, quote):
    written = {
        '"': f"note = {json.dumps(words)}",
        '"""': 'note = """\n{}"""'.format(words.replace("\\", "\\\\").replace('"', '\\"')),
        "'''": "note = '''\n{}'''".format(words.replace("'''", "")),
        "#": "note = 1 # " + words.replace("\n", "\n#"),
    }[quote]
    text = f"{written}\n[[Holds]]\nn = 1\n[[holds]]\nn = 2\n[[Holds]]\nn = 3\n"
    note = tomllib.loads(written)["note"]
    assert load_toml(text, "t") == {"note": note, "holds": [{"n": 1}, {"n": 2}, {"n": 3}]}
    with pytest.raises(InputError, match=f"t, line {text.count(chr(10))}: hold 3: n: must be"):
        parse_toml(text, "t").tables("holds", "hold", 3)[2].need("n", flag)
    outline = TomlEditor(text)
    outline.set(("holds", 1, "n"), 7)
    assert str(outline) == text.replace("n = 2", "n = 7")


@pytest.mark.parametrize(
    "text",
    [
        f"v = {[index / 4 for index in range(MAX_EXTRA_DOTS + 9)]} # a.b",
        f"# {DOTTED}\n" * 1000 + "settings.drive.left_hip.budget = 1.5",
        f"v = [{json.dumps(DOTTED)}, 1.5]",
        "v = {{ {} }}".format(", ".join(f"{key} = 0.5" for key in Settings().flat())),
    ],
    ids=["numbers", "comments", "string", "every setting inline"],
)
def test_any_number_of_dots_outside_long_keys_reads(text):
    assert load_toml(text, "t") == tomllib.loads(text)


@pytest.mark.parametrize("part", ["a", "1", " a ", '"a"', '"1,"', '"a.1,"', "'#'"])
@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "[[{}]]", "v = ['''\n#''', {{ {} = 1 }}]"])
def test_an_endless_key_is_refused_however_it_is_written(form, part):
    with pytest.raises(InputError, match=r"t, line \d: a key has too many parts"):
        load_toml(form.format(".".join([part] * 2000)), "t")


def test_many_long_keys_are_refused():
    with pytest.raises(InputError, match="too many parts"):
        load_toml("".join(f"k{index}{'.a' * 50} = 1\n" for index in range(1100)), "t")


@pytest.mark.parametrize(
    "headers",
    [
        "panels panels.sway Panels panels.sway",
        "Panels panels.sway Panels panels.sway",
        "panels PANELS.Sway Panels Panels.sway",
    ],
)
def test_a_table_goes_into_the_latest_of_its_list_in_any_case(headers):
    text = "[[{}]]\n[{}]\nn = 1\n[[{}]]\n[{}]\nn = 2\n".format(*headers.split())
    assert load_toml(text, "t") == {"panels": [{"sway": {"n": 1}}, {"sway": {"n": 2}}]}


def test_a_description_keeps_its_capitals():
    old = '"Every key of the first format."'
    wall = parse_wall(edited(WALL, old, '"""\n[SIT] start\n  [[Crux]]\n"""'))
    assert wall.description == "[SIT] start [[Crux]]"


def test_a_no_break_space_in_a_string_or_a_comment_stays(tmp_path):
    text = edited(WALL, "Côte d'essai\"", 'Bloc\xa0n°\xa03"  # 4\xa0m')
    (tmp_path / "wall.toml").write_text(text, encoding="utf-8")
    assert load_wall(tmp_path / "wall.toml").name == "Bloc\xa0n°\xa03"
    assert open_document(tmp_path / "wall.toml").wall.text == text


def test_a_sweep_file_can_name_a_wall_whose_path_has_a_no_break_space(tmp_path):
    (tmp_path / "s.toml").write_text('walls = ["Bloc\xa03.toml"]', encoding="utf-8")
    assert read_sweep_file(tmp_path / "s.toml")["walls"] == [tmp_path / "Bloc\xa03.toml"]


def test_a_no_break_space_in_a_sweeps_test_is_a_space():
    assert parse_test("arrival\xa0<\xa00.3") == ("arrival", "<", 0.3)


def test_a_settings_file_in_a_legacy_encoding_reads_once_that_is_named(tmp_path):
    (tmp_path / "s.toml").write_bytes("body.mass = 60  # вес".encode("cp1251"))
    assert Settings().with_config(tmp_path / "s.toml", encoding="cp1251").body.mass == 60
