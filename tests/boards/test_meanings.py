"""Whatever in an export bears on a wall is read, or is refused by name."""

import json

import pytest

from climber.boards.geometry.shipped_grips import shipped_grips

HOLDS = {"start": ["G4"], "middle": ["H10", "D13"], "finish": ["I18"]}
MASTERS = "MoonBoard Masters 2019"


def sheet(*rows, title=""):
    """Each row is the cells that are added to the same holds."""
    rows = [{key: " ".join(holds) for key, holds in HOLDS.items()} | row for row in rows]
    lines = [rows[0], *(row.values() for row in rows)]
    return (title + "".join(",".join(f'"{c}"' for c in line) + "\n" for line in lines)).encode()


def dumped(value):
    return json.dumps(value).encode()


def roles(wall):
    hands = [name for name, hold in wall.holds.items() if not hold.feet_only]
    feet = [h.id for h in wall.holds.values() if h.feet_only and h.panel.id == "board"]
    return wall.route.start["left_hand"], sorted(hands), wall.route.finish, feet


def boards(done):
    return [(wall["board"], wall["angle"]) for wall in done.result["walls"]]


@pytest.mark.parametrize(
    "data",
    [
        b"Start hold,Hand holds,Foot holds,Top\nG4,H10 D13,B3,I18",
        b"Start 1,Hold 1,Hold 2,Feet,Finish\nG4,H10,D13,B3,I18",
        b"start,middle,middle,feet,finish\nG4,H10,D13,B3,I18",
        b'{"moves": "s~G4~|l~H10~|f~B3~|p~D13~|e~I18~"}',
        b'{"holds": {"start": "4G", "hand": ["10H", "13D"], "foot": "3B", "end": "18I"}}',
        b'{"start": "G4", "middle": "H10", "middle": "D13", "feet": "B3", "top": "I18"}',
        dumped(
            {
                "holds": [
                    {"c": 6, "r": 4, "t": "start"},
                    {"c": 7, "r": 10, "t": "match"},
                    {"col": "D", "row": 13},
                    {"position": "B3", "type": "FOOT"},
                    {"description": "I18", "isFinish": True},
                ]
            }
        ),
        b"start: G4\nhands: H10 D13\nfeet: B3\nfinish: I18",
    ],
)
def test_holds_are_read_in_each_shape(run_import, data):
    [wall] = run_import(data).walls
    assert roles(wall) == ("G4", ["D13", "G4", "H10", "I18"], ("I18",), ["B3"])


@pytest.mark.parametrize(
    "data",
    [
        sheet({"Hold set-up": MASTERS, "Angle, in degrees": "25"}),
        sheet({"Board": f"{MASTERS} (25°)"}),
        sheet({}, title=f"{MASTERS} at 25°,,\n\n"),
        sheet({}, title=f"Board,{MASTERS}\nAngle,25\n"),
        dumped({"problems": [HOLDS], "holdsetup": 17, "WallAngle": "25°"}),
        dumped({"meta": {"setup": MASTERS, "angle": 25}, "data": {"results": [HOLDS]}}),
        dumped({"board": {"name": MASTERS, "angle": 25}, "routes": [HOLDS]}),
        dumped({"title": f"{MASTERS}, 25°", "problems": [HOLDS]}),
        dumped({MASTERS: [HOLDS | {"moonBoardConfigurationId": 2}]}),
        dumped({"angle": 25, "data": [HOLDS | {"setup": 17, "moonBoardConfigurationId": 0}]}),
        dumped({"setup": 1, "angle": 40, "data": [HOLDS | {"setup": 17, "angle": 25}]}),
        dumped({"setup": MASTERS, "angle": 25}) + b"\n" + dumped(HOLDS),
        dumped([HOLDS | {"mb_type": 3}]),
        f"board: {MASTERS}\nangle: 25\n\nG4 / H10 / I18".encode(),
        f"# {MASTERS}\nG4 / H10 / I18 at 25 degrees".encode(),
    ],
)
def test_the_set_up_and_the_angle_are_read_wherever_they_are_given(run_import, data):
    done = run_import(data)
    assert boards(done) == [(MASTERS, 25)]
    assert done.walls[0].holds["H10"].size == shipped_grips(MASTERS)["H10"].size


