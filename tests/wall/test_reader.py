import contextlib
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from climber import InputError, load_wall
from climber.wall.catalog import script_beside
from climber.wall.format.reader import MAX_BYTES, MAX_HOLDS, parse_wall
from climber.wall.parts.holds import Hold
from climber.wall.parts.panels import Panel
from climber.wall.parts.routes import Route
from samples import ROOT, SAVED_AS, WALL, edited

TEXT = WALL.read_text(encoding="utf-8")


def test_a_version_1_file_reads_in_full(sample_wall):
    side = Panel("side", (2.0, -1.0, 0.5), (1.5, 2.5), overhang=20, heading=-90)
    start = {"left_hand": "a", "right_hand": "b", "left_foot": "c", "right_foot": "d"}
    assert sample_wall.name == "Côte d'essai"
    assert sample_wall.description == "Every key of the first format."
    assert sample_wall.panels == (Panel("Main", (0, 0, 0), (2.4, 3.0), 0, 0), side)
    assert list(sample_wall.holds) == ["a", "b", "c", "d", "Top", "under"]
    assert sample_wall.holds["under"] == Hold("under", side, (0.5, 1.0), "edge", 180)
    assert sample_wall.route == Route(start, ("Top",), 0.75)
    assert sample_wall.source == str(WALL)


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_wall_reads_the_same_however_it_was_saved(form, tmp_path, sample_wall):
    path = tmp_path / "wall.toml"
    path.write_bytes(SAVED_AS[form](TEXT))
    assert load_wall(path) == sample_wall


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('kind = "jug"', 'Kind = " JUG "'),
        ('panel = "Main"', 'panel = "main "'),
        ('panel = "Main"', 'panel = "\uff2dain"'),  # a full-width M
        ('id = "Top"', 'id = " Top"'),
        ('finish = ["Top"]', 'finish = ["TOP", "top"]'),
        ('finish = ["Top"]', 'finish = "Top"'),
        ('left_hand = "a"', 'Left-Hand = "A"'),
        ('[[holds]]\nid = "b"', '[[Holds]]\nid = "b"'),
        ("[route]", "[ ROUTE ]"),
        ("overhang = 20", 'overhang = "20"'),
        ("format = 1\n", ""),
    ],
)
def test_case_and_stray_spaces_change_nothing(old, new, sample_wall):
    wall = parse_wall(edited(WALL, old, new))
    assert wall == sample_wall
    assert list(wall.holds) == list(sample_wall.holds)


def test_a_limb_left_out_starts_free():
    wall = parse_wall(edited(WALL, ', left_foot = "c", right_foot = "d"', ""))
    assert wall.route.start == {"left_hand": "a", "right_hand": "b"}


def test_a_number_will_do_as_an_id():
    assert parse_wall(TEXT.replace('"Top"', "12")).route.finish == ("12",)


