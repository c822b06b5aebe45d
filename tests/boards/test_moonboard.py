import json
from dataclasses import replace
from pathlib import Path

import pytest

from climber.boards.exports.export import Export, read_problems
from climber.boards.geometry.shipped_grips import shipped_grips
from climber.boards.problem import Problem
from samples import ROOT, SAVED_AS

GRIPS = ROOT / "tests" / "fixtures" / "grips-v1.csv"
CAFE = Problem("Café crawl", ("C5", "F5"), ("G9", "B12", "D15"), ("I18",), grade="7A+")


def moves(description="description", start="isStart", end="isEnd"):
    return [{description: h, start: h in CAFE.start, end: h in CAFE.finish} for h in CAFE.holds]


def app(**changes):
    setup = {"description": "MoonBoard 2016", "apiId": 1}
    return {"name": CAFE.name, "grade": "7A+", "holdsetup": setup, "moves": moves()} | changes


def listed(*records):
    return json.dumps(records, indent=1).encode()


SITE_MOVES = moves("Description", "IsStart", "IsEnd")
ROLES = {"start": CAFE.start, "middle": CAFE.middle, "finish": CAFE.finish}
OLD = {"FH": CAFE.finish, "IH": CAFE.middle, "SH": CAFE.start}
FORMATS = {
    "app": json.dumps([app()], indent=1),
    "envelope": json.dumps({"total": 1, "data": [app()]}),
    "website": json.dumps({"Data": [{"Name": CAFE.name, "Grade": "7A+", "Moves": SITE_MOVES}]}),
    "by-id": json.dumps({"71": app()}, indent=1),
    "one-record": json.dumps(app(), indent=1),
    "bare-moves": json.dumps([{"Name": CAFE.name, "Grade": "7A+", "Moves": CAFE.holds}]),
    "old-site": json.dumps({"problems": [{"name": CAFE.name, "grade": "7a+", "holds": OLD}]}),
    "lines": json.dumps({"name": CAFE.name, "grade": "7A+"} | ROLES) + "\n",
    "pandas": f',Name,Grade,Moves\n0,{CAFE.name},7A+,"{SITE_MOVES}"\n',
    "semicolons": f"My problems;;\n\nName;Grade;Moves\n{CAFE.name};7A+;{SITE_MOVES}\n;;\n",
    "tabs": f"NAME\tGrade\tStart\tMiddle\tFinish\n{CAFE.name}\tV7\tc5, f5\tG9 B12 D15\tI18\n",
    "typed": f"{CAFE.name}: C5 F5 / G9 B12 D15 / I18 7A+\n",
    "typed-bare": f"# mine\n{CAFE.name}: c5, f5, g9, b12, d15, i18 (7a+)\n",
    "typed-labels": f"name: {CAFE.name}\ngrade: 7A+\nstart: C5 F5\nmiddle: G9 B12 D15\ntop: I18\n",
}


def read(tmp_path, data):
    (tmp_path / "export").write_bytes(data)
    return [replace(p, board="", id="", remarks=()) for p in read_problems(tmp_path / "export")]


@pytest.mark.parametrize("text", FORMATS.values(), ids=FORMATS)
def test_every_format_gives_the_same_problem_however_it_is_saved(tmp_path, text):
    for way, save in {"plain": str.encode, **SAVED_AS}.items():
        if not (way == "padded-lines" and text.startswith("name:")):  # a blank line ends it
            assert read(tmp_path, save(text)) == [CAFE], way


def test_each_typed_line_is_its_own_problem_whatever_its_style(tmp_path):
    lines = (
        "start: F5 finish: A18",
        "G4 J7 B18 @25",
        "name: Last",
        "start: C5",
        "finish: C18",
        "A: F5 D18",
    )
    found = read(tmp_path, "\n".join(lines).encode())
    assert [(problem.holds, problem.angle) for problem in found] == [
        (("F5", "A18"), None),
        (("G4", "J7", "B18"), 25),
        (("C5", "C18"), None),
        (("F5", "D18"), None),
    ]
    assert found[2].name == "Last"