@pytest.mark.parametrize(
    "data",
    [
        b"start,finish\nMoonBoard 2024\nG4,I18\n25 degrees\nG4,I18",
        b"MoonBoard 2024\nG4 I18\n\n25 degrees\nG4 I18",
        b"\n".join(map(dumped, ({"setup": 21}, HOLDS, {"angle": 25}, HOLDS))),
    ],
)
def test_a_heading_with_an_angle_keeps_the_set_up_of_the_one_before(run_import, data):
    assert boards(run_import(data)) == [("MoonBoard 2024", 40), ("MoonBoard 2024", 25)]


@pytest.mark.parametrize(
    "data",
    [
        b"start,finish\nG4,I18\nAll on the MoonBoard 2024",
        b"G4 I18\n\nangle: 25",
        b"\n".join(map(dumped, (HOLDS, HOLDS, {"angle": 25}))),
    ],
)
def test_a_heading_below_all_the_problems_is_refused(run_import, data):
    done = run_import(data)
    assert (done.status, done.out.exists()) == (2, False)
    assert "line 3: this heading has no problem under it" in done.err


def test_a_date_in_a_title_is_no_set_up(run_import):
    data = sheet({}, title="Projects 2024\nExported 2019-05-25\n")
    assert boards(run_import(data)) == [("MoonBoard 2016", 40)]


@pytest.mark.parametrize(("name", "angle"), [("Log 2024-25", 40), ("MoonBoard 2024-25", 25)])
def test_a_season_is_no_angle(run_import, tmp_path, name, angle):
    (path := tmp_path / f"{name}.csv").write_bytes(sheet({}))
    for source in (path, sheet({}, title=f"{name}\n")):
        assert run_import(source).result["walls"][0]["angle"] == angle


@pytest.mark.parametrize("board", ["Garage extension", "Minimal", "Dominic's", "Shed 2020"])
def test_a_home_board_is_not_taken_for_a_makers_by_a_part_of_its_name(run_import, board):
    done = run_import(sheet({"board": board}))
    assert done.walls[0].panels[0].size == (2.44, 3.64)
    assert f"the size of {board} is not known" in done.err


@pytest.mark.parametrize(
    ("data", "rules"),
    [
        (b"# Footless\n# No matching\nG4 I18", [(True, True)]),
        (b"No matching\nFootless\nstart,finish\nG4,I18", [(True, True)]),
        (b"# Footless\n# No matching\n# Feet follow hands\nG4 I18", [(False, True)]),
        (b"# Footless\nG4 I18\n# No matching\nG4 I18", [(True, False), (False, True)]),
        (
            b"No matching\nstart,finish,method\nG4,I18,Footless\nG4,I18,Feet follow hands",
            [(True, True), (False, True)],
        ),
        (b"Footless\nstart,finish,method\nG4,I18,Feet follow hands", [(False, False)]),
    ],
)
def test_a_rule_for_the_feet_and_one_for_matching_add_up(run_import, data, rules):
    routes = [wall.route for wall in run_import(data).walls]
    assert [(route.footless, route.no_matching) for route in routes] == rules


def test_a_heading_can_mirror_the_problems_under_it(run_import):
    walls = run_import(b"G4 I18\n# Mirrored\nG4 I18").walls
    assert [wall.route.finish for wall in walls] == [("I18",), ("C18",)]


@pytest.mark.parametrize("name", ["problems MoonBoard 2016 25.json", "garage_25deg.json"])
def test_a_files_name_gives_the_angle_that_a_record_lacks(run_import, tmp_path, name):
    (path := tmp_path / name).write_bytes(dumped([HOLDS, HOLDS | {"angle": 40}]))
    assert [angle for _, angle in boards(run_import(path))] == [25, 40]