def test_a_hold_may_sit_on_its_panels_very_edge():
    assert parse_wall(edited(WALL, "[0.0, 2.05]", "[1.2, 3.0]")).holds["Top"].at == (1.2, 3.0)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("format = 1", "format = 3\nropes = 3", 1, "version 3 needs a newer Climber"),
        ("overhang = 20", "overhung = 20", 14, "unknown key 'overhung'; did you mean 'overhang'?"),
        ("[route]", "[rout]", 54, "did you mean 'route'?"),
        ('id = "b"', 'id = "a"', 24, "duplicate id"),
        ('id = "b"', 'id = "A"', 24, "letter case does not tell ids apart"),
        ('id = "side"', 'id = "Main"', 11, "duplicate id"),
        ('id = "b"', 'id = " "', 24, "1 to 64 characters"),
        ('id = "b"', 'id = "b\\u001b"', 24, "control characters"),
        ('id = "b"\n', "", 23, "hold 2: missing key 'id'"),
        ('kind = "edge"', 'kind = "egde"', 51, "did you mean 'edge'?"),
        ('kind = "edge"', "kind = edge", 51, "not valid TOML"),
        ('kind = "edge"', 'kind = "edge"\nKIND = "jug"', 51, "given twice"),
        ('panel = "side"', 'panel = "sid"', 49, "unknown panel 'sid'; did you mean 'side'?"),
        ("[0.5, 1.0]", "[0.8, 1.0]", 50, "hold 'under': at: [0.8, 1] is off panel 'side'"),
        ("[0.5, 1.0]", "[0.5, -0.1]", 50, "off panel"),
        ("[0.5, 1.0]", "[0.5, 2.6]", 50, "off panel"),
        ("[0.5, 1.0]", "[0.5, nan]", 50, "finite"),
        ("[0.5, 1.0]", "[0,5, 1,0]", 50, "list of 2 numbers"),
        ("[2.0, -1.0, 0.5]", "[2.0, -1.0, -2]", 50, "below the ground"),
        ("[1.5, 2.5]", "[1500, 2500]", 13, "from 0.05 to 200 m"),
        ("[1.5, 2.5]", "[1.5, 0]", 13, "from 0.05 to 200 m"),
        ("overhang = 20", "overhang = -inf", 14, "finite"),
        ("overhang = 20", "overhang = " + "9" * 400, 14, "finite"),
        ("overhang = 20", "overhang = true", 14, "must be a number, not true"),
        ('left_hand = "a"', 'left_hnad = "a"', 55, "did you mean 'left_hand'?"),
        ('left_hand = "a"', 'left_hand = "undr"', 55, "unknown hold 'undr'; did you mean 'under'?"),
        ('["Top"]', '["Tops"]', 56, "did you mean 'Top'?"),
        ('["Top"]', "[]", 56, "at least one hold"),
        ("finish_seconds = 0.75", "finish_seconds = 0.1", 57, "from 0.5 to 600 s"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_fault_is_named_with_its_file_and_line(old, new, line, cause):
    with pytest.raises(InputError) as refusal:
        parse_wall(edited(WALL, old, new), "my.toml")
    assert str(refusal.value).startswith(f"my.toml, line {line}: ")
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "at least one .*panels"),
        (TEXT.partition("[route]")[0].encode(), "needs a .route. table"),
        (b"[panels]\nid = 1", "under its own ..panels.. line"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a text file"),
        (b"a = " + b"[" * 100_000, "not valid TOML"),
        (b"a." * 100_000 + b"a = 1", "too many parts"),
        (b"#" * (MAX_BYTES + 1), "the limit for a wall file is 2 MB"),
        ((TEXT + "[[holds]]\n" * MAX_HOLDS).encode(), "the limit is 10000"),
    ],
    ids=["empty", "no route", "one bracket", "binary", "deep", "endless key", "large", "crowded"],
)
def test_a_file_that_is_no_wall_is_refused(data, cause, tmp_path):
    path = tmp_path / "wall.toml"
    path.write_bytes(data)
    with pytest.raises(InputError, match=f"wall.toml.*{cause}"):
        load_wall(path)


@given(
    st.sampled_from([line for line in TEXT.splitlines() if " = " in line]),
    st.sampled_from(["{}", "[]", "[[]]", "[{}]", "{a = 1}", '""', "true", "-1", "2020-01-01"]),
)
def test_a_value_of_the_wrong_type_never_crashes_the_reader(line, value):
    with contextlib.suppress(InputError):
        parse_wall(edited(WALL, line, f"{line.partition(' = ')[0]} = {value}"))


def test_the_documented_example_is_a_wall():
    page = (ROOT / "docs" / "walls.md").read_text(encoding="utf-8")
    assert parse_wall(page.split("```toml\n")[1].split("```")[0]).name == "First steps"


@pytest.mark.parametrize("source", ["", "w" * 250 + ".toml"], ids=["no file", "the longest name"])
def test_a_wall_that_can_have_no_script_has_none(sample_wall, source):
    assert script_beside(replace(sample_wall, source=source)) is None
