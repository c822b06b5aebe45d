"""Codes that share generated routes and board problems."""

import datetime
import json
from dataclasses import replace
from pathlib import Path

import pytest

from climber import InputError, load_wall
from climber.app.saves.progress import climb_key
from climber.boards.importer import import_export
from climber.boards.selection import Selection
from climber.levels import daily
from climber.sharing import spelling
from climber.sharing.codes import code_of, wall_of
from climber.solver.setting.recipe import Recipe
from climber.wall.format.reader import parse_wall
from climber.wall.format.writer import wall_text
from samples import ROOT

HOLDS = "F5 / J8 G13 / E18"
CODE = "ME6T-4E1Z-K863-002P-W5W"  # of those holds on the 2016 set-up, which must stay so for ever
PLACEMENTS = "placement_id,x,y,kickboard\n1,8,4,1\n2,40,60,0\n3,56,92,0\n4,48,140,0\n5,96,20,0\n"


def imported(folder, source, board="", angle=None, **more):
    result = import_export(source, folder / "walls", Selection(board=board), angle, **more)
    return [load_wall(each.file) for each in result.walls]


def places(wall):
    return sorted((hold.panel.id, hold.at, hold.feet_only) for hold in wall.holds.values())


@pytest.mark.parametrize(
    "wall",
    [
        replace(Recipe(4_000_000_007, -7.5, 0.3141, 4.0).route(), grade="6B"),
        daily(datetime.date(2027, 3, 1)).wall(),
    ],
    ids=["generated", "daily"],
)
def test_a_routes_code_gives_the_same_climb(wall):
    wall = parse_wall(wall_text(wall))
    made = wall_of(code_of(wall).text)
    assert (climb_key(made), made.grade) == (climb_key(wall), wall.grade)


@pytest.mark.parametrize(
    ("row", "angle"),
    [
        ("F5,J8 G13,E18,2016,,no", None),
        ("F5 G4,J8 G13,E18 F18,Masters 2019,Footless + kickboard,no", 25),
        ("F2,J8,E12,Mini MoonBoard 2025,No matching,no", 37.5),
        ("F5,J8 G13,E18,2016,No kickboard,yes", None),
    ],
)
def test_a_moonboard_problems_code_gives_the_same_climb(tmp_path, row, angle):
    path = tmp_path / "export.csv"
    path.write_text(f"start,middle,finish,board,method,mirrored\n{row}\n")
    (wall,) = imported(tmp_path, path, angle=angle)
    code = code_of(wall)
    assert (climb_key(wall_of(code.text)), code.caveat) == (climb_key(wall), "")
    assert len(code.text) < 36


def test_a_kilter_problems_code_needs_no_table_of_placements(tmp_path):
    (tmp_path / "placements.csv").write_text(PLACEMENTS)
    (tmp_path / "climbs.csv").write_text("name,frames,angle\nMine,p1r15p2r12p3r13p4r14,30\n")
    (wall,) = imported(tmp_path, tmp_path / "climbs.csv")
    made = wall_of(code_of(wall).text)
    assert (places(made), made.panels) == (places(wall), wall.panels)
    assert made.holds[made.route.finish[0]].at == wall.holds["p4"].at


def test_every_real_export_is_shared_exactly(tmp_path):
    if not (exports := sorted(ROOT.parent.glob("shared/boards/exports/*"))):
        pytest.skip("the boards' own data is not beside this checkout, in ../shared/boards")
    for export in exports:
        for wall in imported(tmp_path, export):
            assert climb_key(wall_of(code_of(wall).text)) == climb_key(wall)


@pytest.mark.parametrize(
    "typed",
    [
        CODE,
        CODE.lower().replace("-", " "),
        CODE.replace("0", "O").replace("1", "l").replace("-", "\N{EN DASH}"),
        f'  Try my code: "{CODE}".\n',
        f"climber receive {CODE}",
    ],
)
def test_a_code_can_be_typed_sloppily(typed):
    wall = wall_of(typed)
    assert (wall.route.start["left_hand"], wall.route.finish) == ("F5", ("E18",))
    assert {"J8", "G13"} < set(wall.holds)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        (CODE[:5] + "Z" + CODE[6:], f"did you mean {CODE}"),
        (CODE[:5] + CODE[6:], f"did you mean {CODE}"),
        (CODE[1] + CODE[0] + CODE[2:], f"did you mean {CODE}"),
        (CODE[:14], "a missing or an extra character; copy it again"),
        ("", "6 to 200 characters, not 0"),
        (CODE + "é", "not 'É'"),
        (spelling.spell("Z", 5), "needs a newer Climber"),
        (spelling.spell("M", 2), "no start or no finish"),
        (spelling.spell("D", 5), "another version of Climber"),
    ],
)
def test_a_wrong_code_is_never_read_as_another_and_says_what_is_wrong(typed, cause):
    with pytest.raises(InputError, match=cause):
        wall_of(typed)


def test_a_wall_that_its_code_would_not_give_is_refused_or_flagged():
    with pytest.raises(InputError, match="only a generated route or a board problem"):
        code_of(load_wall("ladder"))
    route = wall_text(Recipe(1, 10, 0.3, 4.0).route())
    with pytest.raises(InputError, match="has been edited"):
        code_of(parse_wall(route.replace('"foot"', '"jug"', 1)))
    refitted = parse_wall(wall_of(CODE).text.replace('"foot"', '"edge"', 1))
    assert "send its wall file" in code_of(refitted).caveat


def test_play_takes_a_daily_routes_name(command, monkeypatch):
    opened = []
    monkeypatch.setattr("climber.app.game.play", lambda wall, *_: opened.append(wall))
    assert command("play daily-2027-03-01")[0] == 0
    assert opened == [daily(datetime.date(2027, 3, 1)).wall()]


def test_share_takes_a_daily_routes_name_unless_a_file_has_it(command, tmp_path):
    name = "daily-2027-03-01"
    assert (
        command("share", name)[1].strip() == code_of(daily(datetime.date(2027, 3, 1)).wall()).text
    )
    route = Recipe(1, 10, 0.3, 4.0).route()
    (tmp_path / name).write_text(wall_text(route), "utf-8")
    assert command("share", name)[1].strip() == code_of(route).text


def test_play_takes_a_code_in_place_of_a_wall(command, monkeypatch):
    opened = []
    monkeypatch.setattr("climber.app.game.play", lambda wall, *_: opened.append(wall))
    assert command("play", CODE.lower())[0] == 0
    assert opened == [wall_of(CODE)]
    assert "did you mean" in command("play", CODE[:-1])[2]


def test_the_commands_carry_a_problem_into_my_walls_once(command, tmp_path, monkeypatch):
    monkeypatch.setenv("CLIMBER_HOME", str(tmp_path / "home"))
    file = json.loads(command("import --out walls --json", HOLDS)[1])["walls"][0]["file"]
    assert command("share", file) == (0, f"{CODE}\n", "")
    words = CODE.lower().replace("-", " ")
    (kept,) = {json.loads(command(f"receive {words} --json")[1])["file"] for _ in range(2)}
    assert Path(kept).parent == tmp_path / "home" / "walls" / "shared"
    Path("mine.toml").write_text("mine")
    assert command(f"receive {CODE} --out mine.toml")[0] == 2
    assert Path("mine.toml").read_text() == "mine"