@pytest.mark.parametrize(
    ("data", "note"),
    [
        (sheet({"name": "Crux (25°)"}), "'25°' in its name was not read"),
        (sheet({"name": "Crux, mirrored"}), "'mirrored' in its name was not read"),
        (sheet({}, title="All 7A\n"), "'7A' in the line 'All 7A' was not read"),
        (sheet({"grade": "7A/7A+"}), "'7A/7A+' was read as 7A"),
        (sheet({"board": "Garage"}), "the size of Garage is not known"),
    ],
)
def test_free_text_that_may_bear_on_the_wall_is_named_in_a_note(run_import, data, note):
    assert note in run_import(data).err


def test_the_board_option_takes_no_angle_and_makes_no_moonboard_a_kilter(run_import):
    assert "--angle 25" in run_import(sheet({}), "--board", "MoonBoard 2019 25°").err
    assert run_import(sheet({}), "--board", "Kilter").result["filtered"] == 1


def test_a_heading_holds_until_the_next(run_import):
    typed = b"angle: 25\nG4 I18\nG4 I18 @50\nG4 I18\nangle: 30\nG4 I18"
    assert [angle for _, angle in boards(run_import(typed))] == [25, 50, 25, 30]
    rows = b"start,finish\nMoonBoard 2016,\nG4,I18\nMoonBoard 2024,\nG4,I18\nfinish,start\nI18,G4"
    done = run_import(rows)
    assert [name[-4:] for name, _ in boards(done)] == ["2016", "2024", "2024"]
    assert done.walls[2].route.finish == ("I18",)


@pytest.mark.parametrize(
    ("column", "value", "meaning", "shown"),
    [
        ("Griffe", "E15", "middle", 'id = "E15"'),
        ("Pente", "25", "angle", "at 25°"),
        ("Lean angle", "22", "angle", "at 22°"),
        ("Cotation", "7a+", "grade", '"7A+"'),
        ("Year", "2017", "board", "MoonBoard 2017"),
        ("Style", "no kickboard", "rules", 'feet_on = ["board"]'),
        ("Total angle", "30", "angle", "at 30°"),
        ("Edge holds", "E15", "middle", 'id = "E15"'),
        ("Gespiegelt", "ja", "mirrored", "mirrored"),
    ],
)
@pytest.mark.parametrize("save", [sheet, lambda row: dumped(row | {"data": [HOLDS]})])
def test_an_unknown_column_that_bears_on_the_wall_is_refused_until_it_is_explained(
    run_import, save, column, value, meaning, shown
):
    if meaning == "middle" and save is not sheet:
        save = lambda row: dumped([HOLDS | row])  # noqa: E731
    data = save({column: value})
    done = run_import(data)
    assert (done.status, done.out.exists()) == (2, False)
    assert f"{column!r} is not known" in done.err
    assert f"{column}={meaning}" in done.err
    assert shown in run_import(data, "--column", f"{column}={meaning}").walls[0].text
    assert shown not in run_import(data, "--column", f"{column}=ignore").walls[0].text


def test_a_sheet_in_another_language_is_refused_until_it_is_explained(run_import):
    data = "Nom;Départ;Arrivée\nUn;G4;I18".encode()
    assert "'Départ' is not known" in run_import(data).err
    said = "--column", "Nom=name", "--column", "départ=start", "--column", "Arrivée=finish"
    assert [wall.name for wall in run_import(data, *said).walls] == ["Un"]


def test_columns_with_no_bearing_are_passed_over_and_unknown_ones_are_named(run_import):
    row = {"Grade": "7A", "My grade": "7B", "Setter": "B3", "Tries": "25", "Notes": "G4 is so wet"}
    done = run_import(sheet(row), "--column", "Angel=angle")
    assert (done.walls[0].grade, done.walls[0].panels[0].overhang) == ("7A", 40)
    assert "not read: 'My grade', 'Notes';" in done.err
    assert "'Angel' was explained, but no file has it" in done.err


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--column", "x=midle"], "did you mean 'middle'"),
        (["--column", "x"], "give NAME=MEANING"),
        (["--value", "x=y"], "give COLUMN:OLD=NEW"),
    ],
)
def test_a_bad_explanation_is_refused(run_import, options, cause):
    assert cause in run_import(sheet({}), *options).err