def test_holds_typed_one_to_a_line_are_one_problem(tmp_path):
    [problem] = read(tmp_path, "\n".join(CAFE.holds).encode())
    assert problem == replace(CAFE, name="Problem 1", grade="")


@pytest.mark.parametrize(
    ("typed", "start", "finish"),
    [
        ("G2 J7 F6 D16 C18", ("G2",), ("C18",)),
        ("B4 D3 F10 G2 C18 E18", ("B4", "D3"), ("C18", "E18")),
        ("E18 F10 C5 D7", ("C5",), ("E18",)),
    ],
)
def test_a_bare_list_gets_its_start_and_finish_and_says_so(typed, start, finish):
    [record] = Export(typed).records()
    assert (record.problem.start, record.problem.finish) == (start, finish)
    assert "guessed" in record.problem.remarks[0]


def test_a_dirty_record_reads_as_the_clean_one(tmp_path):
    twice = [moves()[-1], {"description": " c05", "isStart": "True"}, {"description": "F5"}]
    dirty = app(name=" Café\0 \tcrawl\n", grade=" 7a+", moves=moves() + twice)
    assert read(tmp_path, listed(dirty)) == [CAFE]


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (app(moves=moves()[2:]), "no start hold"),
        (app(moves=moves()[:-1]), "no finish hold"),
        (app(moves=None), "no holds"),
        (app(moves=7), "must be a list"),
        (app(moves=[*moves(), {"description": "Z9"}]), "'Z9' is not a position"),
        (app(moves=[*moves(), {"description": "A1"}]), "MoonBoard 2016 has no hold at A1"),
        (app(moves=[*moves(), {"description": "G2", "isStart": 1}]), "3 start holds"),
        (app(angle="steep"), "angle: must be"),
        (None, "not a problem"),
    ],
)
def test_a_bad_record_is_reported_and_the_rest_are_imported(run_import, bad, cause):
    data = listed(app(name="Before"), bad, app(name="After"))
    done = run_import(data)
    assert [wall.name for wall in done.walls] == ["Before", "After"]
    [skipped] = done.result["skipped"]
    assert skipped["place"] == f"line {len(listed(app()).splitlines())}"
    assert cause in skipped["cause"]
    assert cause in done.err


def test_a_broken_line_of_json_lines_costs_only_its_own_record(run_import):
    data = "\n".join(json.dumps(app(name=name)) for name in ("One", "Two", "Three", "Four"))
    done = run_import(data.replace('"Two"', "Two")[:-40].encode())
    assert [wall.name for wall in done.walls] == ["One", "Three"]
    assert [skipped["place"] for skipped in done.result["skipped"]] == ["line 2", "line 4"]


def test_a_quote_left_open_in_a_sheet_costs_only_its_own_row(run_import):
    rows = '"Two\nlines","F5 E18"', "Cut,\"['F5', 'G", 'Next,"F5, E18"', "Bad,Z9", "Last,F5 E18"
    done = run_import("\n".join(("name,holds", *rows)).encode())
    assert [wall.name for wall in done.walls] == ["Two lines", "Next", "Last"]
    assert [skipped["place"] for skipped in done.result["skipped"]] == ["line 4", "line 6"]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a board export"),
        (b"a,b\n1,2\n", "not a board export"),
        (b"[]", "no problems"),
        (b'[{"holds": "F5 E18"},\n{"holds": "F5 E18"', "line 2: not valid JSON"),
        (b'// mine\n[{"holds": "F5 E18"}]', "line 1: not valid JSON"),
        (b"\x89PNG\0\0\0\1\0", "not a text file"),
        (b"[" * 100_000, "too deep"),
        (b'{"name": "x"}', "no holds"),
    ],
    ids=range(8),
)
def test_a_file_with_no_good_record_is_refused_and_nothing_is_written(run_import, data, cause):
    done = run_import(data)
    assert (done.status, done.err.count("\n")) == (2, 1)
    assert cause in done.err
    assert not done.out.exists()


