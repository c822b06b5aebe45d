import re

import pytest

from climber import InputError
from climber.boards.geometry.grips import HoldGrip, read_grips, write_grips
from climber.boards.geometry.moonboard import GRID
from climber.boards.geometry.shipped_grips import shipped_grips
from climber.wall.grades import FONT, parse_grade, step, v_grade
from samples import ROOT, SAVED_AS, edited

GRIPS = ROOT / "tests" / "fixtures" / "grips-v1.csv"


def test_grades_are_read_as_people_and_boards_write_them():
    spellings = {" 6b+": "6B+", "Font 7A": "7A", "f7c": "7C", "6c/V5": "6C", "v4": "6B", "5c": "5+"}
    assert {text: parse_grade(text) for text in spellings} == spellings
    assert [v_grade(font) for font in ("6B+", "7A", "7B+", "8A")] == ["V4", "V6", "V8", "V11"]
    assert [step(font) for font in FONT] == list(range(len(FONT)))


@pytest.mark.parametrize("text", ["", "7", "7D", "9C", "V30", "hard"])
def test_what_is_no_grade_is_refused(text):
    with pytest.raises(InputError, match="not a grade"):
        parse_grade(text)


def test_the_shipped_table_has_140_positions_of_the_board():
    assert len(shipped_grips().keys() & GRID.keys()) == 140


def test_a_grip_table_reads_back_equal_however_it_is_saved(tmp_path):
    table, path = read_grips(GRIPS), tmp_path / "grips.csv"
    write_grips(table, path)
    text = path.read_text("utf-8")
    european = "My holds;;\n" + text.replace(",", ";").replace(".", ",").lower()
    for data in (european.encode(), *(save(text) for save in SAVED_AS.values())):
        path.write_bytes(data)
        assert read_grips(path) == table


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format,1", "format,2", "line 1: format: version 2 needs a newer Climber"),
        ("0.012", "12", "line 4: size: must be from 0.002 to 0.3 m"),
        ("crimp", "crump", "line 4: kind: unknown kind 'crump'; did you mean 'crimp'"),
        ("C9", "a4", "line 4: hold A4 is listed twice"),
        ("hold,", "where,", "needs the header"),
        ("incut", "incot", "unknown column 'incot'; did you mean 'incut'"),
    ],
)
def test_a_fault_in_a_grip_table_is_told_with_its_line(tmp_path, old, new, message):
    (tmp_path / "grips.csv").write_text(edited(GRIPS, old, new), "utf-8")
    with pytest.raises(InputError, match=message):
        read_grips(tmp_path / "grips.csv")


@pytest.mark.parametrize(
    "text",
    [
        "hold,kind,rotation (degrees),depth (m)\nG8,crimp,90,0.008",
        "Position,Type,Rotation [rad],Size in mm,Notes\ng08,Crimp,1.5707963267949,8,sharp",
        "hold;kind;rotation;size\nG8;crimp;90°;0,8 cm",
        "hold,kind,rotation,size,unit\nG8,crimp,90,8,mm",
        "hold,kind,rotation,size,incut,depth,quality\nG8,crimp,90,0.008,,deep,7",
    ],
)
def test_a_grip_table_is_read_in_its_own_spellings_and_units(tmp_path, text):
    (tmp_path / "grips.csv").write_text(text, encoding="utf-8")
    assert read_grips(tmp_path / "grips.csv") == {"G8": HoldGrip("crimp", 90, 0.008)}


@pytest.mark.parametrize(
    ("column", "value"), [("Tiefe", "8"), ("size (furlongs)", "0.1"), ("orientation", "NW")]
)
def test_a_column_that_may_stand_for_a_missing_one_is_refused_by_name(tmp_path, column, value):
    (tmp_path / "grips.csv").write_text(f"hold,kind,{column}\nG8,crimp,{value}", "utf-8")
    with pytest.raises(InputError, match=f"{re.escape(repr(column))}.*--column"):
        read_grips(tmp_path / "grips.csv")


def test_a_grip_tables_explained_columns_and_every_key_reach_the_wall(run_import, tmp_path):
    rows = "Griff,kind,Tiefe,friction,feet_only", "F5,Leiste,8,0.7,", "G8,jug,,,yes", "Z9,jug,,,"
    (grips := tmp_path / "grips.csv").write_text("\n".join(rows), "utf-8")
    said = "--column", "Griff=hold", "--column", "Tiefe=size (mm)", "--value", "kind:leiste=edge"
    done = run_import("F5 / G8 / E18", "--grips", grips, *said)
    start, foot = (done.walls[0].holds[name] for name in ("F5", "G8"))
    assert (start.kind, start.size, start.friction, foot.feet_only) == ("edge", 0.008, 0.7, True)
    assert "the board does not have: Z9" in done.err


@pytest.mark.parametrize("column", ["size (in)", "depth_in", "Size in inches", 'size (")'])
def test_a_column_in_inches_is_not_read_as_metres(tmp_path, column):
    rows = f"hold,kind,rotation in °,{column}\nG8,crimp,90,0.25"
    (tmp_path / "grips.csv").write_text(rows, "utf-8")
    assert read_grips(tmp_path / "grips.csv") == {"G8": HoldGrip("crimp", 90, 0.00635)}