def test_a_flag_is_read_in_any_usual_word_and_another_is_refused_until_it_is_explained(run_import):
    words = {"✔️": True, "Sim": True, "PRAWDA": True, "BM": True, "falsch": False, "": False}
    data = sheet(*({"Benchmark": word} for word in (*words, "classic")))
    done = run_import(data)
    assert [wall["benchmark"] for wall in done.result["walls"]] == [*words.values()]
    assert "--value Benchmark:classic=yes" in done.result["skipped"][0]["cause"]
    assert run_import(data, "--value", "Benchmark:classic=yes").result["walls"][-1]["benchmark"]


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        ({"angle": 25, "Wall angle": 40}, "angle is 25, but Wall angle is 40"),
        ({"grade": "7A", "Font grade": "7C"}, "grade is '7A', but Font grade is '7C'"),
        ({"holdsetup": {"description": "MoonBoard 2016", "apiId": 17}}, "holdsetup.apiId is 17"),
        ({"setup": 17, "holdsetup": 21}, "setup is 17, but holdsetup is 21"),
        ({"angle": 40, "board": "MoonBoard 2019 25°"}, "angle is 40, but board is"),
        ({"board": "Mini MoonBoard 2020"}, "has no hold at D13, I18"),
        ({"Tags": "crimpy, footless"}, "may give the rules"),
        ({"board": "Kilter"}, "it is for 'Kilter'"),
        ({"mb_type": 9}, "mb_type: 9 is not known"),
        ({"moonBoardConfigurationId": 9}, "9 is not known as an angle's id"),
        ({"moves": "q~E15~"}, "'q' is not known as a hold's role"),
        ({"moves": "E15 7A"}, "'7A' is not a position"),
        ({"moves": [{"col": 4, "row": 15}]}, "from 0 or from 1"),
    ],
)
def test_a_record_that_is_ambiguous_is_refused_by_name(run_import, record, cause):
    done = run_import(dumped([HOLDS | record]))
    assert done.status == 2
    assert cause in done.err


@pytest.mark.parametrize(
    ("rows", "grades"),
    [
        ([{"grade": 7, "mb_type": 4}, {"grade": 0, "mb_type": 1}], ["7A", "5+"]),
        ([{"grade": 4}, {"grade": 2}], ["", ""]),
        ([{"grade": 5}, {"grade": "6A"}], ["5", "6A"]),
        ([{"V grade": 6}, {"Font": 4}, {"grade": "V4", "Font": "6B+"}], ["7A", "4", "6B+"]),
    ],
)
def test_a_bare_number_is_a_grade_only_on_a_known_scale(run_import, rows, grades):
    done = run_import(dumped([HOLDS | row for row in rows]))
    assert [wall.grade for wall in done.walls] == grades
    assert ("bare number" in done.err) == ("" in grades)


@pytest.mark.parametrize(
    ("options", "expected"), [([], ("7B", 40, False)), (["--angle", 25], ("6C", 25, True))]
)
def test_a_problem_graded_at_two_angles_keeps_the_grade_of_its_own(run_import, options, expected):
    shallow = {"configuration": "25°", "grade": "6C", "isBenchmark": True}
    steep = {"configuration": "40°", "grade": "7B", "isPrimary": True}
    done = run_import(dumped([HOLDS | {"configurations": [shallow, steep]}]), *options)
    [wall] = done.result["walls"]
    assert (wall["grade"], wall["angle"], wall["benchmark"]) == expected