def test_the_wall_has_the_boards_geometry_and_rules(run_import):
    [wall] = run_import("Café crawl: A5 F5 / K11 / E18 7A").walls
    assert (wall.name, wall.grade) == ("Café crawl", "7A")
    assert (wall.route.finish, wall.route.finish_seconds) == (("E18",), 2)
    board, kickboard = wall.panels
    assert (board.size, board.overhang, board.origin[2]) == ((2.44, 3.64), 40, 0.37)
    assert (kickboard.size, kickboard.overhang) == ((2.44, 0.37), 0)
    at = {name: hold.at for name, hold in wall.holds.items() if not hold.feet_only}
    assert at == {"A5": (-1, 0.92), "F5": (0, 0.92), "K11": (1, 2.12), "E18": (-0.2, 3.52)}
    feet = {hold.at for hold in wall.holds.values() if hold.feet_only and hold.panel == kickboard}
    assert feet == {(x, z) for x in (-0.8, -0.4, 0, 0.4, 0.8) for z in (0.1, 0.3)}
    hold = wall.holds["K11"]
    assert (hold.kind, hold.rotation, hold.size, hold.incut) == shipped_grips()["K11"][:4]


def test_an_angle_comes_from_the_record_unless_one_is_given(run_import):
    sheet = b"holds,moonBoardConfigurationId\nF5 E18,2.0"
    assert run_import(sheet).walls[0].panels[0].overhang == 25
    data = listed(app(MoonBoardConfiguration={"Description": "25° MoonBoard"}))
    assert run_import(data).walls[0].panels[0].overhang == 25
    [wall] = run_import(data, "--angle", "50°").walls
    assert wall.panels[0].overhang == 50
    assert "graded at 25°" in wall.description


@pytest.mark.parametrize(
    ("clue", "named"),
    [
        ({"holdsetup": {"description": "MoonBoard Masters 2019"}}, "Masters 2019"),
        ({"holdsetup": None, "holds_setup": ["Hold Set A 2017"]}, "MoonBoard 2017"),
    ],
)
def test_another_shipped_set_up_gets_its_own_holds(run_import, clue, named):
    [wall] = run_import(listed(app(**clue))).walls
    assert named in wall.description
    assert wall.holds_known
    assert wall.holds["G9"].size == shipped_grips(named)["G9"].size != shipped_grips()["G9"].size


@pytest.mark.parametrize(
    ("clue", "named"),
    [
        ({"holdsetup": {"description": "MoonBoard 2010"}}, "MoonBoard 2010"),
        ({"holdsetup": {"apiId": 99}}, "set-up 99"),
        ({"holdsetup": None, "Holdsets": [{"Description": "Wooden Holds"}]}, "after 2016"),
    ],
)
def test_another_set_up_is_named_and_never_gets_the_2016_holds(run_import, clue, named):
    done = run_import(listed(app(**clue)))
    [wall] = done.walls
    assert named in wall.description
    assert "not known" in wall.description
    assert f"{named} are not known" in done.err
    assert not done.result["walls"][0]["holds_known"]
    assert len({(h.kind, h.size, h.incut) for h in wall.holds.values() if not h.feet_only}) == 1


def test_a_file_that_mostly_strays_from_2016_is_not_passed_off_even_where_it_fits(run_import):
    data = b"Fits: F5 G9 E18\nA4 G9 E18\nA1 G9 E18\nK1 G9 E18"
    [wall] = run_import(data, "--name", "fits").walls
    assert "unknown set-up" in wall.description
    assert "--board" in run_import("A4 G9 E18").err


def test_a_users_table_gives_the_holds_of_another_board(run_import):
    done = run_import("A4 / C9 / E18", "--grips", GRIPS, "--board", "2019")
    [wall] = done.walls
    assert wall.description == "MoonBoard 2019 with the holds of grips-v1.csv at 40°"
    assert [(h.kind, h.rotation, h.size, h.incut) for h in wall.holds_in_order[:3]] == [
        ("jug", 180, 0.05, 35),
        ("crimp", -45.5, 0.012, None),
        ("sloper", 0, None, None),
    ]