@pytest.mark.parametrize(
    "data",
    [
        b"G4 / H10 / G12",
        b"G4 / G8 / H10\nG4 / E8 / F11",
        b"G4 / H10 / I18\nA4 / H10 / I18",
        b"From the Masters 2017: G4 / H10 / I18",
        dumped([HOLDS, HOLDS | {"board": "2024"}]),
        dumped([HOLDS | {"layout_id": 1}]),
        dumped([HOLDS | {"board": 1}]),
        dumped([HOLDS | {"holdsets": [0, 4]}]),
        dumped([HOLDS | {"description": "Set on the MoonBoard 2024"}]),
        dumped({"title": "Our Masters board", "problems": [HOLDS]}),
        sheet({}, title="The 2019 board at the gym\n"),
        sheet({}, title="Kilter projects\n"),
        b"# 2024\nG4 / H10 / I18",
    ],
)
def test_problems_that_may_be_of_another_board_never_get_the_2016_holds(run_import, data):
    walls = run_import(data).result["walls"]
    assert not any("2016" in wall["board"] for wall in walls)
    assert all(wall["holds_known"] == (wall["board"] == "MoonBoard 2024") for wall in walls)


@pytest.mark.parametrize(
    "clue", [{"layout_id": 5}, {"board": "MoonBoard"}, {"holdsets": "Wooden Holds"}]
)
def test_the_user_can_name_a_set_up_that_a_record_leaves_open(run_import, clue):
    assert boards(run_import(dumped([HOLDS | clue]), "--board", MASTERS)) == [(MASTERS, 40)]


def test_a_file_named_for_another_set_up_is_2016_only_if_the_user_says_so(run_import, tmp_path):
    (path := tmp_path / "moonboard_2019_benchmarks.json").write_bytes(dumped([HOLDS]))
    assert not run_import(path).result["walls"][0]["holds_known"]
    assert run_import(path, "--board", "2016").result["walls"][0]["holds_known"]


def test_a_mirrored_problem_is_the_mirror_image_with_its_holds_turned_over(run_import):
    plain, mirrored = run_import(sheet({"is_mirror": "False"}, {"is_mirror": "True"})).walls
    assert roles(mirrored) == ("E4", ["C18", "D10", "E4", "H13"], ("C18",), [])
    assert any(shipped_grips()[name].rotation for name in ("G4", "H10", "D13"))
    for one, other in zip(plain.holds_in_order[:4], mirrored.holds_in_order, strict=False):
        assert other.at == (-one.at[0], one.at[1])
        assert (other.rotation, other.size) == (-one.rotation, one.size)


@pytest.mark.parametrize(
    ("rule", "has_footholds", "may_start_on_handholds"),
    [
        ({"climbMethod": "Any marked holds"}, True, True),
        ({"method": "No kickboard"}, False, True),
        ({"kickboard": False}, False, True),
        ({"FootRules": "Footless + kickboard"}, True, False),
        ({"Feet": "campus"}, False, False),
    ],
)
def test_a_rule_decides_the_footholds(run_import, rule, has_footholds, may_start_on_handholds):
    high = {"start": "E10", "middle": ["C5", "F5"], "finish": "I18"}
    [wall] = run_import(dumped([high | rule])).walls
    assert any(hold.feet_only for hold in wall.holds.values()) == has_footholds
    assert bool({"C5", "F5"} & {*wall.route.start.values()}) == may_start_on_handholds


@pytest.mark.parametrize(
    ("rule", "footless", "feet_on", "no_matching", "feet"),
    [
        ({"method": "Feet follow hands"}, False, (), False, 2),
        ({"method": "No kickboard"}, False, ("board",), False, 2),
        ({"method": "Footless + kickboard"}, True, ("kickboard",), False, 2),
        ({"method": "Footless"}, True, (), False, 0),
        ({"rules": ["No match", "Campus"]}, True, (), True, 0),
        ({"is_nomatch": True}, False, (), True, 2),
    ],
)
def test_a_rule_is_written_in_the_route(run_import, rule, footless, feet_on, no_matching, feet):
    done = run_import(dumped([{"start": "E6", "middle": ["F12"], "finish": "I18"} | rule]))
    route = done.walls[0].route
    assert (route.footless, route.feet_on, route.no_matching) == (footless, feet_on, no_matching)
    assert len(route.start) == 2 + feet
    assert "not enforced" not in done.err


def test_a_legacy_encoding_is_refused_until_it_is_named(run_import):
    data = "name,holds\nŻółć,G4 I18".encode("cp1250")
    assert "line 2" in (refusal := run_import(data).err)
    assert "--encoding" in refusal
    assert run_import(data, "--encoding", "cp1250").walls[0].name == "Żółć"


def test_force_replaces_a_file_of_the_walls_name_but_never_the_export(run_import, tmp_path):
    (tmp_path / "walls").mkdir()
    (mine := tmp_path / "walls" / "crux.toml").write_text("mine")
    (export := tmp_path / "walls" / "list.toml").write_text(
        text := "Crux: G4 I18\nList: G4 I18", "utf-8"
    )
    done = run_import(export, "--force")
    assert (mine.read_text(encoding="utf-8"), export.read_text("utf-8")) == (
        done.walls[0].text,
        text,
    )


@pytest.mark.parametrize(
    ("data", "names"),
    [
        (b"name: One\nG4\nH10\nD13\nI18\nname: Two\nG4\nH10\nD13\nI18", ["One", "Two"]),
        (b"G4\nH10\nD13\nI18\ngrade: 7A\nG4\nH10\nD13\nI18", ["Problem 1", "Problem 2"]),
        (b"Start to finish: G4 / H10 D13 / I18", ["Start to finish"]),
        (b"name: From start to top\nholds: G4 H10 D13 I18", ["From start to top"]),
        (b"name,benchmark,holds\nHolds,Benchmark,G4 H10 D13 I18", ["Holds"]),
        (b"#,name,holds\n-,???,G4 H10 D13 I18\n2,Two,G4 H10 D13 I18", ["???", "Two"]),
        (dumped([HOLDS | {"name": "One", "results": []}]), ["One"]),
        (dumped(HOLDS | {"name": "One", "results": []}), ["One"]),
        (dumped([HOLDS | {"name": "One", "description": "[Hard] Don't fall"}]), ["One"]),
    ],
)
def test_no_problem_is_lost_split_or_joined_for_how_it_is_laid_out_or_named(
    run_import, data, names
):
    done = run_import(data)
    assert ([wall.name for wall in done.walls], done.result["skipped"]) == (names, [])
    for wall in done.walls:
        assert roles(wall) == ("G4", ["D13", "G4", "H10", "I18"], ("I18",), [])


def test_words_within_a_printed_table_are_kept_as_written(run_import):
    done = run_import(sheet({"board": "{'name': 'true north', 'active': true}"}))
    assert boards(done) == [("true north", 40)]


def test_a_rule_at_the_end_of_a_long_description_is_told(run_import):
    done = run_import(dumped([HOLDS | {"description": "Go left. " * 30 + "No matching."}]))
    assert "says 'no matching'" in done.err


@pytest.mark.parametrize("title", ["Angle: 22,5\n", "Angle;22,5°;\n"])
def test_a_headings_angle_may_have_a_decimal_comma(run_import, title):
    assert run_import(sheet({}, title=title)).walls[0].panels[0].overhang == 22.5


def test_a_bad_first_record_does_not_hide_an_envelopes_unknown_key(run_import):
    done = run_import(dumped({"Pente": 25, "data": [{"start": "Z9", "finish": "I18"}, HOLDS]}))
    assert (done.status, "'Pente' is not known" in done.err) == (2, True)


@pytest.mark.parametrize(
    ("moves", "column"),
    [
        ("q~E15~", "role"),
        ([{"position": "E15", "type": "q"}], "role"),
        ([{"position": "E15", "type": "q"}], "moves.type"),
    ],
)
def test_an_ignored_role_leaves_its_holds_out(run_import, moves, column):
    done = run_import(dumped([HOLDS | {"moves": moves}]), "--value", f"{column}:q=ignore")
    assert roles(done.walls[0])[1] == ["D13", "G4", "H10", "I18"]


def test_a_year_that_only_the_mini_has_names_a_mini(run_import):
    low = {"start": "G4", "finish": "G12"}
    for done in (
        run_import(dumped([low | {"setup": 2020}])),
        run_import("G4 G12", "--board", 2020),
    ):
        assert boards(done) == [("Mini MoonBoard 2020", 40)]
        assert done.walls[0].panels[0].size == (2.44, 2.44)