def test_one_table_is_not_spread_over_two_set_ups(run_import):
    data = listed(app(), app(name="Later", holdsetup="MoonBoard 2024"))
    assert "choose one with --board" in run_import(data, "--grips", GRIPS).err
    assert [w.name for w in run_import(data, "--grips", GRIPS, "--board", "2024").walls] == [
        "Later"
    ]


def test_a_rule_that_a_wall_cannot_keep_is_told(run_import):
    assert (
        "'Screw ons only' is not enforced" in run_import(listed(app(method="Screw ons only"))).err
    )


@pytest.mark.parametrize(
    ("options", "names"),
    [
        (["--grade", "7a"], "Beta"),
        (["--grade", "V8"], "Gamma Delta"),
        (["--grade", "6C..7B"], "Beta Gamma"),
        (["--grade", "6B+", "--grade", "7B+.."], "Alpha Delta"),
        (["--name", "ETA"], "Beta"),
        (["--name", "*ta"], "Beta Delta"),
        (["--benchmark"], "Alpha Gamma"),
        (["--benchmark", "--grade", "7A.."], "Gamma"),
        (["--grade", "9A"], ""),
    ],
)
def test_filters_pick_by_grade_name_and_benchmark(run_import, options, names):
    rows = "Alpha,6B+,TRUE", "Beta,7A,FALSE", "Gamma,7B,1", "Delta,7B+,"
    data = "name,grade,benchmark,holds\n" + "".join(f"{row},F5 G9 E18\n" for row in rows)
    done = run_import(data.encode(), *options)
    assert (done.status, [wall.name for wall in done.walls]) == (0, names.split())
    assert done.result["filtered"] == 4 - len(done.walls)


def test_file_names_are_safe_and_distinct_and_walls_keep_their_names(run_import):
    names = [
        "Crux",
        "CRUX",
        "crux 2",
        "Crux",
        "../../up",
        "CON",
        "岩",
        "水",
        '"x" \\ =1',
        "y" * 200,
    ]
    done = run_import(listed(*(app(name=name) for name in names)))
    assert [wall.name for wall in done.walls] == names
    stems = "crux crux-2 crux-2-2 crux-3 up con-problem 岩 水 x-1"
    assert {path.stem for path in done.out.iterdir()} == {*stems.split(), "y" * 60}


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Щель 1/2", "щель-1-2"),
        ("चट्टान", "चट्टान"),
        ("𠀀" * 99, "𠀀" * 60),
        ("Żółć, Groß & Bob's Café", "zo-c-gross-bobs-cafe"),
        ("❤\ufe0f?", "problem"),
    ],
)
def test_a_file_keeps_a_names_letters_unless_they_are_all_latin(run_import, name, stem):
    done = run_import(listed(app(name=name), app(name=name.upper())))
    assert {path.stem for path in done.out.iterdir()} == {stem, f"{stem}-2"}


def test_no_two_files_differ_only_in_case_or_in_the_form_of_an_accent(run_import, tmp_path):
    (tmp_path / "walls").mkdir()
    (tmp_path / "walls" / "И\u0306.toml").write_text("mine")
    done = run_import(listed(*(app(name=name) for name in ("й", "πως", "πωσ"))))
    stems = [Path(wall["file"]).stem for wall in done.result["walls"]]
    assert stems == ["й-2", "πως", "πωσ-2"]


def test_a_users_file_is_never_replaced_and_a_second_import_adds_nothing(run_import, tmp_path):
    (tmp_path / "walls").mkdir()
    (mine := tmp_path / "walls" / "CRUX.toml").write_text("mine")
    for _ in range(2):
        done = run_import(listed(app(name="Crux"), app(name="Crux")))
        assert {p.name for p in done.out.iterdir()} == {"CRUX.toml", "crux-2.toml", "crux-3.toml"}
    assert mine.read_text("utf-8") == "mine"


def test_every_record_of_the_real_exports_is_imported(run_import, real_boards):
    for path in (real_boards / "exports").iterdir():
        done = run_import(path)
        assert done.walls
        assert not done.result["skipped"]
        assert {"2016" in wall["board"] for wall in done.result["walls"]} == {"2016" in path.name}
        assert all(wall["holds_known"] for wall in done.result["walls"])
